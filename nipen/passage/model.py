"""The passage models by name, and one that is fitted."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy.special import expit

from nipen.errors import NipenError
from nipen.passage.base import INNER_FOLDS, Classifier, Fitting, PassageConfig
from nipen.passage.context import cues
from nipen.passage.network import PtcnConfig
from nipen.passage.ptcn import Ptcn
from nipen.passage.regression import Tfidf, TfidfConfig, TfidfInContext
from nipen.passage.words import clean


@dataclass(frozen=True)
class Method:
    name: str
    classifier: type[Classifier]
    config: type[PassageConfig]


METHODS = {
    method.name: method
    for method in (
        Method("tfidf-context", TfidfInContext, TfidfConfig),
        Method("tfidf", Tfidf, TfidfConfig),
        Method("ptcn", Ptcn, PtcnConfig),
    )
}
DEFAULT_METHOD = "tfidf-context"


def find_method(name: str | None) -> Method:
    key = (name or DEFAULT_METHOD).strip().lower()
    if key not in METHODS:
        raise NipenError(f"Unknown passage model '{name}'. The models are: {', '.join(METHODS)}.")
    return METHODS[key]


@dataclass(frozen=True)
class PassageModel:
    method: Method
    classifier: Classifier
    seats: pl.DataFrame  # see `context.cues`
    base_rate: float  # the share of the training cases that passed

    def predict(self, bills: pl.DataFrame) -> tuple[np.ndarray, np.ndarray]:
        """Each row's chance, and whether it has a known word; if not, it gets the base rate."""
        cases = _cases(bills, self.seats, self.classifier.config)
        informed = self.classifier.informed(cases)
        return np.where(informed, expit(self.classifier.log_odds(cases)), self.base_rate), informed


def fit_passage_model(
    bills: pl.DataFrame,
    seats: pl.DataFrame,
    method: Method,
    config: PassageConfig,
    fitting: Fitting,
) -> PassageModel:
    """`bills` has `passed`, `wording` (the title and text), and what `context.cues` needs."""
    passes, failures = count_outcomes(bills)
    if min(passes, failures) < INNER_FOLDS:
        raise NipenError(
            f"Only {passes:,} bills that passed and {failures:,} that failed are left to train "
            f"on, and {INNER_FOLDS} of each are needed. Use more --folds, or add sessions."
        )
    classifier = method.classifier.fit(_cases(bills, seats, config), config, fitting)
    return PassageModel(method, classifier, seats, float(bills["passed"].to_numpy().mean()))


def count_outcomes(bills: pl.DataFrame) -> tuple[int, int]:
    """How many different bills have a pass, and how many a failure."""
    ids, passed = bills["bill_id"], bills["passed"]
    return ids.filter(passed).n_unique(), ids.filter(~passed).n_unique()


def _cases(bills: pl.DataFrame, seats: pl.DataFrame, config: PassageConfig) -> pl.DataFrame:
    words = clean(bills["wording"], config.length)
    return bills.select("bill_id", "^passed$", words=words, cues=cues(bills, seats))
