"""A command's side of compiling: what it asks of the probe, and where it keeps the answer."""

from __future__ import annotations

import os
import shlex
import sys
from base64 import b64decode
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from _chudf import UsageError
from chudf._deploy import layout
from chudf._deploy.declaration import Declaration
from chudf._deploy.outcome import NO_COMPILER, Outcome, Request
from chudf._function import kernel

_MOST_CACHED = 1000


def enforce(outcomes: Sequence[Outcome]) -> None:
    for each in outcomes:
        if each.is_required and not each.file:
            raise UsageError(f"{each.place}: {each.name} requires compiling, but {each.reason}")


def compiler_note(outcomes: Sequence[Outcome]) -> str:
    is_missed = any(each.reason == NO_COMPILER for each in outcomes)
    return f"chudf note: functions run interpreted, as {NO_COMPILER}\n" if is_missed else ""


def announce(outcomes: Sequence[Outcome]) -> None:
    for each in outcomes:
        if each.reason != NO_COMPILER:
            print(each.line)
    sys.stderr.write(compiler_note(outcomes))


def mismatches(outcomes: Sequence[Outcome]) -> Iterator[str]:
    causes = {"stale": "does not match its code", "outdated": "was compiled by another chudf"}
    for each in outcomes:
        if each.state == "noexec":
            yield f"the kernel of {each.name} is on a noexec mount, so it runs interpreted"
        elif each.state in causes:
            yield (
                f"the kernel of {each.name} {causes[each.state]}, so it runs interpreted; "
                "run `chudf compile` on it, or install it again"
            )


def installed_state(target: str, function: Declaration) -> str:
    code, file = function.file_in(target), function.kernel
    state = kernel.read(str(Path(code).with_name(kernel.FOLDER) / file))[0] if file else "missing"
    return "stale" if file and state == "missing" else state


def store(outcomes: Sequence[Outcome], folder: Path, replaces_older: bool = True) -> None:
    """Each file appears whole. No link is followed, as under sudo another user may own it."""
    compiled = {each.file: b64decode(each.content) for each in outcomes if each.file}
    if not compiled:
        return
    folder.mkdir(parents=True, exist_ok=True)
    inside = os.open(folder, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
    try:
        for name, content in compiled.items():
            if name != os.path.basename(name) or not name.endswith(".so"):
                raise UsageError(f"{name} is not the name of a kernel")
            arriving = f".{os.urandom(8).hex()}.new"
            flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL
            with open(os.open(arriving, flags, 0o644, dir_fd=inside), "wb") as file:
                file.write(content)
            os.replace(arriving, name, src_dir_fd=inside, dst_dir_fd=inside)
            variant = name.rsplit(".", 2)[0] + "."
            for other in os.listdir(inside) if replaces_older else ():
                if other.startswith(variant) and other != name:
                    os.unlink(other, dir_fd=inside)
    finally:
        os.close(inside)


class Cache:
    """The kernels of `chudf sql` and of sessions, which write nothing beside the code."""

    def __init__(self, otherwise: Path, request: Request) -> None:
        folder = layout.user_cache() / "kernels"
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
        is_ours = os.access(folder, os.W_OK) and folder.stat().st_uid == os.geteuid()
        is_usable = is_ours and not kernel.is_noexec(str(folder))
        self._folder = folder.resolve() if is_usable else otherwise
        self._has_noted = False
        request = request._replace(folders=[str(self._folder)], destination=str(self._folder))
        self.request = None if kernel.is_off() else request
        self.export = f"export {kernel.FOLDER_VARIABLE}={shlex.quote(str(self._folder))}"

    def keep(self, outcomes: Sequence[Outcome]) -> str:
        """Returns what there is to tell the user."""
        # On a full disk, the function runs interpreted. Another session may be tidying up too.
        with suppress(OSError):
            store(outcomes, self._folder, replaces_older=False)
            for mark in filter(None, (each.timeout_mark for each in outcomes)):
                (self._folder / os.path.basename(mark)).touch()
            by_age = sorted(self._folder.iterdir(), key=lambda path: path.stat().st_mtime)
            for path in by_age[:-_MOST_CACHED]:
                path.unlink()
        note = "" if self._has_noted else compiler_note(outcomes)
        self._has_noted |= bool(note)
        return note
