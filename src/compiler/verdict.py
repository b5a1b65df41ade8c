"""Whether a kernel is worth having, and the lines at which it hands rows back."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from chudf._function.hand_backs import reason_at

from .infer.flow import Note
from .infer.routines import Specialisation
from .ir.graph import Return
from .ir.places import Interpreted, Place, Site
from .ir.values import Value


def _notes(row: Specialisation) -> Iterator[tuple[Site, Note]]:
    """Each with the user's line through which it is reached."""
    seen, waiting = set(), [(row, Site(None))]
    for routine, caller in waiting:
        if (routine, caller.place) not in seen:
            seen.add((routine, caller.place))
            yield from ((note.site.under(caller), note) for note in routine.notes)
            waiting += [(other, site.under(caller)) for other, site in routine.uses]


def hand_backs(row: Specialisation, place: Place) -> list[Site]:
    """One reason for each of the user's lines."""
    found: dict[Place, Site] = {}
    for site, note in sorted(
        _notes(row), key=lambda pair: (not pair[1].is_obstacle, bool(pair[0].inner))
    ):
        if note.is_listed:
            found.setdefault(own := site.place or place, site._replace(place=own))
    return [found[own] for own in sorted(found)]


def check(row: Specialisation, results: Sequence[Value], place: Place) -> None:
    """Raises if something stands between ordinary rows and a result."""
    obstacles = [note.site for note in row.notes if note.is_obstacle]
    blockers = [note.site for note in row.notes if note.is_fatal]
    if not any(isinstance(block.end, Return) for block in row.blocks):
        blockers += [*obstacles, *(note.site for note in reversed(row.notes))]
        blockers.append(Site(place, reason="no row reaches a return"))
    # All that is left may be the answer for a trivial case.
    elif all(result.is_constant for result in results):
        blockers += obstacles if len({repr(result.constant) for result in results}) == 1 else []
    for site in blockers[:1]:
        raise Interpreted(site.place or place, reason_at(site.inner, site.reason))
