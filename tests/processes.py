"""Runs nipenctl as a process of its own, and notes every process that it starts."""

import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil

NIPENCTL = str(Path(sys.executable).with_name("nipenctl"))


class Watched:
    """Both output streams go to the file `log`."""

    def __init__(self, *arguments, log: Path):
        self._log, self.descendants = log, set()
        with log.open("w") as file:
            command = [NIPENCTL, *map(str, arguments)]
            self.process = subprocess.Popen(
                command, cwd=log.parent, stdout=file, stderr=file, start_new_session=True
            )

    @property
    def output(self) -> str:
        return self._log.read_text()

    def until(self, condition, seconds=240):
        deadline = time.monotonic() + seconds
        while True:
            ended = self.process.poll() is not None
            if condition():
                return
            if ended or time.monotonic() > deadline:
                self.process.terminate()
                raise AssertionError(f"It never happened. The output:\n{self.output}")
            with suppress(psutil.NoSuchProcess):
                self.descendants.update(psutil.Process(self.process.pid).children(recursive=True))
            time.sleep(0.2)

    def wait(self) -> int:
        self.until(lambda: self.process.poll() is not None)
        return self.process.returncode

    def survivors(self) -> list[list[str]]:
        alive = []
        for process in self.descendants:
            with suppress(psutil.NoSuchProcess):
                if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                    alive.append(process.cmdline())
        return alive
