"""Walks an untyped graph with typed values, and so lowers one call of it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any

from ..ir import untyped
from ..ir.graph import Block, Branch, End, Graph, Handler, Jump, Loop, Raise, Return
from ..ir.operations import Op
from ..ir.places import Place, Site, Unsupported
from ..ir.types import DYNAMIC, NONE, Type
from ..ir.values import Value
from . import arguments, frames, literals
from .builder import Builder
from .flow import RAISES, Catcher, Dead, Label, Use
from .frames import Frame

_MOST_NARROWED = 3  # A dynamic value stays one if a test leaves it more types than this.

Consumer = Callable[[Value], None]


class Walk:
    def __init__(
        self, b: Builder, frame: Frame, on_return: Consumer, on_yield: Consumer | None
    ) -> None:
        self.b = b
        self.frame = frame
        self.on_yield = on_yield
        self.brought = b.constant(None)  # By the jumps to the current block.
        self._on_return = on_return
        self._scope = b.scope._replace(frame=frame)
        self._caller = b.where
        self._is_own = b.outside.is_own(frame.graph.path)
        self._values: dict[Value, Value] = {}
        self._labels: dict[Block, Label] = defaultdict(Label)
        self._catchers: dict[Handler | None, Catcher | None] = {None: b.scope.catcher}
        self._conditional: set[int] = set()  # The blocks that are for some rows only.
        self._has_answered = False  # Some rows have returned a real result.

    def run(self) -> None:
        blocks = self.frame.graph.blocks
        self._run_blocks(blocks[0], len(blocks), None)

    def _run_blocks(self, first: Block, stop: int, value: Value | None) -> None:
        b = self.b
        b.attempt(lambda: b.jump(self._labels[first], value))
        for block in self.frame.graph.blocks[first.index : stop]:
            if block in self._labels and self._labels[block].edges:
                b.attempt(partial(self._run_block, block))

    def _enter(self, block: Block) -> Value:
        label, number = self._labels[block], self.frame.number
        for _, variables, _ in label.edges:
            for name in block.dead:
                variables.pop((number, name), None)
        return self.b.enter(label)

    def _locate(self, line: int) -> None:
        if self.frame.is_library or self.frame.graph.path.startswith("<string"):
            return
        place = Place(self.frame.graph.path, line)
        self.b.where = Site(place) if self._is_own else Site(self._caller.place, place)

    def _run_block(self, block: Block) -> None:
        b = self.b
        is_rare = block.is_rare or block.index in self._conditional or self._has_answered
        b.scope = self._scope._replace(
            catcher=self._catcher(block.handler),
            is_conditional=self._scope.is_conditional or (is_rare and not self.frame.is_library),
        )
        b.where, b.cause = self._caller, block
        self.brought = self._enter(block)
        end = block.end
        if isinstance(end, Raise) and not b.caught_classes():
            self._locate(end.line)
            b.note(RAISES, self._is_own and not end.is_again)
            return
        for op in block.ops:
            assert isinstance(op, untyped.Untyped)
            self._locate(op.line)
            self._run_op(op)
        self._locate(end.line)
        b.cause, b.use = end, Use()
        self._end(block, end, [self._values[operand] for operand in end.operands])

    def _run_op(self, op: Op) -> None:
        """If no row can get past it, and ordinary rows get to it, nothing is gained."""
        b = self.b
        b.cause, b.use = op, Use()
        notes, is_ordinary = b.progress.notes, not b.scope.is_conditional
        first = len(notes)
        try:
            result = _LOWER[type(op)](self, op, *(self._values[value] for value in op.operands))
        except (Unsupported, Dead) as error:
            if isinstance(error, Unsupported):
                b.refuse(error)
            if is_ordinary and not isinstance(op, untyped.Yield):
                for note in [note for note in notes[first:] if note.is_obstacle][-1:]:
                    note.is_fatal |= not any(other.is_fatal for other in notes[first:])
            raise Dead from None
        if op.result:
            self._values[op.result] = result

    def _catcher(self, handler: Handler | None) -> Catcher | None:
        if handler not in self._catchers:
            assert handler
            outer = self._catcher(handler.outer)
            classes = partial(self._classes, handler, outer)
            self._catchers[handler] = Catcher(classes, self._labels[handler.block], outer)
        return self._catchers[handler]

    def _classes(self, handler: Handler, outer: Catcher | None) -> Sequence[type]:
        if handler.classes is None:
            return [BaseException]
        if not handler.classes:
            return outer.all_classes() if outer else []
        found = [self.b.outside.peek(self.b, self.frame.home, path) for path in handler.classes]
        return [
            cls if isinstance(cls, type) and issubclass(cls, BaseException) else BaseException
            for cls in found
        ]

    def _end(self, block: Block, end: End, operands: list[Value]) -> None:
        b = self.b
        if isinstance(end, Jump):
            b.jump(self._labels[end.targets[0]])
        elif isinstance(end, Branch):
            self._branch(block, end, operands[0])
        elif isinstance(end, Return):
            # A library's set-up returns early, with nothing, once it has been done.
            is_done = not self._is_own and all(value.type is NONE for value in operands)
            self._has_answered |= (is_done or not end.is_trivial) and not block.is_rare
            self._on_return(operands[0] if operands else b.constant(None))
        elif isinstance(end, Raise):
            b.throw(b.apply("exception", operands[0]), self._is_own and not end.is_again)
        elif isinstance(end, Loop):
            self._loop(end, operands)

    def _branch(self, block: Block, end: Branch, condition: Value) -> None:
        b, truth = self.b, self.b.truth(condition)
        yes, no = (self._labels[target] for target in end.targets)
        if truth.is_constant:
            b.jump(yes if truth.constant else no)
        if end.after:
            self._conditional.update(range(block.index + 1, end.after.index))
        told, false = truth.narrowing, Label()
        b.leave_if(truth, false, False)
        b.arm(None, lambda: self._narrow(told.subject, told.if_true) if told else None, yes)
        b.arm(false, lambda: self._narrow(told.subject, told.if_false) if told else None, no)

    def _narrow(self, subject: Value, wanted: Callable[[Type], bool] | None) -> None:
        b = self.b
        keys = [key for key, value in b.variables.items() if value is subject]
        if not keys or not wanted:
            return
        if subject.type is not DYNAMIC or sum(map(wanted, b.members(DYNAMIC))) <= _MOST_NARROWED:
            narrowed = b.narrowed(subject, wanted)
            b.variables.update(dict.fromkeys(keys, narrowed))

    def _loop(self, end: Loop, operands: list[Value]) -> None:
        b = self.b

        def body(item: Value | None = None) -> None:
            self._run_blocks(end.targets[0], end.again.index, item)
            self._enter(end.again)

        if operands:
            b.apply("consume", operands[0], b.function(body))
            b.jump(self._labels[end.targets[1]])
        b.loop(lambda _: body())


def _apply(walk: Walk, op: untyped.Apply, *operands: Value) -> Value:
    walk.b.use = Use(is_reduced=op.is_reduced)
    return walk.b.apply(op.name, *operands)


def _invoke(walk: Walk, op: untyped.Invoke, callee: Value, *given: Value) -> Value:
    def call(*positional: Value, **keywords: Value) -> Value:
        walk.b.use = Use(is_dividend=op.is_dividend, wanted_items=op.wanted_items)
        return walk.b.apply("call", callee, *positional, **keywords)

    return arguments.spread(walk.b, list(zip(op.labels, given)), call)


def _refuse(walk: Walk, op: untyped.Refuse, *_: Value) -> Value:
    raise Unsupported(op.reason)


def _yield(walk: Walk, op: untyped.Yield, value: Value) -> None:
    assert walk.on_yield
    walk.on_yield(value)
    if walk.frame.is_managed:
        walk.b.routines.take_thrown()


@cache
def _callees(graph: Graph) -> set[Value]:
    ops = (op for block in graph.blocks for op in block.ops)
    return {op.operands[0] for op in ops if isinstance(op, untyped.Invoke)}


def _get_attribute(walk: Walk, op: untyped.GetAttribute, value: Value) -> Value:
    walk.b.use = Use(is_called=op.result in _callees(walk.frame.graph))
    return walk.b.apply("special" if op.is_special else "getattr", value, walk.b.constant(op.name))


def _set_attribute(walk: Walk, op: untyped.SetAttribute, holder: Value, *value: Value) -> Value:
    return walk.b.apply("setattr" if value else "delattr", holder, walk.b.constant(op.name), *value)


def _unpack(walk: Walk, op: untyped.Unpack, value: Value) -> Value:
    return walk.b.apply("unpack", value, walk.b.constant(op.count), walk.b.constant(op.star))


_LOWER: dict[type, Callable[..., Any]] = {
    untyped.Literal: lambda walk, op: literals.lower(walk.b, op.value),
    untyped.Read: lambda walk, op: frames.load(walk.b, walk.frame, op.name),
    untyped.Write: lambda walk, op, value=None: frames.store(walk.b, walk.frame, op.name, value),
    untyped.ReadGlobal: lambda walk, op: walk.b.outside.read(
        walk.b, walk.frame.home, "global", op.name
    ),
    untyped.Import: lambda walk, op: walk.b.outside.module(
        walk.b, walk.frame.home, op.module, op.level
    ),
    untyped.MakeFunction: lambda walk, op, *defaults: frames.make_function(
        walk.b, walk.frame, op.graph, defaults
    ),
    untyped.Item: lambda walk, op: walk.brought,
    untyped.Caught: lambda walk, op: walk.brought,
    untyped.GetAttribute: _get_attribute,
    untyped.SetAttribute: _set_attribute,
    untyped.Apply: _apply,
    untyped.Invoke: _invoke,
    untyped.Unpack: _unpack,
    untyped.Yield: _yield,
    untyped.Refuse: _refuse,
}
