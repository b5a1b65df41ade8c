"""Makes a function's kernel, unless one that matches is at hand."""

from __future__ import annotations

import linecache
import os
import sys
import time
from base64 import b64encode
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from _chudf import hash_bytes, memory_file
from _chudf_build import RUNTIME
from chudf._deploy.outcome import NO_COMPILER, Outcome, Request
from chudf._function import hand_backs, kernel

from .ir.places import Interpreted, Place

if TYPE_CHECKING:
    from chudf._function.definition import Function

    from .translation import Translation

# The machine may have been busy, or a package may change, so there is another try after a day.
_TIMEOUT_MARK_SECONDS = 24 * 3600
_LONG_ATTEMPT_SECONDS = 2


class _TimedOut(Interpreted):
    def __init__(self, refusal: Interpreted, mark: str) -> None:
        super().__init__(refusal.place, refusal.reason)
        self.mark = mark


def place_of(function: Function) -> Place:
    target = kernel.target_of(function)
    code = getattr(target, "__code__", None) or getattr(
        getattr(target, "__wrapped__", None), "__code__", None
    )
    return Place(code.co_filename, code.co_firstlineno) if code else Place(function.origin, 1)


@cache
def _sources() -> int:
    """A kernel has no link to code that did not compile, so only this shows a change there."""
    paths = {getattr(module, "__dict__", {}).get("__file__") for module in [*sys.modules.values()]}
    installed = os.path.dirname(os.__file__)
    own = (
        path
        for path in paths
        if isinstance(path, str) and not path.startswith(installed) and "-packages/" not in path
    )
    return hash_bytes(ascii(sorted(map(linecache.getlines, own))).encode())


def _record(function: Function, translation: Translation) -> kernel.Record:
    return {
        "runtime": RUNTIME,
        "key": kernel.key_of(function),
        "identity": hash_bytes(translation.c.encode()),
        "manifest": translation.manifest,
        "hand_backs": hand_backs.pack(function, translation.hand_backs),
        "sources": _sources() if translation.hand_backs else 0,
        "sites": hand_backs.pack(function, translation.sites),
    }


def link(function: Function, translation: Translation, flags: Sequence[str] = ()) -> bytes:
    """The content of the kernel's file."""
    from .back import cc

    if not cc.find():
        raise Interpreted(place_of(function), NO_COMPILER)
    record = _record(function, translation)
    c = f"{translation.c}\nEXPORTED const uint64_t kernel_identity = {record['identity']:#x};\n"
    try:
        shared_object = cc.shared_object(c, flags)
    except cc.Failure as failure:
        raise Interpreted(place_of(function), str(failure)) from failure
    return kernel.pack(shared_object, record)


def in_memory(content: bytes) -> str:
    """The path of a file that stays open, since dlopen knows a library by its path."""
    descriptor = memory_file()
    with open(descriptor, "wb", closefd=False) as file:
        file.write(content)
    return f"/proc/self/fd/{descriptor}"


def _mark(*attempt: object) -> str:
    """The name of the file that stands for a long attempt which failed."""
    return f"{hash_bytes(ascii((RUNTIME, attempt)).encode()):016x}.timeout"


def _is_recent(mark: Path) -> bool:
    try:
        return time.time() - mark.stat().st_mtime < _TIMEOUT_MARK_SECONDS
    except OSError:
        return False


def _linked(function: Function, translation: Translation, folders: Sequence[str]) -> bytes:
    """Does not wait again for a C compiler that has timed out on the same C."""
    from .back import cc

    command = cc.find()
    mark = _mark(command, translation.c)
    if command and any(_is_recent(Path(folder, mark)) for folder in folders):
        reason = f"{cc.TimedOut(command[0])}, or try again with `chudf compile`"
        raise Interpreted(place_of(function), reason)
    try:
        return link(function, translation)
    except Interpreted as refusal:
        if isinstance(refusal.__cause__, cc.TimedOut):
            raise _TimedOut(refusal, mark) from None
        raise


def _translated(function: Function, folders: Sequence[str]) -> Translation:
    """Does not repeat a long attempt that failed, while the function's file is the same."""
    from .translation import translate

    place, start = place_of(function), time.process_time()
    lines = linecache.getlines(place.path)
    mark = _mark(function.name, kernel.key_of(function), lines)
    may_skip = bool(lines) and function.options.compile != "require"
    if may_skip and any(_is_recent(Path(folder, mark)) for folder in folders):
        raise Interpreted(place, "it did not compile a short while ago; `chudf compile` says why")
    try:
        return translate(function, place)
    except Interpreted as refusal:
        if time.process_time() - start > _LONG_ATTEMPT_SECONDS:
            raise _TimedOut(refusal, mark) from None
        raise


def _compiled(function: Function, request: Request, outcome: Outcome) -> Outcome:
    place = place_of(function)
    if obstacle := kernel.obstacle(function):
        raise Interpreted(place, obstacle)
    if kernel.is_noexec(destination := request.destination or outcome.folder):
        raise Interpreted(place, f"no kernel can run from {destination}, which is mounted noexec")
    name = kernel.file_name(function)
    paths = (os.path.join(folder, name) for folder in (*request.folders, outcome.folder))
    found = next((path for path in paths if kernel.load(function, path)[1]), None)
    content, record = (Path(found).read_bytes(), kernel.read(found)[1]) if found else (b"", None)
    sources = _sources()  # Before translating imports anything.
    if not record or request.shows or (request.explains and record["sources"] not in (0, sources)):
        translation = _translated(function, () if request.shows else request.folders)
        outcome = outcome._replace(c=translation.c if request.shows else "")
        earlier, record = record, _record(function, translation)
        if earlier and earlier["identity"] == record["identity"]:
            content = kernel.pack(kernel.shared_object_in(content), record)
        else:
            content = _linked(function, translation, request.folders)
            if not function.parameters and not kernel.load(function, in_memory(content))[1]:
                raise Interpreted(place, "its kernel does not load, or cannot hold its globals")
    lines = [
        f"{own[0]}:{own[1]}: {hand_backs.reason_at(inner, reason)}"
        for own, inner, reason in hand_backs.unpack(function, record["hand_backs"])
        if own
    ]
    encoded = b64encode(content).decode()
    return outcome._replace(state="current", file=name, content=encoded, hand_backs=lines)


def build(function: Function, request: Request) -> Outcome:
    is_required = function.options.compile == "require"
    if (request.only_required and not is_required) or request.name not in (None, function.name):
        return Outcome(function.name, kernel.state_of(function))
    folder = kernel.own_folder(function)
    outcome = Outcome(function.name, "interpreted", folder=folder, is_required=is_required)
    try:
        return _compiled(function, request, outcome)
    except Interpreted as refusal:
        place, reason = refusal.place, refusal.reason
        if isinstance(refusal, _TimedOut):
            outcome = outcome._replace(timeout_mark=refusal.mark)
    except Exception as error:
        # A fault of the compiler must not stop a function that CPython can run.
        place, reason = place_of(function), f"the compiler failed on it: {error!r:.200}"
    return outcome._replace(place=f"{place.path}:{place.line}", reason=reason)
