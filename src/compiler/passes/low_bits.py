"""Keeps an int in 64 bits, unchecked, where a mask drops all but those anyway."""

from __future__ import annotations

from collections import defaultdict

from ..ir import walk
from ..ir.graph import Program, Routine
from ..ir.operations import Arithmetic, Copy, Op
from ..ir.types import UNSIGNED, Int
from ..ir.values import Value


def _low_operands(op: Op) -> int:
    """Of how many of its first operands only the low 64 bits decide those of the result."""
    if isinstance(op, Arithmetic):
        if op.is_mask or op.symbol == "<<":
            return 1
        return 2 if op.symbol in ("+", "-", "*", "&", "|", "^") else 0
    if isinstance(op, Copy) and op.result:
        return isinstance(op.result.type, Int) and isinstance(op.operands[0].type, Int)
    return 0


def _rewrite(routine: Routine) -> None:
    definitions: dict[Value, list[Op]] = defaultdict(list)
    waiting = [*routine.parameters, *(v for block in routine.blocks for v in block.end.operands)]
    for op in routine.operations():
        count = _low_operands(op)
        waiting += op.operands[count:]
        if op.result and not count:
            waiting.append(op.result)
        elif op.result:
            definitions[op.result].append(op)
    # What is left in `definitions` after this is needed in its low bits alone.
    while waiting:
        for op in definitions.pop(waiting.pop(), ()):
            if not (isinstance(op, Arithmetic) and op.is_mask):
                waiting += op.operands
    for value, setters in definitions.items():
        value.type = UNSIGNED
        for op in setters:
            if isinstance(op, Arithmetic):
                op.wraps, op.is_checked = True, False


def run(program: Program) -> None:
    for routine in walk.routines(program):
        _rewrite(routine)
