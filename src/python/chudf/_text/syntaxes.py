"""A text format is a syntax, and perhaps a header. types/format.c lists the pairs."""

from __future__ import annotations

from chudf._text.comma_separated import Csv
from chudf._text.json_rows import JsonArrays, JsonObjects
from chudf._text.syntax import Syntax
from chudf._text.tab_separated import TabSeparated, TabSeparatedRaw

_SYNTAXES = {
    syntax.name: syntax for syntax in (TabSeparated, TabSeparatedRaw, Csv, JsonObjects, JsonArrays)
}
_HEADER_LINES = {"": 0, "Names": 1, "NamesAndTypes": 2}


def parts_of(format_name: str) -> tuple[type[Syntax], int]:
    """The syntax, and the number of lines in the header."""
    name, _, header = format_name.partition("With")
    return _SYNTAXES[name], _HEADER_LINES[header]
