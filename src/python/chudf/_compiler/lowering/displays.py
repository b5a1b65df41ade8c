"""Tuples, lists, sets and dicts as they are written out, and comprehensions."""

from __future__ import annotations

import ast
from collections.abc import Callable
from typing import Any

from chudf._compiler.builder import Builder
from chudf._compiler.flow import Label
from chudf._compiler.ir import Value
from chudf._compiler.lowering import expressions, statements
from chudf._compiler.lowering.frames import Frame
from chudf._compiler.primitives import dicts, iterators, lists
from chudf._compiler.types import LONGEST_TUPLE, Type

_LITERAL_NODES = (
    *(ast.Constant, ast.Tuple, ast.List, ast.Set, ast.Dict),
    *(ast.UnaryOp, ast.USub, ast.Load),
)


def display(b: Builder, node: Any) -> Value:
    """A container of literals that no row changes is made only once."""
    is_literal = all(isinstance(part, _LITERAL_NODES) for part in ast.walk(node))
    if isinstance(node, ast.Tuple) and not (is_literal and len(node.elts) > LONGEST_TUPLE):
        return _tuple(b, node)
    b.node = node
    site = b.site("display")
    if not is_literal or ("changed", site) in b.facts.marks or b.routine is b.setup:
        return _fill(b, node)
    value = b.once(lambda: _fill(b, node))
    if _is_changed(value.type, set()):
        b.facts.mark(("changed", site))
    return value


def as_short_tuple(node: ast.List) -> ast.expr:
    """Any other stays as it is, since a container's facts are kept by its node."""
    if len(node.elts) > LONGEST_TUPLE or any(isinstance(x, ast.Starred) for x in node.elts):
        return node
    return ast.copy_location(ast.Tuple(node.elts, ast.Load()), node)


def _is_changed(type: Type, seen: set[Type]) -> bool:
    cells = type.detail if type.kind in ("list", "sequence", "set", "dict") else ()
    if type in seen:
        return False
    seen.add(type)
    inner = [*type.parts, *(cell.type for cell in cells)]
    return any(cell.has("changed") for cell in cells) or any(_is_changed(t, seen) for t in inner)


def _tuple(b: Builder, node: ast.Tuple) -> Value:
    if any(isinstance(part, ast.Starred) for part in node.elts):
        return _fill(b, node)
    return b.pack([expressions.evaluate(b, part) for part in node.elts])


def _fill(b: Builder, node: Any) -> Value:
    if isinstance(node, ast.Dict):
        table = dicts.new(b, "dict")
        for key, part in zip(node.keys, node.values):
            if key:
                dicts.put(b, table, expressions.evaluate(b, key), expressions.evaluate(b, part))
            else:
                b.apply("|=", table, b.apply("mapping", expressions.evaluate(b, part)))
        return table
    if isinstance(node, ast.Set):
        result = dicts.new(b, "set")
    else:
        result = lists.new(b, "list" if isinstance(node, ast.List) else "sequence", len(node.elts))

    def add(item: Value) -> None:
        (dicts.put if result.kind == "set" else lists.push)(b, result, item)

    for part in node.elts:
        if isinstance(part, ast.Starred):
            iterators.each(b, expressions.evaluate(b, part.value), add, result.kind == "set")
        else:
            add(expressions.evaluate(b, part))
    return result


def comprehension(b: Builder, node: Any) -> Value:
    parent = b.scope.frame
    first = b.apply("iter", expressions.evaluate(b, node.generators[0].iter))
    is_unordered = first.type.detail.is_unordered
    targets = [part for clause in node.generators for part in ast.walk(clause.target)]
    names = {part.id for part in targets if isinstance(part, ast.Name)}

    def produce(consume: Callable[[Value], None]) -> None:
        outer = b.scope
        items = b.apply("in_any_order", first)
        b.scope = outer.inside_iterator()
        if is_unordered:
            iterators.seal(b)
            items.type.detail.birth = b.step()
        frame = Frame(b, parent.function, parent, names)
        b.scope = b.scope._replace(frame=frame, callers=(*outer.callers, node))
        _clause(b, node, 0, items, consume)
        frame.forget(b)
        b.scope = outer

    b.node = node
    items = iterators.pushed(b, produce, is_unordered)
    if isinstance(node, ast.GeneratorExp):
        return items
    if isinstance(node, ast.ListComp):
        return iterators.collect(b, items)
    table = dicts.new(b, "set" if isinstance(node, ast.SetComp) else "dict")
    if table.kind == "set":
        iterators.each(b, items, lambda item: dicts.put(b, table, item), any_order=True)
    else:
        iterators.each(b, items, lambda pair: dicts.put(b, table, *b.fields(pair)))
    return table


def _clause(
    b: Builder, node: Any, index: int, items: Value, consume: Callable[[Value], None]
) -> None:
    clause = node.generators[index]

    def inner() -> None:
        if index + 1 < len(node.generators):
            following = expressions.evaluate(b, node.generators[index + 1].iter)
            _clause(b, node, index + 1, following, consume)
        elif isinstance(node, ast.DictComp):
            consume(b.pack([expressions.evaluate(b, part) for part in (node.key, node.value)]))
        else:
            consume(expressions.evaluate(b, node.elt))

    def step(item: Value) -> None:
        skip = Label()

        def keep() -> None:
            statements.assign(b, clause.target, item)
            for test in clause.ifs:
                kept = Label()
                b.attempt(lambda: expressions.branch(b, test, kept, skip))  # noqa: B023
                b.enter(kept)
            inner()

        b.arm(None, lambda: statements.ordinary(b, keep), skip)
        b.enter(skip)

    iterators.each(b, items, step)
