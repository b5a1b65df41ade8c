"""A query's result as Python values or as Arrow, through the converters that functions use.

The engine's own Arrow would give a DateTime, an Enum or an address as a bare number.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, NamedTuple

from _chudf import Codec, InputError, Type, UsageError, count_values, parse_type
from chudf._sql.engine import Engine
from chudf._sql.tokens import statements as statements
from chudf._sql.tokens import tokens

_FORMAT = "RowBinaryWithNamesAndTypes"
_NOT_A_TABLE = "the result is not a table; remove the query's FORMAT clause"
_QUERY_STARTS = ("SELECT", "WITH", "FROM", "(")


class Fetched(NamedTuple):
    """Each is in _FORMAT. Where a statement has none, there are no bytes."""

    rows: bytes
    totals: bytes = b""


def _text_or_bytes(value: str | bytes) -> str | bytes:
    data = value.encode(errors="surrogateescape") if isinstance(value, str) else value
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data


def _tidy(value: Any, is_for_json: bool) -> Any:
    if isinstance(value, float):
        return None if is_for_json and not math.isfinite(value) else value
    if isinstance(value, (str, bytes)):
        return _text_or_bytes(value)
    if isinstance(value, (list, tuple)):
        return type(value)(_tidy(item, is_for_json) for item in value)
    if isinstance(value, dict):
        return {_tidy(key, False): _tidy(item, is_for_json) for key, item in value.items()}
    return value


def _count_at(data: bytes, at: int) -> tuple[int, int]:
    """A LEB128 number, and the offset after it."""
    count = shift = 0
    while data[at] & 0x80:
        count, shift, at = count | (data[at] & 0x7F) << shift, shift + 7, at + 1
    return count | data[at] << shift, at + 1


class Table:
    def __init__(self, fetched: Fetched) -> None:
        data, self._totals = fetched
        try:
            width, at = _count_at(data, 0) if data else (0, 0)
            header = []
            for _ in range(2 * width):
                size, at = _count_at(data, at)
                header.append(data[at : at + size].decode(errors="surrogateescape"))
                at += size
            self.columns = list(zip(header[:width], header[width:]))
            if not all(type[:1].isupper() for _, type in self.columns) or (data and not width):
                raise IndexError
        except (IndexError, InputError):
            raise UsageError(_NOT_A_TABLE) from None
        self._data, self._start = data, at

    def _row_type(self) -> Type:
        return parse_type(f"Tuple({', '.join(type for _, type in self.columns)})")

    def rows(self) -> list[tuple[Any, ...]]:
        if not self.columns:
            return []
        row, values = self._row_type(), self._data[self._start :]
        try:
            return Codec(row).decode_all(values, count_values(row, values))
        except InputError:
            raise UsageError(_NOT_A_TABLE) from None

    def plain(self, is_for_json: bool = False) -> dict[str, Any]:
        """What chudf.query returns. JSON has only null for NaN and infinity."""
        totals = [_tidy(list(row), is_for_json) for row in Table(Fetched(self._totals)).rows()]
        return {
            "rows": [_tidy(list(row), is_for_json) for row in self.rows()],
            "columns": [{"name": name, "type": type} for name, type in self.columns],
            **({"totals": totals[0]} if totals else {}),
        }

    def arrow(self) -> Any:
        """The bytes of an Arrow stream."""
        from chudf._sql import to_arrow

        values = memoryview(self._data)[self._start :]
        names = [name for name, _ in self.columns]
        return to_arrow.stream(names, self._row_type(), values)


FORMS: dict[str, Callable[[Table], object]] = {
    "rows": Table.rows,
    "plain": Table.plain,
    "json": lambda table: table.plain(is_for_json=True),
    "arrow": Table.arrow,
}


def _has_totals(statement: str) -> bool:
    words = [token[0].upper() for token in tokens(statement)]
    return words[0] in _QUERY_STARTS and ("WITH", "TOTALS") in zip(words, words[1:])


def _fetch_with_totals(engine: Engine, query: str, parameters: dict[str, str]) -> Fetched:
    """No binary format has a place for totals, so each row travels as text in one that has."""
    rows = f"SELECT hex(formatRow('RowBinary', *)) FROM ({query}\n) SETTINGS extremes = 0"
    lines = engine.query(rows, "TabSeparated", parameters).decode().splitlines()
    end = lines.index("") if "" in lines else len(lines)
    description = f"DESCRIBE ({query}\n) SETTINGS print_pretty_type_names = 0"
    described = Fetched(engine.query(description, _FORMAT, parameters))
    columns = [row[:2] for row in Table(described).rows()]
    strings = Codec(parse_type("Array(String)"))
    names, types = (strings.encode(part) for part in zip(*columns))
    count_size = (len(columns).bit_length() + 6) // 7  # The header has one count for both lists.
    header = names + types[count_size:]
    data, totals = (header + bytes.fromhex("".join(part)) for part in (lines[:end], lines[end:]))
    return Fetched(data, totals if end < len(lines) else b"")


def fetch(engine: Engine, sql: str, parameters: dict[str, str] | None = None) -> Fetched:
    """Of several statements, the result of the last."""
    *earlier, last = statements(sql)
    for statement in earlier:
        engine.query(statement, _FORMAT, parameters)
    if _has_totals(last):
        return _fetch_with_totals(engine, last, parameters or {})
    return Fetched(engine.query(last, _FORMAT, parameters))
