"""Check the JSONL records below a folder with jsonschema, on all cores: validate.py SCHEMA FOLDER."""

import json
import sys
from functools import partial
from multiprocessing import Pool
from pathlib import Path

from jsonschema import Draft202012Validator


def check(schema: Path, path: Path) -> int:
    validator = Draft202012Validator(json.loads(schema.read_text()))
    count = 0
    with path.open("rb") as lines:
        for line in lines:
            validator.validate(json.loads(line))
            count += 1
    return count


def main() -> None:
    largest_first = sorted(Path(sys.argv[2]).rglob("*.jsonl"), key=lambda path: -path.stat().st_size)
    with Pool() as pool:
        print(sum(pool.imap_unordered(partial(check, Path(sys.argv[1])), largest_first)), "records")


if __name__ == "__main__":
    main()
