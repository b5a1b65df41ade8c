"""A function's file together with what it includes."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from _chudf import UsageError
from chudf._deploy import files
from chudf._deploy.layout import Place
from chudf._function.kernel import FOLDER

_LEFT_OUT = ("__pycache__", ".git", FOLDER)
# Bytecode holds its module's time, so releases can share a module only if that is the same in all.
_MODULE_TIME = 1_000_000_000


def _walk(path: Path, above: tuple[Path, ...] = ()) -> Iterator[Path]:
    if path.is_file():
        yield path
    elif not path.is_dir():
        problem = "is not a file or folder" if path.exists() else "does not exist"
        raise UsageError(f"{path} {problem}")
    elif path.resolve() in above:
        raise UsageError(f"{path} is a link to a folder that holds it")
    else:
        for child in sorted(path.iterdir()):
            if child.name not in _LEFT_OUT and not (child / "pyvenv.cfg").exists():
                yield from _walk(child, (*above, path.resolve()))


def copy(source: Path, includes: Sequence[Path], target: Path, place: Place) -> list[Path]:
    """What lies under the source's folder keeps its path there; the rest goes beside the source.

    Returns the paths within `target`.
    """
    home = source.parent
    origins: dict[Path, Path] = {}
    for given in (source, *includes):
        root = Path(os.path.abspath(given))
        if place.releases.is_relative_to(root.resolve()):
            raise UsageError(f"{given} holds what is installed; include only what the code needs")
        base = home if root.is_relative_to(home) else root.parent
        for file in _walk(root):
            copied = target / file.relative_to(base)
            if not origins.setdefault(copied, file).samefile(file):
                raise UsageError(f"{origins[copied]} and {file} would get the same name")
    # Inside user_scripts, executable() could start an included program.
    keep_programs = not place.releases.is_relative_to(place.scripts)
    for copied, file in origins.items():
        files.copy(file, copied)
        is_program = keep_programs and file.stat().st_mode & 0o100
        copied.chmod(0o755 if is_program else 0o644)
        if copied.suffix == ".py":
            os.utime(copied, (_MODULE_TIME, _MODULE_TIME))
    return sorted(copied.relative_to(target) for copied in origins)


def _listing(folder: Path, names: Iterable[Path]) -> list[tuple[str, str]]:
    return [(str(name), files.checksum(folder / name)) for name in names]


def digest(folder: Path, names: Sequence[Path]) -> str:
    """Of those files' names, modes and content. What Python adds does not count."""
    modes = [(folder / name).stat().st_mode for name in names]
    return hashlib.sha256(ascii([_listing(folder, names), modes]).encode()).hexdigest()


def code_sum(folder: Path) -> str:
    """Of the names and content of what the user gave, so kernels do not count."""
    paths = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    names = sorted(name for name in paths if {"__pycache__", FOLDER}.isdisjoint(name.parts))
    return hashlib.sha256(ascii(_listing(folder, names)).encode()).hexdigest()
