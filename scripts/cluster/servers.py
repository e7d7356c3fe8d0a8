"""An S3 server, a GCS server and a Spark cluster for tests, on 127.0.0.1. Each lasts for a with block."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from pyarrow import fs

HOST = "127.0.0.1"
BUCKET = "babizoo-test"
# The server's made-up access keys, each with what it may do.
KEYS = {"writer": ["Admin", "Read", "Write", "List"], "reader": ["Read", "List"]}


def free_ports(count: int) -> list[int]:
    """Return different free ports. Each is held until all are found, or the system could give one twice."""
    with ExitStack() as held:
        sockets = [held.enter_context(socket.create_server((HOST, 0))) for _ in range(count)]
        return [s.getsockname()[1] for s in sockets]


def wait_for(what: str, condition: Callable[[], object], seconds: float = 120) -> None:
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(OSError):
            if condition():
                return
        time.sleep(0.1)
    sys.exit(f"gave up waiting for {what}")


def listens(port: int) -> bool:
    with socket.create_connection((HOST, port), timeout=1):
        return True


@contextmanager
def process(command: list[str], log: Path) -> Iterator[subprocess.Popen[bytes]]:
    """Run a command in a process group that ends with the block. On an error, print the end of its log."""
    with log.open("wb") as out:
        child = subprocess.Popen(command, stdout=out, stderr=out, cwd=log.parent, start_new_session=True)
    try:
        yield child
    except BaseException:
        print(f"--- {log.name}", *log.read_text(errors="replace").splitlines()[-15:], sep="\n")
        raise
    finally:
        with suppress(ProcessLookupError):
            os.killpg(child.pid, signal.SIGKILL)
        child.wait()


def write_keys(path: Path) -> None:
    identities = [
        {"name": name, "credentials": [{"accessKey": name, "secretKey": "made-up"}], "actions": actions}
        for name, actions in KEYS.items()
    ]
    path.write_text(json.dumps({"identities": identities}))


def use_only_endpoint(url: str) -> None:
    """Set this process's environment so that an AWS client finds no other server and no real credentials."""
    for name in list(os.environ):
        if name.startswith("AWS_"):
            del os.environ[name]
    os.environ.update(
        AWS_ENDPOINT_URL=url,
        AWS_ACCESS_KEY_ID="writer",
        AWS_SECRET_ACCESS_KEY="made-up",
        AWS_REGION="us-east-1",
        AWS_EC2_METADATA_DISABLED="true",
        AWS_CONFIG_FILE=os.devnull,
        AWS_SHARED_CREDENTIALS_FILE=os.devnull,
    )


@contextmanager
def s3(folder: Path) -> Iterator[None]:
    """Run SeaweedFS, and point this process's environment at it and at nothing else."""
    (folder / "s3").mkdir()
    write_keys(folder / "keys.json")

    port_flags = []
    for service in ("master", "volume", "filer", "s3"):
        port_flags += [f"{service}.port", f"{service}.port.grpc"]
    ports = dict(zip(port_flags, free_ports(len(port_flags)), strict=True))
    flags = {
        "ip": HOST,
        "ip.bind": HOST,
        "dir": folder / "s3",
        "s3.config": folder / "keys.json",
        **ports,
        "s3.port.iceberg": 0,
        "master.telemetry": "false",
        "master.volumeSizeLimitMB": 1024,
        "volume.max": 32,
        "s3.localSocket": folder / "s3.sock",
        "filer.localSocket": folder / "f.sock",
    }
    command = ["weed", "server", "-s3", *(f"-{name}={value}" for name, value in flags.items())]

    use_only_endpoint(f"http://{HOST}:{ports['s3.port']}")
    with process(command, folder / "weed.log"):
        wait_for("the S3 server", lambda: listens(ports["s3.port"]))
        yield


def create_bucket() -> fs.S3FileSystem:
    """Create BUCKET on the server of s3(), and return a client of that server."""
    endpoint = os.environ["AWS_ENDPOINT_URL"]
    client = fs.S3FileSystem(endpoint_override=endpoint, region="us-east-1", allow_bucket_creation=True)
    client.create_dir(BUCKET)
    return client


@contextmanager
def gcs(folder: Path) -> Iterator[None]:
    """Run fake-gcs-server with one bucket, and point this process's environment at it."""
    (folder / "gcs" / BUCKET).mkdir(parents=True)
    port = free_ports(1)[0]
    address = f"{HOST}:{port}"
    flags = {
        "scheme": "http",
        "host": HOST,
        "port": port,
        "public-host": address,
        "external-url": f"http://{address}",
        "backend": "memory",
        "data": folder / "gcs",
        "log-level": "error",
    }
    command = ["fake-gcs-server", *(f"-{name}={value}" for name, value in flags.items())]

    os.environ["STORAGE_EMULATOR_HOST"] = address
    with process(command, folder / "gcs.log"):
        wait_for("the GCS server", lambda: listens(port))
        yield


@contextmanager
def spark(folder: Path) -> Iterator[str]:
    """Run a master and two workers of one core each, and give the master's URL."""
    os.environ.update(
        SPARK_LOCAL_IP=HOST,
        SPARK_LOCAL_HOSTNAME=HOST,
        SPARK_LOCAL_DIRS=str(folder),
        SPARK_MASTER_OPTS="-Dspark.master.rest.enabled=false",
        PYSPARK_PYTHON=sys.executable,
    )
    port = free_ports(1)[0]
    url = f"spark://{HOST}:{port}"
    address = ["--host", HOST, "--webui-port", "0"]

    with ExitStack() as running:
        master = ["spark-class", "org.apache.spark.deploy.master.Master", *address, "--port", str(port)]
        running.enter_context(process(master, folder / "master.log"))
        wait_for("the master", lambda: listens(port))
        for name in ("worker-1", "worker-2"):
            limits = ["--cores", "1", "--memory", "1g"]
            arguments = [*address, *limits, "--work-dir", str(folder / name), url]
            worker = ["spark-class", "org.apache.spark.deploy.worker.Worker", *arguments]
            running.enter_context(process(worker, folder / f"{name}.log"))
        yield url
