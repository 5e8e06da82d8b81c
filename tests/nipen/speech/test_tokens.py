import polars as pl
import pytest

from nipen.errors import NipenError
from nipen.speech import parsing
from nipen.speech.base import Wording
from nipen.speech.tokens import tokenize

needs_spacy = pytest.mark.skipif(not parsing.spacy_installed(), reason="needs the parse extra")


def spaced(text, **wording):
    return " ".join(tokenize(pl.Series([text], dtype=pl.String), Wording(**wording))[0])


def test_prose_gives_the_tokens_of_convotes_spelling():
    prose = "Mr. Speaker, the U.S. cannot—and won’t—spend $1,250.50 on Ohio’s “pro-growth” plan!"
    convote = (
        "mr. speaker , the u.s. can not -- and wo n't -- spend $ 1,250.50 "
        "on ohio 's `` pro-growth '' plan ! \n"
    )
    assert spaced(prose) == spaced(convote)
    assert spaced(convote) == convote.strip().replace("``", '"').replace("''", '"')


@pytest.mark.parametrize(
    ("text", "tokens"),
    [("Größe, ÉTAT", "größe , état"), ("संसद में", "संसद में"), ("国会", "国 会"), (None, "")],
)
def test_other_scripts_and_missing_text(text, tokens):
    assert spaced(text) == tokens


def test_negation_lasts_until_punctuation():
    marked = spaced("I don't back new taxes, I back cuts.", negation=True)
    assert marked == "i do n't NOT_back NOT_new NOT_taxes , i back cuts ."


def test_stemming_joins_the_forms_of_a_word():
    assert spaced("Vote votes voting", stem=True) == "vote vote vote"


@pytest.mark.parametrize("option", ["entities", "head_phrases"])
def test_without_spacy_its_options_say_how_to_install_it(option, monkeypatch):
    monkeypatch.setattr(parsing, "spacy_installed", lambda: False)
    with pytest.raises(NipenError, match=r"pip install 'nipen\[parse\]'"):
        spaced("Some text.", **{option: True})


@needs_spacy
def test_entities_become_their_kinds():
    assert spaced("Ronald Reagan visited France.", entities=True) == "_person_ visited _gpe_ ."


@needs_spacy
def test_head_phrases_follow_the_text_from_shallow_to_deep():
    tokens = spaced("The senator opposed the cuts in rural schools.", head_phrases=True)
    assert tokens.split(" . ")[:3] == [
        "the senator opposed the cuts in rural schools",
        "senator opposed cuts",
        "the senator opposed the cuts in",
    ]
