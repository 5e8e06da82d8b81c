"""Entity replacement and head-word phrases, which need spaCy and its small English model."""

import importlib.util
from collections.abc import Sequence
from functools import cache
from typing import Any

from nipen.errors import NipenError
from nipen.speech.base import Wording

_MODEL = "en_core_web_sm"
_DEPTHS = range(2, 7)  # k
HOW_TO_INSTALL = (
    "The settings entities and head_phrases need spaCy and its English model. Install them with "
    f"`pip install 'nipen[parse]'` and `python -m spacy download {_MODEL}`."
)


def spacy_installed() -> bool:
    return all(importlib.util.find_spec(name) for name in ("spacy", _MODEL))


def rewrite(texts: Sequence[str], wording: Wording) -> list[str]:
    """Each text with its entities replaced by their kinds, or followed by its head phrases."""
    if not spacy_installed():
        raise NipenError(HOW_TO_INSTALL)
    pipeline = _pipeline(wording.entities, wording.head_phrases)
    if (longest := max(map(len, texts), default=0)) > pipeline.max_length:
        raise NipenError(
            f"A text has {longest:,} characters, and entities and head_phrases take at most "
            f"{pipeline.max_length:,}. Split it into speeches."
        )
    rewritten = []
    for document in pipeline.pipe((" ".join(text.split()) for text in texts), batch_size=32):
        parts = ["".join(_spelling(token) + token.whitespace_ for token in document)]
        if wording.head_phrases:
            parts += [phrase for sentence in document.sents for phrase in _head_phrases(sentence)]
        rewritten.append(" ".join(parts))
    return rewritten


@cache
def _pipeline(entities: bool, parses: bool) -> Any:
    import spacy

    return spacy.load(_MODEL, enable=["ner"] * entities + ["tok2vec", "parser"] * parses)


def _spelling(token: Any) -> str:
    """The token, but its kind for the first token of an entity, and nothing for the others."""
    if not token.ent_type_:
        return str(token.text)
    return f" _{token.ent_type_}_ " if token.ent_iob_ == "B" else ""


def _head_phrases(sentence: Any) -> list[str]:
    """For each depth, the words in that many top levels of the parse, as a sentence.

    In a dependency parse, the word at a node is the head of the phrase below it. A depth that
    adds nothing, or that gives the whole sentence back, is left out.
    """
    words = [(_spelling(word), len(list(word.ancestors))) for word in sentence if not word.is_punct]
    deepest = max((level for _, level in words), default=0)
    return [
        " ".join([*(word for word, level in words if level < depth), "."])
        for depth in _DEPTHS
        if depth <= deepest
    ]
