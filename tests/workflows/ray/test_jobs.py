import socket

import pytest

from tests.processes import Watched
from workflows.ray.jobs import connect, find_address

AWKWARD = """it's "$HOME" `touch ran`; $(touch ran)"""


@pytest.fixture(autouse=True)
def _no_cluster_in_the_environment(monkeypatch):
    monkeypatch.delenv("RAY_ADDRESS", raising=False)
    monkeypatch.delenv("RAY_API_SERVER_ADDRESS", raising=False)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--", "fitt", "data"], "'fitt' is not a command"),
        (["--", "submit", "--", "fit"], "'submit' is not a command"),
        (["--", "nipenctl", "fit", "data"], "Missing option"),
        (["--no-wait", "--", "fit", "data", "--out", "run"], "--no-wait needs a cluster"),
        (["--address", "auto", "--", "fit", "data", "--out", "run"], "as a URL"),
    ],
)
def test_slips_are_refused_before_any_ray_starts(nipenctl, arguments, message):
    refused = nipenctl("submit", *arguments)
    assert refused.returncode != 0
    assert message in refused.stderr


def test_the_address_given_beats_rays_variables(monkeypatch):
    monkeypatch.setenv("RAY_ADDRESS", "http://127.0.0.1:1")
    assert find_address(None) == "http://127.0.0.1:1"
    assert find_address("127.0.0.1:2") == "http://127.0.0.1:2"


def test_an_address_with_no_dashboard_is_one_message(tmp_path, monkeypatch):
    monkeypatch.setenv("RAY_AUTH_TOKEN", "any")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{closed.getsockname()[1]}"
        asked = Watched("jobs", "list", "--address", address, log=tmp_path / "log")
        assert asked.wait() == 1
    assert asked.output.startswith(f"Error: No Ray dashboard answers at {address}.")


@pytest.mark.ray
def test_a_job_gets_its_arguments_as_typed(nipenctl, shared_ray, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("RAY_ADDRESS", shared_ray)
    sent = nipenctl("submit", "--no-wait", "--", "fit", AWKWARD, "--out", "my run")
    job = sent.stdout.strip()
    assert job.startswith("fit-my-run-"), sent.stderr

    followed = nipenctl("jobs", "logs", job, "--follow")
    assert f"Error: {AWKWARD}: there is no such dataset" in followed.stdout
    assert list(tmp_path.iterdir()) == []
    assert nipenctl("jobs", "status", job).stdout == "failed\n"
    listed = nipenctl("jobs", "list").stdout
    assert listed.splitlines()[-1].split()[:2] == [job, "failed"]
    assert "has no job 'nope'" in nipenctl("jobs", "logs", "nope").stderr


@pytest.mark.ray
def test_a_job_can_be_stopped(nipenctl, shared_ray):
    with connect(shared_ray) as jobs:
        jobs.start("asleep", "sleep 600", "sleep")
    assert nipenctl("jobs", "stop", "asleep", "--address", shared_ray).stdout == "stopped\n"


@pytest.mark.ray
def test_a_wrong_token_is_one_message(shared_ray, tmp_path, monkeypatch):
    monkeypatch.setenv("RAY_AUTH_TOKEN", "wrong")
    asked = Watched("jobs", "list", "--address", shared_ray, log=tmp_path / "log")
    assert asked.wait() == 1
    assert asked.output.startswith(f"Error: The token for {shared_ray} is wrong")


def test_a_local_job_gives_its_exit_code_and_leaves_no_process(tmp_path):
    job = Watched("submit", "--", "fit", "missing", "--out", "run", log=tmp_path / "log")
    assert job.wait() == 1
    assert "The dashboard is at http://127.0.0.1:" in job.output
    assert job.output.endswith("Error: missing: there is no such dataset. Check the path.\n")
    assert len(job.descendants) > 3
    assert job.survivors() == []
