"""Text to tokens. Ordinary prose gives the same tokens as Convote's spaced, lower-case copy."""

from collections.abc import Iterable, Sequence

import polars as pl
import Stemmer

from nipen.speech.base import Wording
from nipen.speech.parsing import rewrite

SENTENCE_ENDS = (".", "?", "!")
NEGATED = "NOT_"
_NEGATIONS = {"not", "no", "n't"}
_CLAUSE_ENDS = {*SENTENCE_ENDS, ",", ";", ":", "--", "...", "(", ")", '"'}

_RESPELLINGS = {
    r"[\u00ad\u200b\ufeff]": "",
    r"[‘’ʼ]": "'",
    r"[“”„«»]|``|''": '"',
    r"[–—]": " -- ",
    r"\bcannot\b": "can not",
    r"\Bn't\b": " n't",
}
_TOKEN = r"""(?x)
    \p{Han}                         # written without spaces, so a character at a time
  | (?:\p{L}\.){2,}                 # u.s.
  | (?:mr|mrs|ms|dr|st|jr|hon)\.
  | n't\b | '(?:s|d|m|ll|re|ve)\b
  | \d+(?:[.,:]\d+)+                # 1,250.50
  | [\w&&\P{Han}]+(?:[-/]\w+)*      # pro-choice
  | -- | \.\.\. | \S
"""


def tokenize(texts: pl.Series, wording: Wording) -> pl.Series:
    """A list of tokens for each text, which is empty for a missing one."""
    texts = texts.fill_null("")
    if wording.needs_spacy:
        texts = pl.Series(rewrite(texts.to_list(), wording), dtype=pl.String)
    texts = texts.str.normalize("NFKC").str.to_lowercase()
    for pattern, spelling in _RESPELLINGS.items():
        texts = texts.str.replace_all(pattern, spelling)
    tokens = texts.str.extract_all(_TOKEN)
    if not (wording.stem or wording.negation):
        return tokens
    speeches: Iterable[list[str]] = tokens.to_list()
    if wording.negation:
        speeches = map(mark_negation, speeches)
    if wording.stem:
        speeches = map(Stemmer.Stemmer("porter").stemWords, speeches)
    return pl.Series(list(speeches), dtype=pl.List(pl.String))


def mark_negation(tokens: Sequence[str]) -> list[str]:
    """Prefix the words between a negation and the next punctuation."""
    marked, negated = [], False
    for token in tokens:
        negated = negated and token not in _CLAUSE_ENDS
        marked.append(NEGATED + token if negated else token)
        negated = negated or token in _NEGATIONS
    return marked
