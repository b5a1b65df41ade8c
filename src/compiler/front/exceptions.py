"""`raise`, `assert`, `try` and `with`."""

from __future__ import annotations

import ast
from collections.abc import Callable, Sequence

from ..ir import untyped
from ..ir.graph import Block, Handler, Raise
from ..ir.values import Value
from . import expressions, statements
from .builder import Cleanup, GraphBuilder

Action = Callable[[], object]


def raise_statement(b: GraphBuilder, node: ast.Raise) -> None:
    if node.exc:
        error = expressions.evaluate(b, node.exc)
    else:
        error = b.context.caught or b.refuse("a bare `raise` compiles only inside its `except`")
    if node.cause:
        b.apply("cause", expressions.evaluate(b, node.cause))
    b.close(Raise(), [error])


def assert_statement(b: GraphBuilder, node: ast.Assert) -> None:
    if __debug__:
        passed, failed = Block(), Block()
        expressions.branch(b, node.test, passed, failed, passed)
        b.enter(failed)
        message = [expressions.evaluate(b, node.msg)] if node.msg else []
        b.close(Raise(), [b.apply("assertion_error", *message)])
        b.enter(passed)


def _handle(
    b: GraphBuilder, handler: Handler, done: Block, body: Callable[[Value], object]
) -> None:
    """The exception is raised again if `body` leaves its block open. The code goes on at `done`."""
    b.jump(done)
    with b.within(is_rare=True):
        b.enter(handler.block)
        error = b.add(untyped.Caught())
        with b.within(caught=error):
            body(error)
        if b.block:
            b.close(Raise(is_again=True), [error])
    b.enter(done)


def _protect(
    b: GraphBuilder, handler: Handler, body: Action, final: Action, is_seen: bool = True
) -> None:
    """Runs `final` on each way out of `body`, other than by an exception."""
    cleanup, sees_closing = Cleanup(final, b.context), is_seen or b.context.sees_closing
    with b.within(handler=handler, cleanup=cleanup, sees_closing=sees_closing):
        body()
    if b.block:
        final()


def _finally(b: GraphBuilder, body: Action, final: Action, is_seen: bool = True) -> None:
    handler = Handler(Block(), b.context.handler, ())
    _protect(b, handler, body, final, is_seen)
    _handle(b, handler, Block(), lambda error: final())


def try_statement(b: GraphBuilder, node: ast.Try) -> None:
    if node.finalbody:
        _finally(b, lambda: _try_except(b, node), lambda: statements.run(b, node.finalbody))
    else:
        _try_except(b, node)


def _dotted(b: GraphBuilder, node: ast.expr | None) -> tuple[str, ...]:
    """A global and its attributes. Empty for any other expression."""
    if isinstance(node, ast.Attribute) and (holder := _dotted(b, node.value)):
        return (*holder, b.scope.mangle(node.attr))
    if isinstance(node, ast.Name) and not b.scope.owner(name := b.scope.mangle(node.id)):
        return (name,)
    return ()


def _try_except(b: GraphBuilder, node: ast.Try) -> None:
    if not node.handlers:
        return statements.run(b, node.body)
    written = [
        part
        for clause in node.handlers
        for part in (clause.type.elts if isinstance(clause.type, ast.Tuple) else [clause.type])
    ]
    classes = [_dotted(b, part) for part in written]
    sees_closing = None in written or any(
        names[-1] in ("BaseException", "GeneratorExit") for names in classes if names
    )
    handler, done = Handler(Block(), b.context.handler, classes if all(classes) else None), Block()
    with b.within(handler=handler, sees_closing=sees_closing or b.context.sees_closing):
        statements.run(b, node.body)
    statements.run(b, node.orelse)

    def clauses(error: Value) -> None:
        for clause in node.handlers:
            b.line, other = clause.lineno, Block()
            if clause.type:
                b.require(b.apply("matches", error, expressions.evaluate(b, clause.type)), other)
            _clause(b, clause, error)
            b.jump(done)
            if clause.type:
                b.enter(other)

    _handle(b, handler, done, clauses)


def _clause(b: GraphBuilder, clause: ast.ExceptHandler, error: Value) -> None:
    if name := clause.name:
        b.write(name, error)
        _finally(b, lambda: statements.run(b, clause.body), lambda: b.write(name), is_seen=False)
    else:
        statements.run(b, clause.body)


def with_statement(b: GraphBuilder, node: ast.With) -> None:
    _with(b, node.items, node.body)


def _with(b: GraphBuilder, items: Sequence[ast.withitem], body: Sequence[ast.stmt]) -> None:
    if not items:
        return statements.run(b, body)
    manager = expressions.evaluate(b, items[0].context_expr)
    enter = b.add(untyped.GetAttribute("__enter__", is_special=True), manager)
    leave = b.add(untyped.GetAttribute("__exit__", is_special=True), manager)
    value = b.invoke(enter)
    handler, done = Handler(Block(), b.context.handler, None), Block()

    def inside() -> None:
        if items[0].optional_vars:
            statements.assign(b, items[0].optional_vars, value)
        _with(b, items[1:], body)

    def offer(error: Value) -> None:
        is_swallowed = b.invoke(leave, b.apply("builtins.type", error), error, b.apply("traceback"))
        b.branch(is_swallowed, done, kept := Block())
        b.enter(kept)

    _protect(b, handler, inside, lambda: b.invoke(leave, *[b.literal(None)] * 3))
    _handle(b, handler, done, offer)
