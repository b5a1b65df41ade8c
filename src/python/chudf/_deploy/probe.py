"""Asks what users' code declares. A process of its own, under the code's venv, answers."""

from __future__ import annotations

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from chudf._deploy.declaration import Declaration

OPTION = "--probe"  # Of `chudf check`.


class Loaded(NamedTuple):
    functions: list[Declaration]
    binary: str  # The one of the venv's Python version.
    venv: str | None
    files: list[str]  # Every module that loading read.


class LoadError(Exception):
    def __init__(self, message: str, status: int, traceback: str = "", missing: str = "") -> None:
        super().__init__(message)
        self.status = status
        self.traceback = traceback
        self.missing = missing  # The module or file that was not found, if that was the cause.

    def report(self) -> int:
        print(f"{self.traceback}chudf: {self}", file=sys.stderr)
        return self.status


def this_binary() -> str:
    return os.readlink("/proc/self/exe")


def _ask(request: Mapping[str, Any], venv: str | None, version: str | None = None) -> Any:
    binary = this_binary()
    environment = {**os.environ, "CHUDF_VENV": venv or os.environ.get("CHUDF_VENV", "")}
    if version and version != "{}.{}".format(*sys.version_info):
        binary = os.path.join(os.path.dirname(binary), f"chudf-{version}")
        environment["CHUDF_VENV"] = venv or ""
        if not os.path.exists(binary):
            build = f"make install-versioned PYTHON=python{version}"
            raise LoadError(f"Python {version} needs {binary}; build it with `{build}`", 2)
    if environment["CHUDF_VENV"]:
        environment["CHUDF_VENV"] = os.path.abspath(environment["CHUDF_VENV"])

    # An empty working folder, because ClickHouse's does not hold the function's files either.
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as output:
        answer = Path(folder, ".answer")
        status = subprocess.run(
            [binary, "check", OPTION, json.dumps(request), str(answer)],
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            cwd=folder,
            env=environment,
        ).returncode
        if not answer.exists():
            output.seek(0)
            before, _, last = output.read().decode(errors="replace").rstrip().rpartition("\n")
            if status == 2 and last.startswith("chudf: "):
                raise LoadError(last.removeprefix("chudf: "), 2)
            printed = "".join(f"{part}\n" for part in (before, last) if part)
            raise LoadError(f"the process ended with status {status} while loading", 1, printed)
        reply = json.loads(answer.read_text())
    if "failure" in reply:
        raise LoadError(*reply["failure"])
    return reply["answer"]


def _loaded(answer: list[Any]) -> Loaded:
    return Loaded([Declaration(*fields) for fields in answer[0]], *answer[1:])


def load_file(path: Path, venv: str | None) -> Loaded:
    """Every @udf function of a .py file, or its only function."""
    return _loaded(_ask({"file": os.path.abspath(path)}, venv))


def load_described(path: Path, name: str, venv: str | None, version: str | None) -> Loaded:
    return _loaded(_ask({"descriptor": os.path.abspath(path), "name": name}, venv, version))


def load_one(path: Path, venv: str | None, version: str | None, **details: Any) -> Loaded:
    """`details` are the keywords of load.from_body."""
    return _loaded(_ask({"body": os.path.abspath(path), "details": details}, venv, version))


def built_in_names(names: list[str], venv: str | None) -> list[str] | None:
    """Those of `names` that ClickHouse has. None unless our venv or `venv` has chDB."""
    for place in dict.fromkeys([None, venv]):
        try:
            found: list[str] = _ask({"names": names}, place)
        except LoadError:
            continue
        return found
    return None
