"""The binary of an earlier commit, to run beside today's."""

from __future__ import annotations

import os
import subprocess
import sys
from pathlib import Path

from engine import BUILD, ROOT

from bench.lab import PYTHON


def binary(commit_or_path: str) -> Path:
    if Path(commit_or_path).is_file():
        return Path(commit_or_path).absolute()
    words = ["git", "-C", str(ROOT), "rev-parse", "--verify", "-q", f"{commit_or_path}^{{commit}}"]
    commit = subprocess.run(words, stdout=subprocess.PIPE, text=True).stdout.strip()
    if not commit:
        sys.exit(f"--baseline takes a commit or the path of a binary, not {commit_or_path}")
    folder = BUILD / "baselines" / commit
    if not (folder / "build/chudf").exists():
        folder.mkdir(parents=True, exist_ok=True)
        archive = subprocess.check_output(["git", "-C", ROOT, "archive", commit])
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
        # The make that started the benchmark must not pass its BUILD down.
        environment = {key: value for key, value in os.environ.items() if "MAKE" not in key}
        words = ["make", "-s", "-j2", "-C", str(folder), "BUILD=build", f"PYTHON={PYTHON}"]
        subprocess.run(words, env=environment, check=True)
    return folder / "build/chudf"
