"""Methods of str and bytes that others can express."""

from __future__ import annotations

from typing import Any

from ..infer.table import Primitive
from . import implements, require

_as_text = Primitive("as_text")


def _around(text: Any, separator: Any, at: int) -> Any:
    return text[:at], separator, text[at + len(separator) :]


@implements(".partition", "str str")
@implements(".partition", "bytes bytes")
def _partition(text: Any, separator: Any) -> Any:
    if not separator:
        raise ValueError
    at = text.find(separator)
    return (text, text[:0], text[:0]) if at < 0 else _around(text, separator, at)


@implements(".rpartition", "str str")
@implements(".rpartition", "bytes bytes")
def _partition_from_end(text: Any, separator: Any) -> Any:
    if not separator:
        raise ValueError
    at = text.rfind(separator)
    return (text[:0], text[:0], text) if at < 0 else _around(text, separator, at)


@implements(".removeprefix", "str str")
@implements(".removeprefix", "bytes bytes")
def _remove_prefix(text: Any, prefix: Any) -> Any:
    return text[len(prefix) :] if text.startswith(prefix) else text


@implements(".removesuffix", "str str")
@implements(".removesuffix", "bytes bytes")
def _remove_suffix(text: Any, suffix: Any) -> Any:
    return text[: len(text) - len(suffix)] if text.endswith(suffix) else text


def _ascii_codes(table: Any) -> bytearray:
    """What each code becomes, or 128 if it is dropped. The list ends at any other change."""
    codes = bytearray()
    for code in range(128):
        new = table.get(code, code)
        if new is None:
            codes.append(128)
        elif len(text := _as_text(new)) == 1 and ord(text) < 128:
            codes.append(ord(text))
        else:
            break
    return codes


@implements(".translate", "str dict|dict_in_place")
def _translate(text: str, table: Any) -> str:
    if len(text) > 256 and text.isascii() and len(codes := _ascii_codes(table)) == 128:
        out, size = bytearray(len(text)), 0
        for code in text.encode():
            out[size] = codes[code]
            size += codes[code] < 128
        return out[:size].decode()
    result = ""
    for c in text:
        new = table.get(ord(c), c)
        if new is not None:
            result += _as_text(new)
    return result


@implements(".translate", "str text|list|sequence|list_in_place|tuple_in_place")
def _translate_by_position(text: str, table: Any) -> str:
    result = ""
    for c in text:
        new = table[ord(c)] if ord(c) < len(table) else c
        if new is not None:
            result += _as_text(new)
    return result


@implements("as_text", "text")
def _text_as_text(text: Any) -> Any:
    return text


@implements("as_text", "integer")
def _code_as_text(code: int) -> str:
    require(0 <= code < 0x110000)
    return chr(code)


@implements("builtins.str.maketrans", "str str str?")
def _make_table(old: str, new: str, dropped: str = "") -> Any:
    if len(old) != len(new):
        raise ValueError
    table: Any = {ord(x): ord(y) for x, y in zip(old, new)}
    for c in dropped:
        table[ord(c)] = None
    return table


@implements("builtins.str.maketrans", "dict")
def _make_table_of(given: Any) -> Any:
    return {key if isinstance(key, int) else _code_of(key): value for key, value in given.items()}


def _code_of(c: Any) -> int:
    require(isinstance(c, str) and len(c) == 1)
    return ord(c)


@implements("read_from", "list str int")
def _read_from(place: Any, text: str, size: int) -> str:
    part = text[place[0] :] if size < 0 else text[place[0] : place[0] + size]
    place[0] += len(part)
    return part


@implements("read_line_from", "list str")
def _read_line_from(place: Any, text: str) -> str:
    end = text.find("\n", place[0])
    line = text[place[0] : end + 1] if end >= 0 else text[place[0] :]
    place[0] += len(line)
    return line


_borrow_list = Primitive("borrow_list")


@implements("split_lines", "str")
def _split_lines(text: str) -> Any:
    for boundary in "\r\v\f\x1c\x1d\x1e\x85\u2028\u2029":
        if boundary in text:
            return _borrow_list("splitlines", text)
    lines = text.split("\n")
    if not lines[-1]:
        lines.pop()
    return lines
