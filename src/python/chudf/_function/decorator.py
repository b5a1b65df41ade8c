"""The decorator."""

from __future__ import annotations

import sys

from chudf._function.options import DECORATOR, OPTIONS, advice_for, names_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable, TypeVar, overload

    from typing_extensions import Unpack

    from chudf._function.options import Keywords

    F = TypeVar("F", bound=Callable[..., Any])
else:

    def overload(function):  # Importing typing would slow every start.
        return function


@overload
def udf(function: F, /) -> F: ...
@overload
def udf(**options: Unpack[Keywords]) -> Callable[[F], F]: ...  # noqa: F811
def udf(function: Any = None, /, **options: Any) -> Any:  # noqa: F811
    """Marks a function for ClickHouse, and returns the function itself where it can."""
    if function is not None and not callable(function):
        raise TypeError("@udf takes keywords only, as in @udf(name='total')")
    known = names_in(DECORATOR)
    for name, value in options.items():
        if name not in known:
            raise TypeError(f"@udf has no option {name}; {advice_for(name, known)}")
        OPTIONS[name].check(f"@udf: {name}", value)

    caller = sys._getframe(1).f_globals.get("__name__")

    def mark(target: Any) -> Any:
        earlier = options_of(target)
        chosen = options or {key: value for key, value in (earlier or {}).items() if key != "name"}
        # Marking a function a second time, under other options, must leave the first as it is.
        if earlier in (None, chosen):
            try:
                target.__chudf__, target.__chudf_module__ = chosen, caller
                return target
            except (AttributeError, TypeError, ValueError):
                pass  # A bound method, a built-in function or a frozen object takes no attribute.
        from functools import partial, update_wrapper

        stand_in: Any = update_wrapper(partial(target), target, updated=())
        stand_in.__chudf__, stand_in.__chudf_module__ = chosen, caller
        return stand_in

    return mark if function is None else mark(function)


def options_of(function: object) -> dict[str, Any] | None:
    """What @udf was given, or None for an object that it did not mark."""
    options = getattr(function, "__chudf__", None) if callable(function) else None
    return options if type(options) is dict else None
