"""The code of a release: a target, the modules that it imports, and what the user includes."""

from __future__ import annotations

import hashlib
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from importlib.machinery import all_suffixes
from pathlib import Path

from _chudf import UsageError
from chudf._deploy import files
from chudf._deploy.layout import Place
from chudf._deploy.target import Target
from chudf._function.kernel import FOLDER
from chudf._function.project import PYPROJECT

_LEFT_OUT = re.compile(rf"__pycache__|{FOLDER}|\.(git|hg|svn|\w+_cache|ipynb_checkpoints)")
_SECRET = re.compile(
    r"\.env\..*|.*\.env|\.(envrc|netrc|pypirc|pgpass|ssh|aws)|\.?secrets\.(toml|json|ya?ml)"
)
_PRIVATE_KEY = re.compile(rb"(?m)^-----BEGIN [A-Z ]*PRIVATE KEY|\"private_key\": *\"-----BEGIN")
_LARGEST_KEY_FILE = 1 << 16
# Bytecode holds its module's time, so releases can share a module only if that is the same in all.
_MODULE_TIME = 1_000_000_000


def _is_secret(path: Path) -> bool:
    if _SECRET.fullmatch(path.name):
        return True
    is_small = path.is_file() and path.stat().st_size < _LARGEST_KEY_FILE
    return is_small and path.suffix != ".py" and bool(_PRIVATE_KEY.search(path.read_bytes()))


def is_unwanted(path: Path) -> bool:
    """For a file or folder that nobody named."""
    return bool(_LEFT_OUT.fullmatch(path.name)) or _is_secret(path)


def settle(copy: Path, is_program: bool) -> None:
    """Lets any user read a copy, and releases share it."""
    copy.chmod(0o755 if is_program else 0o644)
    if copy.suffix == ".py":
        os.utime(copy, (_MODULE_TIME, _MODULE_TIME))


class Contents:
    """Copies a target into the folder `code`. What lies under its root keeps its path there."""

    def __init__(self, target: Target, includes: Sequence[Path], code: Path, place: Place) -> None:
        self._target, self._code, self._place = target, code, place
        self._origins: dict[Path, Path] = {}
        self._secrets: list[Path] = []
        self._add_modules(target.files)
        # In a package, only what lies in that package has a place of its own.
        is_in_package = not target.is_project and target.root != target.path.parent
        home = target.top_of(target.path) if is_in_package else target.root
        beside = target.in_copy(code).parent if is_in_package else code
        for given in includes:
            path = Path(os.path.abspath(given))
            if path.is_relative_to(home):
                self._add(path, code / path.relative_to(target.root))
            else:
                self._add(path, beside / path.name)
        self._written = []
        if target.pyproject and code / PYPROJECT not in self._origins:
            files.write(code / PYPROJECT, target.pyproject.encode())
            self._written.append(code / PYPROJECT)

    @property
    def names(self) -> list[Path]:
        return sorted(path.relative_to(self._code) for path in [*self._origins, *self._written])

    @property
    def secrets(self) -> list[Path]:
        """What a folder held that is copied only if it is named itself."""
        copied = set(self._origins.values())
        return [path for path in dict.fromkeys(self._secrets) if path not in copied]

    def add_imported(self, modules: Sequence[str]) -> None:
        """Users' code, which may run with fewer rights than we do, has chosen them."""
        count = len(self._origins)
        paths = [Path(os.path.abspath(module)) for module in modules]
        is_module = tuple(all_suffixes())
        self._add_modules(
            p for p in paths if p.is_relative_to(self._target.root) and p.name.endswith(is_module)
        )
        if len(self._origins) == count:
            raise UsageError(f"cannot copy the imported {modules[0]}; name it with --include")

    def _add_modules(self, modules: Iterable[Path]) -> None:
        """A project's packages go whole, with their data."""
        root = self._target.root
        for module in modules:
            markers = (each / "__init__.py" for each in module.parents if root in each.parents)
            parts = [module, *filter(Path.is_file, markers)]
            for path in [self._target.top_of(module)] if self._target.is_project else parts:
                self._add(path, self._code / path.relative_to(root))

    def _walk(self, path: Path, above: tuple[Path, ...] = ()) -> Iterator[Path]:
        if path.is_file():
            yield path
        elif not path.is_dir():
            problem = "is not a file or folder" if path.exists() else "does not exist"
            raise UsageError(f"{path} {problem}")
        elif path.resolve() in above:
            raise UsageError(f"{path} is a link to a folder that holds it")
        else:
            for child in sorted(path.iterdir()):
                if _LEFT_OUT.fullmatch(child.name) or (child / "pyvenv.cfg").exists():
                    continue
                if _is_secret(child):
                    self._secrets.append(child)
                else:
                    yield from self._walk(child, (*above, path.resolve()))

    def _add(self, source: Path, destination: Path) -> None:
        if self._place.releases.is_relative_to(source.resolve()):
            raise UsageError(f"{source} holds what is installed; include only what the code needs")
        # Inside user_scripts, executable() could start an included program.
        keep_programs = not self._place.releases.is_relative_to(self._place.scripts)
        for file in self._walk(source):
            copied = destination / file.relative_to(source)
            if copied not in self._origins:
                files.copy(file, copied)
                settle(copied, keep_programs and bool(file.stat().st_mode & 0o100))
            if not self._origins.setdefault(copied, file).samefile(file):
                raise UsageError(f"{self._origins[copied]} and {file} would get the same name")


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
