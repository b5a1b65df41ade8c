"""Chooses the venv of a file or a project that may declare its dependencies."""

from __future__ import annotations

import codecs
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from _chudf import UsageError
from chudf._deploy import probe
from chudf._deploy.outcome import Request
from chudf._function.project import PYPROJECT

if TYPE_CHECKING:
    from chudf._deploy.venvs import Store


def _find_block(path: Path) -> bool:
    """Whether the file has one. It refuses two, and leaves an unreadable file to loading."""
    try:
        source = path.read_bytes().removeprefix(codecs.BOM_UTF8)
    except OSError:
        return False
    lines = enumerate(source.splitlines(), 1)
    starts = [number for number, line in lines if line.rstrip() == probe.SCRIPT_BLOCK.encode()]
    if len(starts) > 1:
        raise UsageError(
            f"{path}:{starts[1]}: a second `{probe.SCRIPT_BLOCK}` block; PEP 723 allows one, so "
            f"merge it into that of line {starts[0]}"
        )
    return bool(starts)


def _warn(message: str) -> None:
    print(f"chudf: warning: {message}", file=sys.stderr)


def declares_packages(source: Path) -> bool:
    """A script's block counts even with none. A project with none uses its venv's."""
    return (
        bool(probe.read_needs(source, None).dependencies)
        if source.is_dir()
        else _find_block(source)
    )


def isolated_venv(source: Path, store: Store | None) -> str:
    """Of the declared dependencies alone. With no `store`, it is kept in the user's cache."""
    from chudf._deploy.venvs import user_store

    _find_block(source)
    needs = probe.read_needs(source, None)
    if needs.read_by != os.geteuid():
        raise UsageError(
            f"the server's user could have changed {source}, so root will not install its "
            "dependencies; use a copy that only you can change"
        )
    if needs.unmet_python:
        raise UsageError(
            f"{source} needs {needs.unmet_python}, but this chudf embeds "
            f"{sys.version.split()[0]}; use a chudf that was built for that Python"
        )
    venv = (store or user_store()).venv_for(needs, source)
    if needs.lock and (unmet := probe.read_needs(source, venv).unmet):
        raise UsageError(
            f"{source / needs.lock} is out of date, as it does not give {unmet[0]}; lock again"
        )
    return venv


def choose_venv(
    source: Path, venv: str | None, store: Store | None = None, copy: Path | None = None
) -> str | None:
    """The given or usual venv if the file, or its `copy`, imports there. Otherwise its own.

    A project with a lock file gets the usual venv only if that has the locked versions.
    """
    if not _find_block(source) and not (source / PYPROJECT).is_file():
        return venv
    try:
        needs = probe.read_needs(source, venv)
        unmet = ", ".join(filter(None, [needs.unmet_python, *needs.unmet]))
        problem = unmet and f"{source} needs {unmet}, which its environment lacks"
    except probe.LoadError as error:
        problem = str(error)
    if problem and not venv:
        from chudf._deploy.script_metadata import lock_of

        # The copy lacks the modules beside the file, and the file what is included from elsewhere.
        if lock_of(source) or not any(map(probe.imports, filter(None, [copy, source]))):
            return isolated_venv(source, store)
    if problem:
        _warn(problem)
    return venv


def load_file(
    path: Path, venv: str | None, naming: str = probe.BY_VARIABLE, compiling: Request | None = None
) -> probe.Loaded:
    """probe.load_file, for a command that installs nothing on a server."""
    return probe.load_file(path, choose_venv(path, venv), naming, compiling)
