"""An S3 server and a Spark cluster for tests, on 127.0.0.1, each for the length of a with block."""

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

HOST = "127.0.0.1"
BUCKET = "babizoo-test"
# Made up. The reader may not write.
KEYS = {"writer": ["Admin", "Read", "Write", "List"], "reader": ["Read", "List"]}


def free_ports(count: int) -> list[int]:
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
    """Run a command in a process group of its own, which ends with the block."""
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


@contextmanager
def s3(folder: Path) -> Iterator[None]:
    """Run SeaweedFS, and point this process's environment at it and at nothing else."""
    (folder / "s3").mkdir()
    identities = [
        {"name": name, "credentials": [{"accessKey": name, "secretKey": "made-up"}], "actions": actions}
        for name, actions in KEYS.items()
    ]
    (folder / "keys.json").write_text(json.dumps({"identities": identities}))
    names = [f"{part}.port{kind}" for part in ("master", "volume", "filer", "s3") for kind in ("", ".grpc")]
    ports = dict(zip(names, free_ports(len(names)), strict=True))
    flags = {"ip": HOST, "ip.bind": HOST, "dir": folder / "s3", "s3.config": folder / "keys.json", **ports}
    flags |= {"s3.port.iceberg": 0, "master.telemetry": "false", "master.volumeSizeLimitMB": 1024}
    flags |= {"volume.max": 32, "s3.localSocket": folder / "s3.sock", "filer.localSocket": folder / "f.sock"}
    for name in [name for name in os.environ if name.startswith("AWS_")]:
        del os.environ[name]
    os.environ.update(
        AWS_ENDPOINT_URL=f"http://{HOST}:{ports['s3.port']}",
        AWS_ACCESS_KEY_ID="writer",
        AWS_SECRET_ACCESS_KEY="made-up",
        AWS_REGION="us-east-1",
        AWS_EC2_METADATA_DISABLED="true",
        AWS_CONFIG_FILE=os.devnull,
        AWS_SHARED_CREDENTIALS_FILE=os.devnull,
    )
    command = ["weed", "server", "-s3", *(f"-{name}={value}" for name, value in flags.items())]
    with process(command, folder / "weed.log"):
        wait_for("the S3 server", lambda: listens(ports["s3.port"]))
        yield


@contextmanager
def spark(folder: Path) -> Iterator[str]:
    """Run a master and two workers of one core each, and give the master's URL."""
    os.environ.update(SPARK_LOCAL_IP=HOST, SPARK_LOCAL_HOSTNAME=HOST, PYSPARK_PYTHON=sys.executable)
    os.environ.update(SPARK_LOCAL_DIRS=str(folder), SPARK_MASTER_OPTS="-Dspark.master.rest.enabled=false")
    (port,) = free_ports(1)
    url, bound = f"spark://{HOST}:{port}", ["--host", HOST, "--webui-port", "0"]
    with ExitStack() as running:
        master = ["spark-class", "org.apache.spark.deploy.master.Master", *bound, "--port", str(port)]
        running.enter_context(process(master, folder / "master.log"))
        wait_for("the master", lambda: listens(port))
        for name in ("worker-1", "worker-2"):
            worker = ["spark-class", "org.apache.spark.deploy.worker.Worker", *bound, "--cores", "1"]
            worker += ["--memory", "1g", "--work-dir", str(folder / name), url]
            running.enter_context(process(worker, folder / f"{name}.log"))
        yield url
