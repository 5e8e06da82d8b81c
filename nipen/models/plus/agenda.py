"""The agenda network: from a roll call's brief to the chance of each pattern of votes."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor, nn
from torch.nn import functional

from nipen.legislature import Legislature
from nipen.models.plus import briefs as sizes
from nipen.models.plus import precedents
from nipen.models.plus.briefs import Briefs
from nipen.training.loop import Step

H = dict(
    hidden=32,
    query=16,
    batch=128,
    lr=0.005,
    wlr=0.01,
    l2=1.0,
    wd=0.3,
    blank=0.1,
    drop=0.2,
    like=0.02,
    step=30.0,
    half=6.0,
    epochs=30,
    patience=4,
    dl2=1.0,
    pblank=0.2,
)


class Agenda(nn.Module):
    def __init__(self, legislature: Legislature, patterns: int) -> None:
        super().__init__()
        rollcalls, hidden, query = legislature.rollcalls, int(H["hidden"]), int(H["query"])
        places = (legislature.seats.chamber.max() + 1, legislature.seats.term.max() + 1)
        facts = sizes.CHAMBER_FACTS + sizes.SPONSOR_FACTS + sizes.PRECEDENT_FACTS
        traits = sizes.CHAMBER_TRAITS + sizes.SPONSOR_TRAITS + precedents.KINDS
        self.words = nn.Parameter(
            torch.zeros(rollcalls.bags.shape[1] + rollcalls.title.shape[1], hidden)
        )
        self.cues = nn.Parameter(torch.zeros(rollcalls.procedure.shape[1], hidden))
        self.climate = nn.Parameter(torch.zeros(*places, hidden + patterns))  # a step each term
        self.facts = nn.Linear(facts, hidden)
        self.traits = nn.Linear(traits, query)
        self.scores = nn.Linear(hidden, query + traits + patterns)
        nn.init.zeros_(self.scores.weight)
        nn.init.zeros_(self.scores.bias)

    def forward(self, briefs: Briefs) -> Tensor:
        """(roll calls, patterns): logits, to be added to the patterns' log shares."""
        # Users often know only part of a brief, so training blanks each part now and then.
        chances = torch.tensor([H["blank"], H["blank"], H["blank"], H["pblank"]])
        given = (
            torch.rand(4, len(briefs.place)) >= chances[:, None]
            if self.training
            else torch.ones(4, 1)
        ).float()[..., None]
        text, procedure, sponsor, precedent = given
        facts = [
            briefs.chamber_facts,
            sponsor * briefs.sponsor_facts,
            precedent * briefs.precedent_facts,
        ]
        traits = torch.cat(
            [
                briefs.chamber_traits,
                sponsor[..., None] * briefs.sponsor_traits,
                precedent[..., None] * briefs.precedent_traits,
            ],
            dim=2,
        )
        chamber, term = briefs.place.T
        climate = self.climate.cumsum(1)[chamber, term.clamp(max=self.climate.shape[1] - 1)]
        mood, habit = climate.split([self.facts.out_features, traits.shape[1]], dim=1)
        summed = self.facts(torch.cat(facts, dim=1)) + mood
        summed = summed + text * self._embed(briefs.words, self.words, H["wd"])
        summed = summed + procedure * self._embed(briefs.procedure, self.cues, 0.1) / 3
        hidden = functional.dropout(functional.gelu(summed), H["drop"], self.training)
        query, direct = self.scores(hidden).split(
            [self.scores.out_features - traits.shape[1], traits.shape[1]], dim=1
        )
        keys = torch.cat([traits, functional.gelu(self.traits(traits))], dim=2)
        return (keys @ query[..., None]).squeeze(2) + 0.3 * direct + habit

    def prior(self) -> Tensor:
        words = H["l2"] * (self.words.square().sum() + self.cues.square().sum())
        dense = self.facts.weight.square().sum() + self.scores.weight.square().sum()
        return (words + H["dl2"] * dense + H["step"] * self.climate.square().sum()) / 2

    def _embed(self, bags: csr_array, table: Tensor, dropout: float) -> Tensor:
        weights = functional.dropout(torch.from_numpy(bags.data).float(), dropout, self.training)
        words, starts = (torch.from_numpy(each).long() for each in (bags.indices, bags.indptr[:-1]))
        return functional.embedding_bag(
            words, table, starts, mode="sum", per_sample_weights=weights
        )


@dataclass(frozen=True)
class Record:
    """How the training roll calls went. Members are pooled into blocs of like mind, for speed."""

    briefs: Briefs
    log_shares: Tensor  # (patterns,)
    posteriors: Tensor  # (roll calls, patterns): under those shares
    tile: Tensor  # (roll calls,)
    chances: Tensor  # (tiles, patterns, blocs): of a yea
    yeas: Tensor  # (roll calls, blocs), as shares of all the votes cast
    nays: Tensor


class AgendaTask:
    """Trains one network, stopping on the roll calls that `spared` marks."""

    def __init__(self, agenda: Agenda, record: Record, spared: np.ndarray) -> None:
        self.module, self._record = agenda, record
        self._training, self._validation = np.flatnonzero(~spared), np.flatnonzero(spared)
        others = [p for p in agenda.parameters() if p is not agenda.words]
        self.optimizer = torch.optim.Adam(
            [{"params": [agenda.words]}, {"params": others}], fused=True
        )

    def steps(self, epoch: int) -> Iterator[Step]:
        for group, rate in zip(self.optimizer.param_groups, (H["wlr"], H["lr"]), strict=True):
            group["lr"] = rate * 0.5 ** (epoch / H["half"])
        order = self._training[torch.randperm(len(self._training)).numpy()]
        batches = min(32, len(order))
        for rows in np.array_split(order, batches):
            losses = [10 * self._loss(rows)]
            yield Step(
                list(self.module.parameters()),
                losses,
                len(rows),
                lambda: self.module.prior() / batches,
            )

    def validate(self) -> tuple[float, float]:
        return float(self._loss(self._validation)), len(self._validation)

    def used_rows(self) -> dict[str, Tensor]:
        return {}

    def _loss(self, rows: np.ndarray) -> Tensor:
        record = self._record
        weights = (self.module(record.briefs[rows]) + record.log_shares).softmax(1)
        p_yea = (
            (weights[:, None] @ record.chances[record.tile[rows]]).squeeze(1).clamp(1e-5, 1 - 1e-5)
        )
        votes = record.yeas[rows] * p_yea.log() + record.nays[rows] * (1 - p_yea).log()
        # Each member's chance alone would let the network hedge with a middling pattern, where
        # the truth is one extreme or the other.
        whole = ((weights / record.log_shares.exp() * record.posteriors[rows]).sum(1) + 1e-4).log()
        return -votes.sum() - H["like"] * whole.sum()
