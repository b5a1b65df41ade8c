"""The fast path, for whole columns of numbers, strings and arrays of numbers.

One regular expression splits all rows, and the C code of json and of the converters does the rest.
What ClickHouse would not write is left to the general path, which also words the errors.
"""

from __future__ import annotations

import json
import math
import re
from collections.abc import Sequence
from typing import Any, Callable

from _chudf import Codec, Type
from chudf._text.quoting import NULL_FIELD
from chudf._values.nulls import without_null
from chudf._values.number_text import spell_float

# No number that these match is out of range, or rounds wrongly to Float32 by way of Float64.
_FLOATS = {
    8: r"-?\d{1,30}(?:\.\d{1,30})?(?:e-?\d\d?)?",
    4: r"-?\d{1,15}(?:\.\d{1,20})?(?:e-?1?\d)?",
}
# The regular expression saves every earlier group at each repeat, which is quadratic in a row.
_MOST_COLUMNS = 200


class Spelling:
    """How a syntax writes plain values.

    `string` is the regular expression of a String. `read_strings` takes a column's fields and
    whether it is Nullable, and is None where the fields are JSON.
    """

    def __init__(
        self,
        string: str,
        read_strings: Callable[[list[str], bool], list[str | None]] | None,
        write_string: Callable[[str], str],
        around_array: str = "",
    ) -> None:
        self.string = string
        self.read_strings = read_strings
        self.write_string = write_string
        self.around_array = around_array
        self.is_json = read_strings is None
        self.null = "null" if self.is_json else NULL_FIELD


def _pattern(type: Type, spelling: Spelling) -> str | None:
    around = spelling.around_array
    if type.kind == "integer":
        return r"-?\d{1,80}"
    if type.kind == "float":
        return _FLOATS.get(type.width)
    if type.kind == "string":
        return spelling.string
    if type.kind == "array" and type.children[0].kind == "integer":
        return rf"{around}\[[-\d,]*\]{around}"
    if type.kind == "array" and type.children[0].kind == "float":
        number = _pattern(type.children[0], spelling)
        return number and rf"{around}\[(?:{number}(?:,{number})*)?\]{around}"
    if type.kind == "low_cardinality":
        return _pattern(type.children[0], spelling)
    if type.kind == "nullable" and (inner := _pattern(type.children[0], spelling)):
        return f"{re.escape(spelling.null)}|{inner}"
    return None


def _values(fields: list[str], type: Type, spelling: Spelling) -> list[Any]:
    bare = without_null(type)
    if bare.kind == "string" and spelling.read_strings:
        return spelling.read_strings(fields, type.holds_null)
    text = f"[{','.join(fields)}]"
    if not spelling.is_json:
        text = text.replace(NULL_FIELD, "null").replace('"', "")
    has_floats = (bare.children[0] if bare.children else bare).kind == "float"
    # Reading -0 as an int would lose its sign.
    values: list[Any] = json.loads(text, parse_int=float if has_floats else None)
    return values


class PlainRows:
    def __init__(
        self, types: list[Type], spelling: Spelling, row: Callable[[Sequence[str]], str]
    ) -> None:
        """`row` makes the regular expression of a row from those of its fields."""
        self._spelling = spelling
        self._row = None
        patterns = [_pattern(type, spelling) for type in types]
        if 0 < len(types) <= _MOST_COLUMNS and all(patterns):
            self._columns = [(type, Codec(type)) for type in types]
            # The first line that is not plain matches the second choice, with all that follows.
            plain = row([f"({pattern})" for pattern in patterns])
            self._row = re.compile(rf"{plain}\n|(?s:.+)", re.ASCII)

    def pack(self, lines: list[str]) -> tuple[list[bytearray], int, int]:
        """The values of the leading rows that are plain, their number, and that of their lines."""
        if not self._row:
            return [], 0, 0
        # The text ends with a line that cannot be a row, so the last match is never one.
        rows = self._row.findall("\n".join(lines) + "\n.")[:-1]
        packed = [bytearray() for _ in self._columns]
        used = len(rows)
        for index, (type, codec) in enumerate(self._columns):
            fields = rows if len(packed) == 1 else [row[index] for row in rows]
            if len(rows) < len(lines):
                used += "".join(fields).count("\n")  # A value of CSV may take several lines.
            try:
                codec.encode_into(_values(fields, type, self._spelling), packed[index])
            except ValueError:
                return [], 0, 0
        return packed, len(rows), used


def _spell_json_float(number: float) -> str:
    return spell_float(number) if math.isfinite(number) else f'"{number}"'


def plain_renderer(type: Type, spelling: Spelling) -> Callable[[bytes, int], list[str]] | None:
    spell: Callable[[Any], str]
    around = spelling.around_array
    if type.kind == "integer":
        spell = str
    elif type.kind == "string":
        spell = spelling.write_string
    elif type.kind == "float" and type.width == 8:
        spell = _spell_json_float if spelling.is_json else spell_float
    elif type.kind == "array" and type.children[0].kind == "integer":
        spell = lambda numbers: f"{around}{numbers}{around}".replace(" ", "")  # noqa: E731
    else:
        return None
    decode_all = Codec(type).decode_all
    return lambda data, rows: list(map(spell, decode_all(data, rows)))
