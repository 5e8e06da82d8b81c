"""Training progress: a bar on a terminal, plain lines in a log."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

from nipen.training.loop import Check
from workflows.console import log, messages

_SECONDS_BETWEEN_LINES = 5


@contextmanager
def training_progress(title: str, epochs: int) -> Iterator[Callable[[Check], None]]:
    """Yields the loop's `report` hook."""
    if messages.is_terminal:
        text = TextColumn("{task.description}", markup=False)
        with Progress(BarColumn(20), TimeElapsedColumn(), text, console=messages) as progress:
            bar = progress.add_task(title, total=epochs)
            yield lambda check: progress.update(
                bar, completed=check.epoch, description=describe(title, check)
            )
            progress.update(bar, completed=epochs)
        return

    written = -math.inf

    def write_line(check: Check) -> None:
        nonlocal written
        if time.monotonic() - written >= _SECONDS_BETWEEN_LINES:
            written = time.monotonic()
            log.info(describe(title, check))

    yield write_line


def describe(title: str, check: Check) -> str:
    return (
        f"{title}: epoch {check.epoch}, loss {check.train_loss:.4f}, "
        f"validation {check.validation_loss:.4f}"
    )
