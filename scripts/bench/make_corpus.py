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

REAL = [
    "tasks_1-20_v1-2/en-10k/qa*.txt",
    "dialog-bAbI-tasks/dialog-babi-task[1-6]-*-[td][rse][ntv]*.txt",
    "movieqa/questions/*/*_qa_[dt]e*.txt",
    "movie_dialog_dataset/task[23]*/*_[dt]e*.txt",
]
SIDE = [
    "dialog-bAbI-tasks/*candidates.txt",
    "movieqa/knowledge_source/entities.txt",
    "movie_dialog_dataset/entities.txt",
]


def target(path: Path, raw: Path, out: Path) -> Path:
    copy = out / path.relative_to(raw)
    copy.parent.mkdir(parents=True, exist_ok=True)
    return copy


def cloze(window: list[str], rng: random.Random) -> str:
    """One CBT question from 21 sentences, or "" where the window offers none."""
    context, query = window[:20], window[20].split(" ")
    seen = sorted({w for s in context for w in s.split(" ") if w.isalpha() and len(w) > 2})
    blanks = [i for i, w in enumerate(query) if w in seen]
    if not blanks or len(seen) < 10:
        return ""
    blank = rng.choice(blanks)
    answer, query[blank] = query[blank], "XXXXX"
    seen.remove(answer)
    candidates = "|".join(sorted([answer, *rng.sample(seen, 9)]))
    lines = [f"{i} {s}" for i, s in enumerate(context, 1)]
    return "\n".join([*lines, f"21 {' '.join(query)}\t{answer}\t\t{candidates}"]) + "\n\n"


def main() -> None:
    raw, out = Path(sys.argv[1]), Path(sys.argv[2])
    scale = int(sys.argv[3]) if len(sys.argv) > 3 else 1
    for path in (p for pattern in REAL for p in raw.glob(pattern)):
        target(path, raw, out).write_bytes(path.read_bytes() * scale)
    for path in (p for pattern in SIDE for p in raw.glob(pattern)):
        shutil.copyfile(path, target(path, raw, out))

    books = "".join(p.read_text("utf-8") for p in sorted(raw.glob("CBTest/data/cbt_*.txt")))
    sentences = [s for s in books.split("\n") if s and not s.startswith("_BOOK_TITLE_")]
    rng = random.Random(1)
    with target(raw / "CBTest/data/cbtest_CN_train.txt", raw, out).open("w", encoding="utf-8") as f:
        for _ in range(scale):
            for start in range(len(sentences) - 20):
                f.write(cloze(sentences[start : start + 21], rng))


if __name__ == "__main__":
    main()
