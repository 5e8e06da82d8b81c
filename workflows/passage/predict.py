"""The chance that each coming bill passes."""

import polars as pl

from nipen.errors import NipenError
from storage import statuses
from storage.coming import read_coming
from storage.dataset import read_dataset
from storage.locations import Location
from storage.spellings import respell
from storage.tables import check_table_output, write_table
from workflows.console import log
from workflows.passage.cases import OUTCOMES, as_rollcalls, inputs
from workflows.passage.stored import StoredPassage, load_passage_model
from workflows.uninformed import note_uninformed


def predict_file(
    model: Location, bills: Location, out: Location, force: bool = False
) -> pl.DataFrame:
    check_table_output(out, force)
    stored = load_passage_model(model)
    chances = predict_passage(
        stored, _pending(bills) if bills.is_folder() else read_coming(bills), str(bills)
    )
    write_table(chances, out, force)
    log.info(f"p_pass is the chance {OUTCOMES[stored.outcome]}.")
    return chances


def predict_passage(
    stored: StoredPassage, coming: pl.DataFrame, origin: str = "The bills"
) -> pl.DataFrame:
    """`rollcall_id`, `bill_id`, `p_pass` and `note`, for a table such as `read_coming` gives."""
    seats = stored.model.seats
    bills = inputs(coming).with_columns(
        respell(coming[column], seats[known]).cast(pl.String).alias(column)
        for column, known in (("chamber",) * 2, ("term",) * 2, ("sponsor_id", "legislator_id"))
    )
    bills = bills.with_columns(pl.col("term").fill_null(_terms_on(coming["date"], seats)))
    strangers = bills.join(seats, left_on="sponsor_id", right_on="legislator_id", how="anti")
    if len(unknown := strangers["sponsor_id"].drop_nulls()):
        log.warning(
            f"{origin}: {len(unknown):,} of {len(bills):,} rows have a sponsor_id that the model "
            f"does not know, such as '{unknown[0]}'. They are scored without a sponsor."
        )
    p_pass, informed = stored.model.predict(bills)
    notes = note_uninformed(bills["wording"], informed, origin)
    return bills.select("rollcall_id", "bill_id", p_pass=p_pass, note=notes)


def _terms_on(dates: pl.Series, seats: pl.DataFrame) -> pl.Series:
    """For each date, the last term that had opened by then."""
    terms = seats.select("opens", "term").drop_nulls().unique().sort("opens", "term")
    days = dates.to_frame("opens").with_row_index().sort("opens")
    return days.join_asof(terms, on="opens").sort("index")["term"]


def _pending(data: Location) -> pl.DataFrame:
    bills = read_dataset(data).bills.filter(pl.col("status").is_in(statuses.PENDING))
    if bills.is_empty():
        raise NipenError(f"{data} has no pending bills. Give a table of bills, or a text file.")
    return as_rollcalls(bills)
