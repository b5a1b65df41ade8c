"""Statements, apart from `match` and those about exceptions."""

from __future__ import annotations

import ast
from collections.abc import Callable, Sequence
from typing import Any

from ..ir import untyped
from ..ir.graph import Block, Return
from ..ir.values import Value
from . import exceptions, expressions, functions, patterns
from .builder import GraphBuilder

_ADVICE = {
    "ClassDef": "a class inside a function does not compile; move it to the top of the file",
    "TryStar": "`except*` does not compile",
}


def run(b: GraphBuilder, body: Sequence[ast.stmt]) -> None:
    outer = b.line
    for node in body:
        if not b.block:
            break
        b.line = node.lineno
        _STATEMENTS.get(type(node).__name__, _unknown)(b, node)
    b.line = outer


def _unknown(b: GraphBuilder, node: ast.stmt) -> None:
    name = type(node).__name__
    b.refuse(_ADVICE.get(name, f"this kind of statement ({name}) does not compile"))


def assign(b: GraphBuilder, target: ast.expr, value: Value) -> None:
    if isinstance(target, ast.Name):
        b.write(target.id, value)
    elif isinstance(target, ast.Starred):
        assign(b, target.value, value)
    elif isinstance(target, ast.Subscript):
        kind, operands = expressions.subscript(b, target)
        b.apply(f"set{kind}", *operands, value)
    elif isinstance(target, ast.Attribute):
        holder = expressions.evaluate(b, target.value)
        b.effect(untyped.SetAttribute(b.scope.mangle(target.attr)), holder, value)
    else:
        assert isinstance(target, (ast.Tuple, ast.List))
        parts = target.elts
        star = next((i for i, part in enumerate(parts) if isinstance(part, ast.Starred)), None)
        for part, item in zip(parts, b.unpack(value, len(parts), star)):
            assign(b, part, item)
        # Python 3.11 before 3.11.4 may keep either value of a name that comes twice.
        names = [part.id for part in parts if isinstance(part, ast.Name)]
        for name in dict.fromkeys(names):
            if names.count(name) > 1 and b.scope.may_read(name):
                b.refuse(f"{name} comes twice in this assignment; use _ for one")


def _assign(b: GraphBuilder, node: ast.Assign) -> None:
    value = expressions.evaluate(b, node.value)
    for target in node.targets:
        assign(b, target, value)


def _annotated_assign(b: GraphBuilder, node: ast.AnnAssign) -> None:
    if node.value:
        assign(b, node.target, expressions.evaluate(b, node.value))
    elif not isinstance(node.target, ast.Name):
        b.refuse("a hint alone on an item or an attribute does not compile")


def _augmented_assign(b: GraphBuilder, node: ast.AugAssign) -> None:
    symbol, target = expressions.OPERATORS[type(node.op)], node.target

    def combine(old: Value) -> Value:
        return b.apply(f"{symbol}=", old, expressions.evaluate(b, node.value))

    if isinstance(target, ast.Subscript):
        kind, operands = expressions.subscript(b, target)
        b.apply(f"set{kind}", *operands, combine(b.apply(f"get{kind}", *operands)))
    elif isinstance(target, ast.Attribute):
        holder, name = expressions.evaluate(b, target.value), b.scope.mangle(target.attr)
        value = combine(b.add(untyped.GetAttribute(name), holder))
        b.effect(untyped.SetAttribute(name), holder, value)
    else:
        b.write(target.id, combine(b.read(target.id)))


def _delete(b: GraphBuilder, targets: Sequence[ast.expr]) -> None:
    for target in targets:
        if isinstance(target, ast.Name):
            b.read(target.id)
            b.write(target.id)
        elif isinstance(target, ast.Subscript):
            kind, operands = expressions.subscript(b, target)
            b.apply(f"del{kind}", *operands)
        elif isinstance(target, ast.Attribute):
            holder = expressions.evaluate(b, target.value)
            b.effect(untyped.SetAttribute(b.scope.mangle(target.attr)), holder)
        else:
            assert isinstance(target, (ast.Tuple, ast.List))
            _delete(b, target.elts)


def _if(b: GraphBuilder, node: ast.If) -> None:
    done = Block()
    no = Block() if node.orelse else done
    expressions.require(b, node.test, no, done)
    run(b, node.body)
    if node.orelse:
        b.jump(done)
        b.enter(no)
        run(b, node.orelse)
    b.enter(done)


def _loop(b: GraphBuilder, node: ast.For | ast.While) -> None:
    done = Block()
    ended = Block() if node.orelse else done
    iterable = expressions.evaluate(b, node.iter) if isinstance(node, ast.For) else None
    with b.loop(iterable, ended, done) as item:
        if isinstance(node, ast.While):
            expressions.require(b, node.test, ended)
        elif item:
            assign(b, node.target, item)
        run(b, node.body)
    if node.orelse:
        with b.within(is_rare=True):
            b.enter(ended)
            run(b, node.orelse)
    b.enter(done)


def _leave_loop(b: GraphBuilder, node: ast.Break | ast.Continue) -> None:
    loop = b.context.loop
    assert loop
    b.leave(loop.cleanup, lambda: b.jump(loop.done if isinstance(node, ast.Break) else loop.again))


def give_back(b: GraphBuilder, node: ast.expr | None) -> None:
    value = expressions.evaluate(b, node)
    origin = value.origin
    if isinstance(origin, untyped.Read):
        is_trivial = origin.name in (*b.graph.positional, *b.graph.keyword_only)
    else:
        is_trivial = isinstance(origin, untyped.Literal)
    b.leave(None, lambda: b.close(Return(is_trivial), [value]))


def _evaluate(b: GraphBuilder, node: ast.Expr) -> None:
    if isinstance(node.value, ast.YieldFrom):
        done, items = Block(), b.apply("delegate", expressions.evaluate(b, node.value.value))
        with b.loop(items, done, done) as item:
            assert item
            expressions.give(b, item, is_delegated=True)
        b.enter(done)
    elif not isinstance(node.value, ast.Constant):
        expressions.evaluate(b, node.value)


def _import(b: GraphBuilder, node: ast.Import) -> None:
    for alias in node.names:
        first, *rest = b.scope.mangle(alias.name).split(".")
        if rest:
            b.add(untyped.Import(alias.name))
        module = b.add(untyped.Import(first))
        for name in rest if alias.asname else ():
            module = b.apply("import_from", module, b.literal(b.scope.mangle(name)))
        b.write(alias.asname or first, module)


def _import_from(b: GraphBuilder, node: ast.ImportFrom) -> None:
    module = b.add(untyped.Import(b.scope.mangle(node.module or ""), node.level))
    for alias in node.names:
        value = b.apply("import_from", module, b.literal(b.scope.mangle(alias.name)))
        b.write(alias.asname or alias.name, value)


_STATEMENTS: dict[str, Callable[[GraphBuilder, Any], None]] = {
    **dict.fromkeys(("Pass", "Global", "Nonlocal"), lambda b, node: None),
    **dict.fromkeys(("While", "For"), _loop),
    **dict.fromkeys(("Break", "Continue"), _leave_loop),
    "Expr": _evaluate,
    "Assign": _assign,
    "AnnAssign": _annotated_assign,
    "AugAssign": _augmented_assign,
    "If": _if,
    "Import": _import,
    "ImportFrom": _import_from,
    "Delete": lambda b, node: _delete(b, node.targets),
    "Return": lambda b, node: give_back(b, node.value),
    "Raise": lambda b, node: exceptions.raise_statement(b, node),
    "Assert": lambda b, node: exceptions.assert_statement(b, node),
    "Try": lambda b, node: exceptions.try_statement(b, node),
    "With": lambda b, node: exceptions.with_statement(b, node),
    "FunctionDef": lambda b, node: functions.define(b, node),
    "Match": lambda b, node: patterns.match_statement(b, node),
}
