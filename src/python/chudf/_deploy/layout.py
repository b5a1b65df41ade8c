"""Where an installed file's parts go, and how they get there all at once.

CONFIG/NAME_function.xml                    what the server reads
SCRIPTS/NAME.py                             the launcher
CONFIG/chudf/NAME/RELEASE/code/             the code and its includes, outside user_scripts
CONFIG/chudf/NAME/RELEASE/descriptor.xml    what that code's workers read

A release never changes, so a worker sees all of the old code or all of the new.
"""

from __future__ import annotations

import argparse
import fcntl
import os
import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from _chudf import UsageError, list_functions
from chudf._deploy.declaration import plain_word
from chudf._deploy.sealed import is_own

DEFAULT_CONFIG = Path("/etc/clickhouse-server")
DEFAULT_SCRIPTS = Path("/var/lib/clickhouse/user_scripts")
CODE = "code"
RELEASE_DESCRIPTOR = "descriptor.xml"


class Place(NamedTuple):
    name: str
    config: Path
    scripts: Path

    @property
    def descriptor(self) -> Path:
        return self.config / f"{self.name}_function.xml"

    @property
    def launcher(self) -> Path:
        return self.scripts / f"{self.name}.py"

    @property
    def releases(self) -> Path:
        return self.config / "chudf" / self.name

    def prune(self, in_use: Sequence[bytes | None]) -> None:
        """Removes each release that none of these launchers starts."""
        for release in self.releases.glob("*"):
            used = any(os.fsencode(f"/{release.name}/") in (text or b"") for text in in_use)
            if not used and is_own(release / RELEASE_DESCRIPTOR):
                shutil.rmtree(release)
        self.remove_empty_folders()

    def remove_empty_folders(self) -> None:
        with suppress(OSError):
            self.releases.rmdir()
            self.releases.parent.rmdir()


def add_folder_options(parser: argparse.ArgumentParser) -> None:
    for option, default, meaning in (
        ("--config-dir", DEFAULT_CONFIG, "where the server looks for *_function.xml"),
        ("--scripts-dir", DEFAULT_SCRIPTS, "the server's user_scripts_path"),
    ):
        parser.add_argument(
            option, type=Path, default=default, metavar="D", help=f"{meaning} ({default})"
        )


def place_of(file: str, options: argparse.Namespace) -> Place:
    name = plain_word(re.sub(r"(?i)\.py$", "", Path(file).name), "the file name")
    return Place(name, options.config_dir.resolve(), options.scripts_dir.resolve())


def names_in(descriptor: Path) -> list[str]:
    """Empty for a file that is missing or broken."""
    try:
        return [elements.get("name", "") for _, elements in list_functions(str(descriptor))]
    except UsageError:
        return []


@contextmanager
def locked(config: Path) -> Iterator[None]:
    """One install or uninstall at a time."""
    folder = os.open(config, os.O_RDONLY | os.O_DIRECTORY)
    try:
        fcntl.flock(folder, fcntl.LOCK_EX)
        yield
    finally:
        os.close(folder)


class Change(NamedTuple):
    path: Path
    old: bytes | None
    new: bytes


def _prepare(path: Path, content: bytes) -> Path:
    """Under a name that no server's pattern matches."""
    temporary = path.with_name(f".{path.name}.new")
    temporary.unlink(missing_ok=True)
    with temporary.open("xb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    temporary.chmod(0o755 if content.startswith(b"#!") else 0o644)
    # The server notices a change by the file's time, in whole seconds.
    if path.exists():
        later = max(temporary.stat().st_mtime, path.stat().st_mtime + 1)
        os.utime(temporary, (later, later))
    return temporary


def replace_all(changes: Sequence[Change]) -> None:
    """Each file changes in one step. If any cannot, those before it change back."""
    changes = [change for change in changes if change.new != change.old]
    done: list[Change] = []
    try:
        prepared = [_prepare(change.path, change.new) for change in changes]
        for change, temporary in zip(changes, prepared):
            temporary.replace(change.path)
            done.append(change)
    except BaseException:
        for path, old, _ in reversed(done):
            if old is None:
                path.unlink()
            else:
                _prepare(path, old).replace(path)
        for path, _, _ in changes:
            with suppress(OSError):
                path.with_name(f".{path.name}.new").unlink()
        raise


@contextmanager
def explained_os_errors() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        advice = "; run this as root, or give other folders" * isinstance(error, PermissionError)
        where = f"{error.filename}: " if error.filename else ""
        raise UsageError(f"{where}{error.strerror or error}{advice}") from None
