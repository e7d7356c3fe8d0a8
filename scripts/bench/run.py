"""Time babizoo beside its peers, and print the figures of docs/performance.md.

Each round runs every command once, so that a machine's slow minute hits all of them alike.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tarfile
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path

HERE = Path(__file__).parent
# The system reports peak memory in bytes on macOS, and in KiB elsewhere.
MAXRSS_BYTES = 1 if sys.platform == "darwin" else 1024


@dataclass
class Job:
    """A command, and what its runs have measured."""

    command: list[str | Path]
    environment: dict[str, str] = field(default_factory=dict)
    seconds: list[float] = field(default_factory=list)
    megabytes: float = 0  # the highest peak of one process
    records_bytes: int = 0

    def run(self, out: Path) -> None:
        shutil.rmtree(out, ignore_errors=True)
        os.sync()
        start = time.perf_counter()
        child = subprocess.Popen(self.command, env=os.environ | self.environment, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        self.seconds.append(time.perf_counter() - start)
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode:
            sys.exit(f"failed: {self.command}")

        self.megabytes = max(self.megabytes, usage.ru_maxrss * MAXRSS_BYTES / 1e6)
        shards = [*out.glob("records/**/*.parquet"), *out.glob("*.parquet")]
        self.records_bytes = sum(shard.stat().st_size for shard in shards)

    def median(self) -> float:
        return statistics.median(self.seconds)


def unpack(archive: Path, folder: Path) -> None:
    with tarfile.open(archive) as members:
        members.extractall(folder, filter="data")


def make_corpora(data: Path, work: Path, scales: list[int]) -> None:
    """Write the corpus xN for each scale into work."""
    for archive in data.glob("*.tar.gz"):
        unpack(archive, work / "raw")
    for scale in scales:
        make: list[str | Path] = [sys.executable, HERE / "make_corpus.py", work / "raw", work / f"x{scale}"]
        subprocess.run([*make, str(scale)], check=True)


def write_recipe(path: Path, corpus: str, size: int, row_format: str) -> None:
    weights = {"babi": 5, "dialog_babi": 2, "cbt": 1}
    sources = [{"name": name, "corpus": corpus, "select": name, "weight": weights[name]} for name in weights]
    path.write_text(json.dumps({"seed": 1, "size": size, "format": row_format, "sources": sources}))


def prepare(babizoo: Path, data: Path, work: Path, scales: list[int]) -> None:
    """Write x1 as .tar.gz and as JSONL, a corpus and a recipe for each scale, and the chats."""
    for scale in scales:
        subprocess.run([babizoo, "build", "-q", work / f"x{scale}", "-o", work / f"built{scale}"], check=True)
        write_recipe(work / f"mix{scale}.json", f"built{scale}", scale * 500_000, "seq")

    unpack(data.parent / "training/chats.tar.gz", work / "chats")
    make_chats: list[str | Path] = [sys.executable, HERE / "make_chats.py", work / "chats"]
    subprocess.run([*make_chats, work / "chats_train.jsonl"], check=True)

    subprocess.run(["tar", "-czf", work / "x1.tar.gz", "-C", work, "x1"], check=True)
    convert: list[str | Path] = [babizoo, "convert", "-q", work / "x1", "-o", work / "jsonl"]
    subprocess.run([*convert, "--format", "jsonl"], check=True)
    (work / "jsonl/manifest.json").unlink()  # both sides check records, not a folder
    (work / "schema.json").write_bytes(subprocess.check_output([babizoo, "schema"]))


def list_jobs(babizoo: Path, work: Path, quick: bool) -> dict[str, Job]:
    def ours(command: str, source: str, **environment: str) -> Job:
        return Job([babizoo, command, "--quiet", work / source, "-o", work / "out"], environment)

    def script(name: str, *arguments: str | Path) -> Job:
        offline = {"HF_HOME": str(work / "out/home"), "HF_HUB_OFFLINE": "1"}
        return Job([sys.executable, HERE / name, *arguments, work / "out"], offline)

    def peer(name: str) -> Job:
        return script("peers.py", name, work / "x1")

    jobs = {
        "convert": ours("convert", "x1"),
        "pyarrow": peer("pyarrow"),
        "build": ours("build", "x1"),
        "pyarrow-build": peer("pyarrow-build"),
        "mix": ours("mix", "mix1.json"),
        "duckdb": script("mix_peer.py", work / "mix1.json"),
        "convert, chats": ours("convert", "chats_train.jsonl"),
        "load_dataset": script("chat_peer.py", work / "chats_train.jsonl"),
        "convert, .tar.gz": ours("convert", "x1.tar.gz"),
        "build, .tar.gz": ours("build", "x1.tar.gz"),
        "floor": peer("floor"),
        "validate": Job([babizoo, "validate", "--quiet", work / "jsonl/records"]),
    }
    cbt = "x10/CBTest/data/cbtest_CN_train.txt"
    slow = {
        "datasets": peer("datasets"),
        "jsonschema": peer("jsonschema"),
        "Python's validation": Job(
            [sys.executable, HERE / "validate.py", work / "schema.json", work / "jsonl"]
        ),
        "convert, scale 10": ours("convert", "x10"),
        "build, scale 10": ours("build", "x10"),
        "mix, scale 10": ours("mix", "mix10.json"),
        "convert, CBT": ours("convert", cbt, GOMAXPROCS="2"),
        "convert, CBT, one core": ours("convert", cbt, GOMAXPROCS="1"),
    }
    return jobs if quick else jobs | slow


def list_token_jobs(babizoo: Path, data: Path, work: Path) -> dict[str, Job]:
    """Mix 50,000 chats of x1, and ten times as many, and return the jobs that tokenize them."""
    unpack(data.parent / "training/tokenizers.tar.gz", work)
    subprocess.run([babizoo, "convert", "-q", work / "x1", "-o", work / "corpus"], check=True)
    for name, size in {"chats": 50_000, "more-chats": 500_000}.items():
        recipe = work / f"{name}.json"
        write_recipe(recipe, "corpus", size, "chat")
        subprocess.run([babizoo, "mix", "-q", recipe, "-o", work / name], check=True)

    model = work / "minimind"
    ours: list[str | Path] = [babizoo, "tokenize", "-q", "--tokenizer", model, "-o", work / "out"]
    peer: list[str | Path] = [sys.executable, HERE / "tokenize_peer.py", work / "chats", model, work / "out"]
    return {
        "tokenize": Job([*ours, work / "chats"]),
        "transformers": Job(peer, {"HF_HOME": str(work / "out/home"), "HF_HUB_OFFLINE": "1"}),
        "tokenize, scale 10": Job([*ours, work / "more-chats"]),
    }


# The slower job, the faster one, and the bound on the ratio of their times.
TARGETS = [
    ("pyarrow", "convert", "at least", 3),
    ("datasets", "convert", "at least", 8),
    ("jsonschema", "convert", "at least", 10),
    ("pyarrow-build", "build", "at least", 2),
    ("duckdb", "mix", "at least", 1.25),
    ("load_dataset", "convert, chats", "at least", 1),
    ("Python's validation", "validate", "at least", 20),
    ("convert, CBT, one core", "convert, CBT", "at least", 1.6),
    ("convert, scale 10", "convert", "at most", 11),
    ("build, scale 10", "build", "at most", 12),
    ("mix, scale 10", "mix", "at most", 12),
    ("convert, .tar.gz", "convert", "at most", 1.7),
    ("build, .tar.gz", "build", "at most", 1.7),
    ("transformers", "tokenize", "at least", 5),
]


def print_times(jobs: dict[str, Job]) -> None:
    print("| Job | Median | Range | Peak memory |\n| --- | ---: | ---: | ---: |")
    for name, job in jobs.items():
        spread = f"{min(job.seconds):.2f} to {max(job.seconds):.2f}"
        is_peer = job.command[0] == sys.executable  # it has several processes, so the peak of one says little
        memory = "" if is_peer else f"{job.megabytes:.0f} MB"
        print(f"| {name} | {job.median():.2f} s | {spread} | {memory} |")


def print_ratio(name: str, ratio: float, relation: str, bound: float) -> None:
    met = ratio >= bound if relation == "at least" else ratio <= bound
    remark = "" if met else ": missed"
    print(f"| {name} | {ratio:.2f} | {relation} {bound}{remark} |")


def print_ratios(jobs: dict[str, Job]) -> None:
    print("\n| Ratio | Measured | Target |\n| --- | ---: | --- |")
    for slower, faster, relation, bound in TARGETS:
        if slower in jobs:
            ratio = jobs[slower].median() / jobs[faster].median()
            print_ratio(f"{slower} / {faster}", ratio, relation, bound)
    if "convert" in jobs:
        sizes = jobs["convert"].records_bytes / jobs["pyarrow"].records_bytes
        print_ratio("Size of the records, ours / pyarrow's", sizes, "at most", 1.5)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("babizoo", type=Path)
    parser.add_argument("data", type=Path, help="the folder of real archives")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--quick", action="store_true", help="leave out the slow peers and scale 10")
    parser.add_argument("--tokens", action="store_true", help="time tokenize, in place of the other jobs")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        babizoo = options.babizoo.resolve()
        data = options.data.resolve()
        scales = [1] if options.quick or options.tokens else [1, 10]
        make_corpora(data, work, scales)
        if options.tokens:
            jobs = list_token_jobs(babizoo, data, work)
        else:
            prepare(babizoo, data, work, scales)
            jobs = list_jobs(babizoo, work, options.quick)
        for done in range(options.rounds):
            print(f"round {done + 1} of {options.rounds}", file=sys.stderr)
            for job in jobs.values():
                job.run(work / "out")
    print_times(jobs)
    print_ratios(jobs)


if __name__ == "__main__":
    main()
