"""Binds the literals of {name:Type} parameters and of --param as keyword arguments."""

from __future__ import annotations

from functools import partial

from _chudf import ConversionError, InputError, UsageError
from chudf._values.literals import value_maker

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable

    from chudf._function.definition import Function


def _maker(function: Function, name: str, literal: str) -> tuple[Any, Callable[[], Any]]:
    """The parameter's value, and what makes another like it."""
    column = next((column for column in function.parameters if column.name == name), None)
    if column is None and name in function.shape.annotations:
        column = function.parameter(name, function.parameter_type(name))
    try:
        make = value_maker(literal, column.type, column.form) if column else value_maker(literal)
        return make(), make
    except (ConversionError, InputError, UsageError) as error:
        raise UsageError(f"parameter {name}: {error}") from None


def _is_frozen(value: object) -> bool:
    """A class that hashes its objects by their content promises that this never changes."""
    if isinstance(value, (tuple, frozenset)):
        return all(map(_is_frozen, value))
    if hasattr(value, "__dataclass_fields__"):
        return False  # Even a frozen one may hold a list.
    return value is None or type(value).__hash__ not in (None, object.__hash__)


def _quickest(value: Any, make: Callable[[], Any]) -> Callable[[], Any]:
    if type(value) not in (list, set, dict):
        return make
    items = value.values() if type(value) is dict else value
    return value.copy if all(map(_is_frozen, items)) else make


def _with_values(
    target: Callable[..., Any], values: dict[str, tuple[Any, Callable[[], Any]]]
) -> Callable[..., Any]:
    """Each call gets its own copy of any value that it could change."""
    frozen = {name: value for name, (value, _) in values.items() if _is_frozen(value)}
    makers = [(name, _quickest(*pair)) for name, pair in values.items() if name not in frozen]
    bound = partial(target, **frozen)

    def call(*arguments: Any) -> Any:
        return bound(*arguments, **{name: make() for name, make in makers})

    return call if makers else bound


def bind(function: Function, named: dict[str, str], words: list[str]) -> None:
    """`words` are the literals of the parameters that `named` lacks, in order."""
    unnamed = [column.name for column in function.parameters if column.name not in named]
    if len(words) > len(unnamed):
        raise UsageError(f"unexpected word {words[len(unnamed)]!r}: no parameter is left for it")
    literals = {**dict(zip(unnamed, words)), **named}
    for name in [*unnamed, *function.shape.keywords]:
        if name not in literals and name not in function.shape.optional:
            raise UsageError(f"parameter {name} has no value; pass --param {name}=LITERAL")
    values = {name: _maker(function, name, literal) for name, literal in literals.items()}
    function.replay_options += [("--param", f"{name}={text}") for name, text in literals.items()]
    function.parameter_values = {name: value for name, (value, _) in values.items()}
    function.callable = _with_values(function.callable, values)
