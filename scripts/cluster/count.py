"""Count a corpus with Spark's own Parquet reader: spark-submit count.py CORPUS OUT.json."""

import json
import sys
from pathlib import Path

from pyspark.sql import SparkSession, functions


def main() -> None:
    few_tasks = {
        "shuffle.partitions": 2,
        "files.openCostInBytes": 0,
        "sources.parallelPartitionDiscovery.threshold": 1000,
    }
    settings = {f"spark.sql.{key}": str(value) for key, value in few_tasks.items()}
    with SparkSession.builder.config(map=dict(settings)).getOrCreate() as spark:
        reader = spark.read.option("recursiveFileLookup", True)
        records, examples = (reader.parquet(f"{sys.argv[1]}/{kind}") for kind in ("records", "sequences"))
        turns = functions.sum(functions.size("dialog.utterance"))
        splits = records.groupBy("dataset", "subset", "split").agg(functions.count("id"), turns).collect()
        tasks = examples.where("endswith(prompt, '\\n')").groupBy("task").count().collect()
    Path(sys.argv[2]).write_text(json.dumps({"splits": splits, "tasks": {row[0]: row[1] for row in tasks}}))


if __name__ == "__main__":
    main()
