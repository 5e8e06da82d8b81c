"""A fitted model with all that it needs to be used, and the folder that stores it."""

from dataclasses import asdict, astuple, dataclass, field, fields
from typing import Any

import polars as pl
import torch

from nipen.analyses.scale import Scale
from nipen.legislature import Legislature, from_arrays, to_arrays
from nipen.models.base import VoteModel
from nipen.models.registry import ModelSpec, find_model
from nipen.training.loop import Check
from nipen.vocabulary import Vocabulary
from storage.dataset import Dataset, read_dataset
from storage.folders import Content, open_folder, write_folder
from storage.locations import Location
from workflows.labels import Labels
from workflows.tensors import Prepared, vote_matrix

_SCALE = "scale.safetensors"
_NAMED = ("chambers", "terms", "parties", "states")


@dataclass(frozen=True)
class Origin:
    """What was asked for, besides the model and its config, and how the held-out votes scored."""

    data: str = ""
    seed: int = 0
    holdout_fold: int | None = None
    subset: dict[str, Any] = field(default_factory=dict)
    right: str | None = None
    holdout_scores: dict[str, float] | None = None


@dataclass(frozen=True)
class FittedRun:
    spec: ModelSpec
    model: VoteModel
    prepared: Prepared
    dataset: Dataset  # with the training votes only
    history: list[Check]
    origin: Origin
    scale: Scale | None  # for a model that places members; not yet oriented


def history_table(history: list[Check]) -> pl.DataFrame:
    names = [each.name for each in fields(Check)]
    return pl.DataFrame([astuple(check) for check in history], schema=names, orient="row")


def save_run(run: FittedRun, location: Location, force: bool = False) -> None:
    prepared = run.prepared
    settings = {
        "model": run.spec.name,
        "config": run.model.config.as_dict(),
        "simulated": run.dataset.simulated,
        **asdict(run.origin),
        "labels": {name: getattr(prepared.labels, name) for name in _NAMED},
    }
    terms = [(kind, term) for kind, each in asdict(prepared.vocabulary).items() for term in each]
    files: dict[str, Content] = {
        **run.dataset.files(),
        "weights.safetensors": {k: v.numpy() for k, v in run.model.state_dict().items()},
        "legislature.safetensors": to_arrays(prepared.legislature),
        "vocabulary.parquet": pl.DataFrame(terms, {"kind": str, "term": str}, orient="row"),
        "history.parquet": history_table(run.history),
    }
    if run.scale:
        files[_SCALE] = to_arrays(run.scale)
    write_folder(location, "run", settings, files, force)


def load_run(location: Location) -> FittedRun:
    folder = open_folder(location, "run")
    settings, dataset = folder.settings, read_dataset(location, "run")
    labels = Labels(
        dataset.legislators["legislator_id"].to_list(),
        dataset.rollcalls["rollcall_id"].to_list(),
        **settings["labels"],
    )
    terms = folder.table("vocabulary.parquet")
    vocabulary = Vocabulary(
        *(terms.filter(kind=each.name)["term"].to_list() for each in fields(Vocabulary))
    )
    legislature = from_arrays(Legislature, folder.arrays("legislature.safetensors"))
    spec = find_model(settings["model"])
    with torch.random.fork_rng(devices=[]):
        model = spec.model(spec.config(**settings["config"]), legislature)
    weights = folder.arrays("weights.safetensors")
    model.load_state_dict({name: torch.from_numpy(array) for name, array in weights.items()})
    return FittedRun(
        spec,
        model.eval().requires_grad_(False),
        Prepared(labels, vocabulary, legislature, vote_matrix(dataset.votes.lazy(), labels)),
        dataset,
        [Check(*row) for row in folder.table("history.parquet").rows()],
        Origin(**{each.name: settings[each.name] for each in fields(Origin)}),
        from_arrays(Scale, folder.arrays(_SCALE)) if _SCALE in folder.files else None,
    )
