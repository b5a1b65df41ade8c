"""Reads a file's `# /// script` block (PEP 723), and tells what of it this environment lacks."""

from __future__ import annotations

import importlib
import os
import sys
import sysconfig
import tokenize
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from _chudf import UsageError
from chudf._deploy.probe import SCRIPT_BLOCK, Needs


def pip_wheel() -> Path | None:
    """The one that `python -m venv` would install. pip runs from it as it is."""
    folders = (
        sysconfig.get_config_var("WHEEL_PKG_DIR"),
        Path(sysconfig.get_path("stdlib"), "ensurepip/_bundled"),
    )
    wheels = (wheel for folder in folders if folder for wheel in Path(folder).glob("pip-*.whl"))
    return next(wheels, None)


def _library(name: str) -> Any:
    """chudf depends on no package, but pip carries those that read this metadata."""
    sys.path.extend(map(str, filter(None, [pip_wheel()])))
    for module in (name, f"pip._vendor.{name}"):
        try:
            return importlib.import_module(module)
        except ImportError:
            continue
    package = name.partition(".")[0]
    raise UsageError(
        f"reading it needs pip or {package}; install python3-venv, or {package} itself"
    )


def _toml_text(source: str) -> str:
    """Its lines keep their numbers, for the parser's errors."""
    lines = [line.rstrip() for line in source.split("\n")]
    if SCRIPT_BLOCK not in lines:
        return ""
    first = end = lines.index(SCRIPT_BLOCK) + 1
    for number in range(first, len(lines)):
        if lines[number] != "#" and not lines[number].startswith("# "):
            break
        if lines[number] == "# ///":
            end = number + 1
    if end == first:
        raise UsageError(
            "it has no end; start each of its lines with `# `, and the last is `# ///`"
        )
    return "\n" * first + "\n".join(line[2:] for line in lines[first : end - 1])


def _is_met(requirement: Any, seen: set[str]) -> bool:
    from importlib import metadata

    if str(requirement) in seen:
        return True
    seen.add(str(requirement))
    try:
        found = metadata.distribution(requirement.name)
    except metadata.PackageNotFoundError:
        return False
    return requirement.specifier.contains(found.version, prereleases=True) and all(
        _is_met(further, seen) for further in _applying(found.requires or [], requirement.extras)
    )


def _applying(texts: list[str], extras: set[str]) -> Iterator[Any]:
    """The requirements for this machine. The binary is chudf, so no index is asked for that."""
    for requirement in map(_library("packaging.requirements").Requirement, texts):
        marker = requirement.marker
        applies = not marker or any(marker.evaluate({"extra": extra}) for extra in extras or [""])
        if applies and requirement.name.lower() != "chudf":
            yield requirement


def _needs(source: str) -> Needs:
    table = _library("tomllib" if sys.version_info >= (3, 11) else "tomli").loads(
        _toml_text(source)
    )
    listed, python = table.get("dependencies", []), table.get("requires-python", "")
    if not isinstance(listed, list) or not all(isinstance(each, str) for each in [*listed, python]):
        raise UsageError('write dependencies = ["name>=1.0"] and requires-python = ">=3.9"')
    requirements = list(_applying(listed, set()))
    versions = _library("packaging.specifiers").SpecifierSet(python)
    is_this_python = versions.contains("{}.{}.{}".format(*sys.version_info))
    tools = table.get("tool")
    return Needs(
        dependencies=sorted(map(str, requirements)),
        uv_settings=repr(tools["uv"]) if isinstance(tools, dict) and tools.get("uv") else "",
        unmet=[str(each) for each in requirements if not _is_met(each, set())],
        unmet_python="" if is_this_python else f"Python {python}",
        read_by=os.geteuid(),
    )


def read_needs(path: str) -> Needs:
    try:
        with tokenize.open(path) as file:
            return _needs(file.read())
    except (UsageError, ValueError, SyntaxError) as error:
        reason = " ".join(str(error).split())
        raise UsageError(f"{path}: cannot use the `{SCRIPT_BLOCK}` block: {reason}") from None
