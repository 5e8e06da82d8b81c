from collections import Counter
from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import mutual_info_score
from sklearn.naive_bayes import BernoulliNB, MultinomialNB

from nipen.speech.base import Speeches, Wording
from nipen.speech.language import LanguageConfig, LanguageModels, estimates
from nipen.speech.linear import BayesConfig, NaiveBayes
from nipen.speech.model import fit_speech_model
from nipen.speech.ngrams import word_gains
from nipen.speech.registry import METHODS, find_method
from nipen.speech.scoring import cross_validate
from tests.invented_texts import speeches as invent
from workflows.speech.sources import as_speeches


@pytest.fixture(scope="module")
def training():
    return as_speeches(invent(), Wording())


@pytest.fixture(scope="module")
def unseen():
    return as_speeches(invent(seed=1), Wording())


@pytest.mark.parametrize("name", METHODS)
def test_every_method_finds_three_planted_parties(name, training, unseen):
    method = METHODS[name]
    model = fit_speech_model(training, method, method.config())
    probabilities = model.predict(unseen.tokens).probabilities
    assert (probabilities.argmax(axis=1) == unseen.party).mean() > 0.9
    assert probabilities.sum(axis=1) == pytest.approx(1)


def test_the_default_is_as_sure_as_it_is_right():
    noisy, fresh = (as_speeches(invent(900, seed, loyalty=0.4), Wording()) for seed in (0, 1))
    method = find_method(None)
    chances = fit_speech_model(noisy, method, method.config()).predict(fresh.tokens).probabilities
    accuracy = (chances.argmax(axis=1) == fresh.party).mean()
    assert 0.5 < accuracy < 0.8
    assert chances.max(axis=1).mean() == pytest.approx(accuracy, abs=0.05)


def test_speaker_folds_give_no_credit_for_recognising_speakers():
    speaker = np.arange(200) % 20
    tokens = pl.Series([["signed", f"name{number}"] for number in speaker])
    signed, method = Speeches(["A", "B"], tokens, speaker % 2, speaker), METHODS["svm"]

    def accuracy(folds):
        return cross_validate(signed, folds, method, method.config(), seed=0)["accuracy"]

    assert accuracy(np.arange(200) // 100) == 1
    assert accuracy(speaker // 10) == 0.5


@pytest.mark.parametrize(("presence", "bayes"), [(True, BernoulliNB), (False, MultinomialNB)])
def test_naive_bayes_is_scikit_learns(presence, bayes, training, unseen):
    counter = CountVectorizer(token_pattern=r"\S+", ngram_range=(1, 3))
    reference = bayes().fit(counter.fit_transform(training.tokens.list.join(" ")), training.party)
    expected = reference.predict_joint_log_proba(counter.transform(unseen.tokens.list.join(" ")))
    config = BayesConfig(ngrams="1-3", presence=presence)
    evidence = NaiveBayes.fit(training, config, seed=0).evidence(unseen.tokens)
    assert evidence.scores(len(unseen)) == pytest.approx(expected, abs=1e-3)


def test_information_gain_is_mutual_information_and_keeps_the_telling_words(training):
    gains = word_gains(training)
    for word, gain in gains.rows():
        present = training.tokens.list.contains(word)
        assert gain == pytest.approx(mutual_info_score(present, training.party), abs=1e-9)
    model = NaiveBayes.fit(training, BayesConfig(ngrams="1", keep=4), seed=0)
    assert model.phrases["phrase"].to_list() == gains["word"].head(4).to_list()


def test_the_cutoff_counts_occurrences():
    tiny = Speeches("AB", pl.Series([[*"aab"], [*"cdd"]]), np.arange(2), np.arange(2))
    model = NaiveBayes.fit(tiny, BayesConfig(ngrams="1", cutoff=2), seed=0)
    assert model.phrases["phrase"].to_list() == ["a", "d"]


@pytest.mark.parametrize("history", [("<s>", "<s>"), ("tax", "relief"), ("never", "house")])
def test_each_language_model_sums_to_one(history, training):
    trigrams = LanguageModels.fit(training, LanguageConfig(), seed=0).trigrams
    rows = trigrams.select("word").unique()
    rows = rows.with_columns(first=pl.lit(history[0]), second=pl.lit(history[1]))
    chances = estimates(trigrams.filter(party=0), rows, len(rows), discount=0.75)
    assert chances.sum(axis=0) == pytest.approx(1)


def test_kneser_ney_is_the_textbook_formula():
    words = ["a", "b", "a", "b", "c", "a", "c", "b", "b", "a"]
    one = Speeches("A", pl.Series([words]), np.zeros(1, int), np.zeros(1, int))
    pairs = Counter(zip(["<s>", *words], words, strict=False))
    after_a = {second: count for (first, second), count in pairs.items() if first == "a"}
    continuation = sum(second == "b" for _, second in pairs) / len(pairs)
    expected = (after_a["b"] - 0.75 + 0.75 * len(after_a) * continuation) / sum(after_a.values())
    model = LanguageModels.fit(one, LanguageConfig(estimate="kneser-ney"), seed=0)
    assert np.exp(model.evidence(pl.Series([["a", "b"]])).weights[1, 0]) == pytest.approx(expected)


def test_em_finds_a_likelier_mix_than_the_even_one(training, unseen):
    def likelihood(estimate):
        model = LanguageModels.fit(training, LanguageConfig(estimate=estimate), seed=0)
        assert model.mix["weight"].sum() == pytest.approx(1)
        scores = model.evidence(unseen.tokens).scores(len(unseen))
        return scores[np.arange(len(unseen)), unseen.party].sum()

    assert likelihood("em") > likelihood("interpolated")


def test_joining_keeps_a_switchers_parties_apart():
    tokens = pl.Series([["a"], [], ["b", "c"], ["d"]])
    joined = Speeches("AB", tokens, np.array([0, 0, 0, 1]), np.zeros(4, int)).joined()
    assert joined.tokens.to_list() == [["a", "b", "c"], ["d"]]


def test_a_party_with_one_speaker_is_still_learnt(training, unseen):
    lone = replace(training, speaker=np.where(training.party == 1, 999, training.speaker))
    method = find_method(None)
    guesses = fit_speech_model(lone, method, method.config()).predict(unseen.tokens).probabilities
    assert (guesses.argmax(axis=1)[unseen.party == 1] == 1).mean() > 0.9


def test_the_default_knows_an_unheard_form_of_a_word_by_its_prefix(training):
    method = find_method(None)
    model = fit_speech_model(training, method, method.config())
    prediction = model.predict(pl.Series([["forestry"]]))
    assert model.parties[prediction.probabilities.argmax()] == "Green"
    assert prediction.phrases.to_list() == ["fores…"]
