"""chudf-driver: the create_command behind CREATE FUNCTION ... ENGINE = Python().

The server runs it in a fresh work folder, with the function's body on stdin, and stores the
descriptor that it prints.
"""

from __future__ import annotations

import os
import sys
from pathlib import Path
from textwrap import dedent
from typing import Any

from _chudf import UsageError
from chudf._deploy import aggregates, files, kernels, probe
from chudf._deploy.descriptor import element
from chudf._deploy.driver_arguments import with_quotes
from chudf._deploy.launcher import launched_descriptor, launcher
from chudf._deploy.outcome import Request
from chudf._function.kernel import FOLDER
from chudf._function.options import DESCRIPTOR, DRIVER, OPTIONS, names_in

USAGE = """\
usage: chudf-driver --name NAME [--args 'a T, ...'] [--return T] [--OPTION VALUE]... <BODY
       chudf-driver --driver-file [PROGRAM]

The first form is what ClickHouse runs. The second prints the file that registers the driver.
"""

_OPTIONS = names_in(DRIVER)


def _driver_file(program: str) -> str:
    options = "".join(f"      <{name}><required>0</required></{name}>\n" for name in _OPTIONS)
    return (
        "<clickhouse>\n  <driver>\n    <name>Python</name>\n"
        f"    {element('create_command', program)}\n"
        f"    <engine_arguments>\n{options}    </engine_arguments>\n"
        "  </driver>\n</clickhouse>\n"
    )


def _parse(args: list[str]) -> dict[str, str]:
    """Not argparse, which would take a value that starts with a dash for an option."""
    given = {key.removeprefix("--"): value for key, value in zip(args[::2], args[1::2])}
    if len(args) % 2 or not given.get("name"):
        raise UsageError(f"expected pairs of options and values, with --name\n{USAGE.rstrip()}")
    for key in given.keys() - {"name", "args", "return", *_OPTIONS}:
        raise UsageError(f"Python() has no option {key}; it takes {', '.join(_OPTIONS)}")
    return given


def _udf_options(given: dict[str, str]) -> dict[str, Any]:
    try:
        return {key: OPTIONS[key].parse(key, given[key]) for key in _OPTIONS if key in given}
    except ValueError as error:
        raise UsageError(str(error)) from None


def _create(given: dict[str, str], body: str) -> str:
    options = _udf_options(given)
    code, descriptor, script = (Path.cwd() / n for n in ("function.py", "descriptor.xml", "run"))
    for path in (code, descriptor, script):
        if os.path.lexists(path):
            raise UsageError(f"{path} exists; the driver needs a fresh work folder")
    files.write(code, os.fsencode(dedent(body)))
    loaded = probe.load_one(
        code,
        given.get("venv"),
        given.get("version"),
        Request(),
        name=given["name"],
        entry=given.get("entry"),
        # The server leaves --args out for an empty list, and where the hints are to tell.
        arguments=given.get("args") and with_quotes(given["args"]),
        returns=given.get("return"),
        options=options,
    )
    if loaded.functions[0].is_table:
        raise UsageError("CREATE FUNCTION cannot make a table function; use `chudf install`")
    if loaded.functions[0].name != given["name"]:
        raise UsageError(
            f"the driver cannot make an aggregate's SQL function; name this one "
            f"{loaded.functions[0].name}, and then run: {aggregates.creation(loaded.functions[0])}"
        )
    kernels.enforce(loaded.kernels)
    kernels.store(loaded.kernels, code.with_name(FOLDER))
    chosen = {**options, "file": code, "entry": given.get("entry"), "venv": loaded.venv}
    python = {
        key: str(value)
        for key, value in sorted(chosen.items())
        if value is not None and key in names_in(DESCRIPTOR)
    }
    text = launched_descriptor(loaded.functions, script.name, python)
    files.write(descriptor, text.encode())
    starts = launcher(loaded.functions, loaded.binary, str(descriptor), python, is_installed=True)
    files.write(script, os.fsencode(starts))
    script.chmod(0o755)
    return text


def main(args: list[str]) -> int:
    if args in (["--help"], ["-h"]):
        sys.stdout.write(USAGE)
    elif args[:1] == ["--driver-file"] and len(args) <= 2:
        beside = os.path.join(os.path.dirname(probe.this_binary()), "chudf-driver")
        sys.stdout.write(_driver_file(args[1] if args[1:] else beside))
    else:
        with open(0, encoding="utf-8-sig", errors="surrogateescape") as body:
            sys.stdout.write(_create(_parse(args), body.read()))
    return 0
