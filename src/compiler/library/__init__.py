"""Builtins written in Python, and compiled into the code that calls them.

These functions never run. Each must compare, call and change things in CPython's own order, since
a handler may see what was done before an error.
"""

from __future__ import annotations

from collections.abc import Callable
from inspect import CO_VARARGS
from typing import Any

from ..infer import calls, table
from ..infer.builder import Builder
from ..infer.table import Primitive
from ..ir.values import Value

require = Primitive("require")  # Hands back unless it is true.
same = Primitive("same")
before = Primitive("before")
is_unordered = Primitive("is_unordered")
in_any_order = Primitive("in_any_order")
may_go_on = Primitive("may_go_on")
require_plain = Primitive("require_plain")


def implements(names: str, parameters: str) -> Callable[[table.Rule], table.Rule]:
    """Enters a function whose parameters are, in order, those of the entry."""

    def enter(function: Any) -> Any:
        code = function.__code__

        def lower(b: Builder, *values: Value | None) -> Value:
            named = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
            given = []
            if code.co_flags & CO_VARARGS:
                named = named[code.co_argcount :]
                given = [value for value in values[: len(values) - len(named)] if value]
            keywords = {name: value for name, value in zip(named, values[len(given) :]) if value}
            return calls.call_known(b, b.outside.known(function), *given, **keywords)

        table.rule(names, parameters)(lower)
        return function

    return enter
