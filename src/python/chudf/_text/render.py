"""RowBinary values into text."""

from __future__ import annotations

from functools import cache
from itertools import groupby
from typing import Callable

from _chudf import Type, parse_type
from chudf._text import scalars
from chudf._text.nodes import FIELD, JSON, LITERAL, to_text
from chudf._text.numbers import NOT_FINITE
from chudf._text.quoting import QUOTE, escape, visible
from chudf._text.wire import VARIANT_NULL, Cursor

Render = Callable[[Cursor], str]


def _held(cursor: Cursor, type: Type) -> Type | None:
    """Steps into a value that may be NULL, or of one of several types."""
    if type.kind == "nullable":
        return None if cursor.byte() else type.children[0]
    if type.kind == "variant":
        index = cursor.byte()
        return None if index == VARIANT_NULL else type.children[index]
    held = cursor.type() if type.kind == "dynamic" else type
    return None if held.kind == "nothing" else held


def _choice(type: Type, null: str, inner: Callable[[Type], Render], casts: bool = False) -> Render:
    def render(cursor: Cursor) -> str:
        held = _held(cursor, type)
        if held is None:
            return null
        text = inner(held)(cursor)
        if casts:
            return f"{text}::{visible(held.name)}"
        if type.kind == "dynamic" and held.kind == "float" and text.lstrip("-").isdigit():
            return f"{text}.0"  # Or it would come back as an integer.
        return text

    return render


def _scalar(type: Type, dialect: str) -> Render:
    render, quote = scalars.renderer(type, dialect), QUOTE[dialect]
    if type.kind in scalars.QUOTED:
        return lambda cursor: quote(render(cursor))
    if type.kind == "float" and dialect == JSON:
        # JSON has no NaN. ClickHouse writes null, but reads it back only from a string.
        return lambda cursor: quote(text) if NOT_FINITE.match(text := render(cursor)) else text
    return render


def _tuple(type: Type, dialect: str) -> Render:
    parts = [renderer(child, dialect) for child in type.children]
    if dialect == JSON and type.names:
        keyed = [(QUOTE[JSON](name), part) for name, part in zip(type.names, parts)]
        return lambda cursor: "{" + ",".join([f"{key}:{part(cursor)}" for key, part in keyed]) + "}"
    opening, closing = "[]" if dialect == JSON else "()"
    return lambda cursor: opening + ",".join([part(cursor) for part in parts]) + closing


def _map(type: Type, dialect: str) -> Render:
    key, value = (renderer(child, dialect) for child in type.children)
    bare = field_renderer(type.children[0], escaped=False)

    def entry(cursor: Cursor) -> str:
        return f"{QUOTE[JSON](bare(cursor)) if dialect == JSON else key(cursor)}:{value(cursor)}"

    return lambda cursor: "{" + ",".join([entry(cursor) for _ in range(cursor.count())]) + "}"


def _nest(paths: list[tuple[list[str], str]], depth: int = 0) -> str:
    """Sorted paths as an object. Like ClickHouse, gives the paths a and a.b a key each."""
    members = []
    for (key, is_leaf), group in groupby(paths, lambda p: (p[0][depth], len(p[0]) == depth + 1)):
        below = list(group)
        members.append(f"{QUOTE[JSON](key)}:{below[0][1] if is_leaf else _nest(below, depth + 1)}")
    return "{" + ",".join(members) + "}"


def _json(type: Type, dialect: str) -> Render:
    """JSON text drops the type of each path, so a literal is a map of paths instead."""
    inner = LITERAL if dialect == LITERAL else JSON
    typed = {name: renderer(child, inner) for name, child in zip(type.names or (), type.children)}
    dynamic = renderer(parse_type("Dynamic"), inner)

    def render(cursor: Cursor) -> str:
        paths = []
        for _ in range(cursor.count()):
            path = to_text(cursor.string())
            paths.append((path, typed.get(path, dynamic)(cursor)))
        if dialect == LITERAL:
            return "{" + ",".join(f"{QUOTE[LITERAL](path)}:{text}" for path, text in paths) + "}"
        text = _nest(sorted((path.split(".", 100), text) for path, text in paths))
        return text if dialect == JSON else QUOTE[FIELD](text)

    return render


@cache
def renderer(type: Type, dialect: str) -> Render:
    if type.kind in ("nothing", "nullable", "variant", "dynamic"):
        casts = dialect == LITERAL and type.kind != "nullable"
        null = "null" if dialect == JSON else "NULL"
        return _choice(type, null, lambda held: renderer(held, dialect), casts)
    if type.kind == "low_cardinality":
        return renderer(type.children[0], dialect)
    if type.kind in ("array", "qbit"):
        item = renderer(type.children[0], dialect)
        return lambda cursor: "[" + ",".join([item(cursor) for _ in range(cursor.count())]) + "]"
    return {"tuple": _tuple, "map": _map, "json": _json}.get(type.kind, _scalar)(type, dialect)


@cache
def field_renderer(type: Type, escaped: bool = True) -> Render:
    """A whole TabSeparated field, where text has no quotes. Unescaped, a Map's key in JSON."""
    if type.kind in ("nothing", "nullable", "variant", "dynamic"):
        return _choice(type, "\\N", lambda held: field_renderer(held, escaped))
    if type.kind == "low_cardinality":
        return field_renderer(type.children[0], escaped)
    if type.kind != "json" and type.kind not in scalars.QUOTED:
        return renderer(type, FIELD)
    render = renderer(type, JSON) if type.kind == "json" else scalars.renderer(type, FIELD)
    return (lambda cursor: escape(render(cursor))) if escaped else render
