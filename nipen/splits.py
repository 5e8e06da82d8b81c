"""Which votes are held out together."""

import numpy as np
import polars as pl

DEFAULT_FOLDS = 5


def vote_folds(votes: pl.DataFrame, folds: int = DEFAULT_FOLDS) -> pl.Series:
    """Each vote's fold: the source's own if it has any, or else one drawn by a fixed seed."""
    if votes["fold"].count():
        return votes["fold"]
    return pl.Series("fold", np.random.default_rng(0).integers(folds, size=len(votes), dtype="i2"))
