from dataclasses import replace

import numpy as np
import polars as pl
import pytest
import torch
from sklearn.metrics import balanced_accuracy_score, roc_auc_score

from nipen.passage.base import Fitting
from nipen.passage.context import cues
from nipen.passage.model import METHODS, fit_passage_model
from nipen.passage.network import PtcnConfig, PtcnNetwork
from nipen.passage.scoring import balanced_sample, score_passage
from nipen.passage.words import clean
from tests.invented_texts import bills, legislature
from workflows.passage.cases import seats_of, training_cases

QUICK = {"ptcn": {"length": 16, "embedding": 8, "networks": 2, "epochs": 12, "batch": 20}}


@pytest.fixture(scope="module")
def dataset():
    return legislature(bills(600))


@pytest.fixture(scope="module")
def unseen():
    return training_cases(legislature(bills(600, seed=1)), "rollcall", "unseen")


def fit(name, dataset, seed=0):
    config = METHODS[name].config.parse(QUICK.get(name, {}))
    cases = training_cases(dataset, "rollcall", "training")
    return fit_passage_model(cases, seats_of(dataset), METHODS[name], config, Fitting(seed))


@pytest.mark.parametrize("name", METHODS)
def test_every_model_learns_the_planted_words_at_the_true_base_rate(name, dataset, unseen):
    model = fit(name, dataset)
    p_pass, _ = model.predict(unseen)
    assert roc_auc_score(unseen["passed"], p_pass) > 0.75
    assert p_pass.mean() == pytest.approx(unseen["passed"].mean(), abs=0.06)
    assert model.predict(unseen[:1])[0] == pytest.approx(p_pass[:1], abs=1e-5)


def test_context_helps_and_its_absence_costs_no_more_than_that(dataset, unseen):
    context, plain = fit("tfidf-context", dataset), fit("tfidf", dataset)
    with_sponsor, text_alone = (
        roc_auc_score(unseen["passed"], model.predict(unseen)[0]) for model in (context, plain)
    )
    assert with_sponsor > text_alone + 0.03
    bare = unseen.with_columns(sponsor_id=pl.lit("stranger"), chamber=pl.lit(None, pl.String))
    assert context.predict(bare)[0] == pytest.approx(plain.predict(bare)[0], abs=0.02)


def test_a_description_or_a_status_changes_no_prediction(dataset, unseen):
    telling = replace(
        dataset,
        rollcalls=dataset.rollcalls.with_columns(description=pl.col("bill_id")),
        bills=dataset.bills.with_columns(status=pl.col("title")),
    )
    before, after = (fit("tfidf-context", each).predict(unseen)[0] for each in (dataset, telling))
    assert after == pytest.approx(before, abs=1e-6)


def test_cleaning_is_the_papers():
    texts = pl.Series(["To AMEND the 1965 Acts, regulating voters' rights.", None])
    assert clean(texts, length=4).to_list() == [["amend", "act", "regul", "voter"], []]


def test_the_paper_preset_has_the_papers_sizes_and_can_be_changed():
    config = PtcnConfig.parse({"preset": "paper", "batch": "20"})
    assert (config.length, config.embedding, config.optimizer) == (10_000, 1000, "sgd")
    assert (config.learning_rate, config.batch) == (0.002, 20)
    network = PtcnNetwork(words=9, config=config)
    layers = [each for each in network.modules() if isinstance(each, torch.nn.Conv1d)]
    sizes = [(layer.out_channels, *layer.kernel_size) for layer in layers]
    assert sizes == [(8, 5), (32, 4), (16, 2), (16, 2), (8, 2)]
    assert network(torch.randint(10, (2, 64))).shape == (2,)


def test_a_sponsors_side_is_that_of_the_term_or_else_the_latest(unseen):
    seats = pl.DataFrame(
        {
            "legislator_id": [*"abcabd"],
            "term": [*"111222"],
            "party": [*"XYXXYY"],
            "chamber": "House",
        }
    )
    coming = unseen[:4].with_columns(
        term=pl.Series(["1", "2", "3", "1"]),
        sponsor_id=pl.Series([*"aaaz"]),
        cosponsor_ids=pl.Series([["c"], ["c", "d"], None, ["a"]]),
    )
    assert cues(coming, seats).struct.unnest().select("side", "bipartisan").rows() == [
        ("majority", "false"),
        ("minority", "true"),
        ("minority", None),
        (None, None),
    ]


def test_scores_agree_with_their_definitions():
    random = np.random.default_rng(0)
    p_pass = random.beta(9, 1, 20_000)
    passed = random.random(len(p_pass)) < p_pass
    table = pl.DataFrame({"passed": passed, "p_pass": p_pass, "base_rate": 0.9})
    scores = score_passage(table)
    assert scores["balanced_accuracy"] == pytest.approx(
        balanced_accuracy_score(passed, p_pass > 0.9)
    )
    assert scores["brier"] < scores["base_brier"] == pytest.approx(0.09, abs=0.005)
    assert scores["calibration_error"] < 0.01
    assert score_passage(table.with_columns(pl.col("p_pass") ** 3))["calibration_error"] > 0.1
    assert score_passage(table.filter("passed"))["auc"] is None
    assert balanced_sample(table, seed=0)["passed"].sum() == (~passed).sum()
