"""What a user would run instead of babizoo: peers.py PEER CORPUS OUT.

CORPUS comes from make_corpus.py. Every peer uses all cores. The pyarrow peers write zstd
Parquet; datasets writes with its own default codec.

  pyarrow        a tuned script: records only, core columns only, nothing validated
  pyarrow-build  the same, plus prompt/completion rows and token counts
  datasets       Hugging Face from_generator + to_parquet, the documented route
  jsonschema     "pyarrow" with each record checked against a schema of its core columns
  floor          no parsing at all: SHA-256 and zstd level 1 over the same bytes
"""

import hashlib
import os
import sys
from collections import Counter
from collections.abc import Iterator
from functools import partial
from multiprocessing import Pool
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

Row = dict[str, Any]
Piece = tuple[Path, int, int]  # a file and a byte range that holds whole records

PIECE_BYTES = 8 << 20
WORDS = pa.list_(pa.string())
TURN = pa.struct(
    [
        ("roles", WORDS),
        ("utterance", pa.string()),
        ("answers", WORDS),
        ("candidates", WORDS),
        ("supporting_turns", pa.list_(pa.int32())),
    ]
)
RECORD = pa.schema(
    [
        ("id", pa.string()),
        ("turn", pa.string()),
        ("locale", pa.string()),
        ("knowledge", pa.string()),
        ("dialog", pa.list_(TURN)),
    ]
)
STRINGS = {"type": "array", "items": {"type": "string", "minLength": 1}}
JSON_SCHEMA = {
    "type": "object",
    "required": ["id", "turn", "locale", "dialog"],
    "properties": {
        "turn": {"enum": ["single", "multi"]},
        "dialog": {
            "type": "array",
            "minItems": 1,
            "items": {
                "type": "object",
                "required": ["roles", "utterance"],
                "properties": {
                    "roles": STRINGS,
                    "utterance": {"type": "string"},
                    "answers": STRINGS,
                    "candidates": STRINGS,
                },
            },
        },
    },
}


def pieces(corpus: Path) -> list[Piece]:
    """Cut the files before lines with the id 1, where records start. The largest pieces come first."""
    found = []
    for path in sorted(corpus.rglob("*.txt")):
        if path.name == "entities.txt" or "candidates" in path.name:
            continue
        size = path.stat().st_size
        start = 0
        with path.open("rb") as f:
            while start < size:
                f.seek(start + PIECE_BYTES)
                cut = f.read(1 << 20).find(b"\n1 ")
                end = size if cut < 0 else start + PIECE_BYTES + cut + 1
                found.append((path, start, end))
                start = end
    return sorted(found, key=lambda p: p[1] - p[2])


def read(piece: Piece) -> bytes:
    path, start, end = piece
    with path.open("rb") as f:
        f.seek(start)
        return f.read(end - start)


def blocks(piece: Piece) -> Iterator[list[list[str]]]:
    """Give the lines of each record, as their tab-separated fields."""
    block: list[list[str]] = []
    for line in read(piece).decode().split("\n"):
        if line:
            number, _, text = line.partition(" ")
            if number == "1" and block:
                yield block
                block = []
            block.append(text.split("\t"))
    if block:
        yield block


def records(piece: Piece) -> Iterator[Row]:
    path, start, _ = piece
    name = path.stem
    for index, block in enumerate(blocks(piece)):
        knowledge = None
        if name.startswith("cbtest"):
            knowledge = "\n".join(fields[0] for fields in block[:-1])
            block = block[-1:]
        dialog: list[Row] = []
        for fields in block:
            if len(fields) == 1:
                if name.startswith("dialog") and dialog and dialog[-1]["roles"] == ["KB"]:
                    dialog[-1]["utterance"] += "\n" + fields[0]
                else:
                    role = "KB" if name.startswith("dialog") else "NARRATOR"
                    dialog.append({"roles": [role], "utterance": fields[0]})
                continue
            reply: Row = {"roles": ["SYSTEM"], "utterance": fields[1]}
            if not name.startswith("dialog"):
                reply["answers"] = fields[1].split(", ")
            if len(fields) == 3:
                reply["supporting_turns"] = [int(n) for n in fields[2].split()]
            if len(fields) == 4:
                reply["candidates"] = fields[3].split("|")
            dialog += [{"roles": ["USER"], "utterance": fields[0].strip()}, reply]
        yield {
            "id": f"{name}/{start}/{index}",
            "turn": "multi" if len(dialog) > 2 else "single",
            "locale": "en",
            "knowledge": knowledge,
            "dialog": dialog,
        }


def sequences(record: Row) -> Iterator[Row]:
    story = record["id"].startswith("qa")
    context = [record["knowledge"]] if record["knowledge"] else []
    for index, turn in enumerate(record["dialog"]):
        role = turn["roles"][0]
        if role == "SYSTEM":
            yield {
                "id": f"{record['id']}/{index}",
                "prompt": "\n".join(context),
                "completion": turn["utterance"],
            }
            if story:  # a story's later prompts hold neither this question nor its answer
                context.pop()
                continue
        context.append(f"{role}: {turn['utterance']}")


def write(peer: str, out: Path, piece: Piece) -> int:
    """Do a peer's work on one piece, and return the number of records."""
    path, start, _ = piece
    stem = out / f"{path.parent.name}-{path.stem}-{start}"
    if peer == "floor":
        data = read(piece)
        digest = hashlib.sha256(data).hexdigest()
        Path(f"{stem}.{digest[:8]}.zst").write_bytes(pa.Codec("zstd", 1).compress(data))
        return 0
    rows = list(records(piece))
    if peer == "jsonschema":
        from jsonschema import Draft202012Validator

        validator = Draft202012Validator(JSON_SCHEMA)
        for row in rows:
            validator.validate(row)
    pq.write_table(pa.Table.from_pylist(rows, RECORD), f"{stem}.parquet", compression="zstd")
    if peer == "pyarrow-build":
        examples = pa.Table.from_pylist([e for row in rows for e in sequences(row)])
        pq.write_table(examples, f"{stem}.seq.parquet", compression="zstd")
        words: Counter[str] = Counter()
        for row in rows:
            words.update(" ".join([row["knowledge"] or "", *(t["utterance"] for t in row["dialog"])]).split())
        Path(f"{stem}.counts").write_text(f"{len(words)} {words.total()}\n")
    return len(rows)


def generate(work: list[Piece]) -> Iterator[Row]:
    for piece in work:
        yield from records(piece)


def main() -> None:
    peer = sys.argv[1]
    corpus = Path(sys.argv[2])
    out = Path(sys.argv[3])
    out.mkdir(parents=True)
    if peer == "datasets":
        import datasets

        datasets.disable_progress_bars()
        table = datasets.Dataset.from_generator(
            generate,
            features=datasets.Features.from_arrow_schema(RECORD),
            cache_dir=str(out / "cache"),
            gen_kwargs={"work": pieces(corpus)},
            num_proc=os.cpu_count(),
        )
        table.to_parquet(str(out / "records.parquet"))
        print(len(table), "records")
    elif peer in ("pyarrow", "pyarrow-build", "jsonschema", "floor"):
        with Pool() as pool:
            print(sum(pool.imap_unordered(partial(write, peer, out), pieces(corpus))), "records")
    else:
        sys.exit(__doc__)


if __name__ == "__main__":
    main()
