"""YQL's types as annotations, from which a function gets its signature."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Type:
    """Its str is its spelling in a signature."""

    def __init__(self, spelling: str) -> None:
        self._spelling = spelling

    def __repr__(self) -> str:
        return self._spelling

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Type) and self._spelling == other._spelling

    def __hash__(self) -> int:
        return hash(self._spelling)


def _quoted(name: str) -> str:
    """Not with _chudf.quote_string, which plain Python lacks."""
    return "'" + name.replace("\\", "\\\\").replace("'", "\\'") + "'"


def is_valid_type(value: object) -> bool:
    return isinstance(value, Type)


def _spell(member: object) -> str:
    """A type, or a slice of a name, a type and perhaps a set of flags."""
    if isinstance(member, Type):
        return str(member)
    if not isinstance(member, slice) or not isinstance(member.stop, Type):
        raise TypeError(f"{member!r} is not a type of yql.typing")
    name = f"{_quoted(member.start)}:" if member.start else ""
    flags = f"{{Flags:{','.join(map(str, member.step))}}}" if member.step else ""
    return f"{name}{member.stop}{flags}"


def parse_slice_arg(argument: object) -> str | None:
    """The spelling of an argument's annotation, or None if it is not one of this module."""
    try:
        return _spell(argument)
    except TypeError:
        return None


class _Generic:
    def __init__(self, name: str) -> None:
        self._name = name

    def __repr__(self) -> str:
        return self._name

    def __getitem__(self, members: Any) -> Type:
        members = members if isinstance(members, tuple) else (members,)
        return Type(f"{self._name}<{','.join(map(self._spell, members))}>")

    def _spell(self, member: object) -> str:
        return _spell(member)


class _WithoutCounterpart(_Generic):
    """Its members need not be types. A file may name it, and only a function that uses it fails."""

    def _spell(self, member: object) -> str:
        return repr(member)


def Decimal(precision: int, scale: int) -> Type:
    return Type(f"Decimal({precision},{scale})")


Bool, Float, Double = map(Type, ("Bool", "Float", "Double"))
Int8, Int16, Int32, Int64 = map(Type, ("Int8", "Int16", "Int32", "Int64"))
Uint8, Uint16, Uint32, Uint64 = map(Type, ("Uint8", "Uint16", "Uint32", "Uint64"))
String, Utf8, Yson, Json, Uuid = map(Type, ("String", "Utf8", "Yson", "Json", "Uuid"))
Date, Datetime, Timestamp, Interval = map(Type, ("Date", "Datetime", "Timestamp", "Interval"))
TzDate, TzDatetime, TzTimestamp = map(Type, ("TzDate", "TzDatetime", "TzTimestamp"))
Void, Null, EmptyTuple, EmptyStruct = map(Type, ("Void", "Null", "Tuple<>", "Struct<>"))
AutoMap = Type("AutoMap")
Optional, List, Dict, Stream = map(_Generic, ("Optional", "List", "Dict", "Stream"))
Tuple, Struct, Variant = map(_Generic, ("Tuple", "Struct", "Variant"))
Tagged, Resource, Callable = map(_WithoutCounterpart, ("Tagged", "Resource", "Callable"))

__all__ = [
    *(name for name, value in list(globals().items()) if isinstance(value, (Type, _Generic))),
    *("Decimal", "Type", "is_valid_type", "parse_slice_arg"),
]
