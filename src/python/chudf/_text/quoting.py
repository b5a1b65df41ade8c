"""Text in quotes, and in a TabSeparated field."""

from __future__ import annotations

from json.encoder import encode_basestring

import _chudf
from chudf._text.nodes import FIELD, JSON, LITERAL, Mismatch, to_bytes, to_text

NULL_FIELD = "\\N"
_ESCAPES = dict(zip("\\'\0\b\f\n\r\t", (f"\\{letter}" for letter in "\\'0bfnrt")))


def escape(text: str) -> str:
    if text.isprintable():
        return text.replace("\\", "\\\\").replace("'", "\\'")
    for character, escaped in _ESCAPES.items():
        text = text.replace(character, escaped)
    return text


def unescape(field: str) -> str:
    if "\\" not in field:
        return field
    try:
        return to_text(_chudf.unescape(to_bytes(field)))
    except _chudf.UsageError as error:
        raise Mismatch(str(error)) from None


def visible(text: str) -> str:
    """Spells out invalid UTF-8 and control characters, which a terminal would hide or obey."""
    if text.isprintable():
        return text
    return "".join(
        c if c.isprintable() else "".join(f"\\x{byte:02X}" for byte in to_bytes(c)) for c in text
    )


QUOTE = {
    LITERAL: lambda text: f"'{visible(escape(text))}'",
    FIELD: lambda text: f"'{escape(text)}'",
    JSON: encode_basestring,
}
