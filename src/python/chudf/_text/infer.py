"""The type of a node where none is declared: in Dynamic, in JSON, and for a bare parameter."""

from __future__ import annotations

import re
from collections.abc import Iterable

from _chudf import MAX_NESTING, Type, UsageError, parse_type
from chudf._text import scalars
from chudf._text.nodes import (
    JSON,
    LITERAL,
    Cast,
    Mismatch,
    Node,
    Pairs,
    Word,
    too_deep,
)
from chudf._text.numbers import NOT_FINITE, NUMBER
from chudf._text.wire import Cursor

_INTEGERS = [(f"{u}Int{bits}", bits - (not u)) for bits in (64, 128, 256) for u in ("", "U")]
_INTEGER = re.compile(r"[+-]?\d{1,80}", re.ASCII)
_MOMENT = re.compile(r"\d{4}-\d\d-\d\d( \d\d:\d\d:\d\d(?:\.(\d{1,9}))?)?", re.ASCII)


def _word(word: str) -> str:
    if word.lower() in ("true", "false"):
        return "Bool"
    if _INTEGER.fullmatch(word) and word != "-0":
        number = int(word)
        for name, bits in _INTEGERS:
            if (0 if name[0] == "U" else -(2**bits)) <= number < 2**bits:
                return name
        return "Int256"  # Which then reports that it is out of range.
    if NUMBER.fullmatch(word) or NOT_FINITE.fullmatch(word):
        return "Float64"
    raise Mismatch(f"{word[:80]} is not a literal; put text in single quotes")


def _text(text: str) -> str:
    """Like ClickHouse, takes a date for one, but only if it would be written the same way."""
    match = _MOMENT.fullmatch(text)
    if not match:
        return "String"
    name = f"DateTime64({len(match[2])})" if match[2] else "DateTime" if match[1] else "Date"
    type = parse_type(name)
    try:
        data = scalars.packer(type, JSON)(text)
    except (ValueError, OverflowError):
        return "String"
    return name if scalars.renderer(type, JSON)(Cursor(data)) == text else "String"


def _common(nodes: Iterable[Node], dialect: str, depth: int) -> str:
    nodes = list(nodes)
    present = [node for node in nodes if node is not None]
    names = {_name(node, dialect, depth) for node in present}
    if names == {"Int64", "Float64"} and all(
        type(node) is Word and not (_INTEGER.fullmatch(node) and abs(int(node)) > 2**53)
        for node in present
    ):
        names = {"Float64"}
    if "String" in names and all(type(node) is str for node in present):
        names = {"String"}  # Some only look like dates.
    if len(names) > 1 or any(isinstance(node, Cast) for node in present):
        return "Dynamic"
    name = names.pop() if names else "Nothing"
    if len(present) == len(nodes):
        return name
    return "Dynamic" if present and isinstance(present[0], (list, tuple)) else f"Nullable({name})"


def _name(node: Node, dialect: str, depth: int) -> str:
    if depth > MAX_NESTING:
        raise too_deep()
    if node is None:
        return "Nullable(Nothing)"
    if isinstance(node, Cast):
        return "Dynamic" if depth else node.type.name
    if isinstance(node, (Word, bool)):
        return _word(str(node))
    if isinstance(node, str):
        return "String" if dialect == LITERAL else _text(node)
    depth += 1
    if isinstance(node, Pairs) and dialect == JSON:
        for _, value in node:
            _name(value, dialect, depth)  # Only to keep to the limit of nesting.
        return "JSON"
    if isinstance(node, Pairs):
        keys, values = ([pair[side] for pair in node] for side in (0, 1))
        return f"Map({_common(keys, dialect, depth)}, {_common(values, dialect, depth)})"
    if isinstance(node, tuple):
        return f"Tuple({', '.join(_name(item, dialect, depth) for item in node)})"
    return f"Array({_common(node, dialect, depth)})"


def natural_type(node: Node, dialect: str) -> Type:
    try:
        return parse_type(_name(node, dialect, 0))
    except UsageError as error:
        raise Mismatch(str(error)) from None
