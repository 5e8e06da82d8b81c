"""Run a command in a process of its own, for its time and its peak memory."""

import json
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

SHARED = Path(__file__).resolve().parents[2] / "shared" / "data"


@dataclass(frozen=True)
class Measurement:
    seconds: float
    gigabytes: float
    output: str

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.gigabytes:.2f} GB"


def measure(*command: object) -> Measurement:
    started = time.monotonic()
    process = subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, text=True)
    assert process.stdout
    output = process.stdout.read()
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"This failed: {' '.join(map(str, command))}")
    unit = 1 if sys.platform == "darwin" else 1024
    return Measurement(time.monotonic() - started, usage.ru_maxrss * unit / 1e9, output)


def nipenctl(*arguments: object) -> Measurement:
    return measure(sys.executable, "-m", "workflows.cli.app", *arguments)


def fit(data: Path, run: Path, *options: object) -> tuple[Measurement, float]:
    """The whole command, and its nll on fold 0."""
    measured = nipenctl("fit", data, "--out", run, "--holdout-fold", 0, "--force", *options)
    settings = json.loads((run / "manifest.json").read_text())["settings"]
    return measured, settings["holdout_scores"]["nll"]
