"""Checks a typed program, so that a fault of the compiler never becomes a wrong value."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Optional

from . import operations as ops
from . import walk
from .graph import Block, Branch, End, HandBack, Jump, Program, Raise, Return, Routine, Suspend
from .printer import type_text
from .types import (
    BOOL,
    DYNAMIC,
    INT,
    Container,
    Instance,
    Int,
    Scalar,
    Struct,
    Type,
    Union,
    is_held_alike,
)
from .values import Fixed, Value

# What an operand must be: held like a type, of a class of types, or for None anything.
Wanted = Optional["Type | type[Type] | tuple[type[Type], ...]"]
_SCALARS = (Scalar, Int)
_POINTERS = (Container, Instance)
_TARGETS = {Jump: 1, Branch: 2, Suspend: 1, Return: 0, Raise: 0, HandBack: 0}


class Malformed(Exception):
    pass


def _fits(type: Type, wanted: Wanted) -> bool:
    if isinstance(wanted, Type):
        return is_held_alike(type, wanted) or (type.is_unit and wanted.is_unit)
    return wanted is None or isinstance(type, wanted)


def _part(type: Type | None, index: int) -> Type:
    if not type or index >= len(type.parts):
        raise Malformed(f"there is no part {index}")
    return type.parts[index]


def _signature(op: ops.Op, program: Program) -> tuple[Sequence[Wanted], Wanted]:
    """What its operands and its result must be."""
    result, count = op.result.type if op.result else None, len(op.operands)
    first = op.operands[0].type if count else None
    if isinstance(op, ops.Primitive):
        return [None] * count, None
    if isinstance(op, ops.Copy):
        is_converted = isinstance(result, _SCALARS) and isinstance(first, (*_SCALARS, *_POINTERS))
        is_converted &= DYNAMIC not in (first, result)
        return [
            None if is_converted or not isinstance(result, (Struct, Union, *_SCALARS)) else result
        ], None
    if isinstance(op, ops.Operator):
        return [None] * min(max(count, 1), 2), None
    if isinstance(op, ops.Arithmetic):
        return [Int] * (1 if op.symbol == "narrow" else 2), Int
    if isinstance(op, ops.Demand):
        return [Int] * count, None
    if isinstance(op, ops.Rely):
        return [op.operands[0].type], None
    if isinstance(op, ops.Require):
        return [BOOL], None
    if isinstance(op, ops.Call):
        return [parameter.type for parameter in op.routine.parameters], op.routine.result
    if isinstance(op, ops.Select):
        either: Wanted = _SCALARS if isinstance(result, _SCALARS) else result
        return [BOOL, either, either], None
    if isinstance(op, ops.Pack):
        return result.parts if result else (), Struct
    if isinstance(op, ops.Field):
        return [(Struct, Union)], _part(first, op.index)
    if isinstance(op, ops.Wrap):
        return [_part(result, op.index)], Union
    if isinstance(op, ops.Holds):
        return [DYNAMIC if first is DYNAMIC else Union], BOOL
    if isinstance(op, (ops.Box, ops.Unbox)):
        member = op.member if isinstance(op, ops.Box) else result
        if not member or all(member.shape != known.shape for known in program.dynamic):
            raise Malformed("no dynamic value has this member")
        return ([member], DYNAMIC) if isinstance(op, ops.Box) else ([DYNAMIC], None)
    if isinstance(op, ops.Load):
        return [None, Int], None
    if isinstance(op, ops.Store):
        return [None, Int, _SCALARS if isinstance(op.item, _SCALARS) else op.item], None
    if isinstance(op, ops.Array):
        return [first] * count, None
    if isinstance(op, ops.SetSlot):
        return (Instance, INT, op.slot.cell.type)[: max(count, 2)], None
    if isinstance(op, (ops.GetSlot, ops.SlotState)):
        return [Instance], op.slot.cell.type if isinstance(op, ops.GetSlot) else INT
    if isinstance(op, ops.Resume):
        return [None, None], BOOL
    if isinstance(op, (ops.Member, ops.AddressOf, ops.Allocate)):
        return [None], Instance if isinstance(op, ops.Allocate) else None
    raise Malformed("it has no place in a routine")


def _end_signature(end: End, routine: Routine) -> Sequence[Wanted]:
    if _TARGETS.get(type(end)) != len(end.targets):
        raise Malformed(f"it has {len(end.targets)} targets")
    if isinstance(end, Suspend):
        if not routine.is_generator:
            raise Malformed("the routine is no generator")
        return [routine.result.cells[0].type][: len(end.operands)]
    if isinstance(end, Return) and not routine.is_generator:
        return [routine.result] if end.operands or not routine.result.is_unit else []
    return [BOOL] if isinstance(end, Branch) else [DYNAMIC] if isinstance(end, Raise) else []


def _check_types(step: ops.Op | End, routine: Routine, program: Program) -> None:
    if isinstance(step, End):
        operands = _end_signature(step, routine)
    else:
        operands, result = _signature(step, program)
        if step.result and not _fits(step.result.type, result):
            raise Malformed(f"its result cannot be {type_text(step.result.type)}")
    if len(operands) != len(step.operands):
        raise Malformed(f"it has {len(step.operands)} operands, not {len(operands)}")
    for i, (value, wanted) in enumerate(zip(step.operands, operands)):
        if not _fits(value.type, wanted):
            raise Malformed(f"operand {i} cannot be {type_text(value.type)}")


def _defined_by(op: ops.Op) -> list[Value]:
    found = [op.result] if op.result else []
    return found + op.operands if isinstance(op, ops.AddressOf) else found


def _reaching(routine: Routine, blocks: list[Block], bits: dict[Value, int]) -> dict[Block, int]:
    """For each block, the values that are set on some path to it, as bits of an int."""

    def mask(values: Sequence[Value]) -> int:
        return sum({1 << bits.setdefault(value, len(bits)) for value in values})

    reaching = dict.fromkeys(blocks, mask(routine.parameters))
    own = {block: mask([v for op in block.ops for v in _defined_by(op)]) for block in blocks}
    before = None
    while before != reaching:
        before = dict(reaching)
        for block in blocks:
            for target in block.end.targets:
                reaching[target] |= reaching[block] | own[block]
    return reaching


def _verify_routine(routine: Routine, program: Program, owners: dict[Value, Routine]) -> None:
    blocks = walk.in_order(routine)
    bits: dict[Value, int] = {}
    reaching = _reaching(routine, blocks, bits)
    if any(
        owners.setdefault(value, routine) is not routine for value in bits if not value.type.is_unit
    ):
        raise Malformed(f"{routine.name}: it sets a value of another routine")
    for number, block in enumerate(blocks):
        defined: set[Value] = set()
        steps: list[ops.Op | End] = [*block.ops, block.end]
        for step in steps:
            try:
                _check_types(step, routine, program)
                if isinstance(step, ops.AddressOf):
                    defined.add(step.operands[0])
                for i, value in enumerate(step.operands):
                    if value in defined or isinstance(value, Fixed) or value.type.is_unit:
                        continue
                    if value not in bits or not reaching[block] >> bits[value] & 1:
                        raise Malformed(f"no definition reaches operand {i}")
                if isinstance(step, ops.Op) and (result := step.result):
                    is_variable = not result.origin and not isinstance(result, Fixed)
                    if result.origin is not step and not (
                        is_variable and isinstance(step, ops.Copy)
                    ):
                        raise Malformed("it sets a value that is no variable")
                    defined.add(result)
            except Malformed as error:
                where = f"{routine.name}, b{number}, {type(step).__name__}"
                line = f" (line {step.site.place.line})" if step.site.place else ""
                raise Malformed(f"{where}{line}: {error}") from None


def verify(program: Program) -> None:
    owners: dict[Value, Routine] = {}
    for routine in walk.routines(program):
        _verify_routine(routine, program, owners)
