"""Drops the tests whose outcome an earlier one has decided on every path to them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable

from ..ir import walk
from ..ir.dominators import Dominators
from ..ir.graph import Block, Branch, Jump, Program, Routine
from ..ir.operations import Copy, Holds, Op, Operator, Require
from ..ir.types import BOOL, DYNAMIC, shapes_of
from ..ir.values import Constant, Value


class _Tests:
    def __init__(self, routine: Routine, program: Program) -> None:
        self._tree = Dominators(routine)
        self._dynamic = frozenset(member.shape for member in program.dynamic)
        self._addressed = walk.addressed(routine)
        self._setters: dict[Value, list[tuple[Block, int]]] = defaultdict(list)
        for block in self._tree.order:
            for i, op in enumerate(block.ops):
                if op.result and not op.result.origin:
                    self._setters[op.result].append((block, i))
        self._tests: dict[Value, Holds | Operator] = {}  # Those whose operands stay as they are.
        # What a block and all that it dominates know: a test's outcomes, or a value's shapes.
        self._known: dict[Hashable, list[tuple[Block, frozenset[Hashable]]]] = defaultdict(list)

    def _stays(self, value: Value, block: Block, position: int) -> bool:
        """Whether it is the same from here on, in all that the block dominates."""
        return value not in self._addressed and not any(
            i >= position if setter is block else self._tree.dominates(block, setter)
            for setter, i in self._setters.get(value, ())
        )

    def _question(
        self, test: Holds | Operator
    ) -> tuple[Hashable, frozenset[Hashable], frozenset[Hashable]]:
        """What it asks about, the possible answers, and those that make it true."""
        if isinstance(test, Operator):
            operands = (repr(v.constant) if v.is_constant else v for v in test.operands)
            types = (v.type for v in test.operands)
            return (test.symbol, *operands, *types), frozenset((False, True)), frozenset((True,))
        subject = test.operands[0]
        shapes = shapes_of(subject.type)
        every = self._dynamic if subject.type is DYNAMIC else shapes
        return subject, every, frozenset(member.shape for member in test.members)

    def _possible(
        self, key: Hashable, every: frozenset[Hashable], block: Block
    ) -> frozenset[Hashable]:
        known = self._known[key]
        while known and not self._tree.dominates(known[-1][0], block):
            known.pop()
        return known[-1][1] if known else every

    def _outcome(self, test: Holds | Operator, block: Block) -> bool | None:
        if isinstance(test, Operator) and test.symbol == "!":
            outcome = self._truth(test.operands[0], block)
            return None if outcome is None else not outcome
        key, every, wanted = self._question(test)
        possible = self._possible(key, every, block)
        return True if possible <= wanted else None if possible & wanted else False

    def _truth(self, condition: Value, block: Block) -> bool | None:
        if isinstance(condition.origin, Copy):
            condition = (
                condition.origin.operands[0]
                if condition.origin.operands[0].is_constant
                else condition
            )
        if condition.is_constant:
            return bool(condition.constant)
        return self._outcome(self._tests[condition], block) if condition in self._tests else None

    def _learn(self, condition: Value, truth: bool, block: Block) -> None:
        test = self._tests.get(condition)
        if isinstance(test, Operator) and test.symbol == "!":
            self._learn(test.operands[0], not truth, block)
        elif test:
            key, every, wanted = self._question(test)
            possible = self._possible(key, every, block)
            self._known[key].append((block, possible & wanted if truth else possible - wanted))

    def _rewritten(self, op: Op, block: Block, position: int) -> Op | None:
        if isinstance(op, Require):
            if self._truth(op.operands[0], block):
                return None
            self._learn(op.operands[0], True, block)
        elif isinstance(op, (Holds, Operator)) and op.result and op.result.type is BOOL:
            if (outcome := self._outcome(op, block)) is not None:
                copy = op.result.origin = Copy()
                copy.result, copy.operands, copy.site = (
                    op.result,
                    [Constant(BOOL, outcome)],
                    op.site,
                )
                return copy
            if all(self._stays(value, block, position) for value in op.operands):
                self._tests[op.result] = op
        return op

    def rewrite(self) -> None:
        for block in self._tree.order:
            sources = self._tree.sources[block]
            is_first = block is self._tree.order[0]
            if len(sources) == 1 and not is_first and isinstance(end := sources[0].end, Branch):
                self._learn(end.operands[0], block is end.targets[0], block)
            block.ops = [
                new for i, op in enumerate(block.ops) if (new := self._rewritten(op, block, i))
            ]
            if isinstance(end := block.end, Branch):
                truth = self._truth(end.operands[0], block)
                if truth is not None:
                    block.end = Jump()
                    block.end.targets, block.end.site = [end.targets[not truth]], end.site


def run(program: Program) -> None:
    for routine in walk.routines(program):
        _Tests(routine, program).rewrite()
        routine.blocks = walk.in_order(routine)
