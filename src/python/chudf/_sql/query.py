"""chudf.query. chDB allows one engine in a process, so each query gets a `chudf sql` of its own."""

from __future__ import annotations

import inspect
import os
import pickle
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterable
from importlib.util import find_spec
from typing import Any, TypedDict, Union

Source = Union[str, "os.PathLike[str]", Callable[..., Any]]


class ResultColumn(TypedDict):
    name: str
    type: str


class Result(TypedDict):
    rows: list[list[Any]]
    columns: list[ResultColumn]


class QueryError(Exception):
    """A query failed. The message holds ClickHouse's error, or the function's traceback."""

    __module__ = "chudf"


def _binary() -> str:
    found = shutil.which("chudf", path=os.path.dirname(sys.executable)) or shutil.which("chudf")
    if not found:
        raise QueryError(
            f"there is no chudf program beside {sys.executable} or on PATH; "
            "install chudf into this environment with pip"
        )
    return found


def _path(source: Source) -> str:
    path = inspect.getfile(inspect.unwrap(source)) if callable(source) else os.fspath(source)
    if callable(source) and not os.path.isfile(path):
        raise QueryError(f"{source!r} has no file for a worker to load; move it into a .py file")
    return path


def query(sql: str, functions: Iterable[Source] | Source = ()) -> Result:
    """Runs SQL on embedded ClickHouse, and returns its rows and columns.

    Each of `functions` is a .py file, a descriptor, or a @udf function, which stands for its file.
    """
    sources = [functions] if isinstance(functions, (str, os.PathLike)) else functions
    paths = [_path(sources)] if callable(sources) else [_path(source) for source in sources]
    environment = dict(os.environ)
    if sys.prefix != sys.base_prefix and find_spec("chdb"):
        environment.setdefault("CHUDF_VENV", sys.prefix)
    command = [_binary(), "sql", "--pickle", *(f"--functions={path}" for path in paths), "-"]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, env=environment) as child:
        try:
            output, errors = child.communicate(sql.encode())
        except BaseException:
            child.terminate()  # Unlike a kill, this lets it stop its workers.
            raise
    printed = errors.decode(errors="replace")
    if child.returncode:
        raise QueryError(printed.strip() or f"chudf sql ended with status {child.returncode}")
    if printed:
        sys.stderr.write(printed)
    result: Result = pickle.loads(output)
    return result
