"""Lays out the blocks of one untyped graph."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from ..ir import untyped
from ..ir.graph import Block, Branch, End, Graph, Handler, Jump, Loop, Repeat
from ..ir.types import DYNAMIC
from ..ir.values import Value
from .scopes import Scope


class Cleanup(NamedTuple):
    """What must run on the way out of a statement, and in which context."""

    action: Callable[[], object]
    context: Context


class Exits(NamedTuple):
    """Where `break` and `continue` go, and the cleanup that lies outside their loop."""

    done: Block
    again: Block
    cleanup: Cleanup | None


class Context(NamedTuple):
    """What the statements around some code mean for it."""

    handler: Handler | None = None
    cleanup: Cleanup | None = None
    loop: Exits | None = None
    caught: Value | None = None  # What a bare `raise` raises.
    is_rare: bool = False
    sees_closing: bool = False  # Code would run if a generator were dropped at this point.


class GraphBuilder:
    def __init__(self, graph: Graph, scope: Scope) -> None:
        self.graph = graph
        self.scope = scope
        self.context = Context()
        self.line = graph.line
        self.inner: dict[ast.AST, Graph] = {}  # A `finally` is written out more than once.
        self.block: Block | None = None  # None after an end, until the next block is entered.
        self.enter(Block())

    def enter(self, block: Block) -> None:
        """Goes on in a new block, which the open one falls into."""
        self.jump(block)
        block.index = len(self.graph.blocks)
        block.handler, block.is_rare = self.context.handler, self.context.is_rare
        self.graph.blocks.append(block)
        self.block = block

    def _open(self) -> Block:
        """The block for the next operation. One block has one handler."""
        block, context = self.block, self.context
        if not block or block.handler is not context.handler or block.is_rare != context.is_rare:
            self.enter(block := Block())
        return block

    def close(self, end: End, operands: Sequence[Value] = (), *targets: Block) -> None:
        end.operands, end.targets, end.line = list(operands), list(targets), self.line
        block = self.block if isinstance(end, Jump) and self.block else self._open()
        block.end, self.block = end, None

    def jump(self, target: Block) -> None:
        if self.block:
            self.close(Jump(), (), target)

    def branch(self, condition: Value, yes: Block, no: Block, after: Block | None = None) -> None:
        self.close(Branch(after), [condition], yes, no)

    def require(self, condition: Value, otherwise: Block, after: Block | None = None) -> None:
        self.branch(condition, passed := Block(), otherwise, after)
        self.enter(passed)

    @contextmanager
    def within(self, **changes: Any) -> Iterator[None]:
        outer = self.context
        self.context = outer._replace(**changes)
        yield
        self.context = outer

    @contextmanager
    def loop(self, iterable: Value | None, ended: Block, done: Block) -> Iterator[Value | None]:
        """The body goes inside, and is given the item. `ended` is where the items run out."""
        body, again = Block(), Block()
        targets = (body, ended) if iterable else (body,)
        self.close(Loop(again), [iterable] if iterable else [], *targets)
        self.enter(body)
        with self.within(loop=Exits(done, again, self.context.cleanup)):
            yield self.add(untyped.Item()) if iterable else None
        self.enter(again)
        self.close(Repeat(), (), *targets)

    def leave(self, outside: Cleanup | None, end: Callable[[], None]) -> None:
        """Runs the cleanups up to `outside`, and then ends the block, unless one of them has."""
        context = self.context
        while self.block and (cleanup := self.context.cleanup) and cleanup is not outside:
            self.context = cleanup.context._replace(is_rare=context.is_rare)
            cleanup.action()
        if self.block:
            end()
        self.context = context

    def effect(self, op: untyped.Untyped, *operands: Value) -> None:
        op.operands, op.line = list(operands), self.line
        self._open().ops.append(op)

    def add(self, op: untyped.Untyped, *operands: Value) -> Value:
        self.effect(op, *operands)
        op.result = result = Value(DYNAMIC)
        result.origin = op
        return result

    def apply(self, name: str, *operands: Value) -> Value:
        return self.add(untyped.Apply(name), *operands)

    def invoke(self, callee: Value, *arguments: Value) -> Value:
        return self.add(untyped.Invoke(("",) * len(arguments)), callee, *arguments)

    def literal(self, value: object) -> Value:
        return self.add(untyped.Literal(value))

    def refuse(self, reason: str) -> Value:
        return self.add(untyped.Refuse(reason))

    def unpack(self, value: Value, count: int, star: int | None) -> list[Value]:
        items = self.add(untyped.Unpack(count, star), value)
        return [self.apply("getitem", items, self.literal(i)) for i in range(count)]

    def temporary(self) -> str:
        """A local that takes a value across a join."""
        self.scope.locals.add(name := f".{len(self.scope.locals) + 1}")
        return name

    def read(self, name: str) -> Value:
        name = self.scope.mangle(name)
        return self.add(untyped.Read(name) if self.scope.use(name) else untyped.ReadGlobal(name))

    def write(self, name: str, *value: Value) -> None:
        """Without a value, the name loses the one that it has."""
        if self.scope.use(mangled := self.scope.mangle(name)):
            self.effect(untyped.Write(mangled), *value)
        else:
            self.refuse(f"assigning to the global {name} is an effect that outlasts the row")
