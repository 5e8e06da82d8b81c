"""Plain tables, as CSV, TSV, Parquet or xlsx: the dataset's own columns, from any legislature."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import polars as pl

from storage.cells import located
from storage.columns import KEYS, conform, require_values
from storage.dataset import SCHEMAS
from storage.distinct import as_text, distinct
from storage.errors import StorageError
from storage.findings import Findings
from storage.grids import ROW, sheet_names
from storage.headings import OUR_COLUMNS, column_name, squash
from storage.sources import plain_ids
from storage.sources.files import SourceFile
from storage.sources.format import Format, Options, Tables
from storage.sources.matrix import as_long
from storage.tables import name_columns, read_cells, require_columns
from storage.vote_words import ABSENT, read_votes

_TABLE_NAMES = {name: name for name in SCHEMAS} | {"members": "legislators"}
_REQUIRED = KEYS | {"votes": ("legislator_id", "rollcall_id", "vote")}
_RENAME = "Correct the heading, or name your column with --column, as in --column {}=HEADING."
_NAME_CODES = "Correct it, or name the file's own codes with --yea and --nay."
# What a row of votes or roll calls can also say, and the tables where that belongs.
_DETAILS = {
    "rollcalls": SCHEMAS["rollcalls"].names()[1:],
    "bills": [name for name in SCHEMAS["bills"] if name not in SCHEMAS["rollcalls"]],
    "legislators": ["name", "state"],
}


@dataclass(frozen=True)
class _Sheet:
    origin: str
    name: str  # which of the dataset's tables it is
    table: pl.DataFrame


def recognises(file: SourceFile) -> bool:
    named = file.is_table and squash(file.stem) in _TABLE_NAMES
    return named or file.has_headings(*_REQUIRED["votes"])


def read(files: Sequence[SourceFile], options: Options, findings: Findings) -> Tables:
    sheets = [sheet for file in files for sheet in _sheets(file, options, findings)]
    _check_columns_found(sheets, options)
    if not any(sheet.name == "rollcalls" for sheet in sheets):
        _check_same_rollcalls([sheet for sheet in sheets if sheet.name == "votes"])
    parts: dict[str, list[pl.DataFrame]] = defaultdict(list)
    # A table of its own comes before the same facts beside the votes.
    for sheet in sorted(sheets, key=lambda sheet: sheet.name == "votes"):
        for name, table in _tables(sheet, options, findings):
            parts[name].append(table)
    tables = {name: pl.concat(parts[name], how="diagonal_relaxed", rechunk=False) for name in parts}
    if "rollcalls" in tables:
        tables = plain_ids.separate(tables, "rollcalls", ("term", "chamber"), findings)
        origins = [sheet.origin for sheet in sheets if sheet.name in ("rollcalls", "votes")]
        plain_ids.check_rollcalls(tables["rollcalls"], " and ".join(origins[:3]))
    if "bills" in tables:
        bills = {name: tables[name] for name in ("bills", "rollcalls") if name in tables}
        tables |= plain_ids.separate(bills, "bills", ("term",), findings)
        plain_ids.notice_conflicts(tables["bills"].drop("term"), "Bills", findings)
    if "legislators" in tables:
        plain_ids.notice_conflicts(tables["legislators"], "Legislators", findings)
    return Tables(**tables)


def _sheets(file: SourceFile, options: Options, findings: Findings) -> Iterator[_Sheet]:
    """The file's table; or, in a workbook, each sheet that is named for a table."""
    names = sheet_names(file.location)
    named = [name for name in names if squash(name) in _TABLE_NAMES]
    if len(names) > 1 and (unread := len(names) - max(len(named), 1)):
        findings.notices.append(
            f"{file}: sheets not read: {unread}. To choose, name them votes, rollcalls, bills, "
            "legislators or service."
        )
    for sheet in named or [None]:
        origin = f"{file}, sheet {sheet}" if sheet else str(file)
        name = _TABLE_NAMES.get(squash(sheet or file.stem))
        known = (*OUR_COLUMNS, *options.columns)
        optional = name not in (None, "votes")
        cells = read_cells(file.location, known, compact=True, sheet=sheet, may_be_empty=optional)
        if cells.height:
            yield _recognised(_with_our_names(cells, origin, options), name, origin, options)


def _with_our_names(cells: pl.DataFrame, origin: str, options: Options) -> pl.DataFrame:
    """Name the columns that we know. The other headings may be ids, and keep their spelling."""
    chosen = {squash(heading): name for heading, name in options.columns.items()}
    ours = {squash(name): name for name in OUR_COLUMNS}
    # A column that the user chose takes the place of one that merely has our name.
    taken = {chosen.get(squash(heading)) for heading in cells.columns} - {None}
    displaced = [
        h for h in cells.columns if squash(h) not in chosen and ours.get(squash(h)) in taken
    ]
    names = ours | chosen
    return name_columns(cells.drop(displaced), lambda h: names.get(squash(h), h), origin)


def _recognised(cells: pl.DataFrame, name: str | None, origin: str, options: Options) -> _Sheet:
    """Which table this is, by its columns first and by what its file is called second."""
    columns = set(cells.columns)
    if columns >= set(_REQUIRED["votes"]):
        name = "votes"
    elif name in (None, "votes") and (long := as_long(cells, options.codes)) is not None:
        name, cells = "votes", long
    name = name or _by_columns(columns)
    table = name_columns(cells, column_name, origin)
    missing = next((column for column in _REQUIRED[name] if column not in table.columns), "")
    require_columns(table, _REQUIRED[name], origin, _RENAME.format(missing))
    return _Sheet(origin, name, table)


def _by_columns(columns: set[str]) -> str:
    if "vote" in columns or columns >= set(KEYS["votes"]):
        return "votes"
    if "other_id" in columns:
        return "network"
    if "legislator_id" in columns and {"chamber", "term"} <= columns:
        return "service"
    if "legislator_id" in columns and columns & {"name", "party", "state"}:
        return "legislators"
    if "rollcall_id" in columns and columns & set(_DETAILS["rollcalls"]):
        return "rollcalls"
    return "bills" if "bill_id" in columns and columns & set(_DETAILS["bills"]) else "votes"


def _check_columns_found(sheets: Sequence[_Sheet], options: Options) -> None:
    for heading, name in options.columns.items():
        if not any(name in sheet.table.columns for sheet in sheets):
            raise StorageError(f"--column {name}={heading}: no table has a column {heading!r}.")


def _check_same_rollcalls(sheets: Sequence[_Sheet]) -> None:
    """Two files with the same roll call ids and no member in common are two chambers."""
    unplaced = [sheet for sheet in sheets if not {"chamber", "term"} & set(sheet.table.columns)]
    if len(unplaced) < 2:
        return
    ids = [[set(distinct(as_text(s.table[key]))) for key in KEYS["votes"]] for s in unplaced]
    for (one, (members, calls)), (other, (others, theirs)) in combinations(
        zip(unplaced, ids, strict=True), 2
    ):
        if calls & theirs and not members & others:
            raise StorageError(
                f"{one.origin} and {other.origin} both have a roll call {min(calls & theirs)}, "
                "but no member in common. Add a chamber column to both, to say whether it is one "
                "roll call or two."
            )


def _tables(
    sheet: _Sheet, options: Options, findings: Findings
) -> Iterator[tuple[str, pl.DataFrame]]:
    """The sheet's own table, and the tables that its other columns amount to."""
    table, origin = sheet.table, sheet.origin
    require_values(table, KEYS[sheet.name], origin)
    describes_bills = sheet.name in ("votes", "rollcalls") and any(
        n in table for n in _DETAILS["bills"]
    )
    if describes_bills and "bill_id" not in table:
        table = table.with_columns(bill_id=_bill_id(table))
    if sheet.name == "votes":
        votes = conform(table.with_columns(_votes(sheet, options, findings)), "votes", origin)
        scope = [as_text(table[name]) for name in ("term", "chamber") if name in table.columns]
        yield "votes", votes.with_columns(scope)
    else:
        yield sheet.name, conform(table, sheet.name, origin, options.day_first)

    for name in {"votes": _DETAILS, "rollcalls": ["bills"]}.get(sheet.name, ()):
        if details := [column for column in _DETAILS[name] if column in table.columns]:
            columns = [
                *KEYS[name],
                *details,
                *(["term"] if name == "bills" and "term" in table else []),
            ]
            rows = table.lazy().drop_nulls(KEYS[name]).group_by(columns).agg(pl.col(ROW).min())
            facts = rows.sort(ROW, *KEYS[name]).collect(engine="streaming")
            yield name, conform(facts, name, origin, options.day_first)


def _bill_id(table: pl.DataFrame) -> pl.Series:
    """For a table that describes bills and gives them no id."""
    ids = [
        as_text(table[n]).cast(pl.Categorical) for n in ("bill_number", "rollcall_id") if n in table
    ]
    return pl.select(pl.coalesce(ids)).to_series()


def _votes(sheet: _Sheet, options: Options, findings: Findings) -> pl.Series:
    table, codes = sheet.table, options.codes
    if codes is None:
        return located(table, "vote", sheet.origin, lambda words: read_votes(words, _NAME_CODES))
    counts = as_text(table["vote"]).drop_nulls().value_counts().cast({"vote": pl.String})
    others = [f"{w} × {n:,}" for w, n in counts.sort("vote").rows() if not codes.names(w)]
    findings.notice(f"{sheet.origin}: other codes, counted as {ABSENT}", others)
    unused = codes.unused(counts["vote"].to_list())
    findings.notice(f"{sheet.origin}: codes of --yea or --nay that it never uses", unused)
    return located(table, "vote", sheet.origin, codes.read)


FORMAT = Format("plain", recognises, read)
