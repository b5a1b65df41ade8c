"""The fast path, for whole columns of numbers, strings and arrays of numbers.

One regular expression splits all rows, and the C code of json and of the converters does the rest.
What ClickHouse would not write is left to the general path, which also words the errors.
"""

from __future__ import annotations

import json
import re
from typing import Any, Callable

from _chudf import Codec, Type
from chudf._text.nodes import JSON
from chudf._text.quoting import QUOTE, escape, unescape
from chudf._text.wire import without_null
from chudf._values.number_text import spell_float

# No number that these match is out of range, or rounds wrongly to Float32 by way of Float64.
_FLOATS = {
    8: r"-?\d{1,30}(?:\.\d{1,30})?(?:e-?\d\d?)?",
    4: r"-?\d{1,15}(?:\.\d{1,20})?(?:e-?1?\d)?",
}
# The regular expression saves every earlier group at each repeat, which is quadratic in a row.
_MOST_COLUMNS = 200


def _pattern(type: Type, is_json: bool) -> str | None:
    if type.kind == "integer":
        return r"-?\d{1,80}"
    if type.kind == "float":
        return _FLOATS.get(type.width)
    if type.kind == "string":
        return r'"[^"\\\n]*(?:\\.[^"\\\n]*)*"' if is_json else r"[^\t\n]*"
    if type.kind == "array" and type.children[0].kind == "integer":
        return r"\[[-\d,]*\]"
    if type.kind == "array" and type.children[0].kind == "float":
        number = _pattern(type.children[0], is_json)
        return number and rf"\[(?:{number}(?:,{number})*)?\]"
    if type.kind == "low_cardinality":
        return _pattern(type.children[0], is_json)
    if type.kind == "nullable" and (inner := _pattern(type.children[0], is_json)):
        return f"null|{inner}" if is_json else rf"\\N|{inner}"
    return None


def _values(fields: list[str], type: Type, is_json: bool) -> list[Any]:
    bare = without_null(type)
    if bare.kind == "string" and not is_json:
        return [f if "\\" not in f else None if f == "\\N" else unescape(f) for f in fields]
    text = f"[{','.join(fields)}]"
    has_floats = (bare.children[0] if bare.children else bare).kind == "float"
    values: list[Any] = json.loads(
        text if is_json else text.replace("\\N", "null"),
        parse_int=float if has_floats else None,  # Which keeps the sign of -0.
    )
    return values


class PlainRows:
    def __init__(self, types: list[Type], keys: list[str] | None) -> None:
        """`keys` are those of JSONEachRow, and None for TabSeparated."""
        self._is_json = keys is not None
        self._columns = [(type, Codec(type)) for type in types]
        patterns = [_pattern(type, self._is_json) for type in types]
        row = "\t".join(f"({pattern})" for pattern in patterns)
        if keys is not None:
            members = (f"{re.escape(QUOTE[JSON](k))}: ?({p})" for k, p in zip(keys, patterns))
            row = rf"\{{{', ?'.join(members)}\}}"
        usable = 0 < len(types) <= _MOST_COLUMNS and all(patterns)
        self._row = re.compile(f"^{row}$", re.ASCII | re.MULTILINE) if usable else None

    def pack(self, lines: list[str]) -> list[bytearray] | None:
        """Each column's values, or None unless every line is plain and right."""
        if not self._row or not lines:
            return None
        text = "\n".join(lines)
        rows = [] if "\r" in text or "\0" in text else self._row.findall(text)
        if len(rows) != len(lines):
            return None
        packed = [bytearray() for _ in self._columns]
        for index, (type, codec) in enumerate(self._columns):
            fields = rows if len(packed) == 1 else [row[index] for row in rows]
            try:
                codec.encode_into(_values(fields, type, self._is_json), packed[index])
            except ValueError:
                return None
        return packed


def column_renderer(type: Type, is_json: bool) -> Callable[[bytes, int], list[str]] | None:
    spell: Callable[[Any], str]
    if type.kind == "integer":
        spell = str
    elif type.kind == "string":
        spell = QUOTE[JSON] if is_json else escape
    elif type.kind == "float" and type.width == 8 and not is_json:
        spell = spell_float
    elif type.kind == "array" and type.children[0].kind == "integer":
        spell = lambda numbers: str(numbers).replace(" ", "")  # noqa: E731
    else:
        return None
    decode_all = Codec(type).decode_all
    return lambda data, rows: list(map(spell, decode_all(data, rows)))
