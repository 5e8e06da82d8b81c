"""Before a job is sent: whether the head has a Python for it, and sees the paths that it names."""

import shlex
import sys
import tempfile
import uuid
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from nipen.errors import NipenError
from workflows.ray.jobs import Jobs

_NEEDED = ("ray", "torch", "polars", "duckdb", "sklearn", "typer")
_HAS_NEEDED = f"import importlib.util as u; exit(not all(map(u.find_spec, {_NEEDED})))"
_FIX = "Use an s3:// URI, or a folder that is mounted at the same path here and on the head."


@dataclass(frozen=True)
class Head:
    python: str
    sees_working_folder: bool


def check_head(jobs: Jobs, inputs: Sequence[str], output: str | None) -> Head:
    """Refuse paths on this machine that the head does not share.

    A path that is not on this machine is taken to be the head's own. Workers need see none.
    """
    pythons = (sys.executable, "python", "python3")
    here = [path for path in inputs if "://" not in path and Path(path).exists()]
    tests = {f"python {each}": [each, "-c", _HAS_NEEDED] for each in pythons}
    tests |= {f"path {each}": ["test", "-e", str(Path(each).absolute())] for each in [".", *here]}
    with _marker(output) as marker:
        tests["output"] = ["test", "-e", marker] if marker else ["true"]
        passed = _passed_on_head(jobs, tests)

    for path in here:
        if f"path {path}" not in passed:
            raise NipenError(f"The cluster cannot see {Path(path).absolute()}. {_FIX}")
    if "output" not in passed:
        raise NipenError(
            f"The cluster does not share the folder that would hold {output}, so the result would "
            f"stay on the head's own disk. {_FIX}"
        )
    for python in pythons:
        if f"python {python}" in passed:
            return Head(python, "path ." in passed)
    raise NipenError(
        f"The head's `python` lacks one of {', '.join(_NEEDED)}. Install nipen on every node, "
        "and start Ray with that environment active."
    )


@contextmanager
def _marker(output: str | None) -> Iterator[str | None]:
    """A passing file where the output will go: a folder's name alone proves nothing, as /tmp."""
    with ExitStack() as stack:
        marker = None
        if output and "://" not in output:
            path = Path(output)
            folders = [path.parent] if path.is_absolute() else path.absolute().parents
            if folder := next(filter(Path.is_dir, folders), None):
                with suppress(PermissionError):  # then it is no place of the user's on this machine
                    file = tempfile.NamedTemporaryFile(dir=folder, prefix=".nipen-")  # noqa: SIM115
                    marker = stack.enter_context(file).name
        yield marker


def _passed_on_head(jobs: Jobs, tests: Mapping[str, Sequence[str]]) -> set[str]:
    """Run the commands in one short job, and name those that succeed."""
    lines = [f"{shlex.join(test)} && echo passed {i}" for i, test in enumerate(tests.values())]
    job_id = f"check-{uuid.uuid4().hex[:8]}"
    jobs.start(job_id, "; ".join([*lines, "true"]), "(a check of the head, before a job)")
    job = jobs.follow(job_id)
    if job.status != "succeeded":
        raise NipenError(f"{jobs.address} cannot run jobs: {job.message}")
    printed = jobs.logs(job_id).splitlines()
    return {name for i, name in enumerate(tests) if f"passed {i}" in printed}
