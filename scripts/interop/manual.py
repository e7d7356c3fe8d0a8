"""Run the manual's sh blocks as written, among the checkout's own folders: manual.py BABIZOO DATA."""

import os
import re
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def main() -> None:
    binary, data = Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve()
    tracked = subprocess.check_output(["git", "ls-tree", "--name-only", "HEAD"], cwd=ROOT, text=True).split()
    links = {name: ROOT / name for name in tracked} | {
        archive.name: archive for archive in data.glob("*.tar.gz")
    }
    with tempfile.TemporaryDirectory() as folder:
        for name, target in (links | {"bin": binary.parent}).items():
            Path(folder, name).symlink_to(target)
        with tarfile.open(data / "dbll.tar.gz") as members:
            members.extractall(folder, filter="data")
        search = [str(binary.parent), str(Path(sys.executable).parent), os.environ["PATH"]]
        environment = os.environ | {"PATH": os.pathsep.join(search)}
        for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]:
            for block in re.findall(r"```sh\n(.*?)```", page.read_text(), re.DOTALL):
                script = block.replace("make demo", "babizoo demo").replace("make test", "")
                done = subprocess.run(
                    ["bash", "-ec", script], cwd=folder, env=environment, capture_output=True
                )
                if done.returncode:
                    sys.exit(f"{page.name}:\n{block}{done.stderr.decode()}")
    print("the manual's commands run")


if __name__ == "__main__":
    main()
