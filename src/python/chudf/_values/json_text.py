"""JSON text: the objects that every writer lays out, and Python values from and to it."""

from __future__ import annotations

import json
from collections.abc import Iterable
from datetime import datetime
from decimal import Decimal
from itertools import groupby
from json.encoder import encode_basestring as quote
from typing import Any

from _chudf import MAX_NESTING, ConversionError
from chudf._values.nanoseconds import total_nanoseconds
from chudf._values.time_text import spell_span


class Paths(list[tuple[str, Any]]):
    """One object as its dotted paths and their values. Unlike a dict, it can hold a and a.b."""


class _Number(float):
    """Keeps its digits, for a typed path that is a Decimal."""

    text: str

    def __str__(self) -> str:
        return self.text


def _number(text: str) -> _Number:
    number = _Number(text)
    number.text = text
    return number


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """ClickHouse writes the paths a and a.b as two keys "a"; the second becomes "a.b" here."""
    merged: dict[str, Any] = {}

    def add(key: str, value: Any) -> None:
        if key not in merged:
            merged[key] = value
            return
        if not isinstance(value, dict):
            merged[key], value = value, merged[key]
        if not isinstance(value, dict):
            raise ConversionError(f"the JSON text has the key {key!r} twice")
        for name, inner in value.items():
            add(f"{key}.{name}", inner)

    for key, value in pairs:
        add(key, value)
    return merged


def parse(text: str | bytes) -> dict[str, Any]:
    try:
        value = json.loads(text, object_pairs_hook=_object, parse_float=_number)
    except (ValueError, RecursionError) as error:
        raise ConversionError(f"invalid JSON text: {error}") from None
    if not isinstance(value, dict):
        raise ConversionError("JSON text must be an object")
    return value


def write_object(members: Iterable[tuple[str, str]]) -> str:
    """Each member is a key and the JSON text of its value."""
    return "{" + ",".join([f"{quote(key)}:{text}" for key, text in members]) + "}"


def _nest(paths: list[tuple[list[str], str]], depth: int) -> str:
    members = []
    for (key, is_leaf), group in groupby(paths, lambda p: (p[0][depth], len(p[0]) == depth + 1)):
        below = list(group)
        members.append((key, below[0][1] if is_leaf else _nest(below, depth + 1)))
    return write_object(members)


def write_paths(paths: Iterable[tuple[str, str]]) -> str:
    """Dotted paths as nested objects. Like ClickHouse, writes the key a twice for a and a.b."""
    return _nest(sorted((path.split(".", MAX_NESTING), text) for path, text in paths), 0)


def _key(value: Any) -> str:
    text = write(value)
    return json.loads(text) if text.startswith('"') else text


def write(value: Any) -> str:
    if isinstance(value, Paths):
        return write_paths((path, write(item)) for path, item in value)
    if isinstance(value, dict):
        return write_object((_key(key), write(item)) for key, item in value.items())
    if isinstance(value, (list, tuple)):
        return f"[{','.join(map(write, value))}]"
    if isinstance(value, Decimal):
        return f"{value:f}"
    if isinstance(value, bytes):
        value = value.decode(errors="surrogateescape")
    elif isinstance(value, datetime):
        value = str(value).removesuffix("+00:00") if value.tzname() == "UTC" else str(value)
    elif hasattr(value, "total_seconds"):
        value = spell_span(total_nanoseconds(value))
    return json.dumps(value, ensure_ascii=False, default=str)
