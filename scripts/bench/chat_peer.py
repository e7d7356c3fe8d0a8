"""What a user would run instead of "babizoo convert" on chats: chat_peer.py JSONL OUT. It checks nothing."""

import sys
from pathlib import Path

import datasets


def main() -> None:
    chats, out = sys.argv[1:]
    datasets.disable_progress_bars()
    rows = datasets.load_dataset("json", data_files=chats, split="train")
    rows.to_parquet(Path(out) / "train.parquet")


if __name__ == "__main__":
    main()
