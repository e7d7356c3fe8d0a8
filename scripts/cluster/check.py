"""Test S3 and Spark, with real servers: check.py BABIZOO [DATA]. "make test-cluster" runs it.

Without DATA, a folder of source files, it builds the demo's sample.
"""

import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import servers
from pyarrow import fs

ROOT = Path(__file__).resolve().parents[2]
BINARY = os.path.abspath(sys.argv[1])
BUCKET = servers.BUCKET


def expect(what: str, got: object, want: object) -> None:
    if got != want:
        sys.exit(f"{what}: got {got!r}, want {want!r}")


def submit(master: str, script: str, *arguments: str | Path) -> list[str]:
    settings = {"driver.host": servers.HOST, "driver.bindAddress": servers.HOST, "ui.enabled": "false"}
    flags = [word for key, value in settings.items() for word in ("--conf", f"spark.{key}={value}")]
    return ["spark-submit", "--master", master, *flags, str(ROOT / "scripts" / script), *map(str, arguments)]


def build(master: str, source: str | Path, out: str) -> list[str]:
    return submit(master, "spark/build.py", "--binary", BINARY, source, "-o", f"s3://{BUCKET}/{out}", "-q")


def executors(folder: Path) -> list[int]:
    """Return the ids of the executors that our workers started, which run in those workers' folders."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        try:
            ours = (process / "cwd").readlink().is_relative_to(folder)
            if ours and b"CoarseGrainedExecutorBackend" in (process / "cmdline").read_bytes():
                found.append(int(process.name))
        except OSError:
            continue
    return found


def contents(folder: Path) -> dict[Path, bytes]:
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def check_build(bucket: fs.S3FileSystem, master: str, data: Path, folder: Path) -> None:
    """A build from S3 to S3 that loses an executor has the bytes of a local one."""
    subprocess.run([BINARY, "build", data, "-o", folder / "local", "--quiet"], check=True)
    for path, content in contents(data).items():
        with bucket.open_output_stream(f"{BUCKET}/data/{path}", compression=None) as out:
            out.write(content)
    receipts = fs.FileSelector(f"{BUCKET}/corpus/.babizoo/receipts", allow_not_found=True)
    start, log = time.monotonic(), folder / "driver.log"
    with servers.process(build(master, f"s3://{BUCKET}/data", "corpus"), log) as driver:
        servers.wait_for("the first parts", lambda: len(bucket.get_file_info(receipts)) >= 4, 300)
        os.kill(executors(folder)[0], signal.SIGKILL)
        expect("the driver's status", driver.wait(), 0)
        expect("an executor was lost", "Lost executor" in log.read_text(), True)
    seconds, files = time.monotonic() - start, 0
    for info in bucket.get_file_info(fs.FileSelector(f"{BUCKET}/corpus", recursive=True)):
        if info.is_file:
            copy = folder / Path(info.path).relative_to(BUCKET)
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(bucket.open_input_file(info.path).read())
            files += 1
    ours, theirs = contents(folder / "local"), contents(folder / "corpus")
    expect("files that differ", [path for path in ours | theirs if ours.get(path) != theirs.get(path)], [])
    print(f"Spark built the same {files} files as a local build, in {seconds:.0f} s, with an executor killed")


def check_reading(master: str, folder: Path) -> None:
    command = submit(master, "cluster/count.py", folder / "corpus", folder / "counts.json")
    with servers.process(command, folder / "count.log") as reader:
        expect("the reader's status", reader.wait(), 0)
    counted = json.loads((folder / "counts.json").read_text())
    stats = json.loads((folder / "corpus/stats/stats.json").read_text())
    splits = [[s[key] for key in ("dataset", "subset", "split", "records", "turns")] for s in stats["splits"]]
    expect("splits", sorted(counted["splits"]), sorted(splits))
    expect(
        "tasks", counted["tasks"], {task: n for task, n in stats["tasks"].items() if n and task != "total"}
    )
    print(f"Spark reads {sum(s[3] for s in splits)} records and {stats['tasks']['total']} examples back")


def check_failure(master: str, folder: Path) -> None:
    """A part's finding reaches the user as it is, with the status for bad data."""
    source, log = folder / "qa1_train.txt", folder / "failure.log"
    source.write_text("1 Ilse is at the quay.\n2 Where is Ilse?\tquay\t7\n")
    with servers.process(build(master, source, "faulty"), log) as driver:
        expect("the driver's status", driver.wait(), 1)
        expect("the finding", f"\n{source}:2: error[supporting-fact]" in log.read_text(), True)


def main() -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit("terminated"))  # so that the servers are stopped
    data = Path(sys.argv[2]).resolve() if sys.argv[2:] else ROOT / "internal/app/demo/sample"
    with tempfile.TemporaryDirectory() as name, servers.s3(folder := Path(name).resolve()):
        endpoint = os.environ["AWS_ENDPOINT_URL"]
        bucket = fs.S3FileSystem(endpoint_override=endpoint, region="us-east-1", allow_bucket_creation=True)
        bucket.create_dir(BUCKET)
        tests = ["go", "test", "-vet=off", "-count=1", "-run", "S3", "./internal/base/store", "./cmd/babizoo"]
        subprocess.run(tests, cwd=ROOT, env=os.environ | {"BABIZOO_S3": f"s3://{BUCKET}"}, check=True)
        with servers.spark(folder) as master:
            check_build(bucket, master, data, folder)
            check_reading(master, folder)
            check_failure(master, folder)


if __name__ == "__main__":
    main()
