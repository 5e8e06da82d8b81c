"""A nipenctl command as a Ray job, on a local Ray or on a cluster."""

import os
import re
import shlex
import sys
import uuid
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

import ray

from nipen.errors import NipenError
from workflows.console import log
from workflows.ray.jobs import Job, connect
from workflows.ray.preflight import check_head
from workflows.ray.session import JOIN_ADDRESS, local_ray, token_file

_PACKAGES = ("nipen", "storage", "workflows")


@dataclass(frozen=True)
class Command:
    """What follows `nipenctl`, and which parts of it may be paths."""

    arguments: Sequence[str]
    name: str  # such as "speech train"
    inputs: Sequence[str]
    output: str | None

    def __str__(self) -> str:
        return shlex.join(["nipenctl", *self.arguments])


def run_here(command: Command, write: Callable[[str], object]) -> int:
    """Run it on a Ray that lasts as long as the job. Returns its exit code."""
    with local_ray(dashboard=True) as address, connect(address) as jobs:
        token = "RAY_AUTH_TOKEN" if "RAY_AUTH_TOKEN" in os.environ else token_file()
        log.info(f"The dashboard is at {address} while the job runs. Its token is in {token}.")
        variables = {JOIN_ADDRESS: ray.get_runtime_context().gcs_address, "HOME": str(Path.home())}
        job_id = _name(command)
        entrypoint = _entrypoint(command, sys.executable, in_working_folder=True)
        jobs.start(job_id, entrypoint, str(command), {"env_vars": variables})
        return _exit_code(jobs.follow(job_id, write))


def send(command: Command, address: str) -> str:
    """Start it on a cluster, with this copy of the project's code. Returns the job's id."""
    with connect(address) as jobs:
        head = check_head(jobs, command.inputs, command.output)
        job_id = _name(command)
        entrypoint = _entrypoint(command, head.python, head.sees_working_folder)
        code = [str(Path(__file__).parents[2] / package) for package in _PACKAGES]
        environment = {"py_modules": code, "excludes": ["__pycache__"]}
        jobs.start(job_id, entrypoint, str(command), environment)
    log.info(f"Submitted {job_id}. Watch it at {jobs.address}/#/jobs/{job_id}")
    return job_id


def wait_for(job_id: str, address: str, write: Callable[[str], object]) -> int:
    """Follow a job on a cluster to its end. Returns its exit code."""
    with connect(address) as jobs:
        try:
            return _exit_code(jobs.follow(job_id, write))
        except KeyboardInterrupt:
            stop = shlex.join(["nipenctl", "jobs", "stop", job_id, "--address", address])
            log.warning(f"The job is still running. To stop it: {stop}")
            raise


def _name(command: Command) -> str:
    words = f"{command.name} {PurePosixPath(command.output or '').stem[:30]} {uuid.uuid4().hex[:6]}"
    return re.sub(r"[^A-Za-z0-9]+", "-", words)


def _entrypoint(command: Command, python: str, in_working_folder: bool) -> str:
    """Ray hands this to a shell, so every word is quoted."""
    # -P keeps a user's own folder called `storage` or `workflows` from being imported.
    line = shlex.join([python, "-P", "-m", "workflows.cli.app", *command.arguments])
    return f"cd {shlex.quote(str(Path.cwd()))} && {line}" if in_working_folder else line


def _exit_code(job: Job) -> int:
    if job.status == "stopped":
        raise NipenError(f"The job {job.id} was stopped.")
    if job.exit_code is None:
        raise NipenError(f"The job {job.id} failed: {job.message}")
    return job.exit_code if job.exit_code >= 0 else 128 - job.exit_code  # a signal, as in a shell
