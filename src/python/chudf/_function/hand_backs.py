"""Turns a worker's counts of handed-back rows into lines of the source, with their reasons."""

from __future__ import annotations

import marshal
import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Optional

    from chudf._function.definition import Function

    Place = tuple[str, int]
    Site = tuple[Optional[Place], Optional[Place], str]  # As the compiler's own Site.
    Count = tuple[int, int, int]  # The numbers of a site and of its caller, and the rows.

PROFILE_VARIABLE = "CHUDF_PROFILE"  # Names the folder in which each worker leaves its counts.
# Of the sites that execute/hand_backs.h adds.
_REASONS = {
    -1: "a global no longer has the type or the code that it was compiled for",
    -2: "the row was near its timeout, or a global changed while it ran",
}
_IN_THE_RUNTIME = "raises an exception, or a value is beyond what a kernel computes"


def _folder(function: Function) -> str:
    return os.path.join(os.path.dirname(os.path.abspath(function.origin)), "")


def pack(function: Function, sites: Iterable[Site]) -> bytes:
    """For a kernel's record. Paths within the function's folder are relative, as that may move."""
    folder = _folder(function)
    plain = [
        (*(place and (place[0].removeprefix(folder), place[1]) for place in (own, inner)), reason)
        for own, inner, reason in sites
    ]
    return marshal.dumps(plain, 2)


def unpack(function: Function, packed: bytes) -> list[Site]:
    folder = _folder(function)

    def absolute(place: Place | None) -> Place | None:
        return place and (os.path.join(folder, place[0]), place[1])

    return [(absolute(own), absolute(inner), why) for own, inner, why in marshal.loads(packed)]


def reason_at(inner: Place | None, reason: str) -> str:
    """What follows the user's own line. The user cannot rewrite a library, so it has no advice."""
    if not inner:
        return reason
    path = inner[0].rpartition("-packages/")[2].removeprefix(os.path.dirname(os.__file__) + "/")
    return f"in {path}:{inner[1]}: {reason.partition('; ')[0]}"


def _lines(function: Function, counts: Iterable[Count]) -> list[tuple[str, int, str, int]]:
    """The file, the line, the reason and the rows of each, with the most rows first."""
    from chudf._function.kernel import target_of

    sites, code = unpack(function, function.sites), target_of(function).__code__
    rows: dict[tuple[str, int, str], int] = {}
    for site, caller, count in counts:
        place, inner, reason = (None, None, _REASONS[site]) if site < 0 else sites[site]
        called_at = sites[caller][0] if site > 0 else None
        path, line = place or called_at or (code.co_filename, code.co_firstlineno)
        key = os.path.abspath(path), line, reason_at(inner, reason or _IN_THE_RUNTIME)
        rows[key] = rows.get(key, 0) + count
    return sorted(((*key, count) for key, count in rows.items()), key=lambda line: -line[3])


def note(function: Function, counts: list[Count]) -> bytes:
    path, line, reason, _ = _lines(function, counts)[0]
    return (
        f"chudf note: {function.name}: its kernel rests, as most rows hand back to CPython; "
        f"most often at {path}:{line}: {reason}\n"
    ).encode(errors="backslashreplace")


def save(function: Function, counts: list[Count], answered: int) -> None:
    with open(os.path.join(os.environ[PROFILE_VARIABLE], str(os.getpid())), "wb") as file:
        marshal.dump((answered, _lines(function, counts)), file)


def load(folder: str) -> tuple[int, dict[tuple[str, int, str], int]]:
    """What all workers have saved: the rows that were answered, and the others by their line."""
    answered = 0
    rows: dict[tuple[str, int, str], int] = {}
    for name in os.listdir(folder):
        with open(os.path.join(folder, name), "rb") as file:
            own, lines = marshal.load(file)
        answered += own
        for path, line, reason, count in lines:
            rows[path, line, reason] = rows.get((path, line, reason), 0) + count
    return answered, rows
