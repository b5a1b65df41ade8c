"""The orders in which blocks and routines are visited."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import TypeVar

from .graph import Block, End, Program, Routine
from .operations import AddressOf, Call, Op
from .values import Global, Pointer, Value

Node = TypeVar("Node", bound=Hashable)


def post_order(first: Node, successors: Callable[[Node], Iterable[Node]]) -> list[Node]:
    """Each node comes after those that it leads to, apart from cycles."""
    order, seen, stack = [], {first}, [(first, iter(successors(first)))]
    while stack:
        for node in stack[-1][1]:
            if node not in seen:
                seen.add(node)
                stack.append((node, iter(successors(node))))
                break
        else:
            order.append(stack.pop()[0])
    return order


def in_order(routine: Routine) -> list[Block]:
    """The blocks that can be reached, each before those that it leads to, apart from loops."""
    return post_order(routine.blocks[0], lambda block: reversed(block.end.targets))[::-1]


def sources(blocks: list[Block]) -> dict[Block, list[Block]]:
    """For each block, those that lead straight to it."""
    found: dict[Block, list[Block]] = {block: [] for block in blocks}
    for block in blocks:
        for target in block.end.targets:
            found[target].append(block)
    return found


def steps(routine: Routine) -> Iterator[Op | End]:
    """The operations and the ends that can be reached."""
    for block in in_order(routine):
        yield from block.ops
        yield block.end


def addressed(routine: Routine) -> set[Value]:
    """The variables whose address is taken, which may therefore change at any time."""
    return {op.operands[0] for op in routine.operations() if isinstance(op, AddressOf)}


def routine_of(value: Value) -> Routine | None:
    if isinstance(value, Global):
        return value.initialiser
    return value.routine if isinstance(value, Pointer) else None


def referred(routine: Routine) -> list[Routine]:
    """The routines that it calls, points to, or reads the result of."""
    found: dict[Routine, None] = {}
    for step in steps(routine):
        for operand in step.operands:
            if not operand.origin and (other := routine_of(operand)):
                found[other] = None
        if isinstance(step, Call):
            found[step.routine] = None
    return list(found)


def routines(program: Program) -> list[Routine]:
    """All that the row needs, each after those that it refers to, apart from recursion."""
    return post_order(program.row, referred)
