"""Reads the --args of a driver. ClickHouse joins names and types, and drops the names' quotes."""

from __future__ import annotations

import re
from collections.abc import Callable

from _chudf import UsageError, parse_fields, parse_type, quote_identifier

_SEPARATOR = ", "


def _parses(parse: Callable[[str], object], text: str) -> bool:
    try:
        parse(text)
    except UsageError:
        return False
    return True


def _first_argument(text: str) -> tuple[str, str, str]:
    """The shortest name that a whole type follows, that type, and the text after it."""
    head = text.partition(_SEPARATOR)[0]
    # A type that holds the separator ends in a bracket.
    ends = [len(head), *(found.end() for found in re.finditer(r"\)(?=, |$)", text))]
    for space in re.finditer(" ", head):
        for end in ends:
            type = text[space.end() : end]
            if space.start() and _parses(parse_type, type):
                return head[: space.start()], type, text[end + len(_SEPARATOR) :]
    raise UsageError(
        f"cannot read the arguments at {text[:80]!r}: either chudf does not support that type, or "
        "a name holds a comma and a space, which ClickHouse does not quote for a driver"
    )


def with_quotes(text: str) -> str:
    if _parses(parse_fields, text):
        return text
    fields = []
    while text:
        name, type, text = _first_argument(text)
        fields.append(f"{quote_identifier(name)} {type}")
    return _SEPARATOR.join(fields)
