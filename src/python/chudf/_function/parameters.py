"""Binds the literals of {name:Type} parameters and of --param as keyword arguments."""

from __future__ import annotations

from functools import partial

from _chudf import ConversionError, InputError, UsageError
from chudf._text.literals import to_python

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from chudf._function.definition import Function


def _value(function: Function, name: str, literal: str) -> Any:
    column = next((column for column in function.parameters if column.name == name), None)
    if column is None and name in function.shape.annotations:
        column = function.parameter(name, function.parameter_type(name))
    try:
        return to_python(literal, column.type, column.form) if column else to_python(literal)
    except (ConversionError, InputError, UsageError) as error:
        raise UsageError(f"parameter {name}: {error}") from None


def bind(function: Function, named: dict[str, str], words: list[str]) -> None:
    """`words` are the literals of the parameters that `named` lacks, in order."""
    unnamed = [column.name for column in function.parameters if column.name not in named]
    if len(words) > len(unnamed):
        raise UsageError(f"unexpected word {words[len(unnamed)]!r}: no parameter is left for it")
    literals = {**dict(zip(unnamed, words)), **named}
    for name in [*unnamed, *function.shape.keywords]:
        if name not in literals and name not in function.shape.optional:
            raise UsageError(f"parameter {name} has no value; pass --param {name}=LITERAL")
    values = {name: _value(function, name, literal) for name, literal in literals.items()}
    function.replay_options += [("--param", f"{name}={text}") for name, text in literals.items()]
    function.callable = partial(function.callable, **values)
