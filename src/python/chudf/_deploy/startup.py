"""Whether ClickHouse can start a descriptor's command, and how that starts the worker."""

from __future__ import annotations

import os
import re
import shlex
import shutil
from itertools import takewhile
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from _chudf import UsageError, default_value, finds_descriptor, is_python_script, write_literal
from chudf._deploy.hazards import is_chudf
from chudf._deploy.probe import this_binary

if TYPE_CHECKING:
    from _chudf import Spec


_ASSIGNMENT = re.compile(r"(\w+)=(.*)", re.S)
# Any other variable, such as LD_PRELOAD, could make our binary run code as root.
_OUR_VARIABLES = ("CHUDF_DESCRIPTORS", "CHUDF_VENV", "PYTHONPATH")
_SHELL_OPERATORS = ("|", "||", "&", "&&", ";")


class Start(NamedTuple):
    """What the binary gets from a command. `caveats` say what was assumed."""

    words: list[str]
    variables: dict[str, str]
    caveats: list[str]


def _interpreter(script: Path) -> Path:
    with script.open("rb") as file:
        line = file.readline(512)
    if line.startswith(b"\x7fELF"):
        return script
    if line.startswith(b"\xef\xbb\xbf"):
        raise UsageError(f"{script} starts with a byte order mark; save it as UTF-8 without one")
    if line.endswith(b"\r\n"):
        raise UsageError(f"the #! line of {script} ends in CRLF; save the file with LF line ends")
    words = os.fsdecode(line[2:]).split()
    if not line.startswith(b"#!") or not words:
        raise UsageError(f"{script} has no #! line; make its first line #!{this_binary()}")
    program = words[-1] if Path(words[0]).name == "env" else words[0]
    found = shutil.which(program)
    if not found or Path(program).name.startswith("python"):
        problem = "is plain Python" if found else "cannot be found"
        raise UsageError(f"{script} starts {program}, which {problem}; write #!{this_binary()}")
    return Path(found)


def _shell_program(command: str) -> list[Path]:
    try:
        words = [word for word in shlex.split(command) if word != "exec" and "=" not in word]
    except ValueError as error:
        raise UsageError(f"the shell cannot read <command>: {error}") from None
    if not words or words[0] in ("cd", "export", ".") or "$" in words[0]:
        return []
    found = shutil.which(words[0])
    if not found:
        raise UsageError(f"<command> starts {words[0]}, which cannot be found; give its full path")
    return [Path(found)]


def programs(spec: Spec, scripts: Path) -> list[Path]:
    """What the server must be able to run. Raises UsageError if nobody could."""
    if not spec["execute_direct"]:
        return _shell_program(spec["command"])
    word = spec["command"].split(" ")[0]
    script = scripts / word
    if os.path.isabs(word) or ".." in Path(word).parts:
        raise UsageError(
            f"ClickHouse looks for {word} inside {scripts}; "
            "name a script there, or set <execute_direct>0</execute_direct>"
        )
    if not script.is_file():
        fix = (
            "set <execute_direct>0</execute_direct>"
            if word == "chudf"
            else "put it there, or pass the server's user_scripts_path as --scripts-dir"
        )
        raise UsageError(f"ClickHouse will not find {script}; {fix}")
    if not os.access(script, os.X_OK):
        raise UsageError(f"{script} is not executable; run `chmod +x {shlex.quote(str(script))}`")
    return [script, _interpreter(script)]


def _is_binary(program: Path) -> bool:
    with program.open("rb") as file:
        return file.read(2) != b"#!"


def _words_for_chudf(program: Path | None, rest: list[str]) -> list[str] | None:
    """None unless the program is chudf, or a script that names chudf on its #! line."""
    if program and is_chudf(program):
        return rest
    if program and is_python_script(program) and is_chudf(_interpreter(program)):
        return [os.path.abspath(program), *rest]
    return None


def _read_shell_command(words: list[str]) -> tuple[list[str] | None, dict[str, str]]:
    words, variables = list(map(os.path.expandvars, words)), {}
    for index, word in enumerate(words):
        found = shutil.which(word)
        rest = list(takewhile(lambda word: word not in _SHELL_OPERATORS, words[index + 1 :]))
        if assignment := _ASSIGNMENT.fullmatch(word):
            variables[assignment[1]] = assignment[2]
        elif (ours := _words_for_chudf(Path(found) if found else None, rest)) is not None:
            return ours, variables
    return None, variables


def _in_place(word: str, descriptor: Path, caveats: list[str]) -> str:
    """Files are often checked before they are copied to where the command expects them."""
    beside = descriptor.parent / Path(word).name
    is_elsewhere = os.path.isabs(word) and Path(word).resolve() != beside.resolve()
    is_missing_script = beside.is_file() and is_python_script(beside) and not os.path.exists(word)
    if beside != descriptor and not is_missing_script:
        return word
    if is_elsewhere:
        caveats.append(f"the command runs {word}, so copy {beside.name} there")
    return str(beside)


def _default_literals(spec: Spec) -> dict[str | None, str]:
    return {name: write_literal(type, default_value(type)) for name, type in spec["parameters"]}


def run_words(spec: Spec) -> list[str]:
    """Start the descriptor's function, whatever its command is."""
    options = [f"--param={name}={literal}" for name, literal in _default_literals(spec).items()]
    return ["run", *options, "--", os.path.abspath(spec["path"]), spec["name"]]


def start_of(spec: Spec, started: list[Path]) -> Start:
    """`started` are the function's programs. Only our own binary is ever run, because under sudo
    the command itself would run as root, and the server's user may have written it."""
    descriptor = Path(spec["path"]).absolute()
    caveats: list[str] = []
    literals = _default_literals(spec)
    words = [
        re.sub(r"\{([^{}]*)\}", lambda found: literals.get(found[1], found[0]), word)
        for word in spec["command_words"]
    ]
    if spec["execute_direct"]:
        ours, variables = _words_for_chudf(started[0], words[1:]), dict[str, str]()
    else:
        ours, variables = _read_shell_command(words)
    variables = {name: text for name, text in variables.items() if name in _OUR_VARIABLES}
    if ours is None and started and _is_binary(started[0]) and "chudf" not in spec["command"]:
        raise UsageError(
            f"<command> starts {started[0]}, which is not chudf; "
            f"name a Python script whose first line is #!{this_binary()}"
        )
    if not ours or (ours[0] != "run" and not is_python_script(ours[0])):
        # A launcher, or some other wrapper, is taken to run its own function.
        return Start(run_words(spec), variables, [])
    if not spec["execute_direct"]:
        ours = [_in_place(word, descriptor, caveats) for word in ours]
    is_searching = ours[0] != "run" and "CHUDF_DESCRIPTORS" not in variables
    if is_searching and not finds_descriptor(*map(os.fsencode, ours)):
        variables["CHUDF_DESCRIPTORS"] = re.sub(r"[][*?{}\\]", r"\\\g<0>", str(descriptor))
        caveats.append(
            "the script will not find this descriptor; move it beside the script or into "
            "/etc/clickhouse-server, or set CHUDF_DESCRIPTORS for the server"
        )
    return Start(ours, variables, caveats)
