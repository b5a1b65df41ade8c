"""What a command is given to install: a .py file or a project."""

from __future__ import annotations

import json
import os
from pathlib import Path
from typing import NamedTuple

from _chudf import UsageError
from chudf._function.project import Project, import_name


class Target(NamedTuple):
    name: str  # Its identity on a server.
    path: Path  # The file, or the project's folder.
    root: Path  # The folder that its imports start from.
    files: list[Path]  # The modules that hold its functions.
    pyproject: str = ""  # As much of the project's file as a copy needs in order to load.

    @property
    def is_project(self) -> bool:
        return self.path.is_dir()

    def top_of(self, file: Path) -> Path:
        """The outermost package that holds the file, or else the file."""
        return self.root / file.relative_to(self.root).parts[0]

    def in_copy(self, code: Path) -> Path:
        """The same target, in a copy of its root."""
        return code if self.is_project else code / self.path.relative_to(self.root)


def _pyproject(modules: list[str]) -> str:
    return f"[tool.chudf]\nfunctions = {json.dumps(modules, ensure_ascii=False)}\n"


def name_of(given: str | Path) -> str:
    """Only a project has to exist for that."""
    if os.path.isfile(Path(given, "pyproject.toml")):
        return Project(str(given)).name
    name = Path(given).name
    return name[:-3] if name.lower().endswith(".py") else name


def script_name(path: Path) -> str:
    """What SQL calls it in executable()."""
    return f"{name_of(path)}.py" if path.is_dir() else path.name


def root_of(path: Path) -> Path:
    """What Declaration.file_in takes, for a target that runs where it is."""
    return read_target(path).root if path.is_dir() else path.absolute()


def read_target(given: str | Path) -> Target:
    path = Path(os.path.abspath(given))
    if path.is_dir():
        project = Project(str(given))
        root, files = project.locate()
        modules = [Path(root, file) for file in files]
        return Target(project.name, path, Path(root), modules, _pyproject(project.modules))
    if path.suffix.lower() != ".py" or not path.is_file():
        raise UsageError(f"{given} {'is not a .py file' if path.exists() else 'is missing'}")
    found = import_name(str(path))
    if not found:
        return Target(name_of(given), path, path.parent, [path])
    home = Path(found[0])
    is_marked = all(
        (each / "__init__.py").is_file() for each in path.parents if home in each.parents
    )
    return Target(name_of(given), path, home, [path], "" if is_marked else _pyproject([found[1]]))
