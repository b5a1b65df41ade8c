"""Starts `chudf call` again, in the venv of a file that declares its dependencies."""

from __future__ import annotations

import os
from pathlib import Path

from chudf._deploy import dependencies, probe

_CHOOSING = "CHUDF_CHOOSE_VENV_OF"  # See cli/call.c.


def main(args: list[str]) -> int:
    venv = dependencies.choose_venv(Path(os.environ.pop(_CHOOSING)), None)
    chosen = {_CHOOSING: "", **({"CHUDF_VENV": venv} if venv else {})}
    binary = probe.this_binary()
    os.execve(binary, [binary, "call", *args], {**os.environ, **chosen})
