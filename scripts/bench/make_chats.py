"""Write 300 MB of chats as JSONL: make_chats.py CHATS OUT.

CHATS holds the real chats, unpacked. Those of plain text are repeated in OpenAI's form. Each message gets the
number of its copy, so that no writer can store it only once.
"""

import itertools
import json
import sys
from collections.abc import Iterator
from pathlib import Path

SIZE = 300_000_000
ROLES = {"human": "user", "gpt": "assistant"}

Chat = list[tuple[str, str]]  # each message's role and content


def read_chats(folder: Path) -> Iterator[Chat]:
    for line in (folder / "openai/gsm8k_validation.jsonl").read_text("utf-8").splitlines():
        yield [(message["role"], message["content"]) for message in json.loads(line)["messages"]]
    for path in sorted(folder.glob("sharegpt/*.json")):
        for item in json.loads(path.read_bytes()):
            if all(turn["from"] in ROLES for turn in item["conversations"]):
                yield [(ROLES[turn["from"]], turn["value"]) for turn in item["conversations"]]
    for item in json.loads((folder / "alpaca/alpaca_train.json").read_bytes()):
        request = f"{item['instruction']}\n\n{item['input']}".strip()
        yield [("user", request), ("assistant", item["output"])]


def main() -> None:
    chats = list(read_chats(Path(sys.argv[1])))
    with Path(sys.argv[2]).open("wb") as out:
        for copy in itertools.count():
            for chat in chats:
                messages = [{"role": role, "content": f"{content} {copy}"} for role, content in chat]
                out.write(json.dumps({"messages": messages}, ensure_ascii=False).encode() + b"\n")
            if out.tell() >= SIZE:
                return


if __name__ == "__main__":
    main()
