"""repr() and str() of containers. One that holds itself recurs until the row hands back."""

from __future__ import annotations

from typing import Any

from . import implements

_BOTH = "builtins.repr builtins.str"


def _listed(items: Any) -> str:
    return ", ".join([repr(item) for item in items])


@implements(_BOTH, "list|list_in_place")
def _list(items: Any) -> str:
    return f"[{_listed(items)}]"


@implements(_BOTH, "tuple|sequence|tuple_in_place")
def _tuple(items: Any) -> str:
    return f"({_listed(items)}{',' if len(items) == 1 else ''})"


@implements(_BOTH, "dict|dict_in_place")
def _dict(table: Any) -> str:
    return "{" + ", ".join([f"{key!r}: {value!r}" for key, value in table.items()]) + "}"


@implements("builtins.ascii", "any")
def _ascii(value: Any) -> str:
    return repr(value).encode("ascii", "backslashreplace").decode()
