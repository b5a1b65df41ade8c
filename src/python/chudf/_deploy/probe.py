"""Asks what users' code declares. A process of its own, under the code's venv, answers."""

from __future__ import annotations

import json
import os
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO, Callable, NamedTuple

from _chudf import memory_file
from chudf._deploy import waiting
from chudf._deploy.declaration import Declaration
from chudf._deploy.outcome import Outcome, Request
from chudf._function.kernel import REQUEST_VARIABLE

OPTION = "--probe"  # Of `chudf check`.
ANSWER_VARIABLE = "CHUDF_PROBE"  # Makes a worker answer there, in place of reading rows.
SCRIPT_BLOCK = "# /// script"  # Opens the metadata of PEP 723.
# How the user of a command names a venv.
BY_VARIABLE = "set CHUDF_VENV to that"
BY_OPTION = "pass that as --venv"


class Loaded(NamedTuple):
    functions: list[Declaration]
    binary: str  # The one of the venv's Python version.
    venv: str | None
    files: list[str]  # Every module that loading read.
    kernels: list[Outcome]  # For each function.


class Needs(NamedTuple):
    """What a file's metadata declares, and what of that an environment lacks."""

    dependencies: list[str]
    uv_settings: str  # The text of [tool.uv], which can say where packages come from.
    unmet: list[str]
    unmet_python: str
    read_by: int  # Under sudo, it is the server's user if that could have changed the file.
    lock: str  # The name of a project's lock file, if it has one.
    lock_sum: str


class ModulesWanted(Exception):
    """A copy imported these files from the original's folder."""

    def __init__(self, files: list[str]) -> None:
        self.files = files


class LoadError(Exception):
    def __init__(
        self, summary: str, status: int, traceback: str = "", missing: str = "", advice: str = ""
    ) -> None:
        super().__init__(f"{summary}; {advice}" if advice else summary)
        self.summary = summary
        self.status = status
        self.traceback = traceback
        self.missing = missing  # The module or file that was not found, if that was the cause.
        self.advice = advice

    def report(self) -> int:
        print(f"{self.traceback}chudf: {self}", file=sys.stderr)
        return self.status


def this_binary() -> str:
    return os.readlink("/proc/self/exe")


def guarded_environment() -> dict[str, str]:
    """For a child that imports users' code; see base/privileges.h."""
    return {**os.environ, "CHUDF_GUARD_ROOT": "1"}


def _memory_file() -> BinaryIO:
    return open(memory_file(), "r+b")


def _early_end(status: int, printed: str) -> LoadError:
    """The binary ends with status 2 and one line when it cannot start the venv's Python."""
    last = printed.rstrip().rpartition("\n")[2]
    if status == 2 and last.startswith("chudf: "):
        return LoadError(last.removeprefix("chudf: "), 2)
    before = f"{printed.rstrip()}\n" if last else ""
    return LoadError(f"the process ended with status {status} while loading", 1, before)


def _refusal(status: int, printed: str) -> LoadError:
    """A worker that does not start ends with its summary, after any traceback."""
    traceback, found, summary = f"\n{printed}".rpartition("\nchudf: ")
    if not found:
        return _early_end(status, printed)
    return LoadError(summary.rstrip(), status, f"{traceback[1:]}\n" if traceback else "")


def _answer_of(
    words: list[str],
    environment: Mapping[str, str],
    explain: Callable[[int, str], LoadError],
    **options: Any,
) -> Any:
    # The files are in memory, so a full disk cannot cut them short. Unlike pipes, they need not
    # wait for processes that the code leaves running. The working folder is empty, because
    # ClickHouse's does not hold the function's files either.
    with _memory_file() as answer, _memory_file() as output, TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)  # The child may become another user.
        with waiting.shown("loading and compiling" if environment.get(REQUEST_VARIABLE) else ""):
            status = subprocess.run(
                words,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                pass_fds=[answer.fileno()],
                cwd=folder,
                env={**environment, ANSWER_VARIABLE: str(answer.fileno())},
                **options,
            ).returncode
        answer.seek(0)
        output.seek(0)
        try:
            reply = json.load(answer)
        except ValueError:
            raise explain(status, output.read().decode(errors="replace")) from None
    if "wanted" in reply:
        raise ModulesWanted(reply["wanted"])
    if "failure" in reply:
        raise LoadError(*reply["failure"])
    return reply["answer"]


def _environment(compiling: Request | None) -> dict[str, str]:
    return {**guarded_environment(), REQUEST_VARIABLE: json.dumps(compiling) if compiling else ""}


def _ask(
    request: Mapping[str, Any],
    venv: str | None,
    version: str | None = None,
    compiling: Request | None = None,
) -> Any:
    binary = this_binary()
    environment = _environment(compiling)
    environment["CHUDF_VENV"] = venv or os.environ.get("CHUDF_VENV", "")
    if version and version != "{}.{}".format(*sys.version_info):
        binary = os.path.join(os.path.dirname(binary), f"chudf-{version}")
        environment["CHUDF_VENV"] = venv or ""
        if not os.path.exists(binary):
            build = f"make install-versioned PYTHON=python{version}"
            raise LoadError(f"Python {version} needs {binary}; build it with `{build}`", 2)
    if environment["CHUDF_VENV"]:
        environment["CHUDF_VENV"] = os.path.abspath(environment["CHUDF_VENV"])

    words = [binary, "check", OPTION, json.dumps(request)]
    return _answer_of(words, environment, _early_end)


def _loaded(answer: list[Any]) -> Loaded:
    declarations, binary, venv, files, kernels = answer
    functions = [Declaration(*fields) for fields in declarations]
    return Loaded(functions, binary, venv, files, [Outcome(*fields) for fields in kernels])


def load_file(
    path: Path,
    venv: str | None,
    naming: str = BY_VARIABLE,
    compiling: Request | None = None,
    copied: tuple[Path, Path] | None = None,
) -> Loaded:
    """Every @udf function of a .py file, or its only function. Or those of a project's modules.

    `naming` ends the advice to install a missing module into a venv. For a copy, `copied` gives
    its root and the original's, and then this may raise ModulesWanted.
    """
    request = {"file": os.path.abspath(path), "naming": naming, "copied": [*map(str, copied or ())]}
    return _loaded(_ask(request, venv, None, compiling))


def load_with(
    command: list[str], path: Path, variables: Mapping[str, str], **options: Any
) -> Loaded:
    """As load_file, but by the binary that `command` starts. `options` are subprocess.run's."""
    request = {"file": os.path.abspath(path), "naming": BY_OPTION, "copied": []}
    environment = {**_environment(None), "PYTHONDONTWRITEBYTECODE": "1", **variables}
    words = [*command, "check", OPTION, json.dumps(request)]
    return _loaded(_answer_of(words, environment, _early_end, **options))


def start_worker(
    words: list[str],
    variables: Mapping[str, str],
    descriptor: Path,
    compiling: Request | None = None,
) -> tuple[Loaded, dict[str, object]]:
    """Starts the worker itself, up to its first row. Also gives the traits of its wire."""
    environment = {**_environment(compiling), **variables}
    environment["CHUDF_GUARD_SOURCE"] = os.path.abspath(descriptor)
    if environment.get("CHUDF_VENV"):
        environment["CHUDF_VENV"] = os.path.abspath(environment["CHUDF_VENV"])
    loaded, traits = _answer_of([this_binary(), *words], environment, _refusal)
    return _loaded(loaded), traits


def load_one(
    path: Path, venv: str | None, version: str | None, compiling: Request, **details: Any
) -> Loaded:
    """`details` are the keywords of load.from_body."""
    naming = "name that in Python(venv = '...')"
    request = {"body": os.path.abspath(path), "details": details, "naming": naming}
    return _loaded(_ask(request, venv, version, compiling))


def imports(path: Path) -> bool:
    """Whether the top level of the file, or of the project's modules, runs in the usual venv."""
    try:
        _ask({"import": os.path.abspath(path)}, None)
    except LoadError as error:
        return error.status == 2  # No package would mend a refusal of ours.
    return True


def read_needs(path: Path, venv: str | None) -> Needs:
    return Needs(*_ask({"needs": os.path.abspath(path)}, venv))
