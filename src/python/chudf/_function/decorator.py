"""The decorator."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable, Literal, TypedDict, TypeVar, overload

    from typing_extensions import Unpack

    F = TypeVar("F", bound=Callable[..., Any])

    class Options(TypedDict, total=False):
        name: str
        mode: Literal["row", "batch", "table"]
        batch_size: int
        on_null: Literal["call", "null"]
        on_error: Literal["raise", "null", "default"]
        cache: int
        concurrency: int
        show_values: bool
        signature: str
        deterministic: bool
        format: str
        pool_size: int
        timeout: float
else:

    def overload(function):  # Importing typing would slow every start.
        return function


@overload
def udf(function: F, /) -> F: ...
@overload
def udf(**options: Unpack[Options]) -> Callable[[F], F]: ...  # noqa: F811
def udf(function: Any = None, /, **options: Any) -> Any:  # noqa: F811
    """Marks a function for ClickHouse, and returns the function itself."""
    if function is not None and not callable(function):
        raise TypeError("@udf takes keywords only, as in @udf(name='total')")
    for option, value in options.items():
        _check(option, value)

    caller = sys._getframe(1).f_globals.get("__name__")

    def mark(target: Any) -> Any:
        try:
            target.__chudf__, target.__chudf_module__ = options, caller
        except (AttributeError, TypeError):
            raise TypeError(f"@udf cannot mark {target!r}; call it from a def") from None
        return target

    return mark if function is None else mark(function)


def options_of(function: object) -> dict[str, Any] | None:
    """What @udf was given, or None for an object that it did not mark."""
    options = getattr(function, "__chudf__", None) if callable(function) else None
    return options if type(options) is dict else None


_CHOICES = {
    "mode": ("row", "batch", "table"),
    "on_null": ("call", "null"),
    "on_error": ("raise", "null", "default"),
    "show_values": (False, True),
    "deterministic": (False, True),
}
_SMALLEST = {"batch_size": 1, "cache": 0, "concurrency": 1, "pool_size": 1}
_LARGEST = 2**31 - 1
_TEXTS = ("name", "signature", "format")


def _check(option: str, value: object) -> None:
    if option in _CHOICES:
        valid = value in _CHOICES[option]
        expected = " or ".join(map(repr, _CHOICES[option]))
    elif option in _SMALLEST:
        valid = type(value) is int and _SMALLEST[option] <= value <= _LARGEST
        expected = f"a whole number from {_SMALLEST[option]} to {_LARGEST}"
    elif option in _TEXTS:
        valid = isinstance(value, str) and value != ""
        expected = "a string that is not empty"
    elif option == "timeout":
        valid = isinstance(value, (int, float)) and 0 < value <= _LARGEST
        expected = "a positive number of seconds"
    else:
        from difflib import get_close_matches

        near = get_close_matches(option, [*_CHOICES, *_SMALLEST, *_TEXTS, "timeout"], 1)
        advice = f"; did you mean {near[0]}?" if near else ""
        raise TypeError(f"@udf has no option {option}{advice}")
    if not valid:
        raise ValueError(f"@udf: {option} must be {expected}, not {value!r}")
