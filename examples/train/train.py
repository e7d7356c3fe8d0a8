"""Train a tiny Llama from random weights on the output of "babizoo tokenize --pack": train.py FOLDER [STEPS].

It runs on a CPU, and fails unless the loss falls.
"""

import json
import sys
from itertools import cycle, islice
from pathlib import Path
from statistics import mean

import torch
from datasets import load_dataset
from transformers import LlamaConfig, LlamaForCausalLM

NO_LOSS = -100
STEPS_PER_REPORT = 20


def to_batch(row: dict[str, list[int]]) -> dict[str, torch.Tensor]:
    """Return a packed row as a batch of one."""
    # Where the positions start again, transformers keeps an example from attending to the one before.
    positions = torch.cat([torch.arange(length) for length in row["seq_lengths"]])
    # An example's first token would be predicted from the end of the one before, so it takes no loss.
    labels = torch.tensor(row["labels"]).masked_fill(positions == 0, NO_LOSS)
    columns = {"input_ids": torch.tensor(row["input_ids"]), "position_ids": positions, "labels": labels}
    return {name: column.unsqueeze(0) for name, column in columns.items()}


def main() -> None:
    folder = Path(sys.argv[1])
    steps = int(sys.argv[2]) if len(sys.argv) > 2 else 200
    options = json.loads((folder / "manifest.json").read_text())["options"]
    if "pack" not in options or options["format"] != "parquet":
        sys.exit(f'{folder} is not packed Parquet; "babizoo tokenize --pack N" writes that')
    if steps < 2 * STEPS_PER_REPORT:
        sys.exit(f"it takes {2 * STEPS_PER_REPORT} steps to see whether the loss falls")

    torch.manual_seed(0)
    config = LlamaConfig(
        vocab_size=int(options["vocabulary-size"]),
        max_position_embeddings=int(options["pack"]),
        hidden_size=64,
        intermediate_size=256,
        num_hidden_layers=2,
        num_attention_heads=2,
        use_cache=False,
    )
    model = LlamaForCausalLM(config)
    optimizer = torch.optim.AdamW(model.parameters(), lr=3e-3)

    losses: list[float] = []
    for row in islice(cycle(load_dataset(str(folder), split="train")), steps):
        loss = model(**to_batch(row)).loss
        loss.backward()
        optimizer.step()
        optimizer.zero_grad()
        losses.append(loss.item())
        if len(losses) % STEPS_PER_REPORT == 0:
            print(f"step {len(losses):4}  loss {mean(losses[-STEPS_PER_REPORT:]):.2f}", flush=True)

    if not mean(losses[-STEPS_PER_REPORT:]) < mean(losses[:STEPS_PER_REPORT]):
        sys.exit("the loss did not fall")


if __name__ == "__main__":
    main()
