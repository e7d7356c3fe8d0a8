"""Test S3, GCS and Spark, with real servers: check.py BABIZOO [DATA]. "make test-cluster" runs it.

Without DATA, the folder of real archives, it builds the demo's sample and tokenizes nothing.
"""

import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import servers
from pyarrow import fs

ROOT = Path(__file__).resolve().parents[2]
SAMPLE = ROOT / "internal/app/demo/sample"
BINARY = os.path.abspath(sys.argv[1])
BUCKET = servers.BUCKET


def expect(what: str, got: object, want: object) -> None:
    if got != want:
        sys.exit(f"{what}: got {got!r}, want {want!r}")


def submit(master: str, script: str, *arguments: str | Path) -> list[str]:
    """Return the command that runs one of our scripts on the cluster."""
    settings = {"driver.host": servers.HOST, "driver.bindAddress": servers.HOST, "ui.enabled": "false"}
    command = ["spark-submit", "--master", master]
    for key, value in settings.items():
        command += ["--conf", f"spark.{key}={value}"]
    return [*command, str(ROOT / "scripts" / script), *map(str, arguments)]


def build(master: str, source: str | Path, out: str, binary: str | Path = BINARY) -> list[str]:
    """Return the command that builds source on the cluster, into a folder of the bucket."""
    return submit(master, "spark/build.py", "--binary", binary, source, "-o", f"s3://{BUCKET}/{out}", "-q")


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


def differences(first: Path, second: Path) -> list[Path]:
    """Return the files that only one of two folders has, or that they have with other bytes."""
    ours = contents(first)
    theirs = contents(second)
    return [path for path in ours | theirs if ours.get(path) != theirs.get(path)]


def upload(bucket: fs.S3FileSystem, folder: Path, prefix: str) -> None:
    for path, content in contents(folder).items():
        with bucket.open_output_stream(f"{prefix}/{path}", compression=None) as out:
            out.write(content)


def download(bucket: fs.S3FileSystem, prefix: str, folder: Path) -> None:
    for info in bucket.get_file_info(fs.FileSelector(prefix, recursive=True)):
        if info.is_file:
            copy = folder / Path(info.path).relative_to(prefix)
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(bucket.open_input_file(info.path).read())


def check_build(bucket: fs.S3FileSystem, master: str, data: Path, folder: Path) -> None:
    """A build from S3 to S3 that loses an executor has the bytes of a local one."""
    subprocess.run([BINARY, "build", data, "-o", folder / "local", "--quiet"], check=True)
    upload(bucket, data, f"{BUCKET}/data")

    receipts = fs.FileSelector(f"{BUCKET}/corpus/.babizoo/receipts", allow_not_found=True)
    log = folder / "driver.log"
    start = time.monotonic()
    with servers.process(build(master, f"s3://{BUCKET}/data", "corpus"), log) as driver:
        servers.wait_for("the first parts", lambda: len(bucket.get_file_info(receipts)) >= 4, 300)
        os.kill(executors(folder)[0], signal.SIGKILL)
        expect("the driver's status", driver.wait(), 0)
        expect("an executor was lost", "Lost executor" in log.read_text(), True)
    seconds = time.monotonic() - start

    download(bucket, f"{BUCKET}/corpus", folder / "corpus")
    expect("files that differ", differences(folder / "corpus", folder / "local"), [])
    files = len(contents(folder / "corpus"))
    print(f"Spark built the same {files} files as a local build, in {seconds:.0f} s, with an executor killed")


def check_tokens(bucket: fs.S3FileSystem, master: str, model: Path, folder: Path) -> None:
    """Tokenizing in parts, from S3 to S3, gives the bytes of a local run. The rows are from check_build."""
    rows = folder / "rows"
    linearize: list[str | Path] = [BINARY, "linearize", folder / "local", "--select", "babi/en-qa1"]
    subprocess.run([*linearize, "-o", rows, "-q"], check=True)
    tokenize: list[str | Path] = [BINARY, "tokenize", rows, "--tokenizer", model]
    flags = ["--pack", "1024", "-q"]
    subprocess.run([*tokenize, "-o", folder / "local-tokens", *flags], check=True)
    upload(bucket, rows, f"{BUCKET}/rows")
    upload(bucket, model, f"{BUCKET}/model")

    url = f"s3://{BUCKET}"
    names = ["--tokenize", f"{url}/rows", "--tokenizer", f"{url}/model", "-o", f"{url}/tokens"]
    log = folder / "tokens.log"
    with servers.process(submit(master, "spark/build.py", "--binary", BINARY, *names, *flags), log) as driver:
        expect("the driver's status", driver.wait(), 0)

    download(bucket, f"{BUCKET}/tokens", folder / "tokens")
    expect("files that differ", differences(folder / "tokens", folder / "local-tokens"), [])
    print("Spark wrote the same tokens as a local run")


def check_reading(master: str, folder: Path) -> None:
    """Spark's own Parquet reader finds the counts of stats.json in the corpus of check_build."""
    command = submit(master, "cluster/count.py", folder / "corpus", folder / "counts.json")
    with servers.process(command, folder / "count.log") as reader:
        expect("the reader's status", reader.wait(), 0)
    counted = json.loads((folder / "counts.json").read_text())
    stats = json.loads((folder / "corpus/stats/stats.json").read_text())

    columns = ("dataset", "subset", "split", "records", "turns")
    splits = [[split[column] for column in columns] for split in stats["splits"]]
    expect("splits", sorted(counted["splits"]), sorted(splits))
    tasks = {task: count for task, count in stats["tasks"].items() if count and task != "total"}
    expect("tasks", counted["tasks"], tasks)

    records = sum(split["records"] for split in stats["splits"])
    print(f"Spark reads {records} records and {stats['tasks']['total']} examples back")


def check_failure(master: str, folder: Path) -> None:
    """A part's finding reaches the user as it is, with the status for bad data. The binary is a link."""
    link = folder / "babizoo-current"
    link.symlink_to(BINARY)
    source = folder / "qa1_train.txt"
    log = folder / "failure.log"
    source.write_text("1 Ilse is at the quay.\n2 Where is Ilse?\tquay\t7\n")
    with servers.process(build(master, source, "faulty", link), log) as driver:
        expect("the driver's status", driver.wait(), 1)
        expect("the finding", f"\n{source}:2: error[supporting-fact]" in log.read_text(), True)


def run_go_tests() -> None:
    """Run the Go tests that need a bucket."""
    packages = ["./internal/base/store", "./cmd/babizoo"]
    command = ["go", "test", "-vet=off", "-count=1", "-run", "S3|Bucket", *packages]
    buckets = {"BABIZOO_S3": f"s3://{BUCKET}", "BABIZOO_GCS": f"gs://{BUCKET}"}
    subprocess.run(command, cwd=ROOT, env=os.environ | buckets, check=True)


def check_all(data: Path, folder: Path) -> None:
    with servers.s3(folder):
        bucket = servers.create_bucket()
        with servers.gcs(folder):
            run_go_tests()
        with servers.spark(folder) as master:
            check_build(bucket, master, data, folder)
            check_reading(master, folder)
            check_failure(master, folder)
            if data != SAMPLE:
                tokenizers = data.parent / "training/tokenizers.tar.gz"
                shutil.unpack_archive(tokenizers, folder / "models", filter="data")
                check_tokens(bucket, master, folder / "models/gpt2", folder)


def main() -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit("terminated"))  # so that the servers are stopped
    data = Path(sys.argv[2]).resolve() if sys.argv[2:] else SAMPLE
    with tempfile.TemporaryDirectory() as folder:
        check_all(data, Path(folder).resolve())


if __name__ == "__main__":
    main()
