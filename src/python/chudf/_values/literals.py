"""ClickHouse literals, for parameters and the arguments that an error quotes."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from _chudf import Codec, Type, literal_type, read_literal
from chudf._values.forms import Form


def value_maker(text: str, type: Type | None = None, form: Form | None = None) -> Callable[[], Any]:
    """The result makes anew, each time, the value that a function gets for a literal."""
    type = type or literal_type(text)
    return partial(Codec(type, form).decode, read_literal(text, type))
