"""Writes files so that a reader, a crash or a full disk never meets half of one."""

from __future__ import annotations

import hashlib
import os
import shutil
import stat
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

ARRIVING = ".*.new"  # The names of what is not yet in place. No server's pattern matches them.


class Change(NamedTuple):
    path: Path
    old: bytes | None
    new: bytes


def _arriving(path: Path) -> Path:
    return path.with_name(ARRIVING.replace("*", path.name))


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    """A failed write names no file, and the user must learn which disk is full."""
    try:
        yield
    except OSError as error:
        error.filename = error.filename or str(path)
        raise


def write(path: Path, content: bytes, is_durable: bool = True) -> None:
    with _naming(path), path.open("xb") as file:
        file.write(content)
        file.flush()
        if is_durable:
            os.fsync(file.fileno())


def copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    with source.open("rb") as reader, _naming(target), target.open("xb") as writer:
        shutil.copyfileobj(reader, writer)


def _copy_tree(source: Path, target: Path) -> None:
    """Not shutil's, which goes on after a failure and then raises a list of them."""
    if source.is_symlink():
        target.symlink_to(os.readlink(source))
        return
    if source.is_dir():
        target.mkdir()
        for child in source.iterdir():
            _copy_tree(child, target / child.name)
    else:
        copy(source, target)
    shutil.copystat(source, target)


def checksum(path: Path) -> str:
    whole = hashlib.sha256()
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            whole.update(block)
    return whole.hexdigest()


def _by_status(folders: Iterable[Path]) -> dict[object, dict[int, Path]]:
    """Regular files by what links to one file have in common, and then by inode."""
    found: defaultdict[object, dict[int, Path]] = defaultdict(dict)
    for path in (path for folder in folders for path in folder.rglob("*")):
        status = path.lstat()
        if stat.S_ISREG(status.st_mode):
            # Bytecode is valid only beside a module of the time that it holds.
            time = int(status.st_mtime) if path.suffix == ".py" else None
            found[status.st_size, status.st_mode, status.st_uid, time][status.st_ino] = path
    return found


def _share(folder: Path, others: Iterable[Path]) -> None:
    """Replaces each file that one of the other folders has too with a hard link to that."""
    stored = _by_status(others)
    for status, paths in _by_status([folder]).items():
        twins = {checksum(path): path for path in stored.get(status, {}).values()}
        for path in paths.values() if twins else ():
            if twin := twins.get(checksum(path)):
                with suppress(OSError):  # Not every file system has links. The copy then stays.
                    os.link(twin, _arriving(path))
                    _arriving(path).replace(path)


def move_folder(source: Path, target: Path, sharing: Iterable[Path] = ()) -> None:
    """The target appears whole and on disk, in the place of any folder of that name.

    What it has in common with the folders of `sharing` is stored once.
    """
    arriving = _arriving(target)
    shutil.rmtree(arriving, ignore_errors=True)
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        try:
            source.rename(arriving)
        except OSError:
            _copy_tree(source, arriving)  # They are on two file systems.
        _share(arriving, [folder for folder in sharing if folder != arriving])
        for path in arriving.rglob("*"):
            if path.is_file() and not path.is_symlink():
                with _naming(path), path.open("rb") as file:
                    os.fsync(file.fileno())
        if target.exists():
            shutil.rmtree(target)
        arriving.rename(target)
    finally:
        shutil.rmtree(arriving, ignore_errors=True)


def _prepare(path: Path, content: bytes, is_program: bool) -> None:
    temporary = _arriving(path)
    temporary.unlink(missing_ok=True)
    write(temporary, content)
    temporary.chmod(0o755 if is_program else 0o644)
    # The server notices a change by the file's time, in whole seconds.
    if path.exists():
        later = max(temporary.stat().st_mtime, path.stat().st_mtime + 1)
        os.utime(temporary, (later, later))


def replace_all(changes: Sequence[Change]) -> None:
    """Each file changes in one step. If any cannot, those before it change back."""
    changes = [change for change in changes if change.new != change.old]
    done: list[Change] = []
    try:
        for path, _, new in changes:
            _prepare(path, new, path.suffix == ".py")
        for change in changes:
            _arriving(change.path).replace(change.path)
            done.append(change)
    except BaseException:
        for path, old, _ in reversed(done):
            if old is None:
                path.unlink()
            else:
                _prepare(path, old, path.suffix == ".py")
                _arriving(path).replace(path)
        for path, _, _ in changes:
            with suppress(OSError):
                _arriving(path).unlink()
        raise
