"""The files of the packages that a bundle carries."""

from __future__ import annotations

import csv
import json
import sys
from collections.abc import Iterator
from pathlib import Path

from chudf._deploy import contents, packages

_SOURCE = "direct_url.json"  # Where a package came from, which can hold a password.


def _walk(path: Path) -> Iterator[Path]:
    if path.is_file():
        yield path
    elif path.is_dir() and path.name != "__pycache__":
        for child in sorted(path.iterdir()):
            yield from _walk(child)


def _owned(metadata: Path) -> set[Path]:
    """Programs are left out, as they lie outside the packages' folder."""
    home, record = metadata.parent, metadata / "RECORD"
    if record.is_file():
        rows = csv.reader(record.read_text("utf-8", "surrogateescape").splitlines())
        tops = [home / row[0] for row in rows if row and not row[0].startswith(("../", "/"))]
    else:  # A distribution's own packages have no such list.
        modules = packages.modules_of(metadata)
        tops = [path for path in home.iterdir() if path.name.partition(".")[0] in modules]
    paths = (path for top in (metadata, *tops) for path in _walk(top))
    return {path for path in paths if "__pycache__" not in path.parts}


def _is_editable(metadata: Path) -> bool:
    source = metadata / _SOURCE
    return source.is_file() and bool(
        json.loads(source.read_bytes()).get("dir_info", {}).get("editable")
    )


def _loose(home: Path, owned: set[Path]) -> Iterator[Path]:
    """What someone has put into a venv by hand."""
    for path in _walk(home):
        steps = [] if path in owned else [path, *path.parents][: len(path.parts) - len(home.parts)]
        if steps and not any(map(contents.is_unwanted, steps)):
            yield path


def of(venv: str | None, code: Path) -> dict[Path, Path]:
    """Those of packages.used, by their paths within site-packages."""
    found: dict[Path, Path] = {}
    used = packages.used(venv, code)
    owned = {each: _owned(each) for each in (packages.installed(venv) if venv else used).values()}
    for name, metadata in used.items():
        if _is_editable(metadata):
            message = f"{name} is installed as editable, so it is left out"
            print(f"chudf: warning: {message}", file=sys.stderr)
            continue
        paths = sorted(owned[metadata] - {metadata / _SOURCE})
        found.update({path.relative_to(metadata.parent): path for path in paths})
    everyones = set[Path]().union(*owned.values())
    for home in Path(venv).glob("lib/*/site-packages") if venv else ():
        found.update({path.relative_to(home): path for path in _loose(home, everyones)})
    return found
