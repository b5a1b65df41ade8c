"""Reads what a file's `# /// script` block (PEP 723) or a project declares that it needs, and
tells what of it this environment lacks."""

from __future__ import annotations

import hashlib
import os
import sys
import tokenize
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from _chudf import UsageError
from chudf._deploy.packages import canonical
from chudf._deploy.probe import SCRIPT_BLOCK, Needs
from chudf._function.project import Project
from chudf._function.vendored import library, parse_toml, read_toml

_LOCKS = {"uv.lock": "package", "pylock.toml": "packages"}  # With the key of each one's list.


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


def _is_met(requirement: Any, seen: dict[str, tuple[str, str]]) -> bool:
    """`seen` gains the name and the installed version for each requirement on the way."""
    from importlib import metadata

    if str(requirement) in seen:
        return True
    try:
        found = metadata.distribution(requirement.name)
    except metadata.PackageNotFoundError:
        return False
    seen[str(requirement)] = canonical(requirement.name), found.version
    return requirement.specifier.contains(found.version, prereleases=True) and all(
        _is_met(further, seen) for further in _applying(found.requires or [], requirement.extras)
    )


def _applying(texts: list[str], extras: set[str]) -> Iterator[Any]:
    """The requirements for this machine. The binary is chudf, so no index is asked for that."""
    for requirement in map(library("packaging.requirements").Requirement, texts):
        marker = requirement.marker
        applies = not marker or any(marker.evaluate({"extra": extra}) for extra in extras or [""])
        if applies and requirement.name.lower() != "chudf":
            yield requirement


def _unlocked(requirements: list[Any], lock: Path) -> list[str]:
    """The packages that they lead to, where the lock lacks the version that is installed."""
    seen: dict[str, tuple[str, str]] = {}
    for requirement in requirements:
        _is_met(requirement, seen)
    version_of = library("packaging.version").parse
    locked: dict[str, list[str | None]] = {}
    for package in read_toml(str(lock)).get(_LOCKS[lock.name], []):
        locked.setdefault(canonical(package["name"]), []).append(package.get("version"))
    return [
        f"{name} as in {lock.name}"
        for name, version in sorted(set(seen.values()))
        if all(each and version_of(each) != version_of(version) for each in locked.get(name, []))
    ]


def _needs(table: dict[str, Any], tools: object, lock: Path | None = None) -> Needs:
    listed, python = table.get("dependencies", []), table.get("requires-python", "")
    if not isinstance(listed, list) or not all(isinstance(each, str) for each in [*listed, python]):
        raise UsageError('write dependencies = ["name>=1.0"] and requires-python = ">=3.9"')
    if "dependencies" in table.get("dynamic", ()):
        raise UsageError("they are dynamic; list them under [project], or name a venv")
    requirements = list(_applying(listed, set()))
    versions = library("packaging.specifiers").SpecifierSet(python)
    is_this_python = versions.contains("{}.{}.{}".format(*sys.version_info))
    unmet = [str(each) for each in requirements if not _is_met(each, {})]
    return Needs(
        dependencies=sorted(map(str, requirements)),
        uv_settings=repr(tools["uv"]) if isinstance(tools, dict) and tools.get("uv") else "",
        unmet=[*unmet, *(_unlocked(requirements, lock) if lock else [])],
        unmet_python="" if is_this_python else f"Python {python}",
        read_by=os.geteuid(),
        lock=lock.name if lock else "",
        lock_sum=hashlib.sha256(lock.read_bytes()).hexdigest() if lock else "",
    )


def lock_of(target: Path) -> Path | None:
    return next((target / name for name in _LOCKS if (target / name).is_file()), None)


def read_needs(path: str) -> Needs:
    project = Project(path) if os.path.isdir(path) else None
    try:
        if project:
            return _needs(project.table, project.tools, lock_of(Path(path)))
        with tokenize.open(path) as file:
            table = parse_toml(_toml_text(file.read()))
        return _needs(table, table.get("tool"))
    except (UsageError, ValueError, SyntaxError, KeyError, TypeError) as error:
        what = "its dependencies" if project else f"the `{SCRIPT_BLOCK}` block"
        raise UsageError(f"{path}: cannot use {what}: {' '.join(str(error).split())}") from None
