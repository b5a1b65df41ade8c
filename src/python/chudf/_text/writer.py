"""Joins columns of RowBinary values into lines."""

from __future__ import annotations

from _chudf import ConversionError, parse_type
from chudf._text import wire
from chudf._text.nodes import to_bytes
from chudf._text.syntax import Column
from chudf._text.syntaxes import parts_of
from chudf._text.wire import Cursor


class Writer:
    def __init__(self, format_name: str, columns: list[Column], stays_open: bool = False) -> None:
        syntax, self._header_lines = parts_of(format_name)
        self._syntax = syntax(columns)
        self._renderers = [self._syntax.column_renderer(type) for _, type in columns]
        self._prefixes = self._syntax.prefixes()
        self._end = syntax.closing + (syntax.final_line_end if stays_open else "\n")

    def header(self) -> bytes:
        """ClickHouse reads one name for a Tuple even in CSV, where it writes several."""
        columns, render = self._syntax.columns, self._syntax.renderer(parse_type("String"))
        lines = [name for name, _ in columns], [type.name for _, type in columns]
        return b"".join(
            self._join([[render(Cursor(wire.string(to_bytes(text))))] for text in texts], 1)
            for texts in lines[: self._header_lines]
        )

    def format(self, values: list[bytes], rows: int) -> tuple[bytes, int, str]:
        """The lines up to the first row that has no text form, their number, and the reason."""
        try:
            return self._lines(values, rows), rows, ""
        except ConversionError:
            pass
        cursors = [Cursor(data) for data in values]
        renderers = [self._syntax.renderer(type) for _, type in self._syntax.columns]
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
        return self._join(
            [render(data, rows) for render, data in zip(self._renderers, values)], rows
        )

    def _join(self, columns: list[list[str]], rows: int) -> bytes:
        step = 2 * len(columns) + 1
        pieces = [self._end] * (step * rows)
        for index, (prefix, texts) in enumerate(zip(self._prefixes, columns)):
            pieces[2 * index :: step] = [prefix] * rows
            pieces[2 * index + 1 :: step] = texts
        return to_bytes("".join(pieces))
