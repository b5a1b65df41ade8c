"""All that a bundled release needs besides its code. runtime/bundled.c knows these places too.

RELEASE/python/bin/chudf            the worker, which only the loader can start
RELEASE/python/bin/python3          a link to that, which is sys.executable
RELEASE/python/lib/ld.so            the loader, with each shared library beside it
RELEASE/python/lib/python3.X/       the standard library, and the packages
RELEASE/python/share/zoneinfo/      the time zones
"""

from __future__ import annotations

import importlib.util
import marshal
import os
import pkgutil
import site
import sys
import sysconfig
import warnings
import zoneinfo
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path

from _chudf import UsageError
from chudf._deploy import contents, files, shared_libraries
from chudf._deploy.probe import this_binary
from chudf._function import vendored

FOLDER = "python"
BINARY = f"{FOLDER}/bin/chudf"
# A word that starts with a slash is a path within the release.
COMMAND = (
    f"/{FOLDER}/lib/ld.so",
    "--inhibit-cache",
    "--library-path",
    "$ORIGIN/../lib",
    f"/{BINARY}",
)

# Tests, tools for developers, NIS, windows, and what the builder's machine has added.
_NOT_FOR_WORKERS = (
    *("test", "_test*", "_ctypes_test.*", "_xxtestfuzz.*", "xxlimited*"),
    *("config-*", "ensurepip", "idlelib", "lib2to3", "pydoc_data", "nis.*"),
    *("tkinter", "_tkinter.*", "turtle.py", "turtledemo"),
    *("site-packages", "dist-packages", "sitecustomize.py", "EXTERNALLY-MANAGED", "__pycache__"),
)
# No file names these as needed. The first serves kernels, and the rest the C library itself.
_OPENED_LATE = (
    *("libpcre2-8.so.0", "libgcc_s.so.1", "libnss_dns.so.2", "libnss_files.so.2"),
    *("libdl.so.2", "libpthread.so.0", "librt.so.1", "libutil.so.1"),
)
_UNCHECKED_HASH = b"\1\0\0\0"
_BYTECODE_HEADER = 16


def command_in(release: Path) -> list[str]:
    return [f"{release}{word}" if word.startswith("/") else word for word in COMMAND]


def _walk(folder: Path, left_out: Collection[str]) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if not any(map(path.match, left_out)):
            yield from _walk(path, left_out) if path.is_dir() else filter(Path.is_file, [path])


def _cached_code(module: Path, source: bytes) -> bytes | None:
    """What Python has already compiled of exactly this source."""
    try:
        cached, status = (
            Path(importlib.util.cache_from_source(str(module))).read_bytes(),
            module.stat(),
        )
    except OSError:
        return None
    stamp = b"".join(
        (int(n) % 2**32).to_bytes(4, "little") for n in (status.st_mtime, status.st_size)
    )
    is_current = cached[8:_BYTECODE_HEADER] in (stamp, importlib.util.source_hash(source))
    is_ours = cached.startswith(importlib.util.MAGIC_NUMBER)
    return cached[_BYTECODE_HEADER:] if is_current and is_ours else None


def write_bytecode(module: Path, original: Path | None = None) -> None:
    """A worker cannot write it. It is never checked, since copying a bundle changes its times."""
    source = module.read_bytes()
    code = original and _cached_code(original, source)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            code = code or marshal.dumps(compile(source, module.name, "exec", dont_inherit=True))
    except (SyntaxError, ValueError):
        return  # It is a template, or is for another Python.
    path = module.parent / "__pycache__" / f"{module.stem}.{sys.implementation.cache_tag}.pyc"
    path.parent.mkdir(exist_ok=True)
    path.unlink(missing_ok=True)
    header = importlib.util.MAGIC_NUMBER + _UNCHECKED_HASH + importlib.util.source_hash(source)
    files.write(path, header + code, is_durable=False)


class Runtime:
    """Fills the folder of a release."""

    def __init__(self, release: Path) -> None:
        self._root = release / FOLDER
        self.origins: dict[Path, Path] = {}  # Of each copy.
        self._add(Path(this_binary()), release / BINARY).chmod(0o644)
        (self._root / "bin/python3").symlink_to("chudf")
        self._add(shared_libraries.loader(), self._root / "lib/ld.so").chmod(0o755)
        self._add_libraries(shared_libraries.needed_by(Path(this_binary())).found)
        self.add_opened(filter(None, map(shared_libraries.find, _OPENED_LATE)))
        self._add_standard_library()
        self._add_zones()

    def _add(self, source: Path, copy: Path) -> Path:
        files.copy(source, copy)
        contents.settle(copy, is_program=bool(source.stat().st_mode & 0o100))
        if copy.suffix == ".py":
            write_bytecode(copy, source)
        self.origins[copy] = source
        return copy

    def _add_libraries(self, libraries: Mapping[str, Path]) -> None:
        for name, path in libraries.items():
            if self._root / "lib" / name not in self.origins:
                self._add(path, self._root / "lib" / name)

    def add_opened(self, libraries: Iterable[Path], code: Iterable[Path] = ()) -> None:
        """Libraries that code opens by name, as through ctypes."""
        modules = (path for copy, path in self.origins.items() if copy.parent != self._root / "lib")
        carried = (
            path for path in (*modules, *code, shared_libraries.loader()) if ".so" in path.name
        )
        places = set(map(os.path.realpath, carried))
        for path in (each for each in libraries if os.path.realpath(each) not in places):
            needed = {path.name: path, **shared_libraries.needed_by(path).found}
            self._add_libraries(
                {n: p for n, p in needed.items() if os.path.realpath(p) not in places}
            )

    def _add_standard_library(self) -> None:
        folder = Path(sysconfig.get_path("stdlib"))
        target = self._root / sys.platlibdir / folder.name
        for path in _walk(folder, _NOT_FOR_WORKERS):
            if shared_libraries.is_library(path):
                listing = shared_libraries.needed_by(path)
                if listing.missing:
                    continue  # This Python cannot import it either.
                self._add_libraries(listing.found)
            self._add(path, target / path.relative_to(folder))
        if sys.version_info < (3, 11):
            self._add_toml_reader(target / "tomli")

    def _add_toml_reader(self, target: Path) -> None:
        """A worker reads its project's pyproject.toml, and a bundle has no pip to lend this."""
        package = vendored.library("tomli")
        target.mkdir()
        for name in {"__init__", *(one.name for one in pkgutil.iter_modules(package.__path__))}:
            module = target / f"{name}.py"
            source = pkgutil.get_data(package.__name__, module.name) or b""
            files.write(module, source, is_durable=False)
            contents.settle(module, is_program=False)
            write_bytecode(module)

    def _add_zones(self) -> None:
        folder = next((Path(each) for each in zoneinfo.TZPATH if Path(each, "UTC").exists()), None)
        if not folder:
            raise UsageError("this machine has no time zones to put in a bundle; install tzdata")
        for path in _walk(folder, ("posix", "right", "localtime", "posixrules")):
            self._add(path, self._root / "share/zoneinfo" / path.relative_to(folder))

    def add_packages(self, sources: Mapping[Path, Path]) -> None:
        """`sources` gives the file for each path within site-packages."""
        target = Path(site.getsitepackages([str(self._root)])[-1])
        by_package: dict[str, list[Path]] = {}
        for name, source in sources.items():
            self._add(source, target / name)
            by_package.setdefault(name.parts[0], []).append(source)
        for members in by_package.values():
            self.add_needed(members, sources.values(), may_be_optional=True)

    def add_needed(
        self, members: Iterable[Path], carried: Collection[Path], may_be_optional: bool = False
    ) -> None:
        """Adds what the libraries among `members` need, apart from the files that are `carried`."""
        libraries = list(filter(shared_libraries.is_library, members))
        siblings = [path for path in carried if ".so" in path.name] if libraries else []
        names, places = {path.name for path in siblings}, set(map(os.path.realpath, siblings))
        problems = []
        for library in libraries:
            found, missing = shared_libraries.needed_by(library)
            self._add_libraries(
                {n: p for n, p in found.items() if os.path.realpath(p) not in places}
            )
            # A package may load one of its libraries first, so that another finds it.
            if missing := [name for name in missing if name not in names]:
                problems.append(f"{library} needs {', '.join(missing)}, which this machine lacks")
        # Numba, for one, has a module for each library of threads, and uses one that loads.
        if problems and not (may_be_optional and len(problems) < len(libraries)):
            raise UsageError(f"{problems[0]}; install that, or name its folder in LD_LIBRARY_PATH")
        for problem in problems:
            print(f"chudf: warning: {problem}, so it will not load", file=sys.stderr)
