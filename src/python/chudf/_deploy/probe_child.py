"""The process that answers a probe. It alone imports users' code."""

from __future__ import annotations

import json
import os
import sys
from typing import Any, NoReturn

from _chudf import UsageError
from chudf._deploy.declaration import declare
from chudf._deploy.local_imports import Finder
from chudf._deploy.outcome import Outcome, Request
from chudf._deploy.probe import ANSWER_VARIABLE, Loaded, ModulesWanted, this_binary
from chudf._function import kernel, load
from chudf._function.definition import Function
from chudf._function.project import Project
from chudf._function.report import explain_exception
from chudf._function.sharing import wire_traits


def _answer(request: dict[str, Any]) -> object:
    if "needs" in request:
        from chudf._deploy.script_metadata import read_needs

        return read_needs(request["needs"])
    if "import" in request:
        return [bool(load.load_file(file)) for file in load.files_of(request["import"])]
    if "file" in request:
        return _load_target(request["file"], request["copied"])
    return _describe([load.from_body(request["body"], **request["details"])])


def _load_target(path: str, copied: list[str]) -> Loaded:
    finder = Finder(*copied) if copied else None
    try:
        functions = [each for file in load.files_of(path) for each in load.all_from_file(file)]
    finally:
        # Even a failure may come only from their lying elsewhere.
        if finder and finder.found:
            raise ModulesWanted(finder.found)
    loaded = _describe(functions)
    if os.path.isdir(path):
        root, origins = Project(path).locate()[0], dict[str, str]()
        for index, (function, declared) in enumerate(zip(functions, loaded.functions)):
            file = os.path.relpath(function.origin, root)
            if origins.setdefault(declared.sql_name, file) != file:
                name = declared.sql_name
                raise UsageError(f"both {origins[name]} and {file} define {name}; rename one")
            loaded.functions[index] = declared._replace(file=file)
    return loaded


def _outcome(function: Function) -> Outcome:
    request = os.environ.get(kernel.REQUEST_VARIABLE)
    if not request:
        return Outcome(function.name, kernel.state_of(function))
    from _chudf_compiler import build

    return build(function, Request(*json.loads(request)))


def _describe(functions: list[Function]) -> Loaded:
    paths = (getattr(module, "__dict__", {}).get("__file__") for module in [*sys.modules.values()])
    files = [path for path in paths if isinstance(path, str) and os.path.isabs(path)]
    venv = sys.prefix if sys.prefix != sys.base_prefix else None
    kernels = [_outcome(function) for function in functions]
    declarations = [
        declare(function)._replace(kernel=outcome.file)
        for function, outcome in zip(functions, kernels)
    ]
    return Loaded(declarations, this_binary(), venv, files, kernels)


def _failure(error: BaseException, naming_a_venv: str) -> list[object]:
    """The arguments of a LoadError."""
    if isinstance(error, UsageError):
        return [str(error), 2]
    traceback, summary, advice = explain_exception(error, naming_a_venv)
    missing = None
    if isinstance(error, ModuleNotFoundError):
        missing = error.name
    elif isinstance(error, FileNotFoundError):
        missing = error.filename
        advice = 'open files beside the code as Path(__file__).parent / "NAME"'
    return [summary, 1, traceback, str(missing or ""), advice]


def _reply(descriptor: int, reply: dict[str, object]) -> NoReturn:
    with open(descriptor, "w") as answer:
        json.dump(reply, answer)
    # The code may have left threads running.
    os._exit(0)


def serve(request_text: str) -> NoReturn:
    request, descriptor = json.loads(request_text), int(os.environ.pop(ANSWER_VARIABLE))
    os.set_inheritable(descriptor, False)
    try:
        reply = {"answer": _answer(request)}
    except ModulesWanted as wanted:
        reply = {"wanted": wanted.files}
    except BaseException as error:
        reply = {"failure": _failure(error, request.get("naming", ""))}
    _reply(descriptor, reply)


def serve_as_worker(
    descriptor: str, function: Function, reads: str, writes: str, chunk_header: bool
) -> NoReturn:
    """For a worker that has started, and would now read its first row."""
    arguments, results = (
        [(column.name, column.type) for column in columns]
        for columns in (function.arguments, function.results)
    )
    if function.declared_types:
        arguments = [(name, type) for (name, _), type in zip(arguments, function.declared_types)]
    traits = wire_traits(
        reads if reads == writes else f"{reads} and {writes}", chunk_header, arguments, results
    )
    _reply(int(descriptor), {"answer": [_describe([function]), traits]})
