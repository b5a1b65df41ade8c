"""csv.reader. A record that goes on in the next line hands back, as every error does."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from . import implements, require


def _has_line_break(text: str) -> bool:
    return "\n" in text or "\r" in text


def _quoted(line: str, at: int, quote: str) -> tuple[str, int]:
    """The text that begins with the quote at `at`, and where it ends."""
    parts = []
    while line.startswith(quote, at):
        end = line.find(quote, at + 1)
        require(end >= 0)
        parts.append(line[at + 1 : end])
        at = end + 1
    return quote.join(parts), at


def _fields(line: str, delimiter: str, quote: str, skips_spaces: bool) -> list[str]:
    if not (skips_spaces or quote in line):
        require(not _has_line_break(line))
        return line.split(delimiter)
    fields, at = [], 0
    while at <= len(line):
        while skips_spaces and line.startswith(" ", at):
            at += 1
        start, at = _quoted(line, at, quote)
        end = line.find(delimiter, at)
        rest = line[at:end] if end >= 0 else line[at:]
        require(not _has_line_break(rest))
        fields.append(start + rest)
        at += len(rest) + 1
    return fields


def _records(
    lines: Any, limit: int, delimiter: str, quote: str, skips_spaces: bool
) -> Iterator[list[str]]:
    for line in lines:
        require(type(line) is str and len(line) <= limit and "\0" not in line)
        record = line.rstrip("\r\n")
        yield _fields(record, delimiter, quote, skips_spaces) if record else []


@implements("read_csv", "iterable int str str bool")
def _read(lines: Any, limit: int, delimiter: str, quote: str, skips_spaces: bool) -> Any:
    require(len(delimiter) == 1 and len(quote) == 1 and delimiter != quote)
    require(delimiter not in "\0\r\n" and quote not in "\0\r\n ")
    require(not (skips_spaces and delimiter == " "))
    return _records(lines, limit, delimiter, quote, skips_spaces)
