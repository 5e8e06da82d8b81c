"""One n-gram language model for each party. A speech goes to the one that finds it likeliest."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from nipen.config import setting
from nipen.speech.base import Evidence, SpeechConfig, Speeches, token_rows
from nipen.speech.tokens import SENTENCE_ENDS

_START = "<s>"
_IMPOSSIBLE = 1e-12  # for the unsmoothed model's zeros, which would tie nearly every speech
_GOOD_TURING_UP_TO = 5  # greater counts are too sparse, and lose as much as this one
_EM_STEPS = 100
_EM_HOLDS_OUT = 10  # one speech in this many

ESTIMATES = ("unigram", "bigram", "kneser-ney", "good-turing")
_EVEN_MIX = np.array([1, 0, 1, 1]) / 3  # of the three smoothed estimates


@dataclass(frozen=True)
class LanguageConfig(SpeechConfig):
    estimate: str = setting("em", choices=(*ESTIMATES, "interpolated", "em"))
    discount: float = setting(0.75, above=0, below=1)


@dataclass(frozen=True)
class LanguageModels:
    config: LanguageConfig
    trigrams: pl.DataFrame  # party, first, second, word, count
    mix: pl.DataFrame  # estimate, weight

    @classmethod
    def fit(cls, speeches: Speeches, config: LanguageConfig, seed: int) -> Self:
        rows = _trigram_rows(speeches.tokens)
        rows = rows.with_columns(party=speeches.party[rows["speech"].to_numpy()])
        if config.estimate in ESTIMATES:
            weights = np.eye(len(ESTIMATES))[ESTIMATES.index(config.estimate)]
        elif config.estimate == "em":
            weights = _weights_by_em(rows, config.discount)
        else:
            weights = _EVEN_MIX
        return cls(config, _counted(rows), pl.DataFrame({"estimate": ESTIMATES, "weight": weights}))

    def evidence(self, tokens: pl.Series) -> Evidence:
        # A word that no party has used says nothing for any of them.
        words = self.trigrams.select("word").unique()
        rows = _trigram_rows(tokens).join(words, on="word", how="semi", maintain_order="left")
        mix = self.mix["weight"].to_numpy()
        likelihoods = [
            estimates(own, rows, len(words), self.config.discount) @ mix
            for own in self.trigrams.sort("party").partition_by("party")
        ]
        log_p = np.log(np.column_stack(likelihoods).clip(_IMPOSSIBLE))
        return Evidence(rows["speech"].to_numpy(), rows["word"], log_p, np.zeros(len(likelihoods)))


def estimates(
    trigrams: pl.DataFrame, rows: pl.DataFrame, words: int, discount: float
) -> np.ndarray:
    """P(word | first, second) for each of `rows`, by each of `ESTIMATES`, from a party's counts."""
    total = pl.col("count").sum()
    bigrams = trigrams.group_by("second", "word").agg(total)
    unigrams = bigrams.group_by("word").agg(total)
    contexts = bigrams.group_by("word").len("count")  # how many different words each follows
    uniform, fixed = np.full(len(rows), 1 / words), pl.lit(discount)

    unigram = _smoothed(unigrams, rows, [], fixed, uniform)
    bigram = _smoothed(bigrams, rows, ["second"], pl.lit(0), np.zeros(len(rows)))
    continuation = _smoothed(contexts, rows, [], fixed, uniform)
    kneser_ney = _smoothed(bigrams, rows, ["second"], fixed, continuation)
    good_turing = _smoothed(
        trigrams, rows, ["first", "second"], _good_turing(trigrams["count"], discount), kneser_ney
    )
    return np.column_stack([unigram, bigram, kneser_ney, good_turing])


def _smoothed(
    counts: pl.DataFrame,
    rows: pl.DataFrame,
    history: Sequence[str],
    discount: pl.Expr,
    shorter: np.ndarray,
) -> np.ndarray:
    """Take `discount` from each count, and share it out as the `shorter` model would."""
    counts = counts.with_columns(taken=discount)
    count, taken = pl.col("count"), pl.col("taken")
    totals = {"total": count.sum(), "freed": taken.sum()}
    found = rows.join(counts, on=[*history, "word"], how="left", maintain_order="left")
    if history:
        by_history = counts.group_by(history).agg(**totals)
        found = found.join(by_history, on=history, how="left", maintain_order="left")
    else:
        found = found.with_columns(**counts.select(**totals).row(0, named=True))
    kept = found.select(((count - taken) / pl.col("total")).fill_null(0)).to_series()
    freed = (found["freed"] / found["total"]).fill_null(1)
    return kept.to_numpy() + freed.to_numpy() * shorter


def _good_turing(counts: pl.Series, otherwise: float) -> pl.Expr:
    """c − c*, where c* = (c + 1)·N(c + 1) / N(c), if the data are enough for 0 < c* < c."""
    seen = np.bincount(counts.to_numpy(), minlength=_GOOD_TURING_UP_TO + 2)  # N
    discounts = {}
    for count in range(1, _GOOD_TURING_UP_TO + 1):
        adjusted = (count + 1) * seen[count + 1] / max(seen[count], 1)
        discounts[count] = float(count - adjusted) if 0 < adjusted < count else otherwise
    return pl.col("count").clip(upper_bound=_GOOD_TURING_UP_TO).replace_strict(discounts)


def _weights_by_em(rows: pl.DataFrame, discount: float) -> np.ndarray:
    """The mix under which held-out training speeches are likeliest, each in its own party."""
    held_out = pl.col("speech").rank("dense").over("party") % _EM_HOLDS_OUT == 0
    trigrams, words = _counted(rows.filter(~held_out)), rows["word"].n_unique()
    parts = [
        estimates(trigrams.filter(party=party), own, words, discount)
        for (party,), own in rows.filter(held_out).partition_by("party", as_dict=True).items()
    ]
    weights = _EVEN_MIX
    if parts:
        likelihoods = np.concatenate(parts)
        for _ in range(_EM_STEPS):
            weights = weights * (1 / (likelihoods @ weights) @ likelihoods) / len(likelihoods)
    return weights


def _trigram_rows(tokens: pl.Series) -> pl.DataFrame:
    """A row for each token: `speech`, `word`, and the `first` and `second` tokens before it."""
    speech, word = pl.col("speech"), pl.col("word")
    continues = (speech == speech.shift()) & ~word.shift().is_in(SENTENCE_ENDS)

    def previous(column: str) -> pl.Expr:
        return pl.when(continues).then(pl.col(column).shift()).otherwise(pl.lit(_START))

    rows = token_rows(tokens).with_columns(second=previous("word"))
    return rows.with_columns(first=previous("second"))


def _counted(rows: pl.DataFrame) -> pl.DataFrame:
    return rows.group_by("party", "first", "second", "word", maintain_order=True).len("count")
