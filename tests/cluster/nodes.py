"""A head and a worker node, in the network namespaces that scripts/test-cluster makes."""

import os
import secrets
import shlex
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil

HEAD, WORKER = "10.77.0.1", "10.77.0.2"
DASHBOARD = "http://127.0.0.1:8265"
TOKEN = secrets.token_hex(32)
PACKAGES = [Path(__file__).parents[2] / name for name in ("nipen", "storage", "workflows")]


class Node:
    """`ray start` with process ids of its own, so that killing it is like pulling a plug.

    The `hidden` folders are empty to it, and so are the project's packages: they must be shipped.
    """

    def __init__(self, address: str, home: Path, hidden: list[Path]):
        home.mkdir(parents=True, exist_ok=True)
        # Without this file, Ray would ask the clouds' metadata services where it is.
        (home / "ray_bootstrap_config.yaml").write_text("provider: {type: local}\n")
        variables = os.environ | {
            "HOME": str(home),
            "RAY_AUTH_TOKEN": TOKEN,
            "RAY_USAGE_STATS_ENABLED": "0",
            "RAY_USAGE_STATS_REPORT_URL": "disabled",
            "RES_OPTIONS": "attempts:0",
            "GLOO_SOCKET_IFNAME": "eth0",
        }
        ray = [str(Path(sys.executable).with_name("ray")), "start", "--block", "--num-cpus=1"]
        ray += [f"--node-ip-address={address}", f"--object-store-memory={200 * 2**20}"]
        ray += ["--head", "--temp-dir=/run/ray"] if address == HEAD else [f"--address={HEAD}:6379"]
        empty = [*hidden, *PACKAGES, "/run", "/dev/shm"]
        script = [shlex.join(["mount", "-t", "tmpfs", "none", str(folder)]) for folder in empty]
        command = ["unshare", "--pid", "--kill-child", "--mount-proc"]
        command += ["sh", "-c", " && ".join([*script, shlex.join(ray)])]
        if address == WORKER:
            command = ["ip", "netns", "exec", os.environ["WORKER_NAMESPACE"], *command]
        log = home / "log"
        with log.open("w") as file:
            self._process = subprocess.Popen(
                command, cwd=home, env=variables, stdout=file, stderr=file
            )
        deadline = time.monotonic() + 120
        while "Ray runtime started" not in log.read_text():
            if not self.alive or time.monotonic() > deadline:
                self.kill()
                raise AssertionError(log.read_text())
            time.sleep(0.2)

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def kill_process(self, number: int) -> None:
        """Kill one of its processes, by the number that it has on the node."""
        (first,) = psutil.Process(self._process.pid).children()
        enter = ["nsenter", f"--target={first.pid}", "--pid"]
        subprocess.run([*enter, "sh", "-c", f"kill -9 {number}"], check=True)

    def kill(self) -> None:
        if self.alive:
            with suppress(psutil.NoSuchProcess):
                first = psutil.Process(self._process.pid).children()
                self._process.kill()
                psutil.wait_procs(first, timeout=5)
            self._process.wait()
