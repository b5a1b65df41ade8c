"""Picks the ClickHouse type for a bare value that is returned as Dynamic or inside JSON."""

from __future__ import annotations

import operator
from collections.abc import Collection, Iterable, Mapping
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any

from _chudf import MAX_NESTING, ConversionError, Type
from chudf._values import libraries, shapes
from chudf._values.classes import ROLES, SCALAR_TYPES, record_items
from chudf._values.nanoseconds import nanosecond_of
from chudf._values.shapes import Shape
from chudf._values.tagged import Tagged


def dynamic_type(value: object, json_type: str | None) -> Type:
    """Inside JSON, `json_type` is the type of nested objects, and we infer as ClickHouse does."""
    return shapes.to_type(_shape(value, json_type, 0))


def _decimal(value: Decimal) -> str:
    _, digits, exponent = value.as_tuple()
    if not isinstance(exponent, int) or exponent < -76:
        raise ConversionError("no Decimal type holds this value")
    scale = max(-exponent, 0)
    needed = max(len(digits) + exponent, 0) + scale
    return f"Decimal({18 if needed <= 18 else 38 if needed <= 38 else 76}, {scale})"


def _moment(value: datetime, in_json: bool) -> str:
    zone = getattr(value.tzinfo, "key", None)
    scale = 9 if nanosecond_of(value) else 6
    if zone or not in_json:
        return f"DateTime64({scale}, '{zone or 'UTC'}')"
    if scale == 6 and not value.microsecond and 1970 < value.year < 2106:
        return "DateTime"
    return f"DateTime64({9 if 1900 <= value.year < 2262 else scale})"


def _scalar(value: Any, in_json: bool) -> str | None:
    name: str | None = SCALAR_TYPES[type(value)]
    if name or isinstance(value, (bytearray, memoryview)):
        return name or "String"
    if isinstance(value, datetime):
        return _moment(value, in_json)
    if isinstance(value, date):
        return "Date" if in_json and 1970 <= value.year < 2149 else "Date32"
    if isinstance(value, (time, timedelta)):
        return f"Time64({9 if nanosecond_of(value) else 6})"
    if isinstance(value, Decimal):
        return _decimal(value)
    if type(value).__module__ == "numpy" and not isinstance(value, Iterable):
        numpy_kinds = {"b": "Bool", "f": "Float64", "M": "DateTime64(9, 'UTC')", "m": "Time64(9)"}
        if value.dtype.kind in numpy_kinds:
            return numpy_kinds[value.dtype.kind]
    if isinstance(value, int) or (hasattr(value, "__index__") and not isinstance(value, Iterable)):
        return shapes.of_integer(operator.index(value))
    return None


def _common(values: Iterable[Any], json_type: str | None, depth: int) -> Shape:
    shape = shapes.common(_shape(value, json_type, depth) for value in values)
    # Inside JSON, ClickHouse makes the scalar elements of every array Nullable.
    if json_type and isinstance(shape, str) and shape != json_type:
        return shapes.nullable(shape)
    return shape


def _shape(value: Any, json_type: str | None, depth: int) -> Shape:
    if depth > MAX_NESTING:
        raise ConversionError(shapes.TOO_DEEP)
    role = ROLES[type(value)]
    if value is None or (role and libraries.is_missing(value)):
        return shapes.NULL
    if isinstance(value, Tagged):
        return "Dynamic"
    scalar = _scalar(value, json_type is not None)
    if scalar:
        return scalar
    if role in libraries.WRAPPERS:
        # Elsewhere a frame could be its rows as well as its columns, so it gives no type.
        items = libraries.named_items(value) if json_type or role == "pandas_series" else None
        return _shape(libraries.unwrap(value, None) if items is None else items, json_type, depth)
    depth += 1
    if isinstance(value, Mapping):
        if json_type:
            return json_type
        key = _common(value, None, depth)
        key = "Dynamic" if key[0] == "Nullable" else key
        return "Map", key, _common(value.values(), None, depth)
    fields = record_items(value)
    if fields is not None and json_type:
        return json_type
    if fields:
        return "Tuple", *(("field", n, _shape(item, None, depth)) for n, item in fields.items())
    if isinstance(value, tuple) and not json_type:
        return "Tuple", *(_shape(item, None, depth) for item in value)
    if isinstance(value, Collection):
        element = _common(value, json_type, depth)
        untyped = json_type and element == shapes.NULL and depth == 1
        return "Array", ("Nullable", "String") if untyped else element
    if isinstance(value, Iterable):
        return "Array", "Dynamic"  # Reading an iterator to learn its items' type would empty it.
    raise ConversionError(
        f"a {type(value).__name__} gives no ClickHouse type; return chudf.Tagged(type, value)"
    )
