"""Classifiers with a weight for each phrase and party: the paper's two, and the default."""

import warnings
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import polars as pl
from scipy.sparse import csr_array
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import BernoulliNB, MultinomialNB
from sklearn.svm import LinearSVC

from nipen.config import setting
from nipen.speech.base import Evidence, Speeches
from nipen.speech.ngrams import NGRAMS, NgramConfig, choose_phrases, count_matrix, count_phrases

Weights = tuple[np.ndarray, np.ndarray]  # (phrases, parties), and the intercepts: (parties,)

_FULL_SPEECH = 150  # tokens; a shorter speech is mostly procedure, and counts for less


@dataclass(frozen=True)
class BayesConfig(NgramConfig):
    ngrams: str = setting("2", choices=NGRAMS)
    presence: bool = True  # whether a phrase occurs, not how often


@dataclass(frozen=True)
class SvmConfig(NgramConfig):
    presence: bool = True
    c: float = setting(1.0, above=0)


@dataclass(frozen=True)
class LogisticConfig(NgramConfig):
    cutoff: int = setting(2, least=1)
    prefix: int = setting(5, least=0)
    c: float = setting(16.0, above=0)
    damping: float = setting(250.0, least=0)  # a text with fewer phrases than this says less


@dataclass(frozen=True)
class LinearClassifier(ABC):
    config: Any
    phrases: pl.DataFrame  # phrase, and weights: one for each party
    priors: pl.DataFrame  # prior, a row for each party

    @classmethod
    def fit(cls, speeches: Speeches, config: Any, seed: int) -> Self:
        counts = count_phrases(speeches.tokens, config)
        phrases = choose_phrases(counts, speeches, config)
        features = count_matrix(cls.valued(counts, config), phrases, len(speeches))
        with warnings.catch_warnings():
            # One stock sentence is spoken by all parties, which keeps liblinear from its tolerance.
            warnings.simplefilter("ignore", ConvergenceWarning)
            weights, priors = cls.solve(features, speeches, config, seed)
        table = pl.DataFrame({"phrase": phrases, "weights": weights.astype(np.float32)})
        return cls(config, table, pl.DataFrame({"prior": priors}))

    def evidence(self, tokens: pl.Series) -> Evidence:
        values = self.valued(count_phrases(tokens, self.config), self.config)
        found = values.join(self.phrases, on="phrase", maintain_order="left")
        weights = found["weights"].to_numpy() * found["count"].to_numpy()[:, None]
        prior = self.priors["prior"].to_numpy()
        return Evidence(found["speech"].to_numpy(), found["phrase"], weights, prior)

    @staticmethod
    def valued(counts: pl.DataFrame, config: Any) -> pl.DataFrame:
        """`counts`, with each count replaced by the value of its feature."""
        return counts.with_columns(count=pl.lit(1)) if config.presence else counts

    @staticmethod
    @abstractmethod
    def solve(features: csr_array, speeches: Speeches, config: Any, seed: int) -> Weights: ...


class NaiveBayes(LinearClassifier):
    """Bernoulli on presence, as in the paper; multinomial on counts."""

    @staticmethod
    def solve(features: csr_array, speeches: Speeches, config: BayesConfig, seed: int) -> Weights:
        bayes = (BernoulliNB if config.presence else MultinomialNB)().fit(features, speeches.party)
        log_p = bayes.feature_log_prob_.T
        log_absent = np.log1p(-np.exp(log_p)) if config.presence else np.zeros_like(log_p)
        return log_p - log_absent, bayes.class_log_prior_ + log_absent.sum(axis=0)


class Svm(LinearClassifier):
    @staticmethod
    def solve(features: csr_array, speeches: Speeches, config: SvmConfig, seed: int) -> Weights:
        svm = LinearSVC(C=config.c, loss="hinge", tol=0.01, random_state=seed)
        svm.fit(features, speeches.party)
        return _for_each_party(svm.coef_.T, svm.intercept_)


class BayesLogistic(LinearClassifier):
    """Logistic regression on phrases that are scaled by how one-sided naive Bayes finds them.

    The scaling is that of Wang and Manning's NBSVM. Each party is fitted against the rest.
    """

    @staticmethod
    def valued(counts: pl.DataFrame, config: LogisticConfig) -> pl.DataFrame:
        # Unknown phrases count towards the length, so that a strange text says little.
        value = 1 + pl.col("count").log()
        length = ((value**2).sum().over("speech") + config.damping).sqrt()
        return counts.with_columns(count=value / length)

    @staticmethod
    def solve(
        features: csr_array, speeches: Speeches, config: LogisticConfig, seed: int
    ) -> Weights:
        importance, present = _importance(speeches), features.sign().T
        weights, intercepts = [], []
        parties = len(speeches.parties)
        for party in range(parties) if parties > 2 else [1]:
            own = speeches.party == party
            ours, theirs = present @ own + 1, present @ ~own + 1
            scale = np.abs(np.log(ours / ours.sum()) - np.log(theirs / theirs.sum()))
            scale /= np.sqrt((features.power(2) @ scale**2).mean()) or 1
            regression = LogisticRegression(
                C=config.c, solver="liblinear", dual=True, tol=0.01, random_state=seed
            ).fit((features * scale).tocsr(), own, importance)
            weights.append(regression.coef_[0] * scale)
            intercepts.append(regression.intercept_[0])
        return _for_each_party(np.column_stack(weights), np.array(intercepts))


def _importance(speeches: Speeches) -> np.ndarray:
    """Weigh down the brief speech and the talkative speaker, so as to learn parties, not people."""
    length = speeches.tokens.list.len().to_numpy().clip(max=_FULL_SPEECH)
    importance = np.sqrt(length / np.bincount(speeches.speaker)[speeches.speaker])
    return importance / importance.mean()


def _for_each_party(weights: np.ndarray, intercepts: np.ndarray) -> Weights:
    """Two parties are fitted as one contrast; give each its half."""
    if len(intercepts) > 1:
        return weights, intercepts
    halves = np.array([-0.5, 0.5])
    return weights * halves, intercepts * halves
