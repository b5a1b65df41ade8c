"""Finds the routines whose calls can be dropped when nothing reads their result."""

from __future__ import annotations

from ..ir import walk
from ..ir.graph import Branch, End, Jump, Program, Return
from ..ir.operations import Arithmetic, Op


def _is_harmless(step: Op | End) -> bool:
    if isinstance(step, End):
        return isinstance(step, (Jump, Branch, Return))
    # Past its check lie ints so large that CPython may refuse to convert them.
    return not step.is_needed and not (isinstance(step, Arithmetic) and step.is_checked)


def run(program: Program) -> None:
    """An unbounded loop polls, and a recursion calls a routine that is not yet known to be pure.
    Both are needed operations."""
    for routine in walk.routines(program):
        routine.is_pure = not routine.is_generator and all(map(_is_harmless, walk.steps(routine)))
