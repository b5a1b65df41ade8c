"""The types to declare, so that ClickHouse's cast of an argument loses nothing.

From 26.7 that cast cuts a number to a Decimal's scale, and matches a record's fields loosely. A
String keeps every digit, and a Dynamic the caller's names. The worker converts those exactly.
"""

from __future__ import annotations

from collections.abc import Sequence

from _chudf import Type, parse_type, quote_identifier

_BINARY_FORMATS = ("Native", "RowBinaryWithNamesAndTypes")
# A Variant is not among them, as it takes only its exact members.
_CONTAINERS = {
    "nullable": "Nullable",
    "low_cardinality": "LowCardinality",
    "array": "Array",
    "map": "Map",
    "tuple": "Tuple",
}


def _parts(type: Type) -> list[Type]:
    inner = type.children if type.kind in _CONTAINERS else ()
    return [type, *(part for child in inner for part in _parts(child))]


def _has_decimal(type: Type) -> bool:
    return any(part.kind == "decimal" for part in _parts(type))


def _has_record(type: Type) -> bool:
    return any(part.kind == "tuple" and part.names for part in _parts(type))


def _argument(type: Type, is_binary: bool) -> str:
    """Only a binary format tells what type a Dynamic holds."""
    if type.kind == "decimal":
        return "String"
    # One Dynamic around a whole array is much cheaper than one for each element.
    if is_binary and _has_record(type):
        return "Dynamic"
    if not _has_decimal(type):
        return type.name
    names = [f"{quote_identifier(name)} " for name in type.names or ()] or [""] * len(type.children)
    children = (name + _argument(child, is_binary) for name, child in zip(names, type.children))
    return f"{_CONTAINERS[type.kind]}({', '.join(children)})"


def arguments(fields: Sequence[Sequence[str]], format: str) -> Sequence[Sequence[str]]:
    if not format.endswith(("Native", "AndTypes")):
        return fields
    return [(name, _argument(parse_type(type), format in _BINARY_FORMATS)) for name, type in fields]


def parameters(fields: Sequence[Sequence[str]]) -> Sequence[Sequence[str]]:
    """A Dynamic parameter arrives as the caller's own literal. No literal has a record's names."""
    return [(name, "Dynamic" if _has_decimal(parse_type(type)) else type) for name, type in fields]
