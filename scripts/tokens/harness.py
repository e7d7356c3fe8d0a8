"""Run babizoo, and read what it wrote."""

import json
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyarrow.parquet

Row = dict[str, Any]
NO_LOSS = -100


def expect(what: str, got: object, want: object) -> None:
    if got != want:
        sys.exit(f"{what}:\n got {got!a}\nwant {want!a}")


def read_rows(folder: Path) -> list[Row]:
    """Return the rows of a mixture, of sequences or of tokens, one split after another."""
    files = json.loads((folder / "manifest.json").read_text())["files"]
    shards = sorted((f for f in files if f["kind"] in ("sequences", "tokens")), key=lambda f: f["split"])
    rows: list[Row] = []
    for shard in shards:
        path = folder / shard["path"]
        if path.suffix == ".jsonl":
            rows += map(json.loads, path.read_bytes().splitlines())
        else:
            rows += pyarrow.parquet.read_table(path).to_pylist()
    return rows


def learned_runs(row: Row) -> list[list[int]]:
    """Return each run of tokens that take loss."""
    runs: list[list[int]] = []
    previous = NO_LOSS
    for label in row["labels"]:
        if label != NO_LOSS and previous == NO_LOSS:
            runs.append([])
        if label != NO_LOSS:
            runs[-1].append(label)
        previous = label
    return runs


@dataclass
class Babizoo:
    binary: Path
    scratch: Path

    def write(self, name: str, *arguments: object) -> Path:
        """Run a command whose output is the folder of that name."""
        out = self.scratch / name
        subprocess.run([self.binary, *map(str, arguments), "-o", out, "--quiet"], check=True)
        return out

    def tokenize(self, source: Path, tokenizer: Path, *flags: object) -> list[Row]:
        return read_rows(self.write("tokens", "tokenize", source, "--tokenizer", tokenizer, *flags))

    def mix(self, name: str, recipe: Row, *flags: str) -> Path:
        file = self.scratch / f"{name}.json"
        file.write_text(json.dumps(recipe))
        return self.write(name, "mix", file, *flags)

    def conversations(self, name: str, chats: list[Row]) -> Path:
        """Return the sequences of some chats in OpenAI's format."""
        file = self.scratch / f"{name}_train.jsonl"
        file.write_text("".join(json.dumps(chat) + "\n" for chat in chats))
        corpus = self.write(f"{name}-corpus", "convert", file)
        return self.write(name, "linearize", corpus, "--format=conversation", "--jsonl")
