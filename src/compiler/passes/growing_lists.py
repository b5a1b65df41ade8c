"""In a loop that appends, keeps the sizes of lists, and the last item, in variables.

The C compiler cannot tell that two lists are distinct, and so each step would wait for the memory
that the step before has written. Memory is still kept up to date, for all other readers.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ..ir import walk
from ..ir.dominators import Dominators
from ..ir.graph import Block, Jump, Program, Routine, Suspend
from ..ir.operations import AddressOf, Copy, Effect, Load, Member, Op, Primitive, SetSlot, Store
from ..ir.types import (
    ADDRESS,
    BOOL,
    BYTES,
    CHAR,
    FLOAT,
    INT,
    LENGTH,
    LISTS,
    STR,
    Int,
    Type,
    is_held_alike,
)
from ..ir.values import Fixed, Pointer, Size, Value


class _Header(NamedTuple):
    """The variables that stand for the members of a List."""

    size: Value
    capacity: Value
    items: Value


def _calls(op: Op | None, function: str) -> bool:
    return isinstance(op, Primitive) and op.function == function


def _list_of(value: Value, member: str) -> Value | None:
    """The list whose member the value is."""
    op = value.origin
    is_member = isinstance(op, Member) and op.name == member and op.operands[0].kind in LISTS
    return op.operands[0] if op and is_member else None


def _is_plain(value: Value) -> bool:
    if isinstance(value.origin, AddressOf):
        return _is_plain(value.origin.operands[0])
    return isinstance(value.type, Int) or value.type in (BOOL, FLOAT, STR, BYTES, CHAR)


def _may_change_lists(op: Op) -> bool:
    """Otherwise than by a push or a Store."""
    if any(isinstance(value, Pointer) for value in op.operands):
        return True
    if isinstance(op, (Store, SetSlot)) or _calls(op, "rt_list_push"):
        return False
    is_confined = isinstance(op, Primitive) and all(map(_is_plain, op.operands))
    return Effect.WRITES in op.effects and not is_confined


def _add(ops: list[Op], op: Op, result: Type | Value | None, *operands: Value) -> Value:
    """`result` is the type of a new value, or one to set."""
    op.operands = list(operands)
    op.result = Value(result) if isinstance(result, Type) else result
    if op.result and (op.result.origin or isinstance(result, Type)):
        op.result.origin = op
    ops.append(op)
    return op.result or operands[0]


class _Loop:
    def __init__(
        self, blocks: list[Block], before: Block, tree: Dominators, routine: Routine
    ) -> None:
        self._blocks = blocks
        self._before = before
        self._tree = tree
        self._routine = routine
        self._ops = [op for block in blocks for op in block.ops]

    def _is_steady(self, items: Value) -> bool:
        """Whether it is set before the loop, and not in it."""
        if any(op.result is items for op in self._ops) or items in walk.addressed(self._routine):
            return False
        if isinstance(items, Fixed) or items in self._routine.parameters:
            return True
        setters = (b for b in self._tree.order if any(op.result is items for op in b.ops))
        return any(self._tree.dominates(block, self._before) for block in setters)

    def _is_newer(self, items: Value, other: Value) -> bool:
        """Whether the list was made since the other was last set."""
        if not _calls(items.origin, "rt_list_new"):
            return False
        if items.origin in self._ops:
            return self._is_steady(other)
        waiting, seen = [self._blocks[0]], set()
        while waiting:
            if (block := waiting.pop()) in seen:
                continue
            seen.add(block)
            for op in reversed(block.ops):
                if op.result is other:
                    return False
                if op is items.origin:
                    break
            else:
                waiting += self._tree.sources[block]
        return other not in walk.addressed(self._routine)

    def _are_distinct(self, one: Value, other: Value) -> bool:
        return self._is_newer(one, other) or self._is_newer(other, one)

    def _reads_of_last(self, items: Value) -> Iterator[Op]:
        for block in self._blocks:
            sizes: set[Value] = set()  # Those that are still its size.
            for op in block.ops:
                if op.result and _list_of(op.result, "size") is items:
                    sizes.add(op.result)
                elif Effect.WRITES in op.effects:
                    sizes.clear()
                elif isinstance(op, Load) and _list_of(op.operands[0], "items") is items:
                    index = op.operands[1].origin
                    index = index.operands[0].origin if isinstance(index, Copy) else index
                    if index and _calls(index, "rt_from_end"):
                        position, size = index.operands
                        if position.constant == -1 and size in sizes:
                            yield op

    def _plan_last(self, items: Value, plan: dict[Op, list[Op]]) -> None:
        """Only if every Store that may reach its items is that of a push."""
        reads, pushes = list(self._reads_of_last(items)), []
        type = items.cells[0].type
        if not reads or items.kind != "list" or not (type is FLOAT or is_held_alike(type, INT)):
            return
        for op in self._ops:
            if isinstance(op, Store):
                target, index = _list_of(op.operands[0], "items"), op.operands[1].origin
                if target is items and index and _calls(index, "rt_list_push"):
                    pushes.append(op)
                elif not target or target is items or not self._are_distinct(items, target):
                    return
        last, before = Value(type), self._before.ops
        address = _add(before, AddressOf(), ADDRESS, last)
        _add(before, Primitive("rt_list_last", Effect.WRITES), None, items, Size(type), address)
        for op in pushes:
            _add(plan.setdefault(op, [op]), Copy(), last, op.operands[2])
        for op in reads:
            _add(plan.setdefault(op, []), Copy(), op.result, last)

    def _header_of(self, items: Value) -> _Header:
        header, before = _Header(Value(LENGTH), Value(INT), Value(ADDRESS)), self._before.ops
        # The loop may never read it, and then it may be a `Nothing`.
        readable = _add(before, Primitive("rt_list_or_empty", Effect.NONE), items.type, items)
        for name, variable in zip(header._fields, header):
            _add(before, Copy(), variable, _add(before, Member(name), variable.type, readable))
        return header

    def rewrite(self) -> None:
        pushed = dict.fromkeys(op.operands[0] for op in self._ops if _calls(op, "rt_list_push"))
        read = [items for op in self._ops if op.result and (items := _list_of(op.result, "size"))]
        if pushed.keys().isdisjoint(read) or any(map(_may_change_lists, self._ops)):
            return
        held = [
            items
            for items in dict.fromkeys([*pushed, *read])
            if self._is_steady(items)
            if all(other is items or self._are_distinct(items, other) for other in pushed)
        ]
        plan: dict[Op, list[Op]] = {}
        for items in filter(pushed.__contains__, held):
            self._plan_last(items, plan)
        headers = {items: self._header_of(items) for items in held}
        for op in self._ops:
            header = headers.get(op.operands[0]) if op.operands else None
            if header and isinstance(op, Member) and op.name in header._fields:
                _add(plan.setdefault(op, []), Copy(), op.result, getattr(header, op.name))
            elif header and _calls(op, "rt_list_push"):
                ops = plan[op] = []
                addresses = [_add(ops, AddressOf(), ADDRESS, variable) for variable in header]
                push = Primitive("rt_list_push_held", Effect.WRITES)
                _add(ops, push, op.result, *op.operands, *addresses)
        for block in self._blocks:
            block.ops = [new for op in block.ops for new in plan.get(op, [op])]


def _innermost_loops(routine: Routine) -> Iterator[_Loop]:
    tree = Dominators(routine)
    ends = {
        head: found
        for head in tree.order
        if (found := [source for source in tree.sources[head] if tree.dominates(head, source)])
    }
    for head, waiting in ends.items():
        entries = [source for source in tree.sources[head] if source not in waiting]
        blocks = {head: None}
        for block in waiting:
            if block not in blocks:
                blocks[block] = None
                waiting += tree.sources[block]
        if len(entries) == 1 and isinstance(entries[0].end, Jump):
            is_innermost = not any(block in ends for block in blocks if block is not head)
            if is_innermost and not any(isinstance(block.end, Suspend) for block in blocks):
                yield _Loop(list(blocks), entries[0], tree, routine)


def run(program: Program) -> None:
    for routine in walk.routines(program):
        if not routine.is_cold and any(_calls(op, "rt_list_push") for op in routine.operations()):
            for loop in _innermost_loops(routine):
                loop.rewrite()
