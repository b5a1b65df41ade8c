"""Projects, and the package that a file belongs to."""

from __future__ import annotations

import os
import sys

from _chudf import UsageError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

PYPROJECT = "pyproject.toml"
_FORM = '[tool.chudf] with functions = ["package.module"]'


def _is_package(folder: str) -> bool:
    return os.path.basename(folder).isidentifier() and os.path.isfile(f"{folder}/__init__.py")


def _is_taken(name: str) -> bool:
    """A package of that name would stand in for a standard module in every later import."""
    standard = getattr(sys, "stdlib_module_names", None) or [
        *sys.builtin_module_names,
        *(each.removesuffix(".py") for each in os.listdir(os.path.dirname(os.__file__))),
    ]
    return name in standard or name in ("chudf", "__main__")


class Project:
    """A folder with a pyproject.toml that names the modules of its functions."""

    def __init__(self, folder: str) -> None:
        from chudf._function.vendored import read_toml

        self.folder = os.path.abspath(folder)
        self.path = os.path.join(folder, PYPROJECT)
        if not os.path.isfile(self.path):
            raise UsageError(f"the folder {folder} has no {PYPROJECT}; add one, or name a .py file")
        document = read_toml(self.path)
        self.table: dict[str, Any] = self._table(document, "project")
        self.tools: dict[str, Any] = self._table(document, "tool")

    def _table(self, parent: dict[str, Any], name: str) -> dict[str, Any]:
        table = parent.get(name, {})
        if not isinstance(table, dict):
            raise UsageError(f"{self.path}: {name} must be a table")
        return table

    @property
    def name(self) -> str:
        name = self.table.get("name")
        if not isinstance(name, str):
            raise UsageError(f'{self.path} gives no name; add name = "..." under [project]')
        return name

    @property
    def modules(self) -> list[str]:
        settings = self._table(self.tools, "chudf")
        for key in settings.keys() - {"functions"}:
            raise UsageError(f"{self.path}: [tool.chudf] has no key {key}; write {_FORM}")
        names = settings.get("functions")
        if not names or not isinstance(names, list):
            raise UsageError(f"{self.path} lists no modules; write {_FORM}")
        for name in names:
            if not isinstance(name, str) or not all(map(str.isidentifier, name.split("."))):
                raise UsageError(f"{self.path}: {name!r} is no module's name; write {_FORM}")
            if "." in name and _is_taken(name.partition(".")[0]):
                raise UsageError(f"{self.path}: the package of {name} has a standard module's name")
        return list(dict.fromkeys(names))

    def locate(self) -> tuple[str, list[str]]:
        """The folder that holds its packages, and the path of each module within that."""
        modules, roots = self.modules, (self.folder, os.path.join(self.folder, "src"))
        root = next((each for each in roots if _file_of(modules[0], each)), roots[0])
        files = [_file_of(module, root) for module in modules]
        for module in (module for module, file in zip(modules, files) if not file):
            where = root if files[0] else f"{root} or its src"
            raise UsageError(f"{self.path}: there is no module {module} in {where}")
        return root, files


def _file_of(module: str, root: str) -> str:
    stem = module.replace(".", "/")
    files = (f"{stem}/__init__.py", f"{stem}.py")
    return next((file for file in files if os.path.isfile(os.path.join(root, file))), "")


def _project_root(folder: str) -> str | None:
    """That of the project which lists a module of the package that this folder belongs to."""
    parts: list[str] = []
    while not os.path.isfile(os.path.join(folder, PYPROJECT)):
        folder, name = os.path.split(folder)
        if not name.isidentifier():
            return None
        parts.insert(0, name)
    if parts in ([], ["src"]):
        return None
    try:
        with open(os.path.join(folder, PYPROJECT), "rb") as file:
            if b"tool.chudf" not in file.read():  # Parsing would double a worker's start.
                return None
        root, files = Project(folder).locate()
    except (UsageError, OSError):
        return None
    package = os.path.relpath(os.path.join(folder, *parts), root).partition("/")[0]
    return root if any(file.startswith(f"{package}/") for file in files) else None


def import_name(path: str) -> tuple[str, str] | None:
    """For a file in a package: the folder that holds the package, and the file's dotted name."""
    root, file = os.path.split(path)
    while _is_package(root):
        root = os.path.dirname(root)
    # Only a project can tell that a folder without an __init__.py is a package.
    root = _project_root(root) or root
    parts = os.path.relpath(path, root).removesuffix(".py").split("/")
    is_module = file.endswith(".py") and all(map(str.isidentifier, parts))
    if len(parts) == 1 or not is_module or _is_taken(parts[0]):
        return None
    return root, ".".join(parts).removesuffix(".__init__")
