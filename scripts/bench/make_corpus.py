"""Write the benchmark corpus: make_corpus.py RAW OUT [SCALE].

RAW holds the real archives, unpacked. At scale 1 the corpus is about 130 MB:
real bAbI en-10k, dialog bAbI, WikiMovies and Movie Dialog files, and one CBT-shaped train
file cut from the real CBT books by CBT's own rule (21 consecutive sentences, one word
removed). A larger SCALE repeats the real files' text and adds more CBT passes, each with
other removed words.
"""

import random
import shutil
import sys
from pathlib import Path

CONTEXT_SENTENCES = 20
CANDIDATES = 10

# The files whose text is repeated SCALE times.
REAL = [
    "tasks_1-20_v1-2/en-10k/qa*.txt",
    "dialog-bAbI-tasks/dialog-babi-task[1-6]-*-[td][rse][ntv]*.txt",
    "movieqa/questions/*/*_qa_[dt]e*.txt",
    "movie_dialog_dataset/task[23]*/*_[dt]e*.txt",
]
# The resources, which are copied once.
SIDE = [
    "dialog-bAbI-tasks/*candidates.txt",
    "movieqa/knowledge_source/entities.txt",
    "movie_dialog_dataset/entities.txt",
]


def target(path: Path, raw: Path, out: Path) -> Path:
    """Return the place in OUT for a file of RAW, and make its folder."""
    copy = out / path.relative_to(raw)
    copy.parent.mkdir(parents=True, exist_ok=True)
    return copy


def cloze(window: list[str], rng: random.Random) -> str:
    """One CBT question from 21 sentences, or "" where the window offers none."""
    context = window[:CONTEXT_SENTENCES]
    query = window[CONTEXT_SENTENCES].split(" ")
    words = " ".join(context).split(" ")
    seen = sorted({word for word in words if word.isalpha() and len(word) > 2})
    blanks = [i for i, word in enumerate(query) if word in seen]
    if not blanks or len(seen) < CANDIDATES:
        return ""

    blank = rng.choice(blanks)
    answer = query[blank]
    query[blank] = "XXXXX"
    seen.remove(answer)
    candidates = sorted([answer, *rng.sample(seen, CANDIDATES - 1)])

    question = "\t".join([" ".join(query), answer, "", "|".join(candidates)])
    lines = [f"{number} {text}\n" for number, text in enumerate([*context, question], 1)]
    return "".join(lines) + "\n"


def write_cbt(raw: Path, out: Path, scale: int) -> None:
    books = "".join(path.read_text("utf-8") for path in sorted(raw.glob("CBTest/data/cbt_*.txt")))
    sentences = [line for line in books.split("\n") if line and not line.startswith("_BOOK_TITLE_")]
    rng = random.Random(1)
    with target(raw / "CBTest/data/cbtest_CN_train.txt", raw, out).open("w", encoding="utf-8") as file:
        for _ in range(scale):
            for start in range(len(sentences) - CONTEXT_SENTENCES):
                file.write(cloze(sentences[start : start + CONTEXT_SENTENCES + 1], rng))


def main() -> None:
    raw = Path(sys.argv[1])
    out = Path(sys.argv[2])
    scale = int(sys.argv[3]) if len(sys.argv) > 3 else 1
    for pattern in REAL:
        for path in raw.glob(pattern):
            target(path, raw, out).write_bytes(path.read_bytes() * scale)
    for pattern in SIDE:
        for path in raw.glob(pattern):
            shutil.copyfile(path, target(path, raw, out))
    write_cbt(raw, out, scale)


if __name__ == "__main__":
    main()
