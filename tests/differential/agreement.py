"""Compares values with the engine's JSON text of them. It shares no code with the product.

A node is that text parsed, with numbers kept as they were written. A Map is a list of
{"keys": ..., "values": ...}, and times are in UTC.
"""

import json
import re
import struct
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal
from ipaddress import IPv4Address, IPv6Address
from typing import NamedTuple
from uuid import UUID

TEXT_SETTINGS = (
    "output_format_json_quote_denormals = 1, output_format_json_map_as_array_of_tuples = 1, "
    "date_time_output_format = 'iso'"
)
EPOCH = datetime(1970, 1, 1, tzinfo=timezone.utc)
MICROSECOND = timedelta(microseconds=1)
NOT_FINITE = ("nan", "-nan", "inf", "-inf")
MOMENT = re.compile(r"(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d:\d\d)(?:\.(\d+))?(?:Z|([+-][\d:]+))?)?")
SPAN = re.compile(r"(-?)(\d+):(\d\d):(\d\d)(?:\.(\d+))?")
CLASSES = {
    "integer": int,
    "interval": int,
    "float": float,
    "bool": bool,
    "string": str,
    "enum": str,
    "fixed_string": bytes,
    "decimal": Decimal,
    "date": date,
    "uuid": UUID,
    "ipv4": IPv4Address,
    "ipv6": IPv6Address,
    "nothing": type(None),
}


class Number(NamedTuple):
    text: str


class Nanoseconds(NamedTuple):
    """Since the epoch for a moment, else the length of a span."""

    is_moment: bool
    count: int


def parse(line):
    readers = {
        "parse_int": Number,
        "parse_float": Number,
        "parse_constant": lambda t: str(float(t)),
    }
    return json.loads(line, strict=False, **readers)


def nanoseconds(node):
    if not isinstance(node, str):
        return None
    if moment := MOMENT.fullmatch(node):
        clock = f"{moment[2] or '00:00:00'}{moment[4] or '+00:00'}"
        whole = datetime.fromisoformat(f"{moment[1]}T{clock}") - EPOCH
        fraction = int((moment[3] or "").ljust(9, "0"))
        return Nanoseconds(True, whole // MICROSECOND * 1000 + fraction)
    if span := SPAN.fullmatch(node):
        seconds = (int(span[2]) * 60 + int(span[3])) * 60 + int(span[4])
        return Nanoseconds(False, int(f"{span[1]}{seconds}{(span[5] or '').ljust(9, '0')}"))
    return None


def float_readings(node):
    """The shortest text of a Float32 is not that of the same number as a Float64."""
    if not isinstance(node, Number):
        return [repr(float(node))] if node in NOT_FINITE else []
    wide = float(node.text)
    narrow = struct.unpack("f", struct.pack("f", wide)) if abs(wide) < 3.4028236e38 else ()
    return [repr(number) for number in (wide, *narrow)]


def is_map(node):
    return isinstance(node, list) and all(
        isinstance(pair, dict) and list(pair) == ["keys", "values"] for pair in node
    )


def each(test, *sequences):
    return len(set(map(len, sequences))) == 1 and all(map(test, *sequences))


def agrees(value, node):
    """Whether the engine's text says the same as a Python value."""
    if type(value).__name__ == "Tagged":
        return agrees(value.value, node)
    if value is None or isinstance(value, bool):
        return value is node
    if isinstance(value, Nanoseconds):
        return value == nanoseconds(node)
    if isinstance(value, (int, Decimal)):
        return isinstance(node, Number) and Decimal(node.text) == value
    if isinstance(value, float):
        return repr(value) in float_readings(node)
    if isinstance(value, bytes):
        return isinstance(node, str) and value == node.encode(errors="surrogateescape")
    if isinstance(value, (datetime, timedelta)):
        is_moment = isinstance(value, datetime)
        span = datetime.__sub__(value, EPOCH) if is_moment else value
        count = timedelta.__floordiv__(span, MICROSECOND) * 1000 + getattr(value, "nanosecond", 0)
        return (is_moment, count) == nanoseconds(node)
    if isinstance(value, IPv6Address):
        return isinstance(node, str) and ":" in node and value == IPv6Address(node)
    if isinstance(value, (str, date, UUID, IPv4Address)):
        # A JSON value is text where it is a Map's key, and in Arrow.
        if isinstance(value, str) and isinstance(node, dict):
            return value.startswith("{") and is_like(node, parse(value))
        return str(value) == node
    if isinstance(value, dict):
        if isinstance(node, dict):
            return value.keys() == node.keys() and all(agrees(value[k], node[k]) for k in node)
        return is_map(node) and agrees(list(value.items()), node)
    items = list(node.values()) if isinstance(node, dict) else node
    return isinstance(items, list) and each(agrees, value, items)


def has_default_form(type, value, is_key=False):
    """Whether a value has the classes that docs/reference/types.md gives its type."""
    kind, children = type.kind, type.children

    def inner(child, item):
        return has_default_form(child, item, is_key)

    if kind in CLASSES:
        return value.__class__ is CLASSES[kind]
    if kind == "datetime":
        return isinstance(value, datetime) and str(value.tzinfo) == (type.zone or "UTC")
    if kind == "time":
        return isinstance(value, timedelta)
    if kind in ("nullable", "variant", "dynamic"):
        return value is None or not children or any(inner(child, value) for child in children)
    if kind == "wrapper":
        return inner(children[0], value)
    if kind == "json":
        return isinstance(value, str if is_key else dict)
    if kind == "array":
        is_sequence = isinstance(value, tuple if is_key else list)
        return is_sequence and all(inner(children[0], item) for item in value)
    if kind == "tuple":
        if type.names and not is_key:
            is_named = isinstance(value, dict) and list(value) == type.names
            return is_named and each(inner, children, value.values())
        return isinstance(value, tuple) and each(inner, children, value)
    if is_key:
        return isinstance(value, tuple)
    return isinstance(value, dict) and all(
        has_default_form(children[0], key, True) and inner(children[1], item)
        for key, item in value.items()
    )


def is_like(before, after):
    """Whether two nodes are one value, though perhaps in different members of a Variant."""
    if before == after:
        return True
    if isinstance(before, Number) and isinstance(after, Number):
        equal = Decimal(before.text) == Decimal(after.text)
        return equal or float_readings(after)[0] in float_readings(before)
    if isinstance(before, (dict, list)) and isinstance(after, (dict, list)):
        if isinstance(before, dict) and isinstance(after, dict):
            return each(is_like, sorted_items(before), sorted_items(after))
        if is_map(before) and isinstance(after, dict):
            texts = [[as_key(pair["keys"]), pair["values"]] for pair in before]
            return each(is_like, sorted_items(dict(texts)), sorted_items(after))
        if isinstance(before, dict) and is_map(after) and after:
            as_pairs = [{"keys": key, "values": item} for key, item in before.items()]
            if each(is_like, as_pairs, after):
                return True
        both = (list(node.values()) if isinstance(node, dict) else node for node in (before, after))
        return each(is_like, *both)
    if isinstance(before, dict) and isinstance(after, str):  # JSON as a Map's key is text.
        return after.startswith("{") and is_like(before, parse(after))
    if before in NOT_FINITE or after in NOT_FINITE:
        return float_readings(before) == float_readings(after)
    return nanoseconds(before) is not None and nanoseconds(before) == nanoseconds(after)


def sorted_items(mapping):
    return [[key, mapping[key]] for key in sorted(mapping)]


def as_key(node):
    return node.text if isinstance(node, Number) else str(node)


def is_echo(type, before, after):
    """Equal, but for the member that holds a bare value."""
    kind, children = type.kind, type.children
    if before == after:
        return True
    if kind in ("variant", "dynamic", "json"):
        return is_like(before, after)
    if before is None or after is None:
        return False
    if kind in ("nullable", "wrapper"):
        return is_echo(children[0], before, after)
    if kind == "array":
        return each(is_echo, children * len(before), before, after)
    if kind == "tuple":
        both = (list(node.values()) if type.names else node for node in (before, after))
        return each(is_echo, children, *both)
    if kind == "map":
        both = ([item for pair in node for item in pair.values()] for node in (before, after))
        return each(is_echo, children * len(before), *both)
    return kind == "float" and {before, after} == {"nan", "-nan"}
