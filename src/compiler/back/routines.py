"""A routine as a C function, or as a generator's struct and its two functions."""

from __future__ import annotations

from collections.abc import Iterator

from ..ir.graph import Block, Branch, HandBack, Jump, Raise, Return, Routine, Suspend
from ..ir.walk import in_order
from .c_types import CTypes, declare
from .operations import Operations
from .sites import Sites
from .statics import Statics
from .variables import Variables


def _past_empty(block: Block) -> Block:
    seen = set()
    while isinstance(block.end, Jump) and not block.ops and block not in seen:
        seen.add(block)
        block = block.end.targets[0]
    return block


def _only_hands_back(block: Block) -> bool:
    return isinstance(block.end, HandBack) and not block.ops


class Function:
    def __init__(
        self, routine: Routine, types: CTypes, statics: Statics, sites: Sites, may_go_on: bool
    ) -> None:
        self._routine = routine
        self._may_go_on = may_go_on
        self._types = types
        self._sites = sites
        self._name = statics.routines[routine]
        self._variables = Variables(routine, types, statics)
        self._labels: dict[Block, str] = {}
        self._states: list[str] = []  # Where a generator goes on, after each Suspend.
        for block in routine.blocks:
            block.end.targets = list(map(_past_empty, block.end.targets))
        first, *rest = in_order(routine)
        blocks = [first, *(block for block in rest if not _only_hands_back(block))]
        self._numbers = {block: i for i, block in enumerate(blocks)}
        operations = Operations(types, statics, sites, self._variables)
        self._bodies = {
            block: [*operations.of_block(block), *self._ending(block, following)]
            for block, following in zip(blocks, [*blocks[1:], None])
        }

    def _go(self, target: Block) -> str:
        if _only_hands_back(target):
            return f"rt_hand_back_at({self._sites.number(target.end.site)});"
        return f"goto {self._labels.setdefault(target, f'block{self._numbers[target]}')};"

    def _leave(self, text: str | None, may_go_on: bool) -> str:
        result = self._routine.result
        if self._routine.is_builtin_iterator and may_go_on:
            return "return false;"  # It counts as running, so to ask it again hands back.
        if self._routine.is_generator:
            return "return rt_end(generator);"
        return "return;" if result.is_unit else f"return {text or self._types.zeros(result)};"

    def _ending(self, block: Block, following: Block | None) -> Iterator[str]:
        end = block.end
        text = self._variables.read(end.operands[0]) if end.operands else None
        if isinstance(end, Return):
            yield self._leave(text, self._may_go_on)
        elif isinstance(end, Raise):
            yield f"rt_raised = {text};"
            yield self._leave(None, True)  # map and filter go on after an exception.
        elif isinstance(end, HandBack):
            yield f"rt_hand_back_at({self._sites.number(end.site)});"
        elif isinstance(end, Suspend):
            if text and not (item := self._routine.result.cells[0].type).is_unit:
                yield f"*({self._types.of(item)} *)item = {text};"
            self._states.append(self._go(end.targets[0]))
            yield f"return rt_suspend(generator, {len(self._states)});"
        else:
            last = end.targets[0]
            if isinstance(end, Branch):
                is_inverted = _only_hands_back(end.targets[1]) or end.targets[0] is following
                taken, last = end.targets[::-1] if is_inverted else end.targets
                if _only_hands_back(taken):
                    site = self._sites.number(taken.end.site)
                    yield f"REQUIRE({'!' * (not is_inverted)}{text}, {site});"
                else:
                    yield f"if ({'!' * is_inverted}{text}) {self._go(taken)}"
            if last is not following:
                yield self._go(last)

    def head(self, attribute: str) -> str:
        result, parameters = self._routine.result, self._routine.parameters
        listed = ", ".join(
            declare(self._types.of(p.type), f"p{i}") for i, p in enumerate(parameters)
        )
        c_type = "void" if result.is_unit else self._types.of(result)
        return f"static {attribute}{declare(c_type, self._name)}({listed or 'void'})"

    def _body(self, opening: list[str]) -> Iterator[str]:
        yield from self._variables.declarations()
        yield from (f"    {line}" for line in opening)
        for block, body in self._bodies.items():
            if block in self._labels:
                yield f"{self._labels[block]}:"
            yield from (f"    {line}" for line in body)
        yield "}"

    def lines(self, attribute: str) -> Iterator[str]:
        if not self._routine.is_generator:
            yield f"\n{self.head(attribute)} {{"
            yield from self._body([])
            return
        parameters = [self._variables.name(value) for value in self._routine.parameters]
        frame = self._types.struct("Frame", ["Generator head", *self._variables.fields])
        yield f"\nstatic {attribute}bool {self._name}_resume(Generator *generator, void *item) {{"
        cases = [f"case {i}: {go}" for i, go in enumerate(self._states, 1)]
        cast = f"{frame} *self = ({frame} *)generator;"
        yield from self._body([cast, "switch (rt_run(generator)) {", *cases, "}"])
        yield f"\n{self.head(attribute)} {{"
        yield f"    {frame} *self = rt_allocate(sizeof *self);"
        yield f"    self->head = (Generator){{{self._name}_resume}};"
        yield from (f"    {name} = p{i};" for i, name in enumerate(parameters))
        yield f"    {self._name}_resume(&self->head, NULL);"
        yield "    return &self->head;"
        yield "}"
