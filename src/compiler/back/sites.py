"""Numbers the places at which rows hand back, so that the worker can tell which one did."""

from __future__ import annotations

from collections.abc import Sequence

from ..ir.graph import End, HandBack, Routine
from ..ir.operations import Arithmetic, Call, Effect, Op, Primitive, Require, Resume
from ..ir.places import Site
from ..ir.walk import referred, steps


def hands_back_inside(op: Op) -> bool:
    """Whether it calls a function of the runtime that may hand back, and knows no site."""
    return isinstance(op, Primitive) and bool(op.declared & (Effect.HANDS_BACK | Effect.LOOPS))


def _has_site(step: Op | End) -> bool:
    if isinstance(step, Arithmetic):
        return step.is_checked
    if isinstance(step, Call):
        return step.counts_depth
    if isinstance(step, Op):
        return isinstance(step, (Require, Resume)) or hands_back_inside(step)
    return isinstance(step, HandBack)


class Sites:
    def __init__(self, routines: Sequence[Routine]) -> None:
        self._numbers = {Site(None): 0}
        # These hand back at some site whose line in the user's code only a caller knows.
        self.placeless = {
            routine
            for routine in routines
            if any(not step.site.place and _has_site(step) for step in steps(routine))
        }
        callees = {routine: referred(routine) for routine in routines}
        count = 0
        while count < (count := len(self.placeless)):
            self.placeless.update(r for r in routines if not self.placeless.isdisjoint(callees[r]))

    def number(self, site: Site) -> int:
        return self._numbers.setdefault(site, len(self._numbers))

    def all(self) -> list[Site]:
        return list(self._numbers)
