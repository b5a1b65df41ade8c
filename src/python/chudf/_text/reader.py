"""Splits text input into lines, chunks, headers and rows."""

from __future__ import annotations

from collections.abc import Sequence

from _chudf import InputError
from chudf._text.nodes import Mismatch, to_text
from chudf._text.syntax import NOT_UTF8, Column
from chudf._text.syntaxes import parts_of

MAX_ROW_BYTES = 1 << 30
_BOM = "\ufeff"
_UTF16_BOMS = (to_text(b"\xff\xfe"), to_text(b"\xfe\xff"))
_CHUNK_HEADER_ADVICE = "the input starts with a chunk header; add --chunk-header to the command"

# Each column's values, their number, and the rows that their chunk still lacks.
Block = tuple[list[bytes], int, int]


def _is_count(line: str) -> bool:
    return line.isascii() and line.isdigit() and len(line) < 19


def _expected_chunk_header(line: str) -> Mismatch:
    return Mismatch(
        NOT_UTF8
        if "\0" in line
        else f"expected a chunk header (a row count and a newline), but found {line[:40]!r}; "
        "set send_chunk_header to 1"
    )


class Reader:
    """`from_file` says that ClickHouse, which writes to a pipe, cannot be the writer."""

    def __init__(
        self,
        format_name: str,
        columns: list[Column],
        chunk_header: bool = False,
        repeats_header: bool = False,
        from_file: bool = False,
        from_clickhouse: bool = False,
    ) -> None:
        syntax, self._header_lines = parts_of(format_name)
        self._syntax = syntax(columns, from_file)
        self._syntax.from_clickhouse = from_clickhouse
        self._chunk_header = chunk_header
        self._repeats_header = repeats_header
        # From ClickHouse, those bytes could be the start of a String.
        starts_with_value = not chunk_header and not self._header_lines
        self._expects_bom = from_file or not (starts_with_value and self._syntax.starts_with_text)

        self._partial = bytearray()  # The start of a line.
        self._lines: list[str] = []
        self._at = 0  # The next of those lines.
        self._open_size = 0  # Of the lines so far of a row that takes several.
        self._header_read = 0
        self._is_in_chunk = False
        self._owed = 0  # Rows that the current chunk still lacks.
        self._first_lines: list[str] = []  # Two at most.
        self._has_row = self._has_ended = False
        self._error = ""

        self._values: list[bytearray] = []
        self._count = 0

    @property
    def holds_input(self) -> bool:
        """Whether some of what was fed is yet to be taken, or is only the start of something."""
        is_midway = self._partial or self._is_in_chunk or self._syntax.is_inside_value
        return bool(is_midway or self._error or self._at < len(self._lines))

    def feed(self, data: bytes) -> None:
        """Call it when `take` has given None. b"" ends the input."""
        self._has_ended = not data
        end = data.rfind(b"\n") + 1
        size = self._open_size + len(self._partial) + (data.find(b"\n") if end else len(data))
        if size > MAX_ROW_BYTES:
            raise InputError("a line is longer than the limit of 1 GiB")
        if data and not end:
            self._partial += data
            return
        self._partial += data[:end]
        text = to_text(self._partial)
        self._partial = bytearray(data[end:])
        if self._expects_bom:
            if text.startswith(_UTF16_BOMS) and "\0" in text:
                raise InputError(NOT_UTF8)
            text = text.removeprefix(_BOM)
            self._expects_bom = False
        if text and not data:
            text += "\n"
        self._lines, self._at = self._syntax.split_lines(text)[:-1], 0

    def take(self) -> Block | None:
        """The rows that are complete, of one chunk at most. A bad line fails the next call."""
        self._values = [bytearray() for _ in self._syntax.columns]
        self._count = 0
        ends_chunk = False
        try:
            if self._chunk_header and not self._error:
                ends_chunk = self._read_chunk()
            elif not self._error:
                self._read_stream()
        except Mismatch as error:
            self._error = str(error)
        values, self._values = self._values, []
        if self._count or ends_chunk:
            return list(map(bytes, values)), self._count, self._owed
        if self._error:
            raise InputError(self._error)
        return None

    def _read_stream(self) -> None:
        self._refuse_count_as_name()
        try:
            self._read_header()
            self._read_rows()
        except Mismatch as error:
            if self._has_row or not _is_count(self._first_lines[0]):
                raise
            raise Mismatch(f"{error}; perhaps {_CHUNK_HEADER_ADVICE}") from None

    def _refuse_count_as_name(self) -> None:
        """A lone column can have a number for its name, but then that is its value too."""
        first = self._first_lines
        if len(first) < 2:
            first += self._lines[self._at : self._at + 2 - len(first)]
            is_name = self._header_lines and not self._syntax.from_file
            if is_name and len(set(first)) == 2 and _is_count(first[0]):
                raise Mismatch(_CHUNK_HEADER_ADVICE)

    def _read_chunk(self) -> bool:
        """Whether the chunk is complete."""
        while not self._is_in_chunk and self._at < len(self._lines):
            self._read_chunk_header()
        if not self._is_in_chunk:
            return False
        self._read_header()
        self._read_rows()
        self._is_in_chunk = bool(self._owed) or self._header_read < self._header_lines
        if self._has_ended and self._owed:
            raise Mismatch(f"input ends {self._owed} rows short of its chunk header")
        return not self._is_in_chunk

    def _read_chunk_header(self) -> None:
        line = self._lines[self._at].strip(" \r")
        if self._repeats_header:
            self._header_read = 0
        if _is_count(line) or not line:
            self._owed = int(line or 0)
            self._at += 1
        # For a query without rows, ClickHouse sends the format's header and no chunk header.
        elif len(self._lines) - self._at > self._header_lines - self._header_read:
            raise _expected_chunk_header(line)
        self._is_in_chunk = bool(line)

    def _next_line(self) -> str:
        line = self._lines[self._at]
        self._at += 1
        self._open_size = len(line) + 1 + self._open_size * self._syntax.is_inside_value
        # Where ClickHouse escapes a NUL, one can only come from a file that is not UTF-8.
        if "\0" in line and not self._syntax.keeps_control_bytes:
            raise Mismatch(NOT_UTF8)
        return line

    def _read_header(self) -> None:
        while self._header_read < self._header_lines and self._at < len(self._lines):
            is_types = self._header_read == 1
            self._header_read += self._syntax.read_header(self._next_line(), is_types)

    def _read_rows(self) -> None:
        syntax, lines = self._syntax, self._lines
        is_plain = True
        while self._at < len(lines) and (self._owed or not self._chunk_header):
            if is_plain and syntax.plain and not syntax.is_inside_value:
                # A row takes at least one line, so this never reaches into the next chunk.
                offered = lines[self._at : self._at + self._owed if self._owed else None]
                packed, count, used = syntax.plain.pack(offered)
                self._at += used
                self._append(packed, count)
                # Trying again after each odd line would take quadratic time.
                is_plain = 2 * used > len(offered)
            elif values := syntax.pack(self._next_line()):
                self._append(values, 1)
        if not syntax.is_inside_value:
            self._open_size = 0
        elif self._has_ended:
            raise Mismatch('input ends inside quotes; write a quote inside a field as ""')

    def _append(self, packed: Sequence[bytes | bytearray], count: int) -> None:
        for column, values in zip(self._values, packed):
            column += values
        self._count += count
        self._has_row |= count > 0
        self._owed -= count if self._chunk_header else 0
