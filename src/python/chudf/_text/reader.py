"""Splits text input into lines and chunks."""

from __future__ import annotations

from collections.abc import Sequence

from _chudf import InputError
from chudf._text.nodes import Mismatch, to_text
from chudf._text.rows import JsonRows, TabSeparatedRows
from chudf._values.forms import Binding

MAX_LINE_BYTES = 1 << 30
_BOM = "\ufeff"


class Reader:
    """`from_file` says that ClickHouse, which writes to a pipe, cannot be the writer."""

    def __init__(
        self, format_name: str, columns: list[Binding], chunk_header: bool, from_file: bool = False
    ) -> None:
        self._rows = (JsonRows if format_name == "JSONEachRow" else TabSeparatedRows)(columns)
        self._width = len(columns)
        self._chunk_header = chunk_header
        self._owed = 0  # Rows that the current chunk still lacks.
        self._partial = bytearray()
        self._error: str | None = None
        # From ClickHouse, those bytes would be the start of a String.
        self._expects_bom = from_file or chunk_header or not self._rows.starts_with_text
        self._values: list[bytearray] = []
        self._count = 0

    @property
    def inside_row(self) -> bool:
        return bool(self._partial or self._owed)

    def check(self) -> None:
        if self._error:
            raise InputError(self._error)

    def feed(self, data: bytes) -> tuple[list[bytes], int]:
        """The columns and the number of the rows that are now complete. b"" ends the input."""
        self._values = [bytearray() for _ in range(self._width)]
        self._count = 0
        try:
            if not self._error:
                lines = self._complete_lines(data)
                (self._read_chunks if self._chunk_header else self._read_rows)(lines)
                if self._owed and not data:
                    raise Mismatch(f"input ends {self._owed} rows short of its chunk header")
        except Mismatch as error:
            self._error = str(error)
        values, self._values = self._values, []
        return [bytes(column) for column in values], self._count

    def _complete_lines(self, data: bytes) -> list[str]:
        end = data.rfind(b"\n") + 1
        if len(self._partial) + (data.find(b"\n") if end else len(data)) > MAX_LINE_BYTES:
            raise Mismatch("a line is longer than the limit of 1 GiB")
        if data and not end:
            self._partial += data
            return []
        self._partial += data[:end]
        text = to_text(self._partial)
        self._partial = bytearray(data[end:])
        if self._expects_bom:
            text = text.removeprefix(_BOM)
            self._expects_bom = False
        if text and not data:
            text += "\n"
        # ClickHouse escapes a carriage return that belongs to a value.
        return text.replace("\r\n", "\n").split("\n")[:-1]

    def _read_chunks(self, lines: list[str]) -> None:
        at = 0
        while at < len(lines):
            if self._owed:
                taken, before = lines[at : at + self._owed], self._count
                self._read_rows(taken)
                self._owed -= self._count - before
                at += len(taken)
                continue
            _check_is_text(lines[at])
            header = lines[at].strip(" ") or "0"
            if not (header.isascii() and header.isdigit() and len(header) < 20):
                raise Mismatch(
                    f"expected a chunk header, which is a line with the number of rows, "
                    f"but found {header[:40]!r}"
                )
            self._owed = int(header)
            at += 1

    def _read_rows(self, lines: list[str]) -> None:
        rows = self._rows
        untried = True
        for at, line in enumerate(lines):
            if untried and rows.plain:
                untried = False
                packed = rows.plain.pack(lines[at:])
                if packed:
                    self._append(packed, len(lines) - at)
                    return
            if not rows.is_blank(line):
                _check_is_text(line)
                self._append(rows.pack(line), 1)

    def _append(self, packed: Sequence[bytes | bytearray], count: int) -> None:
        for column, values in zip(self._values, packed):
            column += values
        self._count += count


def _check_is_text(line: str) -> None:
    """ClickHouse escapes a NUL that belongs to a value."""
    if "\0" in line:
        raise Mismatch("the input holds NUL bytes, so it is UTF-16 or binary; save it as UTF-8")
