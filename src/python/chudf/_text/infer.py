"""The type of a node where none is declared: in Dynamic, in JSON, and for a bare parameter."""

from __future__ import annotations

import re
from collections.abc import Iterable

from _chudf import MAX_NESTING, Type, UsageError, parse_type
from chudf._text.nodes import JSON, LITERAL, Cast, Mismatch, Node, Pairs, Word, too_deep
from chudf._values import number_text, scalar_text, shapes
from chudf._values.shapes import Shape

_INTEGER = re.compile(r"[+-]?\d{1,80}", re.ASCII)
_MOMENT = re.compile(r"\d{4}-\d\d-\d\d( \d\d:\d\d:\d\d(?:\.(\d{1,9}))?)?", re.ASCII)


def _word(word: str) -> str:
    if word.lower() in ("true", "false"):
        return "Bool"
    if _INTEGER.fullmatch(word) and word != "-0":
        return shapes.of_integer(int(word))
    if number_text.is_number(word):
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
        data = scalar_text.packer(type, False)(text)
    except (ValueError, OverflowError):
        return "String"
    return name if scalar_text.renderer(type, False)(data) == text else "String"


def _common(nodes: Iterable[Node], dialect: str, depth: int) -> Shape:
    nodes = list(nodes)
    present = [node for node in nodes if node is not None]
    found = {_shape(node, dialect, depth) for node in present}
    # Text writes the float 1.0 as 1, so integers that a Float64 holds exactly join the floats.
    if found == {"Int64", "Float64"} and not any(
        _INTEGER.fullmatch(node) and abs(int(node)) > 2**53 for node in present
    ):
        found = {"Float64"}
    # Beside other text, what looks like a date is text too.
    if "String" in found and all(type(node) is str for node in present):
        found = {"String"}
    if len(found) > 1:
        return "Dynamic"
    return shapes.common([*found, shapes.NULL] if len(present) < len(nodes) else found)


def _shape(node: Node, dialect: str, depth: int) -> Shape:
    if depth > MAX_NESTING:
        raise too_deep()
    if node is None:
        return shapes.NULL
    if isinstance(node, Cast):
        return "Dynamic" if depth else node.type.name
    if isinstance(node, (Word, bool)):
        return _word(str(node))
    if isinstance(node, str):
        return "String" if dialect == LITERAL else _text(node)
    depth += 1
    if isinstance(node, Pairs) and dialect == JSON:
        for _, value in node:
            _shape(value, dialect, depth)  # This only checks the limit of nesting.
        return ("JSON",)
    if isinstance(node, Pairs):
        return "Map", *(_common((pair[side] for pair in node), dialect, depth) for side in (0, 1))
    if isinstance(node, tuple):
        return "Tuple", *(_shape(item, dialect, depth) for item in node)
    return "Array", _common(node, dialect, depth)


def natural_type(node: Node, dialect: str) -> Type:
    try:
        return shapes.to_type(_shape(node, dialect, 0))
    except UsageError as error:
        raise Mismatch(str(error)) from None
