"""The installed packages that a release's code can depend on."""

from __future__ import annotations

import ast
import re
import site
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

# They share a venv with the functions, and are upgraded with chudf.
_TOOLS = ("chudf", "chdb", "chdb-core", "pip", "setuptools", "wheel", "uv")


def canonical(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def _text(path: Path) -> str:
    return path.read_text("utf-8", "replace") if path.is_file() else ""


def installed(venv: str | None) -> dict[str, Path]:
    """The metadata folder of each package, by its canonical name."""
    system = map(Path, site.getsitepackages([sys.base_prefix]))
    folders = [*Path(venv).glob("lib/*/site-packages")] if venv else [*system]
    found = (path for folder in reversed(folders) for path in sorted(folder.glob("*-*.*-info")))
    return {canonical(path.name.partition("-")[0]): path for path in found}


def _with_requirements(names: Iterable[str], found: dict[str, Path]) -> set[str]:
    """Extras are left out, except chudf's. Not importlib.metadata, which takes seconds."""
    reached, pending = set(), list(names)
    while pending:
        name = pending.pop()
        if name in found and name not in reached:
            reached.add(name)
            lines = re.findall(
                r"(?m)^Requires-Dist: *([\w.-]+)(.*)", _text(found[name] / "METADATA")
            )
            pending += [
                canonical(each) for each, rest in lines if name == "chudf" or "extra" not in rest
            ]
    return reached


def modules_of(metadata: Path) -> set[str]:
    listed = _text(metadata / "top_level.txt") or _text(metadata / "RECORD")
    return set(re.findall(r"(?m)^\w+", listed))


def _imports(files: Iterable[Path]) -> set[str]:
    """The top-level names in all import statements, also those that run late."""
    names: list[str] = []
    for file in files:
        with suppress(SyntaxError, ValueError):  # An included file need not be a module.
            for node in ast.walk(ast.parse(file.read_bytes())):
                if isinstance(node, ast.Import):
                    names += [alias.name for alias in node.names]
                elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                    names.append(node.module)
    return {name.partition(".")[0] for name in names}


def used(venv: str | None, code: Path) -> dict[str, Path]:
    """As `installed`, less what is there only for chudf or for the system, unless the code in that
    folder imports it. The rest of a venv counts whole, since a pickle can import any of it."""
    found = installed(venv)
    others = _with_requirements(_TOOLS, found) if venv else set(found)
    imports = _imports(path for path in code.rglob("*.py") if path.is_file()) if others else set()
    imported = {name for name in others if imports & modules_of(found[name])}
    roots = (found.keys() - others | imported) - {"chudf"}
    others_than_chudf = {name: path for name, path in found.items() if name != "chudf"}
    return {name: found[name] for name in sorted(_with_requirements(roots, others_than_chudf))}


def versions(packages: dict[str, Path]) -> dict[str, str]:
    return {name: path.stem.split("-")[1] for name, path in packages.items()}
