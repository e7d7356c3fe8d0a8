"""Count what each step of a build asks of an S3 server: traffic.py BABIZOO DATA [--scales N...].

It builds the benchmark corpus from S3 to S3, through a proxy that counts, and prints the table of
docs/scaling.md. It fails if a count grows faster than the input, or if commit reads 2% of the output.
"""

import argparse
import http.client
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import astuple, dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import pairwise
from pathlib import Path

import servers
from pyarrow import fs

MAKE_CORPUS = Path(__file__).resolve().parents[1] / "bench/make_corpus.py"
MAX_COMMIT_SHARE = 0.02


@dataclass
class Traffic:
    """Requests, and the bytes of their bodies."""

    requests: int = 0
    read: int = 0
    written: int = 0


class Proxy(ThreadingHTTPServer):
    """Passes requests to the S3 server as they are, with the host that they were signed for."""

    request_queue_size = 256

    def __init__(self, target: str) -> None:
        super().__init__((servers.HOST, 0), Handler)
        self.target = target
        self.traffic = Traffic()
        self.lock = threading.Lock()

    def count(self, read: int, written: int) -> None:
        with self.lock:
            self.traffic.requests += 1
            self.traffic.read += read
            self.traffic.written += written


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: Proxy

    def setup(self) -> None:
        super().setup()
        self.target = http.client.HTTPConnection(self.server.target)

    def finish(self) -> None:
        self.target.close()
        super().finish()

    def forward(self) -> None:
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.target.request(self.command, self.path, sent, dict(self.headers))
        response = self.target.getresponse()
        body = response.read()
        self.server.count(len(body), len(sent))

        self.send_response_only(response.status)
        for name, value in response.getheaders():
            if name.lower() != "transfer-encoding":
                self.send_header(name, value)
        if response.getheader("Content-Length") is None:
            self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    do_GET = do_HEAD = do_PUT = do_POST = do_DELETE = forward  # noqa: N815 (http.server chose the names)


@contextmanager
def counting_proxy() -> Iterator[Proxy]:
    """Put a proxy between the processes that start from now on and the S3 server."""
    endpoint = os.environ["AWS_ENDPOINT_URL"]
    with Proxy(endpoint.removeprefix("http://")) as proxy:
        threading.Thread(target=proxy.serve_forever).start()
        os.environ["AWS_ENDPOINT_URL"] = f"http://{servers.HOST}:{proxy.server_port}"
        try:
            yield proxy
        finally:
            os.environ["AWS_ENDPOINT_URL"] = endpoint
            proxy.shutdown()


@dataclass
class Build:
    """The counts of one build."""

    scale: int
    parts: int = 0
    input_bytes: int = 0
    output_bytes: int = 0
    steps: dict[str, Traffic] = field(default_factory=dict)


def size_of(bucket: fs.S3FileSystem, prefix: str) -> int:
    return sum(
        info.size for info in bucket.get_file_info(fs.FileSelector(prefix, recursive=True)) if info.is_file
    )


def count_build(babizoo: Path, bucket: fs.S3FileSystem, source: Path, scale: int) -> Build:
    data = f"{servers.BUCKET}/data{scale}"
    out = f"{servers.BUCKET}/corpus{scale}"
    fs.copy_files(str(source), data, destination_filesystem=bucket)
    build = Build(scale, input_bytes=size_of(bucket, data))

    def run(step: str, *arguments: str) -> bytes:
        return subprocess.check_output([babizoo, step, "--quiet", *arguments])

    with counting_proxy() as proxy, ThreadPoolExecutor(os.cpu_count()) as pool:
        proxy.traffic = build.steps["plan"] = Traffic()
        build.parts = int(run("plan", f"s3://{data}", "-o", f"s3://{out}"))
        for step in ("work", "reduce"):
            proxy.traffic = build.steps[step] = Traffic()
            tasks = [pool.submit(run, step, f"s3://{out}", f"--part={part}") for part in range(build.parts)]
            for task in tasks:
                task.result()
        proxy.traffic = build.steps["commit"] = Traffic()
        run("commit", f"s3://{out}")

    build.output_bytes = size_of(bucket, out)
    return build


def print_table(builds: list[Build]) -> None:
    print("| Scale | Step | Requests | MB read | MB written |\n| ---: | --- | ---: | ---: | ---: |")
    for build in builds:
        for step, traffic in build.steps.items():
            megabytes = f"{traffic.read / 1e6:,.2f} | {traffic.written / 1e6:,.2f}"
            print(f"| {build.scale} | `{step}` | {traffic.requests:,} | {megabytes} |")
    for build in builds:
        sizes = f"{build.input_bytes / 1e6:,.0f} MB in, {build.output_bytes / 1e6:,.0f} MB out"
        print(f"Scale {build.scale}: {build.parts} parts, {sizes}; commit reads {commit_share(build):.2%}")


def commit_share(build: Build) -> float:
    return build.steps["commit"].read / build.output_bytes


def find_faults(builds: list[Build]) -> Iterator[str]:
    for build in builds:
        if commit_share(build) >= MAX_COMMIT_SHARE:
            yield f"at scale {build.scale}, commit reads {MAX_COMMIT_SHARE:.0%} of the output or more"
    for small, large in pairwise(builds):
        growth = large.scale / small.scale
        for step in small.steps:
            counts = zip(astuple(small.steps[step]), astuple(large.steps[step]), strict=True)
            if any(after > growth * before for before, after in counts):
                yield f"from scale {small.scale} to {large.scale}, {step} grows faster than the input"


def main() -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit("terminated"))  # so that the server is stopped
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("babizoo", type=Path)
    parser.add_argument("data", type=Path, help="the folder of real archives")
    parser.add_argument("--scales", type=int, nargs="+", default=[1, 10])
    options = parser.parse_args()

    builds = []
    with tempfile.TemporaryDirectory() as name, servers.s3(Path(name)):
        folder = Path(name)
        bucket = servers.create_bucket()
        for archive in options.data.glob("*.tar.gz"):
            shutil.unpack_archive(archive, folder / "raw", filter="data")
        for scale in options.scales:
            source = folder / f"x{scale}"
            subprocess.run([sys.executable, MAKE_CORPUS, folder / "raw", source, str(scale)], check=True)
            builds.append(count_build(options.babizoo.resolve(), bucket, source, scale))

    print_table(builds)
    if faults := list(find_faults(builds)):
        sys.exit("\n".join(faults))


if __name__ == "__main__":
    main()
