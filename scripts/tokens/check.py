"""Compare "babizoo tokenize" with the libraries tokenizers and transformers: check.py BABIZOO DATA [--all].

With --all, the texts include every character of Unicode, which takes some minutes.
"""

import json
import os
import sys
import tarfile
import tempfile
from pathlib import Path

import numpy
from chat_checks import check_budget, check_chats
from harness import NO_LOSS, Babizoo, Row, expect, read_rows
from pipelines import train_all
from texts import all_characters, random_texts
from tokenizers import Tokenizer

PROMPTS_PER_DATASET = 40


def smallest_sources(corpus: Path) -> list[Row]:
    """Return a source for each dataset: its smallest split with enough records, or else its largest."""
    splits: dict[str, list[Row]] = {}
    for file in json.loads((corpus / "manifest.json").read_text())["files"]:
        if file["kind"] == "records":
            splits.setdefault(file["dataset"], []).append(file)

    sources = []
    for dataset, files in splits.items():
        file = min(files, key=lambda f: (-min(f["rows"], PROMPTS_PER_DATASET), f["bytes"]))
        selected = f"{dataset}/{file['subset']}"
        sources.append({"name": dataset, "corpus": str(corpus), "select": selected, "split": file["split"]})
    return sources


def load(folder: Path) -> Tokenizer:
    """Return the library's tokenizer, set to keep a spelt special token as text."""
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.no_truncation()
    tokenizer.encode_special_tokens = True
    return tokenizer


def check_prompts(babizoo: Babizoo, mixture: Path, model: Path) -> None:
    """Compare the ids of real rows, and check that the loss is on the tokens that hold the completion."""
    tokenizer = load(model)
    rows = read_rows(mixture)
    encodings = tokenizer.encode_batch([row["prompt"] + row["completion"] for row in rows])
    for row, encoding, tokens in zip(rows, encodings, babizoo.tokenize(mixture, model), strict=True):
        name = f"{model.name}, {row['id']}"
        ids = tokens["input_ids"]
        is_closed = encoding.special_tokens_mask[-1] == 1
        expect(name, (tokens["id"], ids if is_closed else ids[:-1]), (row["id"], encoding.ids))

        # Loss begins with the first token that ends past the prompt, or with T5's bare space before it.
        ends = [end for _, end in encoding.offsets]
        first = next((i for i, end in enumerate(ends) if end > len(row["prompt"])), len(ids) - 1)
        if "t5" in model.name and encoding.tokens[first - 1] == "▁":
            first -= 1
        expect(f"{name}: the labels", tokens["labels"], [NO_LOSS] * first + ids[first:])


def check_texts(babizoo: Babizoo, sequences: Path, texts: list[str], model: Path) -> None:
    """Compare the ids of bare texts, which a template of one expression lets through."""
    template = babizoo.scratch / "bare.jinja"
    template.write_text("{{ messages[0].content }}")
    tokenizer = load(model)
    added = tokenizer.get_added_tokens_decoder()
    special = {i for i, token in added.items() if token.special and token.content not in ("<unk>", "[UNK]")}

    encodings = tokenizer.encode_batch_fast(texts, add_special_tokens=False)
    rows = babizoo.tokenize(sequences, model, "--chat-template", template, "--loss=all")
    for text, encoding, row in zip(texts, encodings, rows, strict=True):
        name = f"{model.name}, {text[:80]!a}"
        expect(f"{name}: special tokens", special.intersection(row["input_ids"]), set())
        if special.isdisjoint(encoding.ids):  # T5's model makes one of "</s>" even so.
            expect(name, row["input_ids"], encoding.ids)


def check_seq2seq(babizoo: Babizoo, mixture: Path, model: Path) -> None:
    tokenizer = load(model)
    for row, tokens in zip(read_rows(mixture), babizoo.tokenize(mixture, model, "--seq2seq"), strict=True):
        expect(f"the prompt of {row['id']}", tokens["input_ids"], tokenizer.encode(row["prompt"]).ids)
        expect(f"the completion of {row['id']}", tokens["labels"], tokenizer.encode(row["completion"]).ids)


def check_containers(babizoo: Babizoo, mixture: Path, model: Path) -> None:
    """Check that datasets finds every example in the packed rows, and numpy in Megatron's files."""
    import datasets

    datasets.disable_progress_bars()
    examples = babizoo.tokenize(mixture, model)
    longest = max(len(example["input_ids"]) for example in examples)
    packed = babizoo.write("packed", "tokenize", mixture, "--tokenizer", model, "--pack", longest)
    unpacked = []
    for row in datasets.load_dataset(str(packed), split="train"):
        ends = numpy.cumsum(row["seq_lengths"])
        for name, start, end in zip(row["id"], [0, *ends], ends, strict=False):
            unpacked.append(
                {"id": name, "input_ids": row["input_ids"][start:end], "labels": row["labels"][start:end]}
            )
    expect("the packed examples", sorted(unpacked, key=str), sorted(examples, key=str))

    documents = babizoo.write("documents", "tokenize", mixture, "--tokenizer", model, "--format=megatron")
    index = (documents / "train.idx").read_bytes()
    count = len(examples)
    header = (
        b"MMIDIDX\0\0"
        + (1).to_bytes(8, "little")
        + b"\x08"
        + numpy.array([count, count + 1], "<u8").tobytes()
    )
    lengths = numpy.array([len(example["input_ids"]) for example in examples], "<i4")
    offsets = 2 * (numpy.cumsum(lengths, dtype="<i8") - lengths)
    arrays = [lengths, offsets, numpy.arange(count + 1, dtype="<i8")]
    expect("Megatron's index", index, header + b"".join(array.tobytes() for array in arrays))
    all_ids = [token for example in examples for token in example["input_ids"]]
    expect("Megatron's tokens", numpy.fromfile(documents / "train.bin", "<u2").tolist(), all_ids)


def check_all(babizoo: Babizoo, data: Path, has_all_characters: bool) -> None:
    models = babizoo.scratch / "models"
    with tarfile.open(data.parent / "training" / "tokenizers.tar.gz") as members:
        members.extractall(models, filter="data")
    corpus = babizoo.write(
        "corpus", "convert", data, data.parent / "zoo", data.parent / "training" / "chats.tar.gz"
    )
    sources = smallest_sources(corpus)
    recipe = {"size": PROMPTS_PER_DATASET * len(sources), "decontaminate": False}
    mixture = babizoo.mix("mixture", recipe | {"sources": [source | {"weight": 1} for source in sources]})

    texts = [f"{text}." for text in random_texts(1500, seed=1)] + [
        f".{text}" for text in random_texts(1500, seed=2)
    ]
    for name, tokenizer in train_all([row["prompt"] for row in read_rows(mixture)] + texts, models).items():
        (models / name).mkdir()
        tokenizer.save(str(models / name / "tokenizer.json"))
    if has_all_characters:
        texts += all_characters() + [f"{text}." for text in random_texts(50_000, seed=3)]
    chats = [
        {"messages": [{"role": "user", "content": t}, {"role": "assistant", "content": "."}]} for t in texts
    ]
    sequences = babizoo.conversations("texts", chats)

    folders = sorted(models.iterdir())
    for model in folders:
        check_prompts(babizoo, mixture, model)
        check_texts(babizoo, sequences, texts, model)
    print(
        f"{len(folders)} tokenizers give the library's ids for {len(sources)} datasets and {len(texts)} texts"
    )

    check_seq2seq(babizoo, mixture, models / "t5-small")
    check_containers(babizoo, mixture, models / "minimind")
    check_chats(babizoo, corpus, models)
    check_budget(babizoo, [source for source in sources if source["name"] in ("chat", "dream")], models)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        # The package datasets reads these when it is imported, which is why check_containers imports it late.
        os.environ.update(HF_HOME=f"{folder}/cache", HF_HUB_OFFLINE="1", HF_HUB_DISABLE_TELEMETRY="1")
        babizoo = Babizoo(Path(sys.argv[1]).resolve(), Path(folder))
        check_all(babizoo, Path(sys.argv[2]).resolve(), "--all" in sys.argv[3:])


if __name__ == "__main__":
    main()
