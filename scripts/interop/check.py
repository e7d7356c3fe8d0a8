"""Read babizoo's output with pyarrow, DuckDB and Hugging Face datasets: check.py BABIZOO [DATA].

It checks the demo's corpus and, if DATA names a folder of source files, theirs too.
"""

import json
import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import duckdb
import jsonschema
import pyarrow.parquet as pq
import xxhash

Row = dict[str, Any]
JSON_COLUMNS = {"query", "querying_result", "main_items", "extra", "json"}


def babizoo(*arguments: str | Path) -> str:
    return subprocess.run([sys.argv[1], *arguments], check=True, stdout=subprocess.PIPE, text=True).stdout


def expect(what: str, got: object, want: object) -> None:
    if got != want:
        sys.exit(f"{what}: got {got!r}, want {want!r}")


def files(corpus: Path, kind: str | None = None) -> list[Row]:
    listed = json.loads((corpus / "manifest.json").read_text())["files"]
    return [f for f in listed if f["path"].endswith(".parquet") and kind in (None, f["kind"])]


def check_shards(corpus: Path) -> None:
    """Both libraries decode every column of every shard, and DuckDB counts what stats.json says."""
    for f in files(corpus):
        path = str(corpus / f["path"])
        table = pq.read_table(path)
        table.validate(full=True)
        expect(f"{path} in pyarrow", table.num_rows, f["rows"])
        rows = duckdb.execute("select count(*), max(hash(t)) from read_parquet(?) t", [path]).fetchall()
        expect(f"{path} in DuckDB", rows[0][0], f["rows"])

    stats = json.loads((corpus / "stats/stats.json").read_text())
    splits = duckdb.execute(
        "select dataset, subset, split, count(*), sum(len(dialog)) from read_parquet(?) group by all",
        [f"{corpus}/records/*/*/*.parquet"],
    ).fetchall()
    columns = ("dataset", "subset", "split", "records", "turns")
    expect("splits", sorted(splits), sorted(tuple(s[c] for c in columns) for s in stats["splits"]))
    tasks = duckdb.execute(
        "select coalesce(task, 'total'), count(distinct id) from read_parquet(?) group by rollup (task)",
        [f"{corpus}/sequences/*/*/*.parquet"],
    ).fetchall()
    expect("tasks", dict(tasks), {task: n for task, n in stats["tasks"].items() if n})


FIGURES = r"""
with records as (
    select id,
        md5(to_json({turns: [[t.roles, [t.utterance]] for t in dialog], k: knowledge})::text) as whole
    from read_parquet($corpus || '/records/*/*/*.parquet')
), examples as (
    select e.dataset, e.subset, e.split, task, if(by_prompt, asked, whole) as data,
        if(by_prompt, '', e.id[len(record_id) + 1:]) as place, length
    from (
        select * exclude (prompt), md5(prompt) as asked,
            task in ('MRC', 'MCQA', 'QA', 'REC', 'SP') as by_prompt,
            len(regexp_extract_all(prompt, '[^\s\pZ]+')) as length
        from read_parquet($corpus || '/sequences/*/*/*.parquet')
    ) e join records on records.id = record_id
), train as (select distinct dataset, subset, data, true as known from examples where split = 'train')
select dataset, subset, split, count(*) - count(distinct (task, data, place)),
    count(known) filter (split <> 'train'), sum(length), quantile_disc(length, 0.5), max(length)
from examples left join train using (dataset, subset, data) group by all
"""


def check_figures(corpus: Path) -> None:
    """DuckDB finds the same repeats, overlap and prompt lengths in the shards."""
    found = {row[:3]: row[3:] for row in duckdb.execute(FIGURES, {"corpus": str(corpus)}).fetchall()}
    stats = json.loads((corpus / "stats/stats.json").read_text())
    jsonschema.validate(stats, json.loads(babizoo("schema", "stats")))
    for s in stats["splits"]:
        name, prompts = (
            (s["dataset"], s["subset"], s["split"]),
            [s["prompts"][k] for k in ("tokens", "p50", "max")],
        )
        ours = (s["duplicates"]["examples"], s["overlap"]["examples"], *prompts)
        expect(f"the figures of {name}", ours, found.get(name, (0,) * len(ours)))


def as_json(value: object) -> object:
    """Turn a Parquet row into the record's JSON form, by the rules in docs/record.md."""
    if isinstance(value, list):
        return [as_json(item) for item in value]
    if not isinstance(value, dict):
        return value
    row = {k: json.loads(v) if k in JSON_COLUMNS else as_json(v) for k, v in value.items() if v is not None}
    if isinstance(knowledge := row.get("knowledge"), dict):
        kind = knowledge.pop("type")
        row["knowledge"] = {"type": kind, "value": knowledge.get("text", knowledge.get("json", knowledge))}
    return row


def check_values(corpus: Path, records_a_shard: int) -> None:
    """pyarrow reads the values that babizoo reads, and Python's jsonschema passes them."""
    validator = jsonschema.Draft202012Validator(json.loads(babizoo("schema")))
    for f in {f["dataset"]: f for f in files(corpus, "records")}.values():
        rows = pq.read_table(corpus / f["path"]).slice(0, records_a_shard).to_pylist()
        ours = babizoo("show", corpus, "--json", "--id", rows[0]["id"], "-n", str(len(rows)))
        for row, line in zip(rows, ours.rstrip("\n").split("\n"), strict=True):
            expect(row["id"], as_json(row), json.loads(line))
            validator.validate(as_json(row))


def check_datasets(corpus: Path, scratch: Path, subsets: set[str] | None) -> None:
    """load_dataset opens the card's configs, and sees a rebuild in the same folder."""
    import datasets

    datasets.disable_progress_bars()
    wanted: dict[str, dict[str, int]] = {}
    for f in files(corpus, "records") + files(corpus, "sequences"):
        if subsets is None or f["subset"] in subsets:
            name = f"{f['dataset']}-{f['subset']}" + ("-seq" if f["kind"] == "sequences" else "")
            wanted.setdefault(name, {}).setdefault(f["split"], 0)
            wanted[name][f["split"]] += f["rows"]
    for name, rows in wanted.items():
        expect(name, datasets.load_dataset(str(corpus), name).num_rows, rows)

    source = scratch / "en/qa1_train.txt"
    source.parent.mkdir(exist_ok=True)
    (scratch / "en/qa1_test.txt").write_text("")
    for place in ("quay", "barn"):
        source.write_text(f"1 Ilse is at the {place}.\n2 Where is Ilse?\t{place}\t1\n")
        babizoo("build", source.parent, "-o", corpus, "--quiet")
        records = datasets.load_dataset(str(corpus), "babi-en-qa1", split="train")
        expect("rebuilt records", [r["dialog"][2]["answers"] for r in records], [[place]])
        examples = datasets.load_dataset(str(corpus), "babi-en-qa1-seq", split="train")
        expect("rebuilt sequences", [e["completion"] for e in examples], [place])


def check_formats(corpus: Path, scratch: Path) -> None:
    """Each form of the examples loads, with the columns that trainers look for."""
    import datasets

    datasets.disable_progress_bars()
    forms = {
        "--format chat": ["messages"],
        "--format chat --jsonl": ["messages"],
        "--format chat --prompt-completion": ["prompt", "completion"],
        "--jsonl": ["prompt", "completion"],
    }
    out = scratch / "examples"
    for flags, columns in forms.items():
        babizoo("linearize", corpus, "-o", out, "--select", "dialog_babi/task1", "--quiet", *flags.split())
        train = datasets.load_dataset(str(out), "dialog_babi-task1-seq", split="train")
        expect(flags, [c for c in train.column_names if c in ("messages", "prompt", "completion")], columns)
        if "chat" in flags:
            expect(flags, train[0][columns[-1]][-1]["role"], "assistant")
    out = scratch / "memories"
    babizoo("linearize", corpus, "-o", out, "--select", "cbt", "--format", "memnet", "--quiet")
    for f in files(out, "memnet"):
        expect(f["path"], pq.read_table(out / f["path"]).to_pylist()[0]["facts"][19][-2:], ["$r", "#20"])


def check_writers(corpus: Path, scratch: Path) -> None:
    """Records that other tools wrote back as Parquet or JSONL validate, and convert to the same records."""
    import datasets

    shard = corpus / next(f["path"] for f in files(corpus, "records") if f["subset"] == "task5")
    table = pq.read_table(shard).slice(0, 40)
    first = table["id"][0].as_py()
    want = babizoo("show", corpus, "--json", "--id", first, "-n", str(table.num_rows))
    folder = Path(tempfile.mkdtemp(dir=scratch))
    pq.write_table(
        table, folder / "v2.parquet", data_page_version="2.0", compression="gzip", row_group_size=7
    )
    pq.write_table(table, folder / "old.parquet", use_compliant_nested_type=False, use_dictionary=False)
    duckdb.execute(f"copy (from read_parquet(?) limit 40) to '{folder}/duck.parquet'", [str(shard)])
    datasets.Dataset(table).to_json(folder / "datasets.jsonl")
    for path in sorted(folder.iterdir()):
        babizoo("validate", path, "--strict")
        babizoo("convert", path, "-o", scratch / "again", "--quiet")
        expect(path.name, babizoo("show", scratch / "again", "--json", "-n", "99"), want)

    plain = folder / "plain_train.parquet"
    duckdb.execute(f"""copy (select 'single' as turn, []::text[] as domain, 'en' as locale,
        [{{'roles': ['A'], 'utterance': 'x', 'line_id': n::tinyint}}] as dialog,
        map {{7: -1.50::decimal(30, 2)}} as prices, true as seen from range(1, -1, -1) t(n)) to '{plain}'""")
    verdict = subprocess.run([sys.argv[1], "validate", plain, "--format", "json"], stdout=subprocess.PIPE)
    errors = [f for f in json.loads(verdict.stdout)["findings"] if f["severity"] == "error"]
    expect("a faulty row", [(f["line"], f["path"]) for f in errors], [(2, "dialog[0].line_id")])
    babizoo("convert", plain, "-o", scratch / "again", "--quiet", "--on-error", "skip")
    record = json.loads(babizoo("show", scratch / "again", "--json"))
    expect("other types", record["extra"], {"prices": {"7": -1.5}, "seen": True})


def documented_rank(example: str, seed: int, epoch: int) -> int:
    """The random stream, as docs/mixtures.md describes it."""
    z = (xxhash.xxh3_64_intdigest(f"talk\0{example}".encode(), seed) + epoch * 0x9E3779B97F4A7C15) % 2**64
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 % 2**64
    z = (z ^ z >> 27) * 0x94D049BB133111EB % 2**64
    return int(z ^ z >> 31)


def check_mixture(corpus: Path, scratch: Path) -> None:
    """Each form of a mixture loads, with its rows in the documented order."""
    import datasets

    ids = pq.read_table(corpus / "sequences/dialog_babi/task1/train-00000.parquet")["id"].to_pylist()
    want = [e for epoch in (1, 2) for _, e in sorted((documented_rank(e, 9, epoch), e) for e in ids)]
    source = {"name": "talk", "corpus": corpus.name, "select": "dialog_babi/task1"}
    for form in ("seq", "chat"):
        recipe = {"seed": 9, "size": len(want), "format": form, "decontaminate": False, "sources": [source]}
        (scratch / "recipe.json").write_text(json.dumps(recipe))
        for flags in (["--shards", "3"], ["--jsonl"]):
            babizoo("mix", scratch / "recipe.json", "-o", scratch / "mixture", "--quiet", *flags)
            rows = datasets.load_dataset(str(scratch / "mixture"), split="train")
            expect(f"{form} {flags}", list(rows["id"]), want)
            expect(f"{form} {flags}", (rows[0]["source"], "messages" in rows[0]), ("talk", form == "chat"))


def check_learner(corpus: Path, scratch: Path) -> None:
    """The example learner runs, and knows where everyone is."""
    learner = shlex.join([sys.executable, str(Path(__file__).parents[2] / "examples/learner/learner.py")])
    flags = [
        "--select",
        "babi/en-qa1",
        "--feedback",
        "rl3",
        "--format",
        "json",
        "--learner",
        f"exec:{learner}",
    ]
    report = json.loads(babizoo("simulate", "teach", corpus, "-o", scratch / "lessons", "--quiet", *flags))
    expect("the example learner's accuracy", report["all"]["accuracy"], 100)


def main() -> None:
    duckdb.execute("set memory_limit = '2GB'")
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        os.environ.update(HF_HOME=str(scratch / "cache"), HF_HUB_OFFLINE="1", HF_HUB_DISABLE_TELEMETRY="1")
        corpus = scratch / "corpus"
        builds: list[tuple[list[str], set[str] | None]] = [(["demo"], None)]
        builds += [(["build", data], {"en-qa1", "task5", "NE", "v2"}) for data in sys.argv[2:]]
        for command, subsets in builds:
            babizoo(*command, "-o", corpus, "--quiet")
            shards = len(files(corpus))
            check_shards(corpus)
            check_figures(corpus)
            check_values(corpus, records_a_shard=50)
            check_formats(corpus, scratch)
            check_writers(corpus, scratch)
            check_mixture(corpus, scratch)
            check_learner(corpus, scratch)
            check_datasets(corpus, scratch, subsets)
            print(f"{command[0]}: pyarrow, DuckDB and datasets agree with the manifest on {shards} shards")


if __name__ == "__main__":
    main()
