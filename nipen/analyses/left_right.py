"""nipen-plus's scale: logit = η_d + a_d · (x_ut + (θ_d - θ̄) · δ_u), fitted to the training votes.

θ_d is the bill's topic shares, so δ_uk is moved only by votes on topic k's bills. Members and
roll calls are updated in turn by variational Newton steps. Nothing is random.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from nipen.analyses.scale import Scale, anchors, benches, origins_and_units
from nipen.legislature import UNKNOWN, Legislature
from nipen.models.beliefs import Belief, Gaussians
from nipen.models.spectral import starting_points
from nipen.tiles import Tile

ROUNDS = 30
_STEP = 0.7
_SMALLEST_VARIANCE = 1e-5


@dataclass
class _Members:
    """Beliefs about members. A seat's vector is its point, then its member's topic offsets."""

    seats: Belief
    overall: Belief  # the same for a member, with the point averaged over their seats
    drift: float = 0.01  # the prior variance of a step between seats
    spread: float = 0.05  # and of a topic offset


class _Fit:
    """Residuals and curvatures, averaged over a logit one deviation either side of its mean.

    Training uses a quicker average whose tails are a little heavy, which would bend the scale.
    """

    def __init__(self, mean: Tensor, variance: Tensor, signs: Tensor) -> None:
        margin, deviation = mean * signs, variance.clamp(min=0).sqrt_()
        wrong = torch.stack([deviation - margin, -deviation - margin]).clamp_(min=-40).sigmoid_()
        self.residual = wrong.mean(0).mul_(signs)
        self.curvature = (wrong * (1 - wrong)).mean(0).mul_(signs.abs())


@torch.no_grad()
def fit_left_right(
    legislature: Legislature, tiles: Sequence[Tile], shares: Tensor, counts: np.ndarray
) -> Scale:
    """`shares` is θ for each distinct text, and `counts` each member's contested votes."""
    seats, size = legislature.seats, 1 + shares.shape[1]
    mixes, usual = _mixes(legislature, shares)
    groups = anchors(benches(legislature)[0], counts)
    places = [torch.from_numpy(seats.nearest(t.members.numpy(), t.chamber, t.term)) for t in tiles]
    overall = nn.functional.pad(starting_points(legislature, tiles, 1), (0, size - 1))
    start = Belief(overall, torch.zeros(len(overall), size, size))
    members = _Members(start[torch.from_numpy(seats.member).long()], start)

    count = len(legislature.rollcalls)
    prior = Gaussians(torch.zeros(2), torch.eye(2) / 16)
    rollcalls = Gaussians(torch.zeros(count, 2), torch.zeros(count, 2, 2))
    seen = torch.from_numpy(legislature.panel != UNKNOWN)
    for turn in range(ROUNDS):
        evidence = Gaussians(torch.zeros(len(seats), size), torch.zeros(len(seats), size, size))
        for tile, place in zip(tiles, places, strict=True):
            _read_tile(
                tile,
                members.seats[place],
                mixes[tile.rollcalls],
                prior,
                rollcalls,
                evidence,
                place,
                turn == 0,
            )
        members = _place_members(legislature, evidence, members)
        prior = _pooled((prior + rollcalls[seen]).belief())

    belief = (prior + rollcalls).belief().mean.numpy()
    by_topic = torch.cat([torch.ones(size - 1, 1), torch.eye(size - 1) - usual], dim=1)
    topic_variances = ((by_topic @ members.overall.covariance) * by_topic).sum(2)
    scale = Scale(
        points=members.overall.mean[:, :1].numpy(),
        errors=members.overall.covariance[:, 0, 0].sqrt().numpy(),
        noise=np.empty((len(overall), 0)),
        seat_points=members.seats.mean[:, 0].numpy(),
        seat_errors=members.seats.covariance[:, 0, 0].sqrt().numpy(),
        topic_points=(members.overall.mean @ by_topic.T).numpy(),
        topic_errors=topic_variances.sqrt().numpy(),
        discrimination=np.where(seen, belief[:, 1], np.nan),
        offset=np.where(seen, belief[:, 0], np.nan),
    )
    return scale.moved(legislature, *origins_and_units(scale.points[:, 0], groups))


def _mixes(legislature: Legislature, shares: Tensor) -> tuple[Tensor, Tensor]:
    """For each roll call a 1, then θ - θ̄, which is 0 with no text; and θ̄."""
    text = legislature.rollcalls.text
    read = text[(text != UNKNOWN) & (legislature.panel != UNKNOWN)]
    usual = shares[read].sum(0) / max(len(read), 1)
    mixes = torch.cat([shares - usual, 0 * usual[None]])[text]
    return nn.functional.pad(mixes, (1, 0), value=1.0), usual


def _read_tile(
    tile: Tile,
    seats: Belief,
    mixes: Tensor,
    prior: Gaussians,
    rollcalls: Gaussians,
    evidence: Gaussians,
    place: Tensor,
    first: bool,
) -> None:
    """Update the tile's rows of `rollcalls`, then add what its votes say of its seats."""
    points, pairs = mixes @ seats.mean.T, (mixes[:, :, None] * mixes[:, None]).flatten(1)
    doubts = pairs @ seats.covariance.flatten(1).T
    squares = torch.addcmul(doubts, points, points)

    def meet(said: Gaussians) -> tuple[Belief, _Fit, Tensor]:
        belief = (prior + said).belief()
        (offset, slope), spread = belief.mean.T[..., None], belief.covariance[..., None]
        mean = torch.addcmul(offset, slope, points)
        variance = torch.addcmul(spread[:, 0, 0], 2 * spread[:, 0, 1], points)
        variance.addcmul_(spread[:, 1, 1], squares).addcmul_(slope.square(), doubts)
        return belief, _Fit(mean, variance, tile.signs), mean

    def summary(pull: Tensor, weight: Tensor) -> Gaussians:
        cross = (weight * points).sum(1)
        precision = torch.stack([weight.sum(1), cross, cross, (weight * squares).sum(1)], dim=1)
        return Gaussians(
            torch.stack([pull.sum(1), (pull * points).sum(1)], 1), precision.view(-1, 2, 2)
        )

    said = summary(0.3 * tile.signs, 0.1 * tile.signs.abs()) if first else rollcalls[tile.rollcalls]
    for _ in range(5 if first else 1):
        _, fit, mean = meet(said)
        said = said.toward(
            summary(torch.addcmul(fit.residual, fit.curvature, mean), fit.curvature), _STEP
        )
    rollcalls.shift[tile.rollcalls], rollcalls.precision[tile.rollcalls] = (
        said.shift,
        said.precision,
    )

    belief, fit, _ = meet(said)
    slope, spread = belief.mean[:, 1:], belief.covariance[..., None]
    pull = slope * fit.residual + fit.curvature * (slope.square() * points - spread[:, 0, 1])
    precision = fit.curvature.T @ (pairs * (slope.square() + spread[:, 1, 1]))
    evidence.shift.index_add_(0, place, pull.T @ mixes)
    evidence.precision.index_add_(0, place, precision.view_as(seats.covariance))


def _place_members(legislature: Legislature, evidence: Gaussians, before: _Members) -> _Members:
    """Solve each member's seats and topic offsets together, and refit the two prior variances."""
    size = evidence.shift.shape[1]
    owner = legislature.seats.member
    served = np.bincount(owner, minlength=len(legislature.members))
    first = np.searchsorted(owner, np.arange(len(served)))
    seats = Belief(torch.zeros_like(evidence.shift), torch.zeros_like(evidence.precision))
    overall = Belief(torch.zeros(len(served), size), torch.eye(size).repeat(len(served), 1, 1))
    squares, informed = torch.zeros(2), torch.zeros(2)
    for terms in np.unique(served[served > 0]).tolist():
        who = torch.from_numpy(np.flatnonzero(served == terms))
        rows = torch.from_numpy(first)[who, None] + torch.arange(terms)
        # The unknowns are the first point, the steps, and the topic offsets, each with its prior.
        variances = torch.tensor(
            [1.0, *[before.drift] * (terms - 1), *[before.spread] * (size - 1)]
        )
        to_seat = torch.zeros(terms, size, len(variances))
        to_seat[:, 0, :terms], to_seat[:, 1:, terms:] = (
            torch.ones(terms, terms).tril(),
            torch.eye(size - 1),
        )
        shift = torch.einsum("mts,tsv->mv", evidence.shift[rows], to_seat)
        precision = (to_seat.mT @ evidence.precision[rows] @ to_seat).sum(1) + (
            1 / variances
        ).diag()
        belief = Gaussians(shift, precision).belief()
        for target, index, to in (
            (seats, rows, to_seat),
            (overall, who[:, None], to_seat.mean(0, keepdim=True)),
        ):
            target.mean[index] = torch.einsum("mv,tsv->mts", belief.mean, to)
            target.covariance[index] = to @ belief.covariance[:, None] @ to.mT
        learnt = 1 - belief.covariance.diagonal(dim1=1, dim2=2) / variances
        for kind, part in enumerate((slice(1, terms), slice(terms, None))):
            squares[kind] += belief.mean[:, part].square().sum()
            informed[kind] += learnt[:, part].sum()
    drift, spread = (squares / informed.clamp(min=1e-3)).clamp(_SMALLEST_VARIANCE, 1).tolist()
    damped = Belief(before.seats.mean.lerp(seats.mean, _STEP), seats.covariance)
    return _Members(damped, overall, drift, spread)


def _pooled(belief: Belief) -> Gaussians:
    """The normal prior that fits the roll calls best, held a little toward a wide one."""
    mean = belief.mean.mean(0)
    apart = belief.mean - mean
    scatter = belief.covariance.sum(0) + apart.T @ apart + 5 * 9 * torch.eye(2)
    return Belief(mean, scatter / (len(apart) + 5)).natural()
