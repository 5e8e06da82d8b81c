"""A real S3 server on loopback. Import the `s3` fixture where it is needed."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path
from unittest.mock import patch

import pytest
from pyarrow import fs

KEY, SECRET = "test-key", "test-secret"
SERVICES = ("master", "volume", "filer", "s3")


@pytest.fixture(scope="module")
def s3(tmp_path_factory):
    """A bucket's URI, with the variables set that lead to it and to nothing else."""
    weed = shutil.which("weed") or shutil.which("weed", path=Path(sys.prefix, "seaweedfs/bin"))
    if not weed:
        pytest.skip("needs SeaweedFS's `weed`")
    folder = tmp_path_factory.mktemp("s3")
    user = {
        "name": "test",
        "credentials": [{"accessKey": KEY, "secretKey": SECRET}],
        "actions": ["Admin", "Read", "Write", "List"],
    }
    reader = {
        "name": "reader",
        "credentials": [{"accessKey": "reader", "secretKey": SECRET}],
        "actions": ["Read", "List"],
    }
    (folder / "users.json").write_text(json.dumps({"identities": [user, reader]}))
    names = [f"{service}.port{kind}" for service in SERVICES for kind in ("", ".grpc")]
    ports = dict(zip(names, free_ports(len(names)), strict=True))
    command = [weed, "server", "-s3", "-s3.config=users.json", "-dir=.", "-master.telemetry=false"]
    command += ["-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-s3.ip.bind=127.0.0.1"]
    command += ["-s3.port.iceberg=0", "-master.volumeSizeLimitMB=64", "-volume.max=20"]
    command += ["-master.peers=none"]
    command += [f"-{name}={port}" for name, port in ports.items()]
    endpoint = f"http://127.0.0.1:{ports['s3.port']}"
    variables = {name: value for name, value in os.environ.items() if not name.startswith("AWS_")}
    variables |= {
        "AWS_ENDPOINT_URL": endpoint,
        "AWS_ACCESS_KEY_ID": KEY,
        "AWS_SECRET_ACCESS_KEY": SECRET,
        "AWS_REGION": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
    }
    with (
        patch.dict(os.environ, variables, clear=True),
        (folder / "log").open("w") as log,
        subprocess.Popen(command, cwd=folder, stdout=log, stderr=log) as server,
    ):
        try:
            make_bucket(endpoint, "votes")
            yield "s3://votes"
        finally:
            server.kill()


def free_ports(count):
    with ExitStack() as stack:
        servers = [
            stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)
        ]
        return [server.getsockname()[1] for server in servers]


def make_bucket(endpoint, name):
    client = fs.S3FileSystem(
        access_key=KEY,
        secret_key=SECRET,
        region="us-east-1",
        endpoint_override=endpoint,
        allow_bucket_creation=True,
    )
    deadline = time.monotonic() + 60
    while True:
        try:
            return client.create_dir(name)
        except OSError:
            if time.monotonic() > deadline:
                raise
            time.sleep(0.3)
