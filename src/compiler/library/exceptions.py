"""What the builtin exceptions do, and how a contextmanager takes them."""

from __future__ import annotations

from typing import Any

from ..infer.table import Primitive
from . import implements, require

inherits = Primitive("inherits")
throw_next = Primitive("throw_next")


@implements("enter_generator", "generator list")
def _enter(generator: Any, entries: list[bool]) -> Any:
    require(not entries)
    entries.append(True)
    for value in generator:
        return value
    return require(False)


@implements("leave_generator", "generator any")
def _leave(generator: Any, error: Any) -> bool:
    """Whether the generator has swallowed the error."""
    if error is not None:
        require(not isinstance(error, StopIteration))  # contextlib has rules of its own for that.
        require(inherits(error, "__setattr__"))  # It also sets the error's __traceback__.
        throw_next(error)
    for _ in generator:
        require(False)
    return error is not None


@implements("message", "tuple|sequence bool")
def _message(arguments: Any, is_a_key: bool) -> str:
    if len(arguments) != 1:
        return repr(arguments) if arguments else ""
    return repr(arguments[0]) if is_a_key else str(arguments[0])


@implements("represent_error", "text tuple|sequence")
def _represent(name: str, arguments: Any) -> str:
    return f"{name}({', '.join([repr(argument) for argument in arguments])})"
