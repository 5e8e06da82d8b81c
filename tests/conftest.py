import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, max_examples=30, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of outside data beside the project."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("needs the data in ../shared")
    return folder


@pytest.fixture
def nipenctl(monkeypatch, capsys):
    """Runs the CLI in this process, which is quick, and returns what a shell would see."""
    from workflows.cli.app import main

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["nipenctl", *map(str, arguments)])
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main()
        return subprocess.CompletedProcess(arguments, stop.value.code or 0, *capsys.readouterr())

    return run
