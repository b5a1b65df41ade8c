"""Finds the calls that may recur, which must count their depth as CPython does."""

from __future__ import annotations

from ..ir import walk
from ..ir.graph import Program, Routine
from ..ir.operations import Call


def _components(program: Program) -> dict[Routine, Routine]:
    """For each routine, one that stands for its strongly connected component, by Kosaraju's way."""
    routines = walk.routines(program)
    callers: dict[Routine, list[Routine]] = {routine: [] for routine in routines}
    for routine in routines:
        for callee in walk.referred(routine):
            callers[callee].append(routine)
    components: dict[Routine, Routine] = {}
    for first in reversed(routines):
        waiting = [first]
        while waiting:
            if (routine := waiting.pop()) not in components:
                components[routine] = first
                waiting += callers[routine]
    return components


def run(program: Program) -> None:
    components = _components(program)
    for routine, component in components.items():
        for op in routine.operations():
            if isinstance(op, Call):
                op.counts_depth = components.get(op.routine) is component
