"""A cluster's jobs, through Ray's Jobs API."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from ray.exceptions import AuthenticationError
from ray.job_submission import JobSubmissionClient
from requests import RequestException

from nipen.errors import NipenError
from workflows.ray.session import environment, quiet_ray

_ADDRESS_VARIABLES = ("RAY_API_SERVER_ADDRESS", "RAY_ADDRESS")
_SECONDS_BETWEEN_POLLS = 0.5
_ENDED = ("succeeded", "failed", "stopped")


@dataclass(frozen=True)
class Job:
    id: str
    status: str  # pending, running, succeeded, failed or stopped
    command: str
    started: datetime
    exit_code: int | None  # None if the command has not run to an end of its own
    message: str


class Jobs:
    """The jobs of the cluster at `address`. Get one from `connect`."""

    def __init__(self, address: str) -> None:
        self.address = address
        # Ray would let its variables override the address that it is given.
        with environment({"RAY_API_SERVER_ADDRESS": address}):
            self._client = _ImpatientClient(address)

    def start(self, job_id: str, entrypoint: str, command: str, runtime_env: Any = None) -> None:
        """`entrypoint` is for the head's shell, and `command` for people."""
        self._client.submit_job(
            entrypoint=entrypoint,
            submission_id=job_id,
            runtime_env=runtime_env,
            metadata={"job_name": command},
        )

    def all(self) -> list[Job]:
        submitted = (_job(each) for each in self._client.list_jobs() if each.submission_id)
        return sorted(submitted, key=lambda job: job.started)

    def find(self, job_id: str) -> Job:
        for job in self.all():
            if job.id == job_id:
                return job
        raise NipenError(f"{self.address} has no job '{job_id}'. See `nipenctl jobs list`.")

    def logs(self, job_id: str) -> str:
        return str(self._client.get_job_logs(self.find(job_id).id))

    def follow(self, job_id: str, write: Callable[[str], object] = lambda text: None) -> Job:
        """Hand the job's log to `write` as it grows, until the job ends."""
        self.find(job_id)
        written = 0
        while True:
            job = _job(self._client.get_job_info(job_id))
            text = self._client.get_job_logs(job_id)
            write(text[written:])
            written = len(text)
            if job.status in _ENDED:
                return job
            time.sleep(_SECONDS_BETWEEN_POLLS)

    def stop(self, job_id: str) -> Job:
        self._client.stop_job(self.find(job_id).id)
        return self.follow(job_id)


def find_address(given: str | None) -> str | None:
    """The dashboard's URL, from `--address` or else from Ray's variables."""
    address = given or next(filter(None, map(os.environ.get, _ADDRESS_VARIABLES)), None)
    if address is None or address.lower().startswith(("http://", "https://")):
        return address
    if given and ":" in given and "://" not in given:
        return f"http://{given}"
    raise NipenError(
        f"'{address}' is not the address of a Ray dashboard. "
        "Give --address or RAY_ADDRESS as a URL, such as http://127.0.0.1:8265."
    )


@contextmanager
def connect(given: str | None) -> Iterator[Jobs]:
    """Also turns what goes wrong with the cluster, now or later, into a message."""
    address = find_address(given)
    if address is None:
        raise NipenError("Say which cluster: give --address URL, or set RAY_ADDRESS.")
    try:
        with quiet_ray():
            yield Jobs(address)
    except AuthenticationError as error:
        raise NipenError(
            f"The token for {address} is wrong or missing. Run `ray get-auth-token` on the head, "
            "and put the result in RAY_AUTH_TOKEN or in ~/.ray/auth_token here."
        ) from error
    except _NoAnswer as error:
        raise NipenError(
            f"No Ray dashboard answers at {address}. Check that the cluster is up, that this is "
            "its dashboard's port (usually 8265), and that any tunnel to it is open."
        ) from error
    except RuntimeError as error:  # how the client passes on the server's complaints
        raise NipenError(f"{address} refused the request: {str(error).splitlines()[-1]}") from error


class _NoAnswer(Exception):
    pass


class _ImpatientClient(JobSubmissionClient):
    """Ray's own client waits for ever on a host that says nothing."""

    def _do_request(self, method: str, endpoint: str, **options: Any) -> Any:
        greeting = endpoint == "/api/version"
        try:
            response = super()._do_request(
                method, endpoint, timeout=(5, 10 if greeting else 60), **options
            )
        except RequestException as error:
            raise _NoAnswer from error
        if greeting and "ray_version" not in response.text:
            raise _NoAnswer
        return response


def _job(details: Any) -> Job:
    return Job(
        id=details.submission_id,
        status=details.status.value.lower(),
        command=(details.metadata or {}).get("job_name", details.entrypoint),
        started=datetime.fromtimestamp((details.start_time or 0) / 1000),
        exit_code=details.driver_exit_code,
        message=details.message or "",
    )
