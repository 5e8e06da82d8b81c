"""The classical spatial model: p(yea) = σ(a_d · x_u + η_d), in any number of dimensions."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from nipen.config import setting
from nipen.legislature import Legislature
from nipen.models.base import Space
from nipen.models.beliefs import Gaussians
from nipen.models.operations import rows
from nipen.models.spatial import SpatialConfig, SpatialModel
from nipen.models.spectral import starting_points
from nipen.tiles import Tile


@dataclass(frozen=True)
class IrtConfig(SpatialConfig):
    lambda_x: float = setting(4.0, least=0)  # the prior precision of a member's point


class Irt(SpatialModel):
    config: IrtConfig

    def __init__(self, config: IrtConfig, legislature: Legislature) -> None:
        super().__init__(config, legislature)
        self.ideal_points = nn.Parameter(torch.zeros(len(legislature.members), config.dims))  # x

    def initialise(self, tiles: Sequence[Tile]) -> None:
        self.ideal_points.data = starting_points(self.legislature, tiles, self.config.dims)
        super().initialise(tiles)

    def vectors(self, tile: Tile) -> tuple[Tensor, Tensor]:
        vectors = nn.functional.pad(rows(self.ideal_points, tile.members), (1, 0), value=1.0)
        return vectors, torch.zeros_like(vectors)

    def prior(self) -> Tensor:
        return self.config.lambda_x / 2 * self.ideal_points.square().sum()

    def space(self) -> Space:
        mean = (self.rollcall_prior() + Gaussians(self.shifts, self.precisions)).belief().mean
        return Space(self.ideal_points, mean[:, 1:], mean[:, 0])
