"""Whether ClickHouse can start a descriptor's command, and the command find its descriptor."""

from __future__ import annotations

import os
import shlex
import shutil
from pathlib import Path
from typing import TYPE_CHECKING

from _chudf import UsageError
from chudf._deploy.hazards import is_chudf
from chudf._deploy.layout import DEFAULT_CONFIG
from chudf._deploy.probe import this_binary

if TYPE_CHECKING:
    from _chudf import Spec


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


def is_out_of_reach(descriptor: Path, started: list[Path]) -> bool:
    """Whether a #! script would miss its descriptor, and so run on its hints alone."""
    if len(set(started)) != 2 or not is_chudf(started[1]) or os.environ.get("CHUDF_DESCRIPTORS"):
        return False
    folder = descriptor.absolute().parent.resolve()
    beside = (started[0].parent.resolve(), started[0].resolve().parent)
    return folder not in beside and DEFAULT_CONFIG.resolve() not in (folder, folder.parent)
