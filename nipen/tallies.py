"""From members' chances to a tally and a chance of passage, by simulating the roll call."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from nipen.legislature import UNKNOWN, Rollcalls, Seats
from nipen.models.base import VoteModel, noise_from
from nipen.outcomes import passed_by_tally
from nipen.tiles import Tile

_CELLS_AT_ONCE = 2**23
_INTERVAL = (0.05, 0.95)


@dataclass(frozen=True)
class Floor:
    """Coming roll calls of one chamber and term, and who will face them."""

    rows: np.ndarray  # (roll calls,): of the table of coming roll calls
    of_seats: np.ndarray  # (roll calls,): the threshold is a share of seats, not of those voting
    members: np.ndarray  # (voters,)
    group: np.ndarray  # (voters,): numbered from 0; each group gets a tally of its own
    sitting: np.ndarray  # (roll calls, voters), boolean
    declared: np.ndarray  # the same shape: +1 for yea, -1 for nay, else 0
    away: np.ndarray  # the same shape, boolean: known to be absent


@dataclass(frozen=True)
class Count:
    p_yea: np.ndarray  # (roll calls, voters), for a member who votes
    p_pass: np.ndarray  # (roll calls,)
    yeas: np.ndarray  # (roll calls, groups + 1, 3): mean, low and high; the last group is all


@torch.no_grad()
def count_votes(model: VoteModel, coming: Rollcalls, floor: Floor, draws: int, seed: int) -> Count:
    chamber, term = int(coming.chamber[floor.rows[0]]), int(coming.term[floor.rows[0]])
    members, noise = torch.from_numpy(floor.members).long(), noise_from(seed, chamber, term)
    groups = torch.nn.functional.one_hot(torch.from_numpy(floor.group).long()).float()
    groups = torch.nn.functional.pad(groups, (0, 1), value=1.0)
    absence, swing = _attendance(model.legislature.seats, floor.members, chamber, term)
    parts = []
    at_once = max(1, _CELLS_AT_ONCE // (draws * len(members)))
    for start in range(0, len(floor.rows), at_once):
        part = slice(start, start + at_once)
        rows, declared = floor.rows[part], torch.from_numpy(floor.declared[part])
        tile = Tile(0, chamber, term, torch.from_numpy(rows), members, declared, 0 * declared)
        outlook = model.forecast(tile, coming, draws, noise)
        undeclared, for_it = (declared == 0)[:, None], (declared > 0).float()
        here = torch.from_numpy(floor.sitting[part] & ~floor.away[part])[:, None]
        # Absences come in waves, so each draw has its own rate, log-normal around the usual.
        variance = np.log1p(swing)
        wave = torch.randn(len(rows), draws, 1, generator=noise) * variance**0.5 - variance / 2
        turnout = (1 - wave.exp() * (absence * undeclared)).clamp_(min=0).mul_(here)
        chance = torch.where(undeclared, outlook.scenarios, for_it[:, None]).mul_(turnout)
        luck = torch.rand(chance.shape, generator=noise)
        yeas = ((luck < chance).float() @ groups).numpy()
        seats = floor.sitting[part].sum(1, keepdims=True)
        out_of = np.where(floor.of_seats[part, None], seats, (luck < turnout).sum(2).numpy())
        passed = passed_by_tally(yeas[..., -1], out_of, coming.threshold[rows, None])
        low, high = np.quantile(yeas, _INTERVAL, axis=1, method="nearest")
        p_yea = torch.where(undeclared[:, 0], outlook.p_yea, for_it).numpy()
        parts.append((p_yea, passed.mean(1), np.stack([yeas.mean(1), low, high], axis=2)))
    return Count(*(np.concatenate(each) for each in zip(*parts, strict=True)))


def _attendance(seats: Seats, members: np.ndarray, chamber: int, term: int) -> tuple[Tensor, float]:
    seat = seats.nearest(members, chamber, term)
    known = seat[seat != UNKNOWN] if (seat != UNKNOWN).any() else np.arange(len(seats))
    absence = np.where(seat == UNKNOWN, np.median(seats.absence[known]), seats.absence[seat])
    return torch.from_numpy(absence).float(), float(np.median(seats.swing[known]))
