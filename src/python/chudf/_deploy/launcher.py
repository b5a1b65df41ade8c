"""The script that ClickHouse starts, and the descriptor that goes with it.

Anyone who may call executable() can start a script with any words. So no word becomes a path or
an option here: the first two pick a line, and the rest are values of parameters.
"""

from __future__ import annotations

import hashlib
import json
import shlex
from collections.abc import Mapping, Sequence

from chudf._deploy.declaration import Declaration, name_word, parameter_words, plain_word
from chudf._deploy.descriptor import descriptor


def _wire_word(function: Declaration) -> str:
    """Changes with the bytes on the pipe, so that a server which still holds an older descriptor
    gets an error rather than rows that it would misread."""
    wire = [function.arguments, function.results, function.parameters, function.format]
    return hashlib.sha256(json.dumps(wire).encode()).hexdigest()[:8]


def launched_descriptor(
    functions: Sequence[Declaration], script: str, python: Mapping[str, str]
) -> str:
    """`script` is the launcher's name in user_scripts, and `python` holds at least `file`."""
    plain_word(script, "the file name")

    def command(function: Declaration) -> str:
        words = [script, name_word(function), _wire_word(function), *parameter_words(function)]
        return " ".join(words)

    return descriptor(functions, command, python)


def run_line(binary: str, path: str, name: str, parameters: Sequence[str], first: int) -> str:
    """Starts a descriptor's function. The script's words from `first` on are the parameters."""
    options = "".join(
        f' --param {shlex.quote(parameter + "=")}"${{{position}}}"'
        for position, parameter in enumerate(parameters, first)
    )
    return f"exec {shlex.quote(binary)} run{options} -- {shlex.join([path, name])}"


def _scalar_line(function: Declaration, binary: str, descriptor_path: str) -> str:
    names = [name for name, _ in function.parameters]
    pattern = f"{2 + len(names)} {name_word(function)} {_wire_word(function)}"
    command = run_line(binary, descriptor_path, function.name, names, 3)
    return f"{shlex.quote(pattern)}) {command} ;;"


def _table_line(function: Declaration, binary: str, python: Mapping[str, str]) -> str:
    # The #! form of the binary reads the format and the parameters, and nothing else.
    variables = f"CHUDF_DESCRIPTORS=/dev/null CHUDF_VENV={shlex.quote(python.get('venv', ''))}"
    program = shlex.join([binary, python["file"]])
    return f'{shlex.quote(name_word(function))}) {variables} exec {program} "$@" ;;'


def launcher(
    functions: Sequence[Declaration], binary: str, descriptor_path: str, python: Mapping[str, str]
) -> str:
    scalars = [_scalar_line(f, binary, descriptor_path) for f in functions if not f.is_table]
    tables = [_table_line(f, binary, python) for f in functions if f.is_table]
    refusal = (
        f"chudf: this script runs only {', '.join(f.name for f in functions)}; "
        "after an install that changed a function's types, run SYSTEM RELOAD FUNCTIONS"
    )
    lines = [
        "#!/bin/sh",
        *(['case "$# $1 $2" in', *scalars, "esac"] if scalars else []),
        *(['case "$1" in', *tables, "esac"] if tables else []),
        f"printf '%s\\n' {shlex.quote(refusal)} >&2",
        # executable() ignores the exit status by default, so the stream has to fail too.
        *(["printf '\\377\\377\\377'"] if tables else ["printf '\\0'"]),
        "exit 2",
    ]
    return "\n".join(lines) + "\n"
