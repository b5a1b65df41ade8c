"""RowBinary values into text."""

from __future__ import annotations

from functools import cache
from typing import Callable

from _chudf import Type, parse_type
from chudf._text.nodes import FIELD, JSON, LITERAL, to_text
from chudf._text.quoting import NULL_FIELD, QUOTE, escape, visible
from chudf._text.wire import VARIANT_NULL, Cursor
from chudf._values import json_text, scalar_text
from chudf._values.number_text import NOT_FINITE

Render = Callable[[Cursor], str]

_CHOICES = ("nothing", "nullable", "variant", "dynamic")


def _held(cursor: Cursor, type: Type) -> Type | None:
    """Reads the flag or tag that leads a value. Gives the type that follows, or None for NULL."""
    if type.kind == "nullable":
        return None if cursor.byte() else type.children[0]
    if type.kind == "variant":
        index = cursor.byte()
        return None if index == VARIANT_NULL else type.children[index]
    held = cursor.type() if type.kind == "dynamic" else type
    return None if held.kind == "nothing" else held


def choice_renderer(
    type: Type, null: str, inner: Callable[[Type], Render], casts: bool = False
) -> Render:
    """Renders NULL itself, and leaves to `inner` the type that a value turns out to have."""
    if type.kind == "low_cardinality":
        return choice_renderer(type.children[0], null, inner, casts)
    if type.kind not in _CHOICES:
        return inner(type)
    render_held = cache(lambda held: choice_renderer(held, null, inner))

    def render(cursor: Cursor) -> str:
        held = _held(cursor, type)
        if held is None:
            return null
        text = render_held(held)(cursor)
        if casts:
            return f"{text}::{visible(held.name)}"
        if type.kind == "dynamic" and held.kind == "float" and text.lstrip("-").isdigit():
            return f"{text}.0"  # Without a point, ClickHouse would read an integer.
        return text

    return render


def scalar_renderer(type: Type, dialect: str) -> Render:
    """Without quotes or escapes."""
    if type.kind == "string":
        return lambda cursor: to_text(cursor.string())
    render = (
        to_text if type.kind == "fixed_string" else scalar_text.renderer(type, dialect == LITERAL)
    )
    width = type.width
    return lambda cursor: render(cursor.take(width))


def _scalar(type: Type, dialect: str) -> Render:
    render, quote = scalar_renderer(type, dialect), QUOTE[dialect]
    if type.kind in scalar_text.QUOTED:
        return lambda cursor: quote(render(cursor))
    if type.kind == "float" and dialect == JSON:
        # JSON has no NaN. ClickHouse writes null, but reads it back only from a string.
        return lambda cursor: quote(text) if NOT_FINITE.match(text := render(cursor)) else text
    return render


def _tuple(type: Type, dialect: str) -> Render:
    parts = [renderer(child, dialect) for child in type.children]
    if dialect == JSON and type.names:
        names = type.names
        return lambda cursor: json_text.write_object(zip(names, [part(cursor) for part in parts]))
    opening, closing = "[]" if dialect == JSON else "()"
    return lambda cursor: opening + ",".join([part(cursor) for part in parts]) + closing


def _map(type: Type, dialect: str) -> Render:
    key, value = (renderer(child, dialect) for child in type.children)
    if dialect == JSON:
        key = field_renderer(type.children[0], escaped=False)

    def render(cursor: Cursor) -> str:
        entries = [(key(cursor), value(cursor)) for _ in range(cursor.count())]
        if dialect == JSON:
            return json_text.write_object(entries)
        return "{" + ",".join(map(":".join, entries)) + "}"

    return render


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
        text = json_text.write_paths(paths)
        return text if dialect == JSON else QUOTE[FIELD](text)

    return render


@cache
def renderer(type: Type, dialect: str) -> Render:
    if type.kind in _CHOICES:
        casts = dialect == LITERAL and type.kind != "nullable"
        null = "null" if dialect == JSON else "NULL"
        return choice_renderer(type, null, lambda held: renderer(held, dialect), casts)
    if type.kind == "low_cardinality":
        return renderer(type.children[0], dialect)
    if type.kind in ("array", "qbit"):
        item = renderer(type.children[0], dialect)
        return lambda cursor: "[" + ",".join([item(cursor) for _ in range(cursor.count())]) + "]"
    return {"tuple": _tuple, "map": _map, "json": _json}.get(type.kind, _scalar)(type, dialect)


@cache
def field_renderer(type: Type, escaped: bool = True) -> Render:
    """A whole field, where text has no quotes. A Map's key in JSON is such a field, unescaped."""
    if type.kind in _CHOICES:
        return choice_renderer(type, NULL_FIELD, lambda held: field_renderer(held, escaped))
    if type.kind == "low_cardinality":
        return field_renderer(type.children[0], escaped)
    if type.kind != "json" and type.kind not in scalar_text.QUOTED:
        return renderer(type, FIELD)
    render = renderer(type, JSON) if type.kind == "json" else scalar_renderer(type, FIELD)
    return (lambda cursor: escape(render(cursor))) if escaped else render
