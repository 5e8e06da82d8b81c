"""A run's results, as labelled tables."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
import polars as pl
import torch
from scipy.special import ndtri

from nipen.analyses.fit_statistics import FitSums, fit_statistics, sum_fit
from nipen.analyses.influence import measure_influence, trust_network
from nipen.analyses.scale import FEW_VOTES, Scale, benches, contested_votes
from nipen.errors import NipenError
from nipen.legislature import UNKNOWN
from nipen.models.registry import Can
from nipen.tiles import Tile, cut_tiles
from workflows.orientation import orient
from workflows.runs import FittedRun

_Z = float(ndtri(0.95))  # a 90% interval is this many standard errors either way
_WORDS_A_TOPIC = 20
_EXAMPLES_A_TOPIC = 5
_LABEL_WORDS = 3


class Results:
    """Each table is a method. `table` finds one by name, and says if the model lacks it."""

    def __init__(self, run: FittedRun, right: str | None = None) -> None:
        self.run, self._right = run, right or run.origin.right
        self._legislature, self._labels = run.prepared.legislature, run.prepared.labels

    def available(self) -> list[str]:
        read = (self._legislature.rollcalls.text != UNKNOWN).any()
        can = self.run.spec.can if read else self.run.spec.can & ~Can.TOPICS
        return [name for name, (_, needs) in TABLES.items() if needs in can]

    def table(self, name: str) -> pl.DataFrame:
        key = name.strip().lower().replace("_", "-")
        if key not in TABLES:
            raise NipenError(f"Unknown table '{name}'. The tables are: {', '.join(TABLES)}.")
        build, needs = TABLES[key]
        if key not in self.available():
            cause = (
                "its data has no bill text"
                if needs in self.run.spec.can
                else f"{self.run.spec.name} has none"
            )
            raise NipenError(
                f"This run has no {key}: {cause}. It has: {', '.join(self.available())}."
            )
        return build(self).fill_nan(None)

    def ideal_points(self) -> pl.DataFrame:
        scale, rows = self.scale, self._rows
        table = self._members[rows].with_columns(
            **_with_interval(scale.points[rows, 0], scale.errors[rows]),
            n_votes=self._cast[rows],
            few_votes=contested_votes(self.run.prepared.votes)[rows] < FEW_VOTES,
            bench=pl.Series(benches(self._legislature)[0][rows] + 1).replace(0, None),
        )
        if Can.TOPICS in self.run.spec.can:
            return table
        return table.with_columns(
            **{f"dim{n + 1}": each for n, each in enumerate(scale.points[rows].T)}
        )

    def term_points(self) -> pl.DataFrame:
        seats, scale = self._legislature.seats, self.scale
        cast = np.zeros(len(seats), dtype=np.int64)
        for tile in self.tiles:
            cast[tile.seats(self._legislature)] += tile.votes.count_nonzero(0).numpy()
        drifts = len(scale.seat_points) > 0
        points = scale.seat_points if drifts else scale.points[seats.member, 0]
        errors = scale.seat_errors if drifts else scale.errors[seats.member]
        table = self._members[seats.member].with_columns(
            party=_named(seats.party, self._labels.parties),
            term=_named(seats.term, self._labels.terms),
            chamber=_named(seats.chamber, self._labels.chambers),
            **_with_interval(points, errors),
            n_votes=cast,
        )
        return table.filter(cast > 0)

    def topic_points(self) -> pl.DataFrame:
        scale, topics = self.scale, self._topics
        rows = np.flatnonzero(self._cast)
        cells = np.ix_(rows, topics)
        return self._members[np.repeat(rows, len(topics))].with_columns(
            *self._topic_names[np.tile(np.arange(len(topics)), len(rows))],
            **_with_interval(scale.topic_points[cells].ravel(), scale.topic_errors[cells].ravel()),
        )

    def draws(self) -> pl.DataFrame:
        scale, rows = self.scale, self._rows
        draws = (scale.points[rows, :1] + scale.errors[rows, None] * scale.noise[rows]).T
        return self._members[np.tile(rows, len(draws))].select(
            pl.Series("draw", np.repeat(np.arange(len(draws)) + 1, len(rows))),
            "legislator_id",
            "party",
            ideal_point=pl.Series(draws.ravel()),
        )

    def rollcalls(self) -> pl.DataFrame:
        votes = self.run.prepared.votes
        yeas, nays = (votes > 0).sum(axis=1), (votes < 0).sum(axis=1)
        slope, offset = np.full((2, len(yeas)), np.nan)
        if self.run.scale:
            slope, offset = self.scale.discrimination, self.scale.offset
        cuts = (yeas > 0) & (nays > 0) & (abs(slope) > 1e-6)
        table = self.run.dataset.rollcalls.select(
            "rollcall_id", "bill_id", "date", "chamber", "term"
        )
        table = table.with_columns(
            *fit_statistics(self._sums.rollcalls),
            yeas=yeas,
            nays=nays,
            cut_point=np.divide(-offset, slope, where=cuts, out=np.full(len(cuts), np.nan)),
            discrimination=slope,
            offset=offset,
        )
        return table.filter(yeas + nays > 0)

    def topics(self) -> pl.DataFrame:
        weights, words = self._word_weights, self.run.prepared.vocabulary.words
        rows = [
            (topic + 1, rank + 1, words[word], weights[topic, word] / weights[topic].sum())
            for topic in self._topics.tolist()
            for rank, word in enumerate(np.argsort(-weights[topic], kind="stable")[:_WORDS_A_TOPIC])
            if weights[topic, word] > 0
        ]
        schema = {"topic": pl.Int64, "rank": pl.Int64, "word": pl.String, "weight": pl.Float64}
        return pl.DataFrame(rows, schema, orient="row")

    def bill_topics(self) -> pl.DataFrame:
        rollcalls, topics = self._legislature.rollcalls, self._topics
        bills = self.run.dataset.rollcalls.select("bill_id", text=pl.Series(rollcalls.text))
        bills = (
            bills.drop_nulls()
            .filter(pl.col("text") != UNKNOWN)
            .unique("bill_id", maintain_order=True)
        )
        shares = self.run.model.text_topics(rollcalls).numpy()[
            np.ix_(bills["text"].to_numpy(), topics)
        ]
        return bills[np.repeat(np.arange(len(bills)), len(topics))].select(
            "bill_id",
            pl.Series("topic", np.tile(topics + 1, len(bills))),
            weight=pl.Series(shares.ravel()),
        )

    def topic_bills(self) -> pl.DataFrame:
        titles = self.run.dataset.bills.select("bill_id", "bill_number", "title")
        ranked = self.bill_topics().sort("topic", -pl.col("weight"), "bill_id")
        ranked = ranked.join(titles, on="bill_id", maintain_order="left")
        distinct = ranked.filter(pl.coalesce("title", "bill_id").is_first_distinct().over("topic"))
        return distinct.group_by("topic", maintain_order=True).head(_EXAMPLES_A_TOPIC)

    def influence(self) -> pl.DataFrame:
        rows, influence = np.flatnonzero(self._cast), measure_influence(self.run.model, self.tiles)
        return self._members[rows].with_columns(
            alpha=influence.alpha[rows],
            beta=influence.beta[rows],
            content_share=1 - influence.network_share[rows],
            network_share=influence.network_share[rows],
            n_votes=self._cast[rows],
        )

    def trust(self) -> pl.DataFrame:
        pairs, ids = trust_network(self.run.model).tocoo(), self._members["legislator_id"]
        table = pl.DataFrame(
            {"legislator_id": ids[pairs.row], "other_id": ids[pairs.col], "trust": pairs.data}
        )
        return table.sort("trust", descending=True, maintain_order=True)

    def fit(self) -> pl.DataFrame:
        return fit_statistics(self._sums.rollcalls.sum(0, keepdims=True))

    def member_fit(self) -> pl.DataFrame:
        return self._members[self._rows].hstack(fit_statistics(self._sums.members[self._rows]))

    @cached_property
    def scale(self) -> Scale:
        assert self.run.scale
        return orient(self.run.scale, self.run.dataset, self.run.prepared, self._right)

    @cached_property
    def tiles(self) -> list[Tile]:
        return cut_tiles(self._legislature, self.run.prepared.votes)

    @cached_property
    def _members(self) -> pl.DataFrame:
        legislators = self.run.dataset.legislators
        party = _named(self._legislature.members.party[: len(legislators)], self._labels.parties)
        return legislators.select("legislator_id", "name", party=party)

    @cached_property
    def _rows(self) -> np.ndarray:
        """The legislators who served; a dataset may also list those who only sponsored."""
        return np.unique(self._legislature.seats.member)

    @cached_property
    def _cast(self) -> np.ndarray:
        return np.bincount(self.run.prepared.votes.indices, minlength=len(self._members))

    @cached_property
    def _sums(self) -> FitSums:
        return sum_fit(self.run.model, self.tiles)

    @cached_property
    def _word_weights(self) -> np.ndarray:
        with torch.no_grad():
            return self.run.model.topic_words().numpy()

    @cached_property
    def _topics(self) -> np.ndarray:
        """The topics in use: a few texts may not fill them all."""
        return np.flatnonzero(self._word_weights.sum(1) > 0)

    @cached_property
    def _topic_names(self) -> pl.DataFrame:
        words = pl.col("word").head(_LABEL_WORDS).str.join(", ")
        return self.topics().group_by("topic", maintain_order=True).agg(topic_words=words)


TABLES: dict[str, tuple[Callable[[Results], pl.DataFrame], Can]] = {
    "ideal-points": (Results.ideal_points, Can.POINTS),
    "term-points": (Results.term_points, Can.POINTS),
    "topic-points": (Results.topic_points, Can.POINTS | Can.TOPICS),
    "draws": (Results.draws, Can.POINTS),
    "rollcalls": (Results.rollcalls, Can(0)),
    "topics": (Results.topics, Can.TOPICS),
    "bill-topics": (Results.bill_topics, Can.TOPICS),
    "topic-bills": (Results.topic_bills, Can.TOPICS),
    "influence": (Results.influence, Can.TRUST),
    "trust": (Results.trust, Can.TRUST),
    "fit": (Results.fit, Can(0)),
    "member-fit": (Results.member_fit, Can(0)),
}


def _with_interval(points: np.ndarray, errors: np.ndarray) -> dict[str, np.ndarray]:
    points, errors = points.astype(np.float64), errors.astype(np.float64)
    return {
        "ideal_point": points,
        "se": errors,
        "low": points - _Z * errors,
        "high": points + _Z * errors,
    }


def _named(numbers: np.ndarray, names: list[str]) -> pl.Series:
    """UNKNOWN, which is the last place, and "" both become null."""
    return pl.Series([name or None for name in (*names, "")], dtype=pl.String)[numbers]
