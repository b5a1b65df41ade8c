"""Calls of Python functions: in place, as generators, or as C functions when they recur."""

from __future__ import annotations

import ast
from collections.abc import Callable
from types import FunctionType
from typing import NamedTuple

from chudf._compiler import source, table
from chudf._compiler.builder import Builder
from chudf._compiler.flow import Label, Raises, Scope
from chudf._compiler.ir import Dead, Unsupported, Value
from chudf._compiler.lowering import statements
from chudf._compiler.lowering.frames import Frame
from chudf._compiler.outside import Known, is_standard
from chudf._compiler.primitives import iterators, records
from chudf._compiler.table import Primitive, rule
from chudf._compiler.types import INT, NEVER, UNUSABLE, is_transient, members, shape

_MOST_NESTED_CALLS = 40
_ASYNC = 0x280


class Closure:
    """A function, with the frame that defined it if it is a nested one."""

    def __init__(
        self,
        node: source.Definition,
        function: Known,
        parent: Frame | None,
        default: Callable[[int | str], Value | None],
    ) -> None:
        self.node = node
        self.function = function
        self.parent = parent
        self.default = default  # By keyword, or by position from the end, which is negative.


class _Call(NamedTuple):
    closure: Closure
    arguments: dict[str, Value]


def default_of(b: Builder, known: Known, key: int | str) -> Value | None:
    function = known.value
    if isinstance(key, int):
        has_one = -key <= len(function.__defaults__ or ())
    else:
        has_one = key in (function.__kwdefaults__ or ())
    return b.outside.read(b, known, "default", key) if has_one else None


def closure_of(b: Builder, known: Known) -> Closure:
    code = known.value.__code__
    if code.co_flags & _ASYNC:
        raise Unsupported("an async function does not compile")
    b.outside.rely_on_code(b, known)
    return Closure(source.definition_of(code), known, None, lambda key: default_of(b, known, key))


@rule("call", "static any*", passes_keywords=True)
def _call_known(b: Builder, callee: Value, /, *arguments: Value, **keywords: Value) -> Value:
    known: Known = callee.type.detail
    value = known.value
    b.callee = known
    if isinstance(value, Primitive):
        return b.apply(value.name, *arguments, **keywords)
    if records.is_record_class(value):
        return records.construct(b, known, arguments, keywords, default_of)
    if isinstance(value, FunctionType) and source.is_library(value.__code__):
        return call(b, closure_of(b, known), list(arguments), keywords)
    if is_standard(value) and known.name in table.ENTRIES:
        return b.apply(known.name, *arguments, **keywords)
    if is_standard(value) or not isinstance(value, FunctionType):
        raise table.missing(known.name, list(arguments), keywords)
    return call(b, closure_of(b, known), list(arguments), keywords)


@rule("call", "closure any*", passes_keywords=True)
def _call_closure(b: Builder, callee: Value, /, *arguments: Value, **keywords: Value) -> Value:
    closure = callee.type.detail
    if not isinstance(closure, Closure):
        return closure(*arguments, **keywords) or b.constant(None)
    return call(b, closure, list(arguments), keywords)


def _bind(
    b: Builder, closure: Closure, given: list[Value], keywords: dict[str, Value]
) -> dict[str, Value]:
    parameters = closure.node.args
    positional = [parameter.arg for parameter in parameters.posonlyargs + parameters.args]
    by_keyword = [parameter.arg for parameter in parameters.args + parameters.kwonlyargs]
    if parameters.kwarg:
        raise Unsupported(f"**{parameters.kwarg.arg} does not compile; name each parameter")
    bound = dict(zip(positional, given))
    if parameters.vararg:
        bound[parameters.vararg.arg] = b.pack(given[len(positional) :])
    elif len(given) > len(positional):
        raise Unsupported("a call with this many arguments does not compile")
    for name, value in keywords.items():
        if name in bound or name not in by_keyword:
            raise Unsupported(f"the keyword argument {name} does not compile")
        bound[name] = value
    keys: dict[str, int | str] = {name: i - len(positional) for i, name in enumerate(positional)}
    keys.update((parameter.arg, parameter.arg) for parameter in parameters.kwonlyargs)
    for name, key in keys.items():
        default = bound.get(name) or closure.default(key)
        if not default:
            raise Raises(f"the call lacks the argument {name}")
        bound[name] = default
    return bound


def call(b: Builder, closure: Closure, given: list[Value], keywords: dict[str, Value]) -> Value:
    this = _Call(closure, _bind(b, closure, given, keywords))
    if source.names_of(closure.node).is_generator:
        return iterators.pushed(b, lambda consume: _run(b, this, consume))
    if ("recursive", closure.node) in b.facts.marks:
        return _call_routine(b, this)
    return _run(b, this, None)


def _run(b: Builder, this: _Call, on_yield: Callable[[Value], None] | None) -> Value:
    closure, outer, place, node = this.closure, b.scope, b.place, b.node
    names = source.names_of(closure.node)
    frame = Frame(b, closure.function, closure.parent, names.locals, names.globals)
    if closure.node in outer.callers and not frame.is_library:
        b.facts.mark(("recursive", closure.node))
        raise Unsupported("a recursive generator does not compile; collect the items in a list")
    if len(outer.callers) > _MOST_NESTED_CALLS:
        raise Unsupported("calls or containers that nest this deeply do not compile")
    for name, value in this.arguments.items():
        b.variables[frame.number, name] = value
    done = Label()

    def on_return(value: Value) -> None:
        if outer.on_return and not outer.callers:
            # The kernel writes each result where it is returned, so their types need not meet.
            b.scope = outer._replace(callers=(None,))
            outer.on_return(value)
        if not is_transient(value.type):
            frame.forget(b)
        b.returns += 1
        b.jump(done, value)

    def body() -> None:
        b.scope = (outer.inside_iterator() if on_yield else outer)._replace(
            frame=frame,
            callers=(*outer.callers, closure.node),
            on_return=on_return,
            on_yield=on_yield,
            on_break=None,
            on_continue=None,
        )
        if isinstance(closure.node, ast.Lambda):
            statements.run(b, [ast.copy_location(ast.Return(closure.node.body), closure.node)])
        else:
            statements.run(b, closure.node.body)
        on_return(b.constant(None))

    b.attempt(body)
    b.place, b.node = place, node
    result = b.enter(done)
    if result.type == UNUSABLE:
        raise Unsupported("a function that returns one of several iterators does not compile")
    return result


def _call_routine(b: Builder, this: _Call) -> Value:
    """The variables of the frames around a nested function are passed to it as well."""
    closure, outer = this.closure, b.scope
    around = set()
    frame = closure.parent
    while frame:
        around.add(frame.number)
        frame = frame.parent
    inputs = {key: value for key, value in b.variables.items() if key[0] in around}
    inputs.update(((0, name), value) for name, value in this.arguments.items())
    fixed = {key: value for key, value in inputs.items() if is_transient(value.type)}
    passed = {key: inputs[key] for key in sorted(inputs) if key not in fixed}
    shapes = tuple((key, frozenset(map(shape, members(v.type)))) for key, v in passed.items())
    signature = (closure.node, closure.function, shapes)
    facts = b.facts
    types = [facts.widen(facts.signatures, (signature, key), v.type) for key, v in passed.items()]
    result = facts.signatures.get(signature, NEVER)

    identity = (signature, outer.is_unordered, *(value.type for value in fixed.values()))
    if identity not in b.memo:
        name = b.memo[identity] = f"recur{len(b.program.routines)}"
        parameters = [Value(type) for type in (INT, *types)]
        declared = ", ".join(f"{b.c_type(p.type)} {{{i}}}" for i, p in enumerate(parameters))

        def body() -> None:
            b.require(b.test("{0} < rt.call_budget", parameters[0]))
            b.do("rt_poll()")
            values = {**fixed, **dict(zip(passed, parameters[1:]))}
            b.variables = {key: value for key, value in values.items() if key[0]}
            own = {name: value for (number, name), value in values.items() if not number}
            value = _run(b, _Call(closure, own), None)
            b.finish(b.coerce(value, facts.widen(facts.signatures, signature, value.type)))

        scope = Scope(outer.frame, (None,), parameters[0], sealed_before=b.step())
        scope = scope._replace(is_conditional=outer.is_conditional, is_unordered=outer.is_unordered)
        b.helper(f"static {b.c_type(result)} {name}({declared})", parameters, scope, body)
    if result == UNUSABLE:
        raise Unsupported("a recursive function that returns an iterator does not compile")
    if result == NEVER:
        raise Dead
    # Each call that was lowered in place takes a frame in CPython, and a builtin may take another.
    frames = 1 + 3 * max(len(outer.callers) - 2, 0)
    depth = b.pure(INT, f"{{0}} + {frames}", outer.depth or b.constant(0))
    operands = [depth, *map(b.coerce, passed.values(), types)]
    slots = ", ".join(f"{{{i}}}" for i in range(len(operands)))
    return b.call(result, f"{b.memo[identity]}({slots})", *operands)
