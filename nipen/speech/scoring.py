"""How often a method names the right party, for single speeches and for whole speakers."""

import numpy as np
import polars as pl
from sklearn.metrics import f1_score

from nipen.speech.base import SpeechConfig, Speeches
from nipen.speech.model import fit_classifier, fit_speech_model, learnable
from nipen.speech.registry import Method

TRAINING_ONLY = -1  # in place of a fold


def cross_validate(
    speeches: Speeches, folds: np.ndarray, method: Method, config: SpeechConfig, seed: int
) -> dict[str, float]:
    """Scores over all folds' speeches, each predicted by a model fitted to the other folds."""
    guesses = pl.concat(
        _guesses(speeches.where(folds != fold), speeches.where(folds == fold), method, config, seed)
        for fold in np.unique(folds[folds != TRAINING_ONLY])
    ).with_columns(right=pl.col("guess") == pl.col("party"))
    singles, wholes = guesses.filter(~pl.col("whole")), guesses.filter("whole")
    f1 = f1_score(
        singles["party"], singles["guess"], labels=speeches.parties, average=None, zero_division=0
    )
    scores = {
        "accuracy": singles["right"].to_numpy().mean(),
        "per_speaker": wholes["right"].to_numpy().mean(),
        **{f"f1_{party}": score for party, score in zip(speeches.parties, f1, strict=True)},
    }
    if not method.from_paper:
        scores["nll"] = -np.log(singles["p_party"].to_numpy().clip(1e-7)).mean()
        scores["confidence"] = singles["p_guess"].to_numpy().mean()
    return scores


def _guesses(
    training: Speeches, test: Speeches, method: Method, config: SpeechConfig, seed: int
) -> pl.DataFrame:
    """A row for each test speech, then one for each `whole` test speaker."""
    training, parts = learnable(training), (test, test.joined())
    if method.from_paper:
        # Calibrating would take six fits for one, and change no guess; the p columns go unused.
        classifier = fit_classifier(training, method, config, seed)
        scores = [classifier.evidence(part.tokens).scores(len(part)) for part in parts]
    else:
        model = fit_speech_model(training, method, config, seed)
        scores = [model.predict(part.tokens, part is not test).probabilities for part in parts]
    known, tables = np.array(training.parties), []
    for part, score in zip(parts, scores, strict=True):
        party = np.array(test.parties)[part.party]
        columns = {
            "whole": part is not test,
            "party": party,
            "guess": known[score.argmax(axis=1)],
            "p_party": (score * (party[:, None] == known)).sum(axis=1),
            "p_guess": score.max(axis=1),
        }
        tables.append(pl.DataFrame(columns))
    return pl.concat(tables)
