"""The C variables of one routine. A generator keeps those that outlast a Suspend in its struct."""

from __future__ import annotations

from collections.abc import Iterator
from textwrap import wrap

from ..ir.graph import Block, Routine, Suspend
from ..ir.types import UNSIGNED, Int, is_wide, is_within
from ..ir.values import Fixed, Value
from ..ir.walk import addressed, in_order
from .c_types import CTypes, declare
from .statics import Statics


def _live_across_suspends(routine: Routine) -> set[Value]:
    blocks = in_order(routine)
    live: dict[Block, set[Value]] = {block: set() for block in blocks}
    has_grown = True
    while has_grown:
        has_grown = False
        for block in reversed(blocks):
            values = set(block.end.operands).union(*(live[to] for to in block.end.targets))
            for op in reversed(block.ops):
                if op.result:
                    values.discard(op.result)
                values.update(op.operands)
            values = {value for value in values if not isinstance(value, Fixed)}
            has_grown |= len(values) > len(live[block])
            live[block] = values
    ends = (block.end for block in blocks if isinstance(block.end, Suspend))
    return {value for end in ends for value in live[end.targets[0]]}


class Variables:
    def __init__(self, routine: Routine, types: CTypes, statics: Statics) -> None:
        self._types = types
        self._statics = statics
        self._is_generator = routine.is_generator
        self._exact = addressed(routine).union(routine.parameters)  # Others see how they are held.
        self._kept: set[Value] = set()
        self._names: dict[Value, str] = {}
        self._widened: set[Value] = set()
        self._locals: dict[str, list[str]] = {}
        self._count = 0
        self.fields: list[str] = []  # Of a generator's struct.
        if routine.is_generator:
            self._kept = self._exact | _live_across_suspends(routine)
        else:
            self._names = {value: f"p{i}" for i, value in enumerate(routine.parameters)}

    def _declare(self, c_type: str, is_kept: bool, suffix: str = "") -> str:
        name = f"v{self._count}"
        self._count += 1
        if is_kept:
            self.fields.append(declare(c_type, name + suffix))
            return f"self->{name}"
        self._locals.setdefault(c_type, []).append(name + suffix)
        return name

    def array(self, c_type: str, size: int) -> str:
        return self._declare(c_type, self._is_generator, f"[{size}]")

    def name(self, value: Value) -> str:
        """To set it, or to take its address."""
        if value not in self._names:
            type, c_type = value.type, self._types.of(value.type)
            is_unsigned = isinstance(type, Int) and is_wide(type) and is_within(type, UNSIGNED)
            if is_unsigned and value not in self._exact:
                # The C compiler then knows that the high half is 0.
                self._widened.add(value)
                c_type = "uint64_t"
            self._names[value] = self._declare(c_type, value in self._kept)
        return self._names[value]

    def read(self, value: Value) -> str:
        if isinstance(value, Fixed) or value.type.is_unit:
            return self._statics.text(value)
        name = self.name(value)
        return f"(Wide){name}" if value in self._widened else name

    def declarations(self) -> Iterator[str]:
        for c_type, names in self._locals.items():
            base = c_type.rstrip("* ")
            stars = c_type[len(base) :].strip()
            declared = f"{base} {', '.join(stars + name for name in names)};"
            yield from wrap(declared, 100, initial_indent=" " * 4, subsequent_indent=" " * 8)
