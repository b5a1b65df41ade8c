"""A query's result as Python values or as Arrow, through the converters that functions use.

The engine's own Arrow would give a DateTime, an Enum or an address as a bare number.
"""

from __future__ import annotations

import math
import re
from collections.abc import Callable
from typing import Any

from _chudf import Codec, InputError, Type, UsageError, count_values, parse_type
from chudf._sql.engine import Engine
from chudf._text.nodes import to_bytes, to_text
from chudf._text.wire import Cursor

_FORMAT = "RowBinaryWithNamesAndTypes"
_NOT_A_TABLE = "the result is not a table; remove the query's FORMAT clause"
_TOKEN = re.compile(
    r"""(?P<blank> \s+ | (?:--|\#[ !]|//)[^\n]* | /\*.*?\*/ )
      | (?P<quote>['"`]) (?: \\. | (?!(?P=quote))[^\\] )* (?P=quote)
      | (?P<tag>\$\w*\$) .*? (?P=tag)
      | \w+ | .""",
    re.VERBOSE | re.DOTALL,
)


def statements(sql: str) -> list[str]:
    found, start, is_empty = [], 0, True
    for token in _TOKEN.finditer(sql + "\n;"):
        if token[0] == ";":
            found += [] if is_empty else [sql[start : token.start()]]
            start, is_empty = token.end(), True
        elif not token["blank"]:
            is_empty = False
    if not found:
        raise UsageError("the query is empty")
    return found


def _text_or_bytes(value: str | bytes) -> str | bytes:
    data = to_bytes(value) if isinstance(value, str) else value
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data


def _tidy(value: Any) -> Any:
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, (str, bytes)):
        return _text_or_bytes(value)
    if isinstance(value, (list, tuple)):
        return type(value)(map(_tidy, value))
    if isinstance(value, dict):
        return {k if isinstance(k, float) else _tidy(k): _tidy(v) for k, v in value.items()}
    return value


class Table:
    """A result in _FORMAT. A statement that has none gives no bytes."""

    def __init__(self, data: bytes) -> None:
        cursor = Cursor(data)
        try:
            width = cursor.count() if data else 0
            header = [to_text(cursor.string()) for _ in range(2 * width)]
            self.columns = list(zip(header[:width], header[width:]))
            if not all(type[:1].isupper() for _, type in self.columns) or (data and not width):
                raise IndexError
        except (IndexError, InputError):
            raise UsageError(_NOT_A_TABLE) from None
        self._data, self._start = data, cursor.at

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

    def plain(self) -> dict[str, Any]:
        """What chudf.query returns."""
        return {
            "rows": [list(map(_tidy, row)) for row in self.rows()],
            "columns": [{"name": name, "type": type} for name, type in self.columns],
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
    "arrow": Table.arrow,
}


def fetch(engine: Engine, sql: str) -> bytes:
    """For a Table. Of several statements, the result of the last."""
    data = b""
    for statement in statements(sql):
        data = engine.query(statement, _FORMAT)
    return data
