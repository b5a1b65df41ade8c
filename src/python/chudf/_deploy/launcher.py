"""The script that ClickHouse starts, and the descriptor that goes with it.

A command is `SCRIPT NAME [@RELEASE] WORD...`. Anyone who may call executable() can start a script
with any words. So no word becomes a path or an option here: the name and the release pick a line,
and the rest are values of parameters.
"""

from __future__ import annotations

import shlex
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from chudf._deploy.declaration import Declaration, name_word, parameter_words, plain_word
from chudf._deploy.descriptor import descriptor
from chudf._deploy.layout import RELEASE_DESCRIPTOR

if TYPE_CHECKING:
    from chudf._deploy.release import Release

# In RowBinary the engine shows stderr only after a header, and a zero is one that has no columns.
_NO_COLUMNS = r"printf '\0'"
# executable() ignores the exit status by default, so there the stream has to break.
_FAILED_TABLE = (
    rf"""case "$*" in *--exit-status-checked*) {_NO_COLUMNS} ;; *) printf '\377\377\377' ;; esac"""
)


def release_word(release: str) -> str:
    """No literal starts this way, so it cannot be taken for a parameter."""
    return f"@{release}"


def launched_descriptor(
    functions: Sequence[Declaration], script: str, python: Mapping[str, str], release: str = ""
) -> str:
    """`script` is the launcher's name in user_scripts, and `python` holds at least `file`."""
    plain_word(script, "the file name")
    named = [release_word(release)] if release else []

    def command(function: Declaration) -> str:
        return " ".join([script, name_word(function), *named, *parameter_words(function)])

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
    pattern = f"{1 + len(names)} {name_word(function)}"
    command = run_line(binary, descriptor_path, function.name, names, 2)
    return f"{shlex.quote(pattern)}) {command} ;;"


def _table_line(function: Declaration, binary: str, python: Mapping[str, str]) -> str:
    # The #! form of the binary reads the format and the parameters, and nothing else.
    variables = f"CHUDF_DESCRIPTORS=/dev/null CHUDF_VENV={shlex.quote(python.get('venv', ''))}"
    program = shlex.join([binary, function.file_in(python["file"]), "--mode", "table"])
    return f'{shlex.quote(name_word(function))}) {variables} exec {program} "$@" ;;'


def _refusal(message: str, functions: Sequence[Declaration], otherwise: str) -> list[str]:
    """Ends with what makes the engine show the message, which depends on the function called."""
    answers = [
        f"{shlex.quote(name_word(f))}) {_FAILED_TABLE if f.is_table else ':'} ;;"
        for f in functions
        if f.is_table or f.format == "Native"
    ]
    return [
        f"printf '%s\\n' {shlex.quote(f'chudf: {message}')} >&2",
        # Unread input is a broken pipe, which hides the message. A pool's input has no end.
        "timeout 0.5 cat >/dev/null",
        " ".join(['case "$1" in', *answers, f"*) {otherwise} ;; esac"]),
        "exit 2",
    ]


def launcher(
    functions: Sequence[Declaration],
    binary: str,
    descriptor_path: str,
    python: Mapping[str, str],
    *,
    is_installed: bool = False,
) -> str:
    """Starts the functions of one file, for commands that name no release."""
    scalars = [_scalar_line(f, binary, descriptor_path) for f in functions if not f.is_table]
    tables = [_table_line(f, binary, python) for f in functions if f.is_table]
    names = ", ".join(function.name for function in functions)
    lines = [
        "#!/bin/sh",
        *(["export CHUDF_INSTALLED=1"] if is_installed else []),
        *(['case "$# $1" in', *scalars, "esac"] if scalars else []),
        *(['case "$1" in', *tables, "esac"] if tables else []),
        *_refusal(f"this script runs only {names}", [], _FAILED_TABLE if tables else _NO_COLUMNS),
    ]
    return "\n".join(lines) + "\n"


def _branch(release: Release) -> list[str]:
    """Without these files the shell or the worker would fail in a way that hides the cause."""
    lines = [f'case "$chudf_release" in {release.name})']
    for path in (str(release.folder / RELEASE_DESCRIPTOR), release.binary):
        message = f"release {release.name} cannot start, as {path} is missing or unreadable"
        refusal = _refusal(f"{message}; install its file again", release.functions, _NO_COLUMNS)
        lines.append(f"[ -r {shlex.quote(path)} ] || {{ {'; '.join(refusal)}; }}")
    return [*lines, release.launcher.partition("\n")[2] + "esac"]


def dispatcher(comment: str, releases: Sequence[Release]) -> str:
    """Joins the launchers of several releases, so that a server keeps running the release that
    its descriptor names until it reloads.

    The first is the live one. The shell reads no further than the release that it starts.
    """
    lines = ["#!/bin/sh", comment, "export CHUDF_INSTALLED=1", f"chudf_release={releases[0].name}"]
    lines.append('case "$2" in')
    for release in releases:
        # A launcher whose commands have a word of its own reads that word itself.
        own_words = [word for word in release.words if word != release_word(release.name)]
        lines += [f"{shlex.quote(word)}) chudf_release={release.name} ;;" for word in own_words]
    lines += [
        '@*) chudf_release=${2#@} chudf_name=$1; shift 2; set -- "$chudf_name" "$@" ;;',
        "esac",
    ]
    for release in releases:
        lines += _branch(release)
    gone = (
        "this function's release is no longer installed; run SYSTEM RELOAD FUNCTIONS, and DETACH "
        "and ATTACH each table whose partition key calls the function"
    )
    return "\n".join([*lines, *_refusal(gone, releases[0].functions, _NO_COLUMNS)]) + "\n"
