"""The script that ClickHouse starts, and the descriptor that goes with it.

A command is `SCRIPT NAME [@RELEASE] WORD...`. Anyone who may call executable() can start a script
with any words. So no word becomes a path or an option here: the name and the release pick a line,
and the rest are values of parameters.
"""

from __future__ import annotations

import shlex
from collections.abc import Mapping, Sequence

from chudf._deploy.declaration import Declaration, name_word, parameter_words, plain_word
from chudf._deploy.descriptor import descriptor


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
    program = shlex.join([binary, python["file"], "--mode", "table"])
    return f'{shlex.quote(name_word(function))}) {variables} exec {program} "$@" ;;'


def _refusal(message: str, breaks_stream: bool) -> list[str]:
    """executable() ignores the exit status by default, so its stream has to fail. Elsewhere the
    engine shows the message only after a header, and a zero is one that has no columns."""
    header, broken = r"printf '\0'", r"printf '\377\377\377'"
    unless_checked = f'case "$*" in *--exit-status-checked*) {header} ;; *) {broken} ;; esac'
    printed = shlex.quote(f"chudf: {message}")
    return [
        f"printf '%s\\n' {printed} >&2",
        # Unread input is a broken pipe, which hides the message. A pool's input has no end.
        "timeout 0.5 cat >/dev/null",
        unless_checked if breaks_stream else header,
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
        *_refusal(f"this script runs only {names}", breaks_stream=bool(tables)),
    ]
    return "\n".join(lines) + "\n"


def dispatcher(
    comment: str, live: str, scripts: Mapping[str, str], words: Mapping[str, str]
) -> str:
    """Joins the launchers of several releases, so that a server keeps running the release that
    its descriptor names until it reloads.

    `words` gives the release of each second word of layout 1, whose launchers read it themselves.
    """
    lines = ["#!/bin/sh", comment, f"chudf_release={live}", 'case "$2" in']
    lines += [f"{shlex.quote(word)}) chudf_release={name} ;;" for word, name in words.items()]
    lines += [
        '@*) chudf_release=${2#@} chudf_name=$1; shift 2; set -- "$chudf_name" "$@" ;;',
        "esac",
        'case "$chudf_release" in',
    ]
    for release, script in scripts.items():
        lines += [f"{release})", script.partition("\n")[2] + ";;"]
    gone = "this function's release is no longer installed; run SYSTEM RELOAD FUNCTIONS"
    return "\n".join([*lines, "esac", *_refusal(gone, breaks_stream=False)]) + "\n"
