"""What the builtin exceptions do."""

from __future__ import annotations

from typing import Any

from . import implements


@implements("message", "tuple|sequence bool")
def _message(arguments: Any, is_a_key: bool) -> str:
    if len(arguments) != 1:
        return repr(arguments) if arguments else ""
    return repr(arguments[0]) if is_a_key else str(arguments[0])


@implements("represent_error", "text tuple|sequence")
def _represent(name: str, arguments: Any) -> str:
    return f"{name}({', '.join([repr(argument) for argument in arguments])})"
