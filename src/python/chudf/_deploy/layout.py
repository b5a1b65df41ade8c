"""Where an installed file's parts go.

CONFIG/NAME_function.xml                    what the server reads: the live release's descriptor
SCRIPTS/NAME.py                             the launcher, which also holds the history
CONFIG/chudf/NAME/RELEASE/code/             the code and its includes, outside user_scripts
CONFIG/chudf/NAME/RELEASE/code/__chudf__/   its kernels
CONFIG/chudf/NAME/RELEASE/descriptor.xml    what that code's workers read
CONFIG/chudf/NAME/RELEASE/release.json      what list and rollback need to know of it
CONFIG/chudf/.venvs/HASH/                   a venv that install built, shared by equal dependencies

A release never changes, and its descriptor's commands name it, so a query sees only one.
Files that releases or venvs have in common are hard links to one another.
A bundle has the same parts in other places; see bundle.py.
"""

from __future__ import annotations

import argparse
import fcntl
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from _chudf import UsageError, list_functions
from chudf._deploy.declaration import plain_word
from chudf._deploy.sealed import is_own
from chudf._deploy.target import name_of

DEFAULT_CONFIG = Path("/etc/clickhouse-server")
DEFAULT_SCRIPTS = Path("/var/lib/clickhouse/user_scripts")
CODE = "code"
RELEASE_DESCRIPTOR = "descriptor.xml"
RELEASE_RECORD = "release.json"
BUNDLE_CONFIG = "clickhouse.xml"
BUNDLE_SETUP = "setup.sql"
BUNDLE_SCRIPTS = "scripts"
BUNDLE_RELEASES = "releases"
_SUFFIX = "_function.xml"


class Place(NamedTuple):
    name: str
    config: Path
    scripts: Path
    is_bundle: bool = False

    @property
    def descriptor(self) -> Path:
        return self.config / f"{self.name}{_SUFFIX}"

    @property
    def launcher(self) -> Path:
        return self.scripts / f"{self.name}.py"

    @property
    def releases(self) -> Path:
        """In a bundle, all targets share it."""
        return self.config / (BUNDLE_RELEASES if self.is_bundle else f"chudf/{self.name}")

    @property
    def venvs(self) -> Path:
        """Never inside user_scripts, where executable() could start a venv's Python."""
        usual = self.releases.with_name(".venvs")
        return Path(f"{self.scripts}.venvs") if usual.is_relative_to(self.scripts) else usual

    def remove_empty_folders(self) -> None:
        for folder in (self.releases, self.venvs, self.releases.parent):
            with suppress(OSError):
                folder.rmdir()


def is_bundle(folder: Path) -> bool:
    return is_own(folder / BUNDLE_CONFIG)


def user_cache() -> Path:
    """For the commands that install nothing on a server."""
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    return Path(home).resolve() / "chudf"


def add_folder_options(parser: argparse.ArgumentParser) -> None:
    for option, default, meaning in (
        ("--config-dir", DEFAULT_CONFIG, "where the server looks for *_function.xml"),
        ("--scripts-dir", DEFAULT_SCRIPTS, "the server's user_scripts_path"),
    ):
        parser.add_argument(
            option, type=Path, default=default, metavar="D", help=f"{meaning} ({default})"
        )


def take_bundle(options: argparse.Namespace) -> None:
    """A bundle as the first of `options.files` stands for both folders."""
    if options.files and is_bundle(Path(options.files[0])):
        options.config_dir = Path(options.files.pop(0))
    if is_bundle(options.config_dir):
        options.scripts_dir = options.config_dir / BUNDLE_SCRIPTS


def folders_of(options: argparse.Namespace) -> tuple[Path, Path]:
    if options.config_dir == DEFAULT_CONFIG and not DEFAULT_CONFIG.is_dir():
        raise UsageError(
            f"there is no {DEFAULT_CONFIG}; pass the server's folders as --config-dir and "
            "--scripts-dir, or try the function without a server, with `chudf sql`"
        )
    return options.config_dir.resolve(), options.scripts_dir.resolve()


def name_in_place(file: str) -> str:
    return plain_word(name_of(file), "the name")


def places_of(files: Iterable[str], options: argparse.Namespace) -> list[Place]:
    config, scripts = folders_of(options)
    names = dict.fromkeys(map(name_in_place, files))
    return [Place(name, config, scripts, is_bundle(config)) for name in names]


def installed_places(config: Path, scripts: Path) -> list[Place]:
    """Those with a descriptor and releases, even if someone has since edited their files."""
    names = (path.name.removesuffix(_SUFFIX) for path in sorted(config.glob(f"*{_SUFFIX}")))
    places = [Place(name, config, scripts, is_bundle(config)) for name in names]
    return [place for place in places if is_own(place.descriptor) or place.releases.is_dir()]


def names_in(descriptor: Path) -> list[str]:
    """Empty for a file that is missing or broken."""
    try:
        return [elements.get("name", "") for _, elements in list_functions(str(descriptor))]
    except UsageError:
        return []


@contextmanager
def locked(config: Path, wait: bool = True) -> Iterator[None]:
    """One command at a time reads or changes what is installed."""
    folder = os.open(config, os.O_RDONLY | os.O_DIRECTORY)
    try:
        fcntl.flock(folder, fcntl.LOCK_EX if wait else fcntl.LOCK_EX | fcntl.LOCK_NB)
        yield
    finally:
        os.close(folder)
