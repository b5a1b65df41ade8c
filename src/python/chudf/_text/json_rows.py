"""JSONEachRow, an object in each line, and JSONCompactEachRow, an array in each."""

from __future__ import annotations

import re
from collections.abc import Sequence

from _chudf import Type
from chudf._text.header import folded, listed
from chudf._text.nodes import JSON, Mismatch, Node, parse_json
from chudf._text.pack import Pack, packer
from chudf._text.plain import PlainRows, Spelling
from chudf._text.quoting import QUOTE
from chudf._text.render import Render, renderer
from chudf._text.syntax import Column, Positional, Syntax, check_line_ends, pack_fields

# ClickHouse escapes each slash, so the first choice goes straight to the next quote. The two
# exclude each other, which keeps a failed match linear. json refuses a control character in either.
_STRING = r'"(?:[^"]*(?<!\\)|(?=[^"]*\\")[^"\\]*(?:\\.[^"\\]*)*)"'


class _JsonSyntax(Syntax):
    spelling = Spelling(_STRING, None, QUOTE[JSON])
    row_noun: str

    def packer(self, type: Type) -> Pack:
        return packer(type, JSON)

    def renderer(self, type: Type) -> Render:
        return renderer(type, JSON)

    def parse(self, line: str) -> Node:
        """None for a blank line. Like ClickHouse, allows a comma after a row."""
        check_line_ends(line)
        line = line.rstrip(" \t")
        if line and not line.lstrip(" \t").startswith(self.opening):
            raise Mismatch(
                f"each line of {self.name} must be one {self.row_noun}, with nothing around them"
            )
        return parse_json(line.removesuffix(",")) if line else None


class JsonArrays(_JsonSyntax, Positional):
    name = "JSONCompactEachRow"
    opening, closing = "[]"
    row_noun, field_noun = "array", "value"

    def split(self, line: str) -> list[Node] | None:
        fields: list[Node] | None = self.parse(line)
        return fields

    def row(self, fields: Sequence[str]) -> str:
        return rf"\[{', ?'.join(fields)}\]"


class JsonObjects(_JsonSyntax):
    name = "JSONEachRow"
    opening, closing = "{}"
    row_noun = "object"

    def __init__(self, columns: list[Column], from_file: bool = False) -> None:
        super().__init__(columns, from_file)
        self._packers = [self.packer(type) for _, type in columns]
        self._keys: list[str] = []

    def prefixes(self) -> list[str]:
        keys = (QUOTE[JSON](name) for name, _ in self.columns)
        return [f"{prefix}{key}:" for prefix, key in zip(super().prefixes(), keys)]

    def _choose_keys(self, found: list[str]) -> list[str]:
        """ClickHouse calls unnamed arguments c1, c2, ...; executable() keeps a query's names."""
        known = set(found)
        names = {name for name, _ in self.columns}

        def key_of(index: int, name: str) -> str:
            alike = [key for key in found if folded(key) == folded(name) and key not in names]
            if name in known or len(alike) == 1:
                return name if name in known else alike[0]
            return f"c{index + 1}" if f"c{index + 1}" in known else name

        keys = [key_of(index, name) for index, (name, _) in enumerate(self.columns)]
        is_renamed = self.from_clickhouse and len(found) == len(keys) and known.isdisjoint(keys)
        return found if is_renamed else keys

    def _row(self, fields: Sequence[str]) -> str:
        members = (f"{re.escape(QUOTE[JSON](k))}: ?{field}" for k, field in zip(self._keys, fields))
        return rf"\{{{', ?'.join(members)}\}}"

    def pack(self, line: str) -> list[bytes] | None:
        pairs = self.parse(line)
        if pairs is None:
            return None
        row = dict(pairs)
        if len(row) != len(pairs):
            raise Mismatch(f"a key appears twice among {listed(key for key, _ in pairs)}")
        keys = self._keys or self._choose_keys(list(row))
        if row and not self._keys:
            self._keys = keys
            self.plain = PlainRows([type for _, type in self.columns], self.spelling, self._row)
        has_unknown_key = bool(row.keys() - keys)
        for key, (_, type) in zip(keys, self.columns):
            # Beside an unknown key, a missing one is more likely misspelled than NULL.
            if key not in row and (not type.holds_null or has_unknown_key):
                raise Mismatch(f"the key {key} is missing; the row has {listed(row) or 'none'}")
        return pack_fields(self.columns, self._packers, map(row.get, keys))
