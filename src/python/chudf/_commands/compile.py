"""chudf compile: leaves kernels beside the code, and says what stays interpreted."""

from __future__ import annotations

import argparse
import os
import sys
from collections.abc import Iterator
from pathlib import Path

from _chudf import UsageError, callers_of, is_python_script, list_functions, read_outline
from chudf._deploy import dependencies, kernels, probe, startup
from chudf._deploy.outcome import NO_COMPILER, Outcome, Request


def _declared(target: Path) -> list[tuple[str, str]]:
    """The descriptor and the name of each function that the target holds, or is the script of."""
    if target.is_dir():
        return []
    if is_python_script(target):
        places = dict.fromkeys(callers_of(target))
        found = [
            (path, elements)
            for path in dict.fromkeys(path for path, _ in places)
            for line, elements in list_functions(path)
            if (path, line) in places
        ]
    else:
        found = [(str(target), elements) for _, elements in list_functions(str(target))]
    return [(path, elements.get("name", "").strip()) for path, elements in found]


def _outcomes(target: Path, venv: str | None, request: Request) -> Iterator[Outcome]:
    declared = _declared(target)
    if not declared and (is_python_script(target) or target.is_dir()):
        yield from dependencies.load_file(target, venv, probe.BY_OPTION, request).kernels
    for path, name in declared:
        if request.name in (None, name):
            spec = read_outline(path, name)
            words, variables = startup.run_words(spec), {"CHUDF_VENV": venv} if venv else {}
            if is_python_script(target):
                words = startup.start_of(spec, [target]).words
            everything = request._replace(name=None)  # A shared command runs under another name.
            loaded, _ = probe.start_worker(words, variables, Path(path), everything)
            yield loaded.kernels[0]._replace(name=name)


def _as_given(text: str, target: Path) -> str:
    return text.replace(f"{os.path.abspath(target)}:", f"{target}:", 1)


def main(args: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="chudf compile",
        description="Compile functions to machine code, which is kept in __chudf__ beside them.",
    )
    parser.add_argument(
        "target", type=Path, metavar="TARGET", help="descriptor, script, .py or project"
    )
    parser.add_argument("name", nargs="?", metavar="NAME", help="the only function to compile")
    parser.add_argument("--show", action="store_true", help="print the C")
    parser.add_argument("--venv", metavar="D", help="the environment that the functions run in")
    options = parser.parse_intermixed_args(args)

    os.umask(0o022)
    request = Request(explains=True, shows=options.show, name=options.name)
    found = _outcomes(options.target, options.venv, request)
    outcomes = [outcome for outcome in found if options.name in (None, outcome.name)]
    if not outcomes:
        raise UsageError(f"{options.target} has no function {options.name or ''}".rstrip())
    for outcome in outcomes:
        kernels.store([outcome], Path(outcome.folder))
        if outcome.reason == NO_COMPILER:
            outcome = outcome._replace(reason="it lacks only a compiler")
        print(_as_given(outcome.line, options.target))
        for line in outcome.hand_backs:
            print(f"  hands back at {_as_given(line, options.target)}")
        sys.stdout.write(outcome.c)
    sys.stderr.write(kernels.compiler_note(outcomes))
    kernels.enforce(outcomes)
    return 0
