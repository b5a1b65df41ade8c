"""Joins columns of RowBinary values into lines."""

from __future__ import annotations

from typing import Callable

from _chudf import ConversionError, Type
from chudf._text import plain
from chudf._text.nodes import JSON, to_bytes
from chudf._text.quoting import QUOTE
from chudf._text.render import field_renderer, renderer
from chudf._text.wire import Cursor
from chudf._values.forms import Binding


def _value_renderer(type: Type, is_json: bool) -> Callable[[Cursor], str]:
    return renderer(type, JSON) if is_json else field_renderer(type)


def _column_renderer(type: Type, is_json: bool) -> Callable[[bytes, int], list[str]]:
    render = _value_renderer(type, is_json)

    def render_all(data: bytes, rows: int) -> list[str]:
        cursor = Cursor(data)
        return [render(cursor) for _ in range(rows)]

    return plain.column_renderer(type, is_json) or render_all


class Writer:
    def __init__(self, format_name: str, columns: list[Binding]) -> None:
        self._columns = columns
        self._is_json = format_name == "JSONEachRow"
        self._renderers = [_column_renderer(column.type, self._is_json) for column in columns]
        # What stands before each column's value, and after the last.
        self._before = ["\t" if index else "" for index in range(len(columns))]
        self._after = "\n"
        if self._is_json:
            keys = [QUOTE[JSON](column.name) for column in columns]
            self._before = [f"{',' if index else '{'}{key}:" for index, key in enumerate(keys)]
            self._after = "}\n"

    def format(self, values: list[bytes], rows: int) -> tuple[bytes, int, str]:
        """The lines up to the first row that has no text form, their number, and the reason."""
        try:
            return self._lines(values, rows), rows, ""
        except ConversionError:
            pass
        cursors = [Cursor(data) for data in values]
        renderers = [_value_renderer(column.type, self._is_json) for column in self._columns]
        for row in range(rows):
            starts = [cursor.at for cursor in cursors]
            try:
                for render, cursor in zip(renderers, cursors):
                    render(cursor)
            except ConversionError as error:
                whole = [data[:end] for data, end in zip(values, starts)]
                return self._lines(whole, row) if row else b"", row, str(error)
        raise AssertionError("every row has a text form")

    def _lines(self, values: list[bytes], rows: int) -> bytes:
        step = 2 * len(values) + 1
        pieces = [self._after] * (step * rows)
        for index, (render, data) in enumerate(zip(self._renderers, values)):
            pieces[2 * index :: step] = [self._before[index]] * rows
            pieces[2 * index + 1 :: step] = render(data, rows)
        return to_bytes("".join(pieces))

    def failure(self, message: str) -> bytes:
        """A line that cannot be a row. ClickHouse quotes the text at which it gives up."""
        text = " ".join(message.split()).encode(errors="replace")
        if self._is_json:
            return text + b"\n"
        return b"\t".join([text] * (len(self._renderers) + 1)) + b"\n"
