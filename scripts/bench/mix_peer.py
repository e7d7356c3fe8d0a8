"""What a user would run instead of "babizoo mix": mix_peer.py RECIPE OUT.

RECIPE is JSON, and each of its sources is a dataset of a corpus that "babizoo build" wrote. DuckDB draws from
that corpus's finished sequences, on all cores. It drops the prompts of test questions and gives each source
its exact share. It checks no record and no checksum, spreads the sources only by chance, and writes no plan.
"""

import json
import math
import sys
from pathlib import Path

import duckdb


def hold_out_tests(sequences: Path) -> None:
    """Keep the hashes of the test prompts, but for those of replies: many dialogs start alike."""
    duckdb.sql(f"""
        CREATE TABLE test_prompts AS
        SELECT DISTINCT hash(prompt) AS prompt_hash FROM '{sequences}/*/*/test*.parquet' WHERE task != 'DCRG'
    """)


def draw(sequences: Path, dataset: str, rows: int) -> str:
    """Load a dataset, and return the query for its rows. Each epoch has an order of its own."""
    duckdb.sql(f"""
        CREATE TABLE {dataset} AS
        SELECT * FROM '{sequences}/{dataset}/*/train*.parquet'
        WHERE hash(prompt) NOT IN (SELECT prompt_hash FROM test_prompts)
    """)
    epochs = math.ceil(rows / len(duckdb.table(dataset)))
    return f"""(
        SELECT *, '{dataset}' AS source FROM {dataset} CROSS JOIN range({epochs}) AS epochs(epoch)
        ORDER BY epoch, hash(id, epoch) LIMIT {rows}
    )"""


def main() -> None:
    recipe_path, out = map(Path, sys.argv[1:])
    recipe = json.loads(recipe_path.read_bytes())
    sources = recipe["sources"]
    sequences = recipe_path.parent / sources[0]["corpus"] / "sequences"
    all_weights = sum(source["weight"] for source in sources)

    hold_out_tests(sequences)
    draws = [
        draw(sequences, each["select"], recipe["size"] * each["weight"] // all_weights) for each in sources
    ]
    out.mkdir()
    duckdb.sql(f"""
        COPY (SELECT * EXCLUDE (epoch) FROM ({" UNION ALL ".join(draws)}) ORDER BY hash(id, epoch, 1))
        TO '{out}/train.parquet' (COMPRESSION zstd)
    """)


if __name__ == "__main__":
    main()
