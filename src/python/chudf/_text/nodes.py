"""The untyped tree of a literal or of JSON text.

A node is None, a Word, a str for quoted text, a list, a tuple, Pairs or a Cast.
"""

from __future__ import annotations

import json
from typing import Any

import _chudf
from chudf._values.shapes import TOO_DEEP

Node = Any

# The dialects. FIELD is a literal as it stands inside a TabSeparated field.
LITERAL, FIELD, JSON = "literal", "field", "json"


class Mismatch(ValueError):
    """Text is malformed, or does not stand for a value of its type."""


class Word(str):
    """A number with all its digits, or a bare word such as true."""

    __slots__ = ()

    def __repr__(self) -> str:
        return str(self)


class Pairs(list[tuple[Node, Node]]):
    """A map or an object, with any duplicate keys."""

    def __repr__(self) -> str:
        return "{" + ", ".join(f"{key!r}: {value!r}" for key, value in self) + "}"


class Cast:
    def __init__(self, node: Node, type: _chudf.Type) -> None:
        self.node = node
        self.type = type

    def __repr__(self) -> str:
        return f"{self.node!r}::{self.type.name}"


def to_bytes(text: str) -> bytes:
    try:
        return text.encode(errors="surrogateescape")
    except UnicodeEncodeError:
        raise Mismatch("the text holds half of a surrogate pair") from None


def to_text(data: bytes | bytearray) -> str:
    return data.decode(errors="surrogateescape")


def parse_literal(text: str) -> Node:
    try:
        return _chudf.parse_literal(to_bytes(text), Word, Pairs, Cast)
    except _chudf.UsageError as error:
        raise Mismatch(str(error)) from None


_JSON = json.JSONDecoder(
    parse_int=Word, parse_float=Word, parse_constant=Word, object_pairs_hook=Pairs, strict=False
)


def parse_json(text: str) -> Node:
    """JSON's true and false become bools, whereas those of a literal become Words."""
    try:
        return _JSON.decode(text)
    except json.JSONDecodeError as error:
        raise Mismatch(
            f"invalid JSON: {error.msg.removesuffix(' at')} at character {error.pos + 1}"
        ) from None
    except RecursionError:
        raise too_deep() from None


def too_deep() -> Mismatch:
    return Mismatch(TOO_DEEP)


def mismatch(node: Node, type: _chudf.Type, reason: str = "") -> Mismatch:
    shown = "NULL" if node is None else repr(node)
    shown = shown if len(shown) <= 80 else shown[:77] + "..."
    article = "an" if type.name[0] in "AEI" else "a"
    return Mismatch(f"{shown} is not {article} {type.name}" + (f": {reason}" if reason else ""))
