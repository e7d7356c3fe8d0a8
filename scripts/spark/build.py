"""Run babizoo on Spark.

    spark-submit build.py [--binary FILE] SRC... -o OUT [flags of build]
    spark-submit build.py [--binary FILE] --tokenize SRC -o OUT --tokenizer PATH [flags of tokenize]

The driver plans and commits, and each part of a step between is a Spark task. The exit status is babizoo's.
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
    """A command that is run for each part."""

    binary: str
    command: list[str]
    settings: dict[str, str]

    def run(self, part: int) -> list[Failure]:
        """Return a failure that another try would only repeat, and raise any other for Spark to retry."""
        name, *arguments = self.command
        done = subprocess.run(
            [SparkFiles.get(self.binary), name, "--part", str(part), *arguments],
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


def run_stage(spark: SparkContext, task: Task, parts: int) -> list[Failure]:
    try:
        return spark.parallelize(range(parts), parts).flatMap(task.run).collect()
    except Py4JJavaError as error:
        ours = re.search(r"RuntimeError: <babizoo>(.*?)</babizoo>", str(error), re.DOTALL)
        if not ours:
            raise
        return [Failure(EXIT_MACHINE, ours[1])]


def run_stages(binary: str, stages: list[list[str]], parts: int) -> list[Failure]:
    """Run one command after another for all parts, and stop after the first that fails."""
    binary = os.path.realpath(
        binary
    )  # Spark follows a link, and ships the file under the name of its target.
    settings = {name: os.environ[name] for name in SETTINGS if name in os.environ}
    with SparkContext(conf=SparkConf().setIfMissing("spark.app.name", "babizoo")) as spark:
        spark.addFile(binary)
        for command in stages:
            failures = run_stage(spark, Task(os.path.basename(binary), command, settings), parts)
            if failures:
                return failures
    return []


class Job(NamedTuple):
    """The commands of a job. The first prints the number of parts."""

    first: list[str]
    stages: list[list[str]]
    last: list[str]


def build_job(out: str, flags: list[str]) -> Job:
    verbosity = [flag for flag in flags if flag in ("-q", "--quiet", "-v", "--verbose")]
    return Job(["plan", "-o", out, *flags], [["work", out], ["reduce", out]], ["commit", *verbosity, out])


def tokenize_job(source: str, out: str, flags: list[str]) -> Job:
    paths = argparse.ArgumentParser(allow_abbrev=False)
    for flag in ("--tokenizer", "--chat-template", "--work-dir"):
        paths.add_argument(flag, dest=flag, type=location)
    given, other_flags = paths.parse_known_args(flags)
    path_flags = [f"{flag}={path}" for flag, path in vars(given).items() if path]

    command = ["tokenize", source, "-o", out, *path_flags, *other_flags]
    # Spark gives a task one core, unless it is told otherwise.
    task = ["tokenize", "--workers=1", *command[1:]]
    return Job([*command, "--plan"], [task], command)


def location(name: str) -> str:
    """Return a form of a name that holds in any working directory."""
    return name if "://" in name else os.path.abspath(name)


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter, allow_abbrev=False
    )
    shared = "a URL, or a folder that all machines share"
    parser.add_argument("--binary", default="babizoo", help="the program, which executors get a copy of")
    parser.add_argument("-o", "--output", required=True, type=location, help=shared)
    parser.add_argument("--tokenize", metavar="SRC", type=location, help=f"the rows to tokenize: {shared}")
    options, flags = parser.parse_known_args()
    binary = shutil.which(options.binary)
    if not binary:
        parser.error(f"there is no program {options.binary}; name it with --binary")

    if options.tokenize:
        job = tokenize_job(options.tokenize, options.output, flags)
    else:
        job = build_job(options.output, flags)

    plan = subprocess.run([binary, *job.first], stdout=subprocess.PIPE)
    if plan.returncode:
        return plan.returncode
    failures = run_stages(binary, job.stages, int(plan.stdout))
    if failures:
        distinct_messages = dict.fromkeys(failure.message for failure in failures)
        print(*distinct_messages, sep="\n", file=sys.stderr)
        return failures[0].status
    return subprocess.run([binary, *job.last]).returncode


if __name__ == "__main__":
    sys.exit(main())
