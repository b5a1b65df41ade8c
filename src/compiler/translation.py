"""From a function to C, or to the reason that it stays interpreted."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, NamedTuple

from chudf._compiler import emit, entry, families, optimize
from chudf._compiler.builder import Builder
from chudf._compiler.flow import Note, TooLarge
from chudf._compiler.ir import Dead, Interpreted, Place, Routine, Value
from chudf._compiler.outside import Known, Outside
from chudf._compiler.types import Facts
from chudf._function import kernel, links

if TYPE_CHECKING:
    from chudf._function.definition import Function

_MOST_PASSES = 40
_RECURSION_LIMIT = 20_000


class Translation(NamedTuple):
    c: str
    libraries: list[str]
    manifest: list[links.Link | None]
    hand_backs: list[tuple[Place, str]]


def _used(b: Builder) -> tuple[list[Known], list[Routine]]:
    everything = b.program.routines
    b.setup_end.returns = True
    routines = [*optimize.called(everything, everything[1]), *optimize.called(everything, b.setup)]
    b.setup_end.returns = False
    links = (op.link for op in optimize.operations(routines) if op.link)
    return list(dict.fromkeys(links)), routines


def _lower(function: Function, place: Place) -> tuple[Builder, list[Value]]:
    facts, outside = Facts(), Outside(kernel.roots_of(function))
    for _ in range(_MOST_PASSES):
        facts.changed = False
        b = Builder(facts, outside, place)
        results = entry.lower_row(b, function)
        b.place, first = place, len(b.notes)
        try:
            entry.copy_globals(b, _used(b)[0])
        except Dead:
            b.notes.append(
                Note(place, "it reads a global or a parameter of a type that does not compile")
            )
            b.notes[-1].is_fatal = True
        for note in b.notes[first:]:
            note.is_fatal |= note.is_obstacle
        if not facts.changed:
            return b, results
    raise TooLarge


def _blocker(b: Builder, results: list[Value], place: Place) -> Note | None:
    """The note that stands between ordinary rows and a result."""
    obstacles = [note for note in b.notes if note.is_obstacle]
    fatal = [note for note in b.notes if note.is_fatal]
    if fatal:
        return fatal[0]
    if not any(block.returns for block in b.program.routines[1].blocks):
        return [*obstacles, *b.notes, Note(place, "no row reaches a return")][0]
    # All that is left is the answer for a trivial case.
    is_trivial = all(result.is_constant for result in results)
    if is_trivial and obstacles and len({result.text for result in results}) == 1:
        return obstacles[0]
    return None


def _translate(function: Function, place: Place) -> Translation:
    b, results = _lower(function, place)
    used, routines = _used(b)
    if note := _blocker(b, results, place):
        raise Interpreted(note.place, note.reason)
    b.setup_end.returns = True
    manifest = b.outside.manifest(used)
    c = emit.emit(b.program, routines, optimize.simplify(routines), len(manifest))
    hand_backs = {note.place: note.reason for note in reversed(b.notes) if note.is_listed}
    return Translation(c, sorted(b.program.libraries), manifest, sorted(hand_backs.items()))


def translate(function: Function, place: Place) -> Translation:
    limit = sys.getrecursionlimit()
    families.load()
    sys.setrecursionlimit(max(limit, _RECURSION_LIMIT))
    try:
        return _translate(function, place)
    except (TooLarge, RecursionError):
        raise Interpreted(place, "it is too large to compile; split it") from None
    finally:
        sys.setrecursionlimit(limit)
