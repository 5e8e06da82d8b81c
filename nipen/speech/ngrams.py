"""Phrases of a few tokens: counting them, and choosing among them."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy.sparse import csr_array
from scipy.special import xlogy

from nipen.config import setting
from nipen.errors import NipenError
from nipen.speech.base import SpeechConfig, Speeches, token_rows

NGRAMS = ("1", "2", "3", "1-2", "2-3", "1-3")
CUT = "…"  # ends a prefix; in a text, it has been respelled as three stops


@dataclass(frozen=True)
class NgramConfig(SpeechConfig):
    ngrams: str = setting("1-2", choices=NGRAMS)
    cutoff: int = setting(1, least=1)  # the fewest times that a phrase must occur
    prefix: int = setting(0, least=0)  # also count phrases with words cut to this many letters
    keep: int = setting(0, least=0)  # only this many, those of most information gain; 0 for all

    @property
    def lengths(self) -> range:
        """How many tokens a phrase may have."""
        return range(int(self.ngrams[0]), int(self.ngrams[-1]) + 1)


def count_phrases(tokens: pl.Series, config: NgramConfig) -> pl.DataFrame:
    """`speech`, `phrase` and `count`. This is CountVectorizer's job, several times as fast."""
    rows, word = token_rows(tokens).lazy(), pl.col("word")
    found = [_phrases(rows, length) for length in config.lengths]
    if config.prefix:
        # A stemmer for any language. Phrases with no word to cut are already counted.
        long = word.str.len_chars() > config.prefix
        rows = rows.with_columns(
            pl.when(long).then(word.str.head(config.prefix) + CUT).otherwise(word)
        )
        is_cut = pl.col("phrase").str.contains(CUT, literal=True)
        found += [_phrases(rows, length).filter(is_cut) for length in config.lengths]
    return pl.concat(found).group_by("speech", "phrase", maintain_order=True).len("count").collect()


def _phrases(rows: pl.LazyFrame, length: int) -> pl.LazyFrame:
    speech, words = pl.col("speech"), [pl.col("word").shift(-i) for i in range(length)]
    whole = speech == speech.shift(1 - length)
    return rows.select(speech, phrase=pl.concat_str(words, separator=" "), whole=whole).filter(
        "whole"
    )


def choose_phrases(counts: pl.DataFrame, speeches: Speeches, config: NgramConfig) -> pl.Series:
    """The vocabulary of the training `speeches`, whose `counts` these are."""
    totals = counts.group_by("phrase").agg(pl.col("count").sum())
    phrases = totals.filter(pl.col("count") >= config.cutoff)["phrase"].sort()
    if phrases.is_empty():
        raise NipenError(
            f"No phrase of {config.ngrams} words occurs {config.cutoff} "
            "times or more in the training speeches. Add speeches, or lower cutoff or ngrams."
        )
    if config.keep:
        gain = information_gain(count_matrix(counts, phrases, len(speeches)), speeches.party)
        return phrases.gather(np.argsort(-gain, kind="stable")[: config.keep])
    return phrases


def count_matrix(counts: pl.DataFrame, phrases: pl.Series, speeches: int) -> csr_array:
    """(speeches, phrases). Phrases outside the vocabulary are passed over."""
    found = counts.join(phrases.to_frame("phrase").with_row_index("column"), on="phrase")
    where = found.select("speech", "column").to_numpy().astype(np.int32).T
    return csr_array((found["count"].to_numpy().astype(float), where), (speeches, len(phrases)))


def word_gains(speeches: Speeches) -> pl.DataFrame:
    """Every `word` with its `information_gain`, the greatest first."""
    counts = count_phrases(speeches.tokens, NgramConfig(ngrams="1"))
    words = counts["phrase"].unique().sort()
    gain = information_gain(count_matrix(counts, words, len(speeches)), speeches.party)
    table = pl.DataFrame({"word": words, "information_gain": gain})
    return table.sort("information_gain", descending=True, maintain_order=True)


def information_gain(counts: csr_array, party: np.ndarray) -> np.ndarray:
    """For each phrase, how far knowing whether a speech has it lowers the party's entropy."""
    members = np.eye(party.max() + 1)[party]
    sizes = members.sum(axis=0, keepdims=True)
    present = counts.sign().T @ members  # (phrases, parties)

    def nats(cases: np.ndarray) -> np.ndarray:
        total = cases.sum(axis=1)
        return xlogy(total, total) - xlogy(cases, cases).sum(axis=1)

    return (nats(sizes) - nats(present) - nats(sizes - present)) / len(party)
