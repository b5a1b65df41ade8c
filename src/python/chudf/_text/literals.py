"""ClickHouse literals, for parameters, `chudf call` and the arguments that an error quotes."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from _chudf import Codec, InputError, Type
from chudf._text.infer import natural_type
from chudf._text.nodes import LITERAL, Mismatch, parse_literal
from chudf._text.pack import packer
from chudf._text.render import renderer
from chudf._text.wire import Cursor
from chudf._values import scalar_text
from chudf._values.forms import Form
from chudf._values.nulls import without_null


def _pack(text: str, type: Type) -> bytes:
    """A shell removes the quotes of 'abc', so text that is the whole literal needs none."""
    pack, kind = packer(type, LITERAL), without_null(type).kind
    is_bare = not text.startswith("'") and text != "NULL"
    if is_bare and kind in scalar_text.STRINGS:
        return pack(text)
    if is_bare and kind == "json" and text.lstrip("{ \t\n").startswith('"'):
        return pack(text)
    try:
        return pack(parse_literal(text))
    except Mismatch:
        may_be_text = kind in ("variant", "dynamic") and not text.startswith(("[", "(", "{"))
        if is_bare and (kind in scalar_text.QUOTED or (may_be_text and "::" not in text)):
            return pack(text)
        raise


def to_wire(text: str, type: Type) -> bytes:
    """The RowBinary value of a literal. Raises InputError."""
    try:
        return _pack(text, type)
    except Mismatch as error:
        raise InputError(str(error)) from None


def from_wire(type: Type, data: bytes) -> str:
    """One line that to_wire reads back as the same value."""
    return renderer(type, LITERAL)(Cursor(data))


def _natural_type(text: str) -> Type:
    try:
        return natural_type(parse_literal(text), LITERAL)
    except Mismatch as error:
        if text.startswith(("'", "[", "(", "{")):
            raise InputError(str(error)) from None
        return natural_type(text, LITERAL)


def to_python(text: str, type: Type | None = None, form: Form | None = None) -> Any:
    """The value that a function gets for a literal."""
    return value_maker(text, type, form)()


def value_maker(text: str, type: Type | None = None, form: Form | None = None) -> Callable[[], Any]:
    """The result makes that value anew each time."""
    type = type or _natural_type(text)
    return partial(Codec(type, form).decode, to_wire(text, type))
