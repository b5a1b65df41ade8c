"""Statements."""

from __future__ import annotations

import ast
from collections.abc import Callable, Sequence
from typing import Any

from chudf._compiler import table
from chudf._compiler.builder import Builder
from chudf._compiler.flow import RAISES, Label, Note, Raises
from chudf._compiler.ir import Dead, Place, Unsupported, Value
from chudf._compiler.lowering import expressions, frames
from chudf._compiler.primitives import iterators
from chudf._compiler.types import DICTS, UNBOUND, UNUSABLE
from chudf._function.links import is_fixed_class

_CHANGED_IN_PLACE = ("list", "deque", "bytearray", "set", *DICTS)
_ADVICE = {
    "With": "`with` does not compile",
    "ClassDef": "a class inside a function does not compile; move it to the top of the file",
}


def locate(b: Builder, node: Any) -> None:
    b.node = node
    frame = b.scope.frame
    if not frame.is_library:
        b.place = Place(frame.function.value.__code__.co_filename, node.lineno)


def ordinary(b: Builder, action: Callable[[], Value | None], is_call: bool = False) -> None:
    """Lowers a step. If no row can get past it, and ordinary rows get to it, nothing is gained.

    A call for its effect after the real work has returned is taken for logging a rare case.
    """
    frame, first, done = b.scope.frame, len(b.notes), Label()
    exits, is_rare = frame.exits, b.scope.is_conditional or (is_call and frame.has_done_work)
    b.arm(None, action, done)
    if not done.edges and frame.exits == exits and not is_rare:
        for note in [note for note in b.notes[first:] if note.is_listed][:1]:
            note.is_fatal = note.is_obstacle
    b.enter(done)


def run(b: Builder, body: Sequence[ast.stmt]) -> None:
    for node in body:
        locate(b, node)
        name = type(node).__name__
        lower = _STATEMENTS.get(name, _unknown)
        ordinary(b, lambda: lower(b, node), name == "Expr")  # noqa: B023


def _unknown(b: Builder, node: ast.stmt) -> None:
    name = type(node).__name__
    raise Unsupported(_ADVICE.get(name, f"this kind of statement ({name}) does not compile"))


def _run_rarely(b: Builder, body: Sequence[ast.stmt], is_rare: bool = True) -> None:
    scope = b.scope
    if is_rare and not scope.frame.is_library:
        b.scope = scope._replace(is_conditional=True)
    run(b, body)
    b.scope = scope


def assign(b: Builder, target: ast.expr, value: Value) -> None:
    if isinstance(target, ast.Name):
        frames.store(b, target.id, value)
    elif isinstance(target, (ast.Tuple, ast.List)):
        stars = [i for i, part in enumerate(target.elts) if isinstance(part, ast.Starred)]
        items = iterators.unpack(b, value, len(target.elts), stars[0] if stars else None)
        for part, item in zip(target.elts, items):
            assign(b, part.value if isinstance(part, ast.Starred) else part, item)
        # Python 3.11 before 3.11.4 may keep either value of a name that comes twice.
        names = [part.id for part in target.elts if isinstance(part, ast.Name)]
        for name in (name for name in names if names.count(name) > 1):
            if name.strip("_"):
                raise Unsupported(f"{name} comes twice in this assignment; use _ for one")
            frames.store(b, name, Value(UNUSABLE, "0"))
    elif isinstance(target, ast.Subscript):
        holder = expressions.evaluate(b, target.value)
        kind, index = expressions.subscript(b, target.slice)
        b.apply(f"set{kind}", holder, *index, value)
    else:
        raise Unsupported("assigning to an attribute does not compile; use a variable")


def _assign(b: Builder, node: ast.Assign) -> None:
    value = expressions.evaluate(b, node.value)
    for target in node.targets:
        assign(b, target, value)


def _annotated_assign(b: Builder, node: ast.AnnAssign) -> None:
    if not isinstance(node.target, ast.Name):
        raise Unsupported("a hint on an item or an attribute does not compile")
    if node.value:
        assign(b, node.target, expressions.evaluate(b, node.value))


def _augmented_assign(b: Builder, node: ast.AugAssign) -> None:
    symbol, target = expressions.OPERATORS[type(node.op)], node.target

    def combine(old: Value) -> Value:
        operand = expressions.evaluate(b, node.value)
        return b.split(
            old, lambda one: b.apply(symbol + "=" * (one.kind in _CHANGED_IN_PLACE), one, operand)
        )

    if isinstance(target, ast.Subscript):
        holder = expressions.evaluate(b, target.value)
        kind, index = expressions.subscript(b, target.slice)
        b.apply(f"set{kind}", holder, *index, combine(b.apply(f"get{kind}", holder, *index)))
    else:
        assign(b, target, combine(expressions.evaluate(b, target)))


def _delete(b: Builder, node: ast.Delete) -> None:
    for target in node.targets:
        if isinstance(target, ast.Subscript):
            holder = expressions.evaluate(b, target.value)
            kind, index = expressions.subscript(b, target.slice)
            b.apply(f"del{kind}", holder, *index)
        elif isinstance(target, ast.Name):
            frames.load(b, target.id)
            frames.store(b, target.id, Value(UNBOUND, "0"))
        else:
            raise Unsupported("this `del` does not compile")


def _if(b: Builder, node: ast.If) -> None:
    yes, no, done = Label(), Label(), Label()
    b.attempt(lambda: expressions.branch(b, node.test, yes, no))
    is_open = bool(yes.edges and no.edges)
    b.arm(yes, lambda: _run_rarely(b, node.body, is_open), done)
    b.arm(no, lambda: _run_rarely(b, node.orelse, is_open), done)
    b.enter(done)


def _run_loop_body(b: Builder, body: Sequence[ast.stmt], done: Label) -> None:
    again, scope = Label(), b.scope

    def lower() -> None:
        b.scope = scope._replace(on_break=lambda: b.jump(done), on_continue=lambda: b.jump(again))
        run(b, body)

    b.arm(None, lower, again)
    b.enter(again)


def _while(b: Builder, node: ast.While) -> None:
    done = Label()

    def step(ended: Label) -> None:
        yes = Label()
        b.attempt(lambda: expressions.branch(b, node.test, yes, ended))
        b.enter(yes)
        _run_loop_body(b, node.body, done)

    def whole() -> None:
        b.loop(step)
        _run_rarely(b, node.orelse)

    b.arm(None, whole, done)
    b.enter(done)


def _for(b: Builder, node: ast.For) -> None:
    done = Label()

    def step(item: Value) -> None:
        ordinary(b, lambda: assign(b, node.target, item))
        _run_loop_body(b, node.body, done)

    def whole() -> None:
        iterators.each(b, expressions.evaluate(b, node.iter), step)
        _run_rarely(b, node.orelse)

    b.arm(None, whole, done)
    b.enter(done)


def _return(b: Builder, node: ast.Return) -> None:
    value = expressions.evaluate(b, node.value) if node.value else b.constant(None)
    frame = b.scope.frame
    is_trivial = value.is_constant or isinstance(node.value, (ast.Name, ast.List))
    is_work, returns = bool(b.scope.on_break) or not is_trivial, b.returns
    assert b.scope.on_return
    try:
        b.scope.on_return(value)
    finally:
        if b.returns > returns:
            frame.exits += 1
            frame.has_done_work |= is_work


def _leave_loop(b: Builder, node: ast.Break | ast.Continue) -> None:
    b.scope.frame.exits += 1
    b.scope.frame.has_done_work |= isinstance(node, ast.Continue)
    leave = b.scope.on_break if isinstance(node, ast.Break) else b.scope.on_continue
    assert leave
    leave()


def _exception_classes(b: Builder, node: ast.expr) -> list[type] | None:
    """None unless they are names of built-in exceptions."""
    classes = []
    for part in node.elts if isinstance(node, ast.Tuple) else [node]:
        if not isinstance(part, ast.Name) or b.scope.frame.owner(part.id):
            return None
        try:
            value = frames.load(b, part.id)
        except Unsupported:
            return None
        found = value.type.detail.value if value.kind == "static" else None
        if not is_fixed_class(found) or not issubclass(found, BaseException):  # type: ignore[arg-type]
            return None
        classes.append(found)
    return classes  # type: ignore[return-value]


_PLAIN_ERRORS = (ValueError, TypeError, KeyError, IndexError, ZeroDivisionError, RuntimeError)


def _raise(b: Builder, node: ast.Raise) -> None:
    made = node.exc if isinstance(node.exc, ast.Call) and not node.exc.keywords else None
    name = made.func if made else node.exc
    if b.scope.catcher and isinstance(name, ast.Name) and not node.cause:
        classes = _exception_classes(b, name)
        if classes and classes[0] in _PLAIN_ERRORS and b.scope.catcher(classes[0]):
            for argument in made.args if made else ():
                expressions.evaluate(b, argument)
            b.fail(classes[0])
    b.notes.append(Note(b.place, RAISES, not b.scope.frame.is_library))
    raise Dead


def _assert(b: Builder, node: ast.Assert) -> None:
    if not __debug__:
        raise Raises("`assert` is turned off")
    b.require(b.truth(expressions.evaluate(b, node.test)))


def _try(b: Builder, node: ast.Try) -> None:
    """A handler runs here only for an error that a primitive is sure of. Others hand back."""
    outer, done = b.scope, Label()
    inner = _before_leaving(b, node.finalbody) if node.finalbody else outer
    handlers = [
        (_exception_classes(b, handler.type) if handler.type else [BaseException], Label())
        for handler in node.handlers
    ]

    def catcher(error: type) -> Label | None:
        for classes, label in handlers:
            if classes is None or issubclass(error, tuple(classes)):
                return None if classes is None else label
        return inner.catcher(error) if inner.catcher else None

    def body() -> None:
        b.scope = inner._replace(catcher=catcher)
        run(b, node.body)
        b.scope = inner
        run(b, node.orelse)

    def handle(handler: ast.ExceptHandler) -> None:
        b.scope = inner
        if handler.name:
            frames.store(b, handler.name, Value(UNUSABLE, "0"))
        _run_rarely(b, handler.body)
        if handler.name:
            frames.store(b, handler.name, Value(UNBOUND, "0"))

    b.arm(None, body, done)
    for handler, (_, label) in zip(node.handlers, handlers):
        b.arm(label, lambda: handle(handler), done)  # noqa: B023
    b.enter(done)
    run(b, node.finalbody)


def _before_leaving(b: Builder, final: list[ast.stmt]) -> Any:
    """The scope inside a `try` that has a `finally`."""
    outer = b.scope
    if outer.on_yield:
        raise Unsupported("`finally` in a generator does not compile")

    def after_final(leave: Callable[..., None] | None) -> Callable[..., None] | None:
        def both(*value: Value) -> None:
            b.scope = outer
            run(b, final)
            assert leave
            leave(*value)

        return leave and both

    return outer._replace(
        catcher=None,
        on_return=after_final(outer.on_return),
        on_break=after_final(outer.on_break),
        on_continue=after_final(outer.on_continue),
    )


def _define(b: Builder, node: ast.FunctionDef) -> None:
    if node.decorator_list:
        raise Unsupported("a decorator inside a function does not compile")
    parameters = [*ast.walk(node.args), node]
    for hint in (getattr(p, "annotation", None) or getattr(p, "returns", None) for p in parameters):
        for part in ast.walk(hint) if hint else ():
            if isinstance(part, ast.Call):
                raise Unsupported("a call in a hint does not compile")
            if isinstance(part, ast.Name) and not b.scope.frame.owner(part.id):
                b.outside.link(b.scope.frame.function, "global", part.id)
    frames.store(b, node.name, expressions.closure(b, node))


def _import(b: Builder, node: ast.Import | ast.ImportFrom) -> None:
    """Only the modules that compile, since a worker imports them before the first row."""
    for alias in node.names:
        name = (node.module or "") if isinstance(node, ast.ImportFrom) else alias.name
        is_known = any(entry.startswith(f"{name}.") for entry in table.ENTRIES)
        if not name.isidentifier() or not is_known or getattr(node, "level", None):
            raise Unsupported(f"importing {name} here does not compile")
        value = b.outside.read(b, b.scope.frame.function, "module", name)
        if isinstance(node, ast.ImportFrom):
            value = b.outside.read(b, value.type.detail, "attribute", alias.name)
        frames.store(b, alias.asname or alias.name, value)


def _match(b: Builder, node: Any) -> None:
    from chudf._compiler.lowering.patterns import match

    subject, done = expressions.evaluate(b, node.subject), Label()

    def cases() -> None:
        for case in node.cases:
            failed = Label()

            def attempt() -> None:
                match(b, case.pattern, subject, failed)  # noqa: B023
                if case.guard:  # noqa: B023
                    b.leave_if(b.truth(expressions.evaluate(b, case.guard)), failed, False)  # noqa: B023
                _run_rarely(b, case.body)  # noqa: B023

            b.arm(None, attempt, done)
            b.enter(failed)

    b.arm(None, cases, done)
    b.enter(done)


def _evaluate(b: Builder, node: ast.Expr) -> None:
    if not isinstance(node.value, ast.Constant):
        expressions.evaluate(b, node.value)


_STATEMENTS: dict[str, Callable[[Builder, Any], None]] = {
    **dict.fromkeys(("Pass", "Global", "Nonlocal"), lambda b, node: None),
    "Expr": _evaluate,
    "Assign": _assign,
    "AnnAssign": _annotated_assign,
    "AugAssign": _augmented_assign,
    "Delete": _delete,
    "If": _if,
    "While": _while,
    "For": _for,
    "Return": _return,
    "Break": _leave_loop,
    "Continue": _leave_loop,
    "Raise": _raise,
    "Assert": _assert,
    "Try": _try,
    "FunctionDef": _define,
    "Import": _import,
    "ImportFrom": _import,
    "Match": _match,
}
