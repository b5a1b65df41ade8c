"""contextlib.contextmanager. Its generator may clean up, since `with` always runs it to its end."""

from __future__ import annotations

from inspect import isgeneratorfunction

from ..infer import arguments, calls
from ..infer.builder import Builder
from ..infer.table import rule
from ..ir.places import Unsupported
from ..ir.types import Named, Static
from ..ir.values import Value


@rule("contextlib._GeneratorContextManager", "static any any")
def _make(b: Builder, function: Value, positional: Value, named: Value) -> Value:
    assert isinstance(function.type, Static)
    known = function.type.known
    if not isgeneratorfunction(known.value) or not hasattr(known.value, "__globals__"):
        raise Unsupported("contextmanager compiles only right above a generator function")

    def start(*given: Value, **keywords: Value) -> Value:
        return calls.managed_generator(b, calls.callee_of(b, known), given, keywords)

    generator = arguments.spread(b, [("*", positional), ("**", named)], start)
    return b.pack([generator, b.apply("new_list")], "contextmanager")


@rule("special", "contextmanager text")
def _method(b: Builder, manager: Value, name: Value) -> Value:
    """Code cannot spell these names, and so cannot enter without leaving."""
    return b.pack([manager], Named("method", (), (f"<{name.constant}>",)))


rule(".<__enter__>", "contextmanager")(lambda b, one: b.apply("enter_generator", *b.fields(one)))
rule(".<__exit__>", "contextmanager any any any")(
    lambda b, one, cls, error, traceback: b.apply("leave_generator", b.field(one, 0), error)
)
rule("throw_next", "any")(lambda b, error: b.routines.throw_next(error))


@rule("yielding", "bool bool")
def _check_yield(b: Builder, sees_closing: Value, is_delegated: Value) -> None:
    is_managed = b.scope.frame and b.scope.frame.is_managed
    if sees_closing.constant and not is_managed:
        raise Unsupported("a `yield` under `with`, `finally` or a bare `except` does not compile")
    if is_delegated.constant and is_managed:
        raise Unsupported("`yield from` does not compile in a contextmanager")
