"""A JSON value as text, for the `str` hint and for results."""

from __future__ import annotations

import json
from collections.abc import Iterable
from datetime import datetime
from decimal import Decimal
from typing import Any

from _chudf import ConversionError
from chudf._values.nanoseconds import total_nanoseconds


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


def _members(pairs: Iterable[tuple[Any, str]]) -> str:
    keyed = ((write(key), text) for key, text in pairs)
    return "{" + ",".join(f"{k if k[0] == chr(34) else write(k)}:{text}" for k, text in keyed) + "}"


def _nested(paths: list[tuple[str, Any]]) -> str:
    members = []
    groups: dict[str, list[tuple[str, Any]]] = {}
    for path, value in paths:
        head, dot, rest = path.partition(".")
        if dot:
            groups.setdefault(head, []).append((rest, value))
        else:
            members.append((head, write(value)))
    members += [(head, _nested(group)) for head, group in groups.items()]
    return _members(sorted(members, key=lambda member: member[0]))


def write(value: Any) -> str:
    if isinstance(value, Paths):
        return _nested(value)
    if isinstance(value, dict):
        return _members((key, write(item)) for key, item in value.items())
    if isinstance(value, (list, tuple)):
        return f"[{','.join(map(write, value))}]"
    if isinstance(value, Decimal):
        return f"{value:f}"
    if isinstance(value, bytes):
        value = value.decode(errors="surrogateescape")
    elif isinstance(value, datetime):
        value = str(value).removesuffix("+00:00") if value.tzname() == "UTC" else str(value)
    elif hasattr(value, "total_seconds"):
        total = total_nanoseconds(value)
        seconds, fraction = divmod(abs(total), 10**9)
        clock = f"{'-' * (total < 0)}{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}"
        value = f"{clock}.{fraction:09}".rstrip("0") if fraction else clock
    return json.dumps(value, ensure_ascii=False, default=str)
