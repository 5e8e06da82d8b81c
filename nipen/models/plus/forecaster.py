"""The prior over a roll call's parameters: patterns, weighted by what is known beforehand."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import cast

import numpy as np
import torch
from torch import Tensor, nn

from nipen.legislature import Legislature, Rollcalls
from nipen.models.beliefs import Gaussians, Voters, damping
from nipen.models.plus.agenda import Agenda, AgendaTask, Prospects, Record
from nipen.models.plus.briefs import Briefs, Sitting, brief
from nipen.models.plus.patterns import Ballots, Patterns
from nipen.models.plus.precedents import Precedents
from nipen.outcomes import passed_by_tally
from nipen.tiles import Tile
from nipen.training.loop import Schedule, derive_seed, train

_PATTERN_ROUNDS = 2
_ENOUGH_ROLLCALLS = 12_000  # to find the patterns from
_BLOCS = 12


class Forecaster(nn.Module):
    posteriors: Tensor

    def __init__(
        self,
        legislature: Legislature,
        place: Callable[[Rollcalls], Tensor],
        size: int,
        patterns: int,
        networks: int,
    ) -> None:
        super().__init__()
        self._legislature, self._place = legislature, place
        self.patterns = Patterns(patterns, size)
        self.agendas = nn.ModuleList(Agenda(legislature, patterns) for _ in range(networks))
        # Each training roll call's share of each pattern, for use as precedent.
        self.register_buffer("posteriors", torch.zeros(len(legislature.rollcalls), patterns))

    @torch.no_grad()
    def learn_patterns(
        self, tiles: Sequence[Tile], ballots: Sequence[Ballots], prior: Gaussians, seed: int
    ) -> None:
        sample = ballots[:: 1 + sum(len(tile.rollcalls) for tile in tiles) // _ENOUGH_ROLLCALLS]
        self.patterns.start_from(sample, prior, seed)
        for _ in range(_PATTERN_ROUNDS):
            self.patterns.improve(sample)
        log_shares = self.patterns.shares.log()
        for tile, each in zip(tiles, ballots, strict=True):
            log_likelihood = self.patterns.explain(each, log_shares).log_likelihood
            self.posteriors[tile.rollcalls] = (log_shares + log_likelihood).softmax(1)

    def learn_agendas(self, tiles: Sequence[Tile], sittings: Sequence[Sitting], seed: int) -> None:
        """Train each network with a different part of the bills spared to stop on."""
        with torch.no_grad():
            record = self._record(tiles, sittings)
        rows = torch.cat([tile.rollcalls for tile in tiles]).numpy()
        bills = self._legislature.rollcalls.bill[rows]
        parts = max(len(self.agendas), 6)
        part = np.random.default_rng(seed).permutation(bills.max() + 1)[bills] % parts
        for number, agenda in enumerate(self.agendas):
            spared = part == number
            if 0 < spared.sum() < len(spared):
                schedule = Schedule(
                    epochs=15, patience=3, tolerance=1e-3, seed=derive_seed(seed, number)
                )
                train(AgendaTask(cast(Agenda, agenda), record, spared), schedule)

    def prospects(self, coming: Rollcalls, sitting: Sitting, own: bool) -> Prospects:
        """For roll calls of one chamber and term: the networks' mean answer."""
        shares, briefs = self.patterns.shares, self._brief(coming, sitting, own)
        if not len(self.agendas):
            return Prospects(
                shares.expand(len(coming), -1), briefs.passing, torch.zeros(len(coming))
            )
        answers = [agenda(briefs, shares.log()) for agenda in self.agendas]
        weights = torch.stack([each.weights for each in answers]).mean(0)
        return Prospects(
            weights, briefs.passing, torch.stack([each.whip for each in answers]).mean(0)
        )

    def chances(self, everyone: Voters) -> Tensor:
        """(patterns, members): of a yea."""
        mean, variance = self.patterns.belief().logits(everyone)
        return (mean * damping(variance)).sigmoid()

    def _brief(self, coming: Rollcalls, sitting: Sitting, own: bool) -> Briefs:
        words = self._precedents.read(coming)
        totals = self._precedents.totals(coming, words, self.posteriors, own)
        return brief(coming, words, self._place(coming), totals, self.patterns.shares, sitting)

    def _record(self, tiles: Sequence[Tile], sittings: Sequence[Sitting]) -> Record:
        briefs, chances, yeas, nays, passed = [], [], [], [], []
        for tile, sitting in zip(tiles, sittings, strict=True):
            described = self._legislature.rollcalls.take(tile.rollcalls.numpy())
            briefs.append(self._brief(described, sitting, own=True))
            voters = sitting.places(tile.members)
            order = np.lexsort((sitting.position[voters], sitting.party[voters]))
            bloc = torch.from_numpy(order.argsort() * _BLOCS // len(order))
            blocs = nn.functional.one_hot(bloc, _BLOCS).float()
            chances.append(sitting.chances[:, voters] @ blocs / blocs.sum(0).clamp(min=1))
            turnout = tile.signs.abs().sum(1, keepdim=True).clamp(min=1)
            yeas.append((tile.votes > 0).float() @ blocs / turnout)
            nays.append((tile.votes < 0).float() @ blocs / turnout)
            tally = (tile.votes > 0).sum(1).numpy()
            passed.append(passed_by_tally(tally, turnout[:, 0].numpy(), described.threshold))
        rows = torch.cat([tile.rollcalls for tile in tiles])
        return Record(
            Briefs.join(briefs),
            self.patterns.shares.log(),
            self.posteriors[rows],
            torch.repeat_interleave(torch.tensor([len(tile.rollcalls) for tile in tiles])),
            torch.stack(chances),
            torch.cat(yeas),
            torch.cat(nays),
            torch.from_numpy(np.concatenate(passed)).float(),
        )

    @cached_property
    def _precedents(self) -> Precedents:
        return Precedents(self._legislature)
