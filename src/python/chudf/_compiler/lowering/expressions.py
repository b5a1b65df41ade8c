"""Expressions."""

from __future__ import annotations

import ast
from collections.abc import Callable, Sequence
from typing import Any

from chudf._compiler import source, table
from chudf._compiler.builder import Builder
from chudf._compiler.flow import Label
from chudf._compiler.ir import Unsupported, Value
from chudf._compiler.lowering import calls, displays, frames, statements
from chudf._compiler.primitives import attributes, formatting, iterators, text

OPERATORS: dict[type, str] = {
    **{ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//", ast.Mod: "%"},
    **{ast.Pow: "**", ast.LShift: "<<", ast.RShift: ">>", ast.MatMult: "@@"},
    **{ast.BitAnd: "&", ast.BitOr: "|", ast.BitXor: "^"},
    **{ast.USub: "-", ast.UAdd: "+", ast.Invert: "~"},
    **{ast.Eq: "==", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Is: "is"},
}
_NEGATIONS: dict[type, type] = {ast.NotEq: ast.Eq, ast.IsNot: ast.Is, ast.NotIn: ast.In}
_REDUCING = ("%", "//", "/", ">>", "&")


def evaluate(b: Builder, node: ast.expr) -> Value:
    lower = _EXPRESSIONS.get(type(node).__name__)
    if not lower:
        raise Unsupported(f"this kind of expression ({type(node).__name__}) does not compile")
    return lower(b, node)


def _binary(b: Builder, node: ast.expr, is_roomy: bool = False) -> Value:
    """A sum that is reduced or compared at once is roomy: it may pass 64 bits on the way."""
    if not isinstance(node, ast.BinOp):
        return evaluate(b, node)
    symbol = OPERATORS[type(node.op)]
    b.dividend = node.left if symbol == "%" else None
    left = _binary(b, node.left, is_roomy or symbol in _REDUCING)
    right = _binary(b, node.right, is_roomy and symbol not in _REDUCING)
    statements.locate(b, node)
    b.is_roomy = is_roomy
    try:
        return b.apply(symbol, left, right)
    finally:
        b.is_roomy = False


def _unary(b: Builder, node: ast.UnaryOp) -> Value:
    if isinstance(node.op, ast.Not):
        return b.negate(b.truth(evaluate(b, node.operand)))
    return b.apply(OPERATORS[type(node.op)], evaluate(b, node.operand))


def _none_test(node: ast.expr) -> tuple[str, bool] | None:
    """The variable that is compared with None, and whether a true test means that it is None."""
    if isinstance(node, ast.Compare) and isinstance(node.left, ast.Name) and len(node.ops) == 1:
        other = node.comparators[0]
        is_none = isinstance(other, ast.Constant) and other.value is None
        if is_none and isinstance(node.ops[0], (ast.Is, ast.IsNot)):
            return node.left.id, isinstance(node.ops[0], ast.Is)
    return None


def branch(b: Builder, node: ast.expr, yes: Label, no: Label) -> None:
    """Jumps to one of the labels, by the truth of the expression."""
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
        return branch(b, node.operand, no, yes)
    if isinstance(node, ast.BoolOp):
        for part in node.values[:-1]:
            rest = Label()
            labels = (rest, no) if isinstance(node.op, ast.And) else (yes, rest)
            b.attempt(lambda: branch(b, part, *labels))  # noqa: B023
            b.enter(rest)
        return branch(b, node.values[-1], yes, no)
    false, tested = Label(), _none_test(node)

    def on_true() -> None:
        b.leave_if(b.truth(evaluate(b, node)), false, False)
        if tested or isinstance(node, ast.Name):
            frames.refine(b, *(tested or (getattr(node, "id", ""), False)))

    b.arm(None, on_true, yes)
    b.arm(false, lambda: frames.refine(b, tested[0], not tested[1]) if tested else None, no)


def _conditional(b: Builder, node: ast.IfExp) -> Value:
    yes, no, done = Label(), Label(), Label()
    b.attempt(lambda: branch(b, node.test, yes, no))
    scope = b.scope
    if yes.edges and no.edges:
        b.scope = scope._replace(is_conditional=True)
    b.arm(yes, lambda: evaluate(b, node.body), done)
    b.arm(no, lambda: evaluate(b, node.orelse), done)
    b.scope = scope
    return b.enter(done)


def _boolean(b: Builder, node: ast.BoolOp, first: int = 0) -> Value:
    value = evaluate(b, node.values[first])
    if first == len(node.values) - 1:
        return value

    def rest() -> Value:
        return _boolean(b, node, first + 1)

    if isinstance(node.op, ast.And):
        return b.when(b.truth(value), rest, lambda: value)
    return b.when(b.truth(value), lambda: b.without(value, "none"), rest)


def _compare(b: Builder, node: ast.Compare, left: Value | None = None, first: int = 0) -> Value:
    left = left or _binary(b, node.left, True)
    operator, other = type(node.ops[first]), node.comparators[first]
    positive = _NEGATIONS.get(operator, operator)
    is_last = first == len(node.ops) - 1
    if positive is ast.In and is_last and isinstance(other, ast.List):
        other = displays.as_short_tuple(other)
    right = _binary(b, other, True)
    statements.locate(b, node)
    if positive is ast.In:
        result = b.apply("contains", right, left)
    else:
        result = b.apply(OPERATORS[positive], left, right)
    result = result if positive is operator else b.negate(result)
    if is_last:
        return result
    return b.when(result, lambda: _compare(b, node, right, first + 1), lambda: b.constant(False))


def subscript(b: Builder, node: ast.expr) -> tuple[str, list[Value]]:
    if isinstance(node, ast.Slice):
        parts = (node.lower, node.upper, node.step)
        return "slice", [evaluate(b, part) if part else b.constant(None) for part in parts]
    return "item", [evaluate(b, node)]


def _subscript(b: Builder, node: ast.Subscript) -> Value:
    holder = evaluate(b, node.value)
    kind, index = subscript(b, node.slice)
    statements.locate(b, node)
    if kind == "item" and holder.origin and holder.origin.node is node.value:
        text.keep_first_parts(b, holder, index[0])
    return b.apply(f"get{kind}", holder, *index)


def _arguments(b: Builder, nodes: Sequence[ast.expr]) -> list[Value]:
    values = []
    for node in nodes:
        if not isinstance(node, ast.Starred):
            values.append(evaluate(b, node))
        elif (spread := evaluate(b, node.value)).kind == "tuple":
            values += b.fields(spread)
        else:
            raise Unsupported("* in a call compiles only before a tuple; pass each argument")
    return values


def _call(b: Builder, node: ast.Call) -> Value:
    method = node.func if isinstance(node.func, ast.Attribute) else None
    dividend = b.dividend
    callee = evaluate(b, method.value if method else node.func)
    if method:
        attributes.check_before_arguments(b, callee, method.attr)
    arguments = _arguments(b, node.args)
    if not all(keyword.arg for keyword in node.keywords):
        raise Unsupported("** in a call does not compile; pass each argument")
    keywords = {str(keyword.arg): evaluate(b, keyword.value) for keyword in node.keywords}
    statements.locate(b, node)
    b.dividend = dividend
    if method:
        return attributes.call_method(b, callee, method.attr, arguments, keywords)
    return table.apply(b, "call", [callee, *arguments], keywords)


def closure(b: Builder, node: source.Definition) -> Value:
    parameters, frame = node.args, b.scope.frame
    defaults: dict[int | str, Value] = {
        i - len(parameters.defaults): evaluate(b, default)
        for i, default in enumerate(parameters.defaults)
    }
    for parameter, keyword_default in zip(parameters.kwonlyargs, parameters.kw_defaults):
        if keyword_default:
            defaults[parameter.arg] = evaluate(b, keyword_default)
    return b.unit("closure", calls.Closure(node, frame.function, frame, defaults.get))


def _named(b: Builder, node: ast.NamedExpr) -> Value:
    value = evaluate(b, node.value)
    frames.store(b, node.target.id, value)
    return value


def _yield(b: Builder, node: ast.Yield) -> Value:
    assert b.scope.on_yield
    b.scope.on_yield(evaluate(b, node.value) if node.value else b.constant(None))
    return b.constant(None)


def _yield_from(b: Builder, node: ast.YieldFrom) -> Value:
    assert b.scope.on_yield
    iterators.each(b, evaluate(b, node.value), b.scope.on_yield)
    return b.unit("unusable", None)


def _formatted(b: Builder, node: ast.FormattedValue) -> Value:
    value = evaluate(b, node.value)
    if node.conversion >= 0:
        value = formatting.convert(b, value, chr(node.conversion))
    specification = evaluate(b, node.format_spec) if node.format_spec else b.constant("")
    return b.apply("builtins.format", value, specification)


_EXPRESSIONS: dict[str, Callable[[Builder, Any], Value]] = {
    "Constant": lambda b, node: b.constant(node.value),
    "Name": lambda b, node: frames.load(b, node.id),
    "Attribute": lambda b, node: attributes.read(b, evaluate(b, node.value), node.attr),
    "JoinedStr": lambda b, node: text.joined(b, [evaluate(b, part) for part in node.values]),
    **dict.fromkeys(("Tuple", "List", "Set", "Dict"), lambda b, node: displays.display(b, node)),
    **dict.fromkeys(
        ("ListComp", "SetComp", "DictComp", "GeneratorExp"),
        lambda b, node: displays.comprehension(b, node),
    ),
    "FormattedValue": _formatted,
    "BinOp": _binary,
    "UnaryOp": _unary,
    "BoolOp": _boolean,
    "IfExp": _conditional,
    "Compare": _compare,
    "Subscript": _subscript,
    "Call": _call,
    "Lambda": closure,
    "NamedExpr": _named,
    "Yield": _yield,
    "YieldFrom": _yield_from,
}
