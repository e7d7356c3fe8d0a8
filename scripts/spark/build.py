"""Run a babizoo build on Spark: spark-submit build.py [--binary FILE] SRC... -o OUT [flags of build].

The driver plans and commits, and each part is a Spark task. The exit status is babizoo's.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
from typing import NamedTuple

from py4j.protocol import Py4JJavaError
from pyspark import SparkConf, SparkContext, SparkFiles

# The exit statuses of babizoo.
EXIT_DATA = 1
EXIT_USAGE = 2
EXIT_MACHINE = 3

# An executor that lacks these variables gets the driver's. Credentials are never sent: it needs its own.
SETTINGS = ("AWS_ENDPOINT_URL", "AWS_ENDPOINT_URL_S3", "AWS_REGION", "AWS_DEFAULT_REGION")


class Failure(NamedTuple):
    status: int
    message: str


class Task(NamedTuple):
    binary: str
    out: str
    settings: dict[str, str]

    def work(self, part: int) -> list[Failure]:
        """Return a failure that another try would only repeat, and raise any other for Spark to retry."""
        done = subprocess.run(
            [SparkFiles.get(self.binary), "work", "--part", str(part), "--", self.out],
            env=self.settings | dict(os.environ),
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
        )
        if done.returncode == 0:
            return []
        message = done.stderr.strip() or f"babizoo ended with status {done.returncode}"
        if done.returncode in (EXIT_DATA, EXIT_USAGE):
            return [Failure(done.returncode, message)]
        # The driver gets this inside a Java stack trace, and finds it there by the tags.
        raise RuntimeError(f"<babizoo>part {part}: {message}</babizoo>")


def run_parts(binary: str, out: str, parts: int) -> list[Failure]:
    settings = {name: os.environ[name] for name in SETTINGS if name in os.environ}
    task = Task(os.path.basename(binary), out, settings)
    with SparkContext(conf=SparkConf().setIfMissing("spark.app.name", "babizoo")) as spark:
        spark.addFile(binary)
        try:
            return spark.parallelize(range(parts), parts).flatMap(task.work).collect()
        except Py4JJavaError as error:
            ours = re.search(r"RuntimeError: <babizoo>(.*?)</babizoo>", str(error), re.DOTALL)
            if not ours:
                raise
            return [Failure(EXIT_MACHINE, ours[1])]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--binary", default="babizoo", help="the program, which executors get a copy of")
    parser.add_argument("-o", "--output", required=True, help="a URL, or a folder that all machines share")
    options, rest = parser.parse_known_args()
    binary = shutil.which(options.binary)
    if not binary:
        parser.error(f"there is no program {options.binary}; name it with --binary")
    out = options.output if "://" in options.output else os.path.abspath(options.output)

    plan = subprocess.run([binary, "plan", "-o", out, *rest], stdout=subprocess.PIPE)
    if plan.returncode:
        return plan.returncode

    # Spark follows a link, and ships the file under the name of its target.
    failures = run_parts(os.path.realpath(binary), out, int(plan.stdout))
    if failures:
        distinct_messages = dict.fromkeys(failure.message for failure in failures)
        print(*distinct_messages, sep="\n", file=sys.stderr)
        return failures[0].status

    verbosity = [flag for flag in rest if flag in ("-q", "--quiet", "-v", "--verbose")]
    return subprocess.run([binary, "commit", *verbosity, "--", out]).returncode


if __name__ == "__main__":
    sys.exit(main())
