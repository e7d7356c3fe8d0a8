"""Count a corpus with Spark's own Parquet reader: spark-submit count.py CORPUS OUT.json."""

import json
import sys
from pathlib import Path

from pyspark.sql import SparkSession, functions


def main() -> None:
    corpus = sys.argv[1]
    out = Path(sys.argv[2])

    # By default Spark would make hundreds of tasks of the corpus's small files, each slow to start.
    builder = SparkSession.builder.config(
        map={
            "spark.sql.shuffle.partitions": "2",
            "spark.sql.files.openCostInBytes": "0",
            "spark.sql.sources.parallelPartitionDiscovery.threshold": "1000",
        }
    )
    with builder.getOrCreate() as spark:
        reader = spark.read.option("recursiveFileLookup", True)

        records = reader.parquet(f"{corpus}/records")
        turns = functions.sum(functions.size("dialog.utterance"))
        splits = records.groupBy("dataset", "subset", "split").agg(functions.count("id"), turns).collect()

        # Every prompt ends with a newline. The condition is there to make Spark decode that column.
        examples = reader.parquet(f"{corpus}/sequences").where("endswith(prompt, '\\n')")
        tasks = {row["task"]: row["count"] for row in examples.groupBy("task").count().collect()}
    out.write_text(json.dumps({"splits": splits, "tasks": tasks}))


if __name__ == "__main__":
    main()
