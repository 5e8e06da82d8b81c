"""The Python API, which `import nipen` offers. Each call does what the command of its name does."""

import os
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, replace
from typing import Any

import polars as pl

from nipen.errors import NipenError
from storage.errors import StorageError
from storage.locations import Location
from storage.tables import read_table, table_bytes
from storage.thresholds import parse_threshold, parse_threshold_of
from workflows import fit as fitting
from workflows import forecast as forecasting
from workflows import ingest as ingesting
from workflows.forecast import Forecast
from workflows.predict import PAIR, predict
from workflows.results import Results
from workflows.runs import FittedRun, load_run
from workflows.training import Training

__all__ = ["Forecast", "Run", "fit", "ingest", "load"]

Place = str | os.PathLike[str]  # a path or an s3:// URI
Table = Place | pl.DataFrame


@contextmanager
def _one_kind_of_error() -> Iterator[None]:
    try:
        yield
    except StorageError as error:
        raise NipenError(str(error)) from None


class Run:
    """A fitted model. Get one from `fit` or `load`."""

    def __init__(self, _fitted: FittedRun) -> None:
        self._fitted = _fitted

    def __repr__(self) -> str:
        run = self._fitted
        simulated = "simulated " if run.dataset.simulated else ""
        return f"<Run of {run.spec.name} on {run.prepared.votes.nnz:,} {simulated}votes>"

    @property
    def scores(self) -> dict[str, float]:
        """`votes`, `rmse`, `mae`, `accuracy` and `nll` on the held-out fold; empty without one."""
        return dict(self._fitted.origin.holdout_scores or {})

    def table(self, name: str, *, right: str | None = None) -> pl.DataFrame:
        """Any table that `nipenctl export` gives, such as "ideal-points"."""
        return Results(self._fitted, right).table(name)

    @_one_kind_of_error()
    def predict(self, pairs: Table) -> pl.DataFrame:
        """A table with `legislator_id` and `rollcall_id`, with `p_yea` added."""
        with _as_file(pairs, "pairs") as file:
            return predict(self._fitted, read_table(file, required=PAIR), str(file))

    @_one_kind_of_error()
    def forecast(
        self,
        bills: Table,
        *,
        known: Table | None = None,
        members: Table | None = None,
        bill: str | Sequence[str] = (),
        pending: bool = False,
        chamber: str | None = None,
        threshold: str | None = None,
        threshold_of: str | None = None,
        seed: int = 0,
    ) -> Forecast:
        """Forecast a table of bills, a text file, or a dataset's `bill` or `pending` bills."""
        overrides = {
            "chamber": chamber,
            "threshold": parse_threshold(str(threshold)) if threshold else None,
            "threshold_of": parse_threshold_of(threshold_of) if threshold_of else None,
        }
        with (
            _as_file(bills, "bills") as bills_file,
            _as_file("" if known is None else known, "known") as known_file,
            _as_file("" if members is None else members, "members") as members_file,
        ):
            request = forecasting.ForecastRequest(
                numbers=[bill] if isinstance(bill, str) else bill,
                pending=pending,
                known=None if known is None else known_file,
                members=None if members is None else members_file,
                overrides=overrides,
                seed=seed,
            )
            return forecasting.forecast(self._fitted, bills_file, request)


@_one_kind_of_error()
def ingest(
    sources: Place | Sequence[Place],
    out: Place,
    *,
    format: str | None = None,
    rollcalls: str = "all",
    committees: bool = False,
    drop_duplicates: bool = False,
    yea: Sequence[str] = (),
    nay: Sequence[str] = (),
    force: bool = False,
) -> dict[str, Any]:
    """Write the dataset `out`. Returns the totals, and `dropped`: each reason with its count."""
    ingested = ingesting.ingest(
        sources,
        out,
        format=format,
        rollcalls=rollcalls,
        committees=committees,
        drop_duplicates=drop_duplicates,
        yea=[yea] if isinstance(yea, str) else yea,
        nay=[nay] if isinstance(nay, str) else nay,
        force=force,
    )
    return {**asdict(ingested.totals), "dropped": ingested.dropped}


@_one_kind_of_error()
def fit(
    data: Place,
    out: Place,
    *,
    model: str | None = None,
    settings: Mapping[str, Any] | None = None,
    holdout_fold: int | None = None,
    right: str | None = None,
    seed: int = 0,
    workers: int = 1,
    device: str = "auto",
    resume: bool = False,
    force: bool = False,
) -> Run:
    """Fit a model, by default nipen-plus, to the dataset `data`, and store it as the run `out`."""
    if workers < 1 or seed < 0:
        raise NipenError("workers must be at least 1, and seed at least 0.")
    request = fitting.FitRequest(
        model=model,
        settings=settings or {},
        holdout_fold=holdout_fold,
        right=right,
        training=Training(seed, device, workers),
        resume=resume,
        force=force,
    )
    return Run(fitting.fit(Location.of(data), Location.of(out), request))


@_one_kind_of_error()
def load(run: Place) -> Run:
    """Open a stored run."""
    return Run(load_run(Location.of(run)))


@contextmanager
def _as_file(table: Table, name: str) -> Iterator[Location]:
    """A frame goes through the same reader, and so the same checks, as a file."""
    if isinstance(table, str | os.PathLike):
        yield Location.of(table)
        return
    with tempfile.TemporaryDirectory() as scratch:
        file = replace(Location.of(scratch) / f"{name}.parquet", name=f"The {name} table")
        file.write(table_bytes(pl.DataFrame(table), ".parquet"))
        yield file
