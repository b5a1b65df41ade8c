"""Drops the code that no result needs, and narrows arithmetic whose high bits nothing reads."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from chudf._compiler.ir import Block, Op, Routine, Value

_COPY = "{0}"


def in_order(routine: Routine) -> list[Block]:
    """The blocks that can be reached, each before those that it leads to, apart from loops."""
    order, seen = [], {routine.blocks[0]}
    stack = [(routine.blocks[0], list(routine.blocks[0].targets))]
    while stack:
        block, targets = stack[-1]
        if not targets:
            order.append(block)
            stack.pop()
        elif (target := targets.pop()) not in seen:
            seen.add(target)
            stack.append((target, list(target.targets)))
    return order[::-1]


def prune(routine: Routine) -> None:
    """A block from which every way ends in handing back does so at once."""
    blocks, sources = in_order(routine), defaultdict(list)
    for block in blocks:
        for target in block.targets:
            sources[target].append(block)
    waiting = [block for block in blocks if block.returns]
    hopeful = set(waiting)
    for block in waiting:
        waiting += [source for source in sources[block] if source not in hopeful]
        hopeful.update(sources[block])
    for block in blocks:
        if block not in hopeful:
            block.ops, block.targets, block.value = [], [], None
    routine.blocks = in_order(routine)


def operations(routines: Sequence[Routine]) -> Iterator[Op]:
    return (op for routine in routines for block in routine.blocks for op in block.ops)


def called(routines: Sequence[Routine], first: Routine) -> list[Routine]:
    """The routine and those that it calls, pruned."""
    by_name, found = {routine.name: routine for routine in routines}, [first]
    for routine in found:
        prune(routine)
        names = re.findall(r"\w+", " ".join(op.template for op in operations([routine])))
        found += [by_name[n] for n in dict.fromkeys(names) if by_name.get(n, first) not in found]
    return found


def _low_operands(op: Op) -> Sequence[int]:
    """Those of which only the low 64 bits decide the low 64 bits of the result."""
    if op.wrapping:
        return op.wrapping[1]
    is_int_copy = op.template == _COPY and op.result and op.result.kind == "int"
    return (0,) if is_int_copy else ()


def simplify(routines: Sequence[Routine]) -> set[Value]:
    """Returns the ints that are now kept in their low 64 bits alone."""
    definitions: dict[Value, list[Op]] = defaultdict(list)
    needs: dict[Value, bool] = {}  # Whether all of the value is needed.
    waiting: list[tuple[Value, bool]] = []

    def need_operands(op: Op, is_whole: bool) -> None:
        low = () if is_whole and op.name != "mask" else _low_operands(op)
        waiting.extend((operand, i not in low) for i, operand in enumerate(op.operands))

    for routine in routines:
        waiting += [(block.value, True) for block in routine.blocks if block.value]
    for op in operations(routines):
        if op.result:
            definitions[op.result].append(op)
        if not op.is_pure:
            need_operands(op, True)
        elif not (op.wrapping or op.name == "pack" or op.template == _COPY):
            # CPython may refuse a huge int even where the result is not used.
            waiting += [(operand, True) for operand in op.operands if operand.kind == "int"]
    while waiting:
        value, is_whole = waiting.pop()
        if value not in needs or (is_whole and not needs[value]):
            needs[value] = is_whole
            for op in definitions[value]:
                need_operands(op, is_whole)

    wrapped = {
        value
        for value, is_whole in needs.items()
        if not is_whole and not value.text and definitions[value]
        if all(map(_low_operands, definitions[value]))
    }
    for routine in routines:
        for block in routine.blocks:
            block.ops = [op for op in block.ops if op.result in needs or not op.is_pure]
            for op in block.ops:
                if op.wrapping and op.result in wrapped:
                    op.template = op.wrapping[0]
                if op.result not in needs:
                    op.result = None
    return wrapped
