"""The speech classifiers by name."""

from dataclasses import dataclass

from nipen.errors import NipenError
from nipen.speech.base import Classifier, SpeechConfig
from nipen.speech.language import LanguageConfig, LanguageModels
from nipen.speech.linear import (
    BayesConfig,
    BayesLogistic,
    LogisticConfig,
    NaiveBayes,
    Svm,
    SvmConfig,
)


@dataclass(frozen=True)
class Method:
    name: str
    classifier: type[Classifier]
    config: type[SpeechConfig]
    from_paper: bool = True  # so calibration must leave its choice of party alone


METHODS = {
    method.name: method
    for method in (
        Method("nb-logistic", BayesLogistic, LogisticConfig, from_paper=False),
        Method("naive-bayes", NaiveBayes, BayesConfig),
        Method("svm", Svm, SvmConfig),
        Method("language-model", LanguageModels, LanguageConfig),
    )
}
DEFAULT_METHOD = "nb-logistic"


def find_method(name: str | None) -> Method:
    key = (name or DEFAULT_METHOD).strip().lower()
    if key not in METHODS:
        raise NipenError(f"Unknown speech model '{name}'. The models are: {', '.join(METHODS)}.")
    return METHODS[key]
