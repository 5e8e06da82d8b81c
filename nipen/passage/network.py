"""The network of PTCN: word embeddings, five convolutions and an LSTM."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import torch
from torch import Tensor, nn

from nipen.config import setting
from nipen.passage.base import INNER_FOLDS, PassageConfig

PADDING = 0
_POOL = 4
_FIRST_EMBEDDING = 0.03  # the standard deviation of random starting weights

_PAPER = {
    "length": 10_000,
    "embedding": 1000,
    "l1": 5e-4,
    "word_dropout": 0.0,
    "optimizer": "sgd",
    "learning_rate": 0.002,
    "patience": 10,
    "networks": 1,
    "topical_start": False,
}


@dataclass(frozen=True)
class PtcnConfig(PassageConfig):
    preset: str = setting("small", choices=("small", "paper"))
    length: int = setting(64, least=_POOL**2, below=1e6)
    embedding: int = setting(32, least=1)
    filters: int = setting(32, least=4)  # of the widest convolution
    lstm: int = setting(32, least=1)
    dropout: float = setting(0.5, least=0, below=1)
    word_dropout: float = setting(0.2, least=0, below=1)
    slope: float = setting(0.5, least=0)  # of the leaky ReLU, below zero
    l1: float = setting(0.0, least=0)
    l2: float = setting(5e-4, least=0)
    optimizer: str = setting("adam", choices=("adam", "sgd"))
    learning_rate: float = setting(0.003, above=0)
    batch: int = setting(40, least=2)
    epochs: int = setting(100, least=1)
    patience: int = setting(5, least=1)
    networks: int = setting(5, least=1, below=INNER_FOLDS + 1)  # their scores are averaged
    topical_start: bool = True  # embeddings start from an SVD of tf-idf

    @classmethod
    def parse(cls, values: Mapping[str, Any]) -> Self:
        """The preset's values, changed by the others that are given."""
        config = super().parse(values)
        return super().parse({**_PAPER, **values}) if config.preset == "paper" else config


class PtcnNetwork(nn.Module):
    def __init__(self, words: int, config: PtcnConfig) -> None:
        super().__init__()
        whole, half, quarter = config.filters, config.filters // 2, config.filters // 4

        def convolution(inputs: int, outputs: int, width: int) -> nn.Module:
            layer = nn.Conv1d(inputs, outputs, width)
            nn.init.kaiming_normal_(layer.weight, config.slope)  # the paper's variance scaling
            same_length = nn.ZeroPad1d((width - 1, 0))
            return nn.Sequential(same_length, layer, nn.LeakyReLU(config.slope))

        self.config = config
        self.embedding = nn.Embedding(words + 1, config.embedding, padding_idx=PADDING)
        with torch.no_grad():
            self.embedding.weight *= _FIRST_EMBEDDING
        self.convolutions = nn.Sequential(
            convolution(config.embedding, quarter, 5),
            convolution(quarter, whole, 4),
            convolution(whole, half, 2),
            nn.MaxPool1d(_POOL),
            convolution(half, half, 2),
            convolution(half, quarter, 2),
            nn.MaxPool1d(_POOL),
            nn.BatchNorm1d(quarter),
            nn.Dropout(config.dropout),
        )
        self.lstm = nn.LSTM(quarter, config.lstm, batch_first=True)
        self.output = nn.Sequential(
            nn.LeakyReLU(config.slope), nn.Dropout(config.dropout), nn.Linear(config.lstm, 1)
        )

    def forward(self, words: Tensor) -> Tensor:
        """From (bills, length) word numbers to (bills,) log odds of passing, at even base odds."""
        if self.training:
            dropped = torch.rand(words.shape, device=words.device) < self.config.word_dropout
            words = words.masked_fill(dropped, PADDING)
        phrases = self.convolutions(self.embedding(words).transpose(1, 2))
        states, _ = self.lstm(phrases.transpose(1, 2))
        return self.output(states[:, -1]).squeeze(1)

    def penalty(self) -> Tensor:
        """L1 and L2, on the kernels of the convolutions and of the LSTM's input."""
        kernels = [each.weight for each in self.modules() if isinstance(each, nn.Conv1d)]
        kernels.append(self.lstm.get_parameter("weight_ih_l0"))
        flat = torch.cat([kernel.flatten() for kernel in kernels])
        return self.config.l1 * flat.abs().sum() + self.config.l2 * flat.square().sum()
