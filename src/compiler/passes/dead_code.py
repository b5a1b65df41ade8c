"""Drops the operations that nothing needs, through calls and the slots of instances too."""

from __future__ import annotations

from collections import defaultdict
from typing import Union

from ..ir import operations as ops
from ..ir import walk
from ..ir.facts import Slot
from ..ir.graph import Program, Routine
from ..ir.types import Int
from ..ir.values import Fixed, Nothing, Value

# A slot stands for its state, and a slot in a tuple for its value.
Need = Union[Value, ops.Op, Routine, Slot, tuple[Slot]]

_TAKE_ANY_INT = (ops.Arithmetic, ops.Operator, ops.Select, ops.Pack, ops.Wrap, ops.Box, ops.SetSlot)


def _refusable_ints(op: ops.Op) -> list[Value]:
    """CPython may refuse a huge int, as in str(n), even where the result is not used."""
    is_int_copy = isinstance(op, ops.Copy) and op.result and isinstance(op.result.type, Int)
    if is_int_copy or isinstance(op, (*_TAKE_ANY_INT, ops.AddressOf)):
        return []
    return [v for v in op.operands if isinstance(v.type, Int) and not isinstance(v, Fixed)]


def _in_place_of(op: ops.Op) -> ops.Op | None:
    demand = ops.Demand()
    demand.operands, demand.site = _refusable_ints(op), op.site
    return demand if demand.operands else None


class _Needs:
    def __init__(self, row: Routine) -> None:
        self.found: set[Need] = set()
        self._waiting: list[Need] = [row]
        self._followers: dict[Need, list[Need]] = defaultdict(list)
        while self._waiting:
            need = self._waiting.pop()
            if need in self.found:
                continue
            self.found.add(need)
            self._waiting += self._followers.pop(need, ())
            if isinstance(need, Value):
                self._waiting += filter(None, [walk.routine_of(need)])
            elif isinstance(need, ops.Op):
                self._add_operation(need)
            elif isinstance(need, Routine):
                self._add_routine(need)

    def _follow(self, cause: Need, need: Need) -> None:
        (self._waiting if cause in self.found else self._followers[cause]).append(need)

    def _add_routine(self, routine: Routine) -> None:
        for block in routine.blocks:
            self._waiting += block.end.operands
            for op in block.ops:
                if isinstance(op, ops.SetSlot):
                    self._follow(op.slot, op)
                elif op.is_needed:
                    self._waiting.append(op)
                elif op.result:
                    self._follow(op.result, op)
                if isinstance(op, ops.AddressOf):
                    self._follow(op.operands[0], op.result or op)
                    continue
                # What is given a variable's address may set it, and so is needed if that is.
                for value in op.operands:
                    if isinstance(value.origin, ops.AddressOf):
                        self._follow(value.origin.operands[0], op)
                self._waiting += _refusable_ints(op)

    def _add_operation(self, op: ops.Op) -> None:
        if isinstance(op, ops.Call):
            self._waiting.append(op.routine)
            for parameter, operand in zip(op.routine.parameters, op.operands):
                self._follow(parameter, operand)
        elif isinstance(op, ops.SetSlot):
            self._waiting += op.operands[:2]
            for value in op.operands[2:]:
                self._follow((op.slot,), value)
        else:
            self._waiting += op.operands
            if isinstance(op, (ops.SlotState, ops.GetSlot)):
                self._waiting += [op.slot, (op.slot,)] if isinstance(op, ops.GetSlot) else [op.slot]


def run(program: Program) -> None:
    routines = walk.routines(program)
    for routine in routines:
        routine.blocks = walk.in_order(routine)
    needed = _Needs(program.row).found
    for routine in filter(needed.__contains__, routines):
        for block in routine.blocks:
            block.ops = list(
                filter(None, (op if op in needed else _in_place_of(op) for op in block.ops))
            )
            for op in block.ops:
                if op.result not in needed:
                    op.result = None
                if isinstance(op, ops.SetSlot) and (op.slot,) not in needed:
                    del op.operands[2:]
                elif isinstance(op, ops.Call):
                    op.operands = [
                        value if parameter in needed else Nothing(value.type)
                        for parameter, value in zip(op.routine.parameters, op.operands)
                    ]
