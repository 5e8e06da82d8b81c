"""Time and peak memory of `nipenctl ingest`, on random votes at one size and at ten times that.

python benchmarks/ingest.py [--votes 30000000] [--formats csv parquet voteview]
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import polars as pl

SEATS, ROLLCALLS_A_TERM = 400, 1000


def random_votes(count: int) -> pl.LazyFrame:
    """Full attendance lists, in a chamber that replaces a tenth of its members each term."""
    row = pl.col("row")
    rollcall = row // SEATS
    term = rollcall // ROLLCALLS_A_TERM + 1
    member = row % SEATS + term * (SEATS // 10)
    return pl.LazyFrame({"row": pl.int_range(count, dtype=pl.Int32, eager=True)}).select(
        term=term,
        number=rollcall % ROLLCALLS_A_TERM + 1,
        date=pl.date(1800 + 2 * term, 1, 3) + pl.duration(days=rollcall % ROLLCALLS_A_TERM // 2),
        member=member,
        party=member % 2 * 100 + 100,
        draw=row.hash() % 20,
    )


def write_source(form: str, count: int, folder: Path) -> None:
    votes, draw = random_votes(count), pl.col("draw")
    calls = votes.gather_every(SEATS)
    choice = (draw > 0).cast(pl.UInt32) + (draw > 12).cast(pl.UInt32)
    if form == "voteview":
        block = {"congress": "term", "chamber": pl.lit("House")}
        code = pl.lit(pl.Series([9, 1, 6])).gather(choice)
        tables = {
            "votes": votes.select(
                **block, rollnumber="number", icpsr="member", cast_code=code, prob=draw * 5.0
            ),
            "rollcalls": calls.select("date", **block, rollnumber="number"),
            "members": votes.filter(number=1).select(**block, icpsr="member", party_code="party"),
        }
    else:
        rollcall = pl.format("h{}-{}", "number", "term")
        word = pl.lit(pl.Series(["absent", "yea", "nay"])).gather(choice)
        tables = {
            "votes": votes.select(
                "party", legislator_id=pl.format("M{}", "member"), rollcall_id=rollcall, vote=word
            ),
            "rollcalls": calls.select("date", "term", rollcall_id=rollcall),
        }
    for name, table in tables.items():
        if form == "parquet":
            table.sink_parquet(folder / f"{name}.parquet")
        else:
            quoting = "always" if form == "quoted-csv" else "necessary"
            table.sink_csv(folder / f"{name}.csv", quote_style=quoting)


def measure(form: str, count: int) -> tuple[float, float]:
    """Seconds and peak gigabytes."""
    with tempfile.TemporaryDirectory() as scratch:
        source = Path(scratch, "source")
        source.mkdir()
        # In its own process, because a child's peak memory starts from its parent's.
        writer = [__file__, "--votes", str(count), "--formats", form, "--write", source]
        subprocess.run([sys.executable, *writer], check=True)
        command = ["ingest", source, "--out", Path(scratch, "data"), "--json"]
        started = time.perf_counter()
        process = subprocess.Popen(
            [sys.executable, "-m", "workflows.cli.app", *command], stdout=subprocess.PIPE
        )
        usage = os.wait4(process.pid, 0)[2]
        seconds = time.perf_counter() - started
        totals = json.load(process.stdout)
    if totals["yeas"] + totals["nays"] + totals["absences"] != count:
        raise SystemExit(f"{count} votes went in, but {totals} came out.")
    return seconds, usage.ru_maxrss * 1024 / 1e9


def main() -> None:
    forms = ["csv", "quoted-csv", "parquet", "voteview"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--votes", type=int, default=30_000_000)
    parser.add_argument("--formats", nargs="+", choices=forms, default=forms)
    parser.add_argument("--write", type=Path, help="only write one source, into this folder")
    arguments = parser.parse_args()
    if arguments.write:
        write_source(arguments.formats[0], arguments.votes, arguments.write)
        return
    for form in arguments.formats:
        sizes = arguments.votes // 10, arguments.votes
        small, large = (measure(form, size) for size in sizes)
        for size, (seconds, gigabytes) in zip(sizes, (small, large), strict=True):
            print(f"{form}: {size:,} votes in {seconds:.1f} s and {gigabytes:.2f} GB")
        print(
            f"{form}: 10 times the votes take {large[0] / small[0]:.1f} times as long", flush=True
        )


if __name__ == "__main__":
    main()
