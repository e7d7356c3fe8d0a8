"""What a user would run instead of "babizoo tokenize": tokenize_peer.py MIXTURE MODEL OUT.

It follows TRL: a reply is what the whole chat has beyond its prompt.
"""

import os
import sys
from pathlib import Path
from typing import Any

import datasets
from transformers import AutoTokenizer


def main() -> None:
    mixture, model, out = map(Path, sys.argv[1:])
    template = AutoTokenizer.from_pretrained(model).apply_chat_template

    def label(chats: list[Any]) -> dict[str, list[list[int]]]:
        input_ids = template(chats, return_dict=False)
        prompts = template([chat[:-1] for chat in chats], add_generation_prompt=True, return_dict=False)
        starts = map(len, prompts)
        labels = [[-100] * start + ids[start:] for start, ids in zip(starts, input_ids, strict=True)]
        return {"input_ids": input_ids, "labels": labels}

    datasets.disable_progress_bars()
    chats = datasets.load_dataset(str(mixture), split="train").select_columns(["id", "messages"])
    tokens = chats.map(label, input_columns="messages", batched=True, num_proc=os.cpu_count())
    tokens.remove_columns("messages").to_parquet(out / "tokens.parquet")


if __name__ == "__main__":
    main()
