"""Expressions."""

from __future__ import annotations

import ast
import re
import sys
from collections.abc import Callable
from typing import Any

from ..ir import untyped
from ..ir.graph import Block
from ..ir.values import Value
from . import displays, functions
from .builder import GraphBuilder

OPERATORS: dict[type, str] = {
    **{ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//", ast.Mod: "%"},
    **{ast.Pow: "**", ast.LShift: "<<", ast.RShift: ">>", ast.MatMult: "@"},
    **{ast.BitAnd: "&", ast.BitOr: "|", ast.BitXor: "^"},
    **{ast.USub: "-", ast.UAdd: "+", ast.Invert: "~", ast.Not: "not"},
    **{ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="},
    **{ast.Is: "is", ast.IsNot: "is"},
}
_REDUCING = ("%", "//", "/", ">>", "&")
_CONVERSIONS = {ord("s"): "builtins.str", ord("r"): "builtins.repr", ord("a"): "builtins.ascii"}
_FIELD = "(%[^%sra]*)([%sra])"


def evaluate(b: GraphBuilder, node: ast.expr | None, is_reduced: bool = False) -> Value:
    if not node:
        return b.literal(None)
    outer, b.line = b.line, node.lineno
    name = type(node).__name__
    if isinstance(node, ast.BinOp):
        value = _binary(b, node, is_reduced)
    elif name in _EXPRESSIONS:
        value = _EXPRESSIONS[name](b, node)
    else:
        value = b.refuse(f"this kind of expression ({name}) does not compile")
    b.line = outer
    return value


def _invocation(value: Value) -> untyped.Invoke | None:
    return value.origin if isinstance(value.origin, untyped.Invoke) else None


def _as_f_string(b: GraphBuilder, left: ast.expr, right: ast.expr) -> Value | None:
    """Later Pythons make an f-string of some templates, which converts each item as it comes."""
    template = left.value if isinstance(left, ast.Constant) else None
    if not isinstance(template, str) or not isinstance(right, ast.Tuple):
        return None
    if any(isinstance(item, ast.Starred) for item in right.elts):
        return None
    probe = compile(f"{template!r} % ({'x, ' * len(right.elts)})", "", "eval")
    if not right.elts or template in probe.co_consts:
        return None
    letters = [letter for _, letter in re.findall(_FIELD, template) if letter != "%"]
    items = [
        b.apply(_CONVERSIONS[ord(c)], evaluate(b, item)) for c, item in zip(letters, right.elts)
    ]
    plain = re.sub(_FIELD, lambda field: field[0] if field[2] == "%" else f"{field[1]}s", template)
    return b.apply("%", b.literal(plain), b.apply("tuple", *items))


def _binary(b: GraphBuilder, node: ast.BinOp, is_reduced: bool) -> Value:
    symbol = OPERATORS[type(node.op)]
    if symbol == "%" and (formatted := _as_f_string(b, node.left, node.right)):
        return formatted
    left = evaluate(b, node.left, is_reduced or symbol in _REDUCING)
    if symbol == "%" and isinstance(node.left, ast.Call) and (call := _invocation(left)):
        call.is_dividend = True
    right = evaluate(b, node.right, is_reduced and symbol not in _REDUCING)
    return b.add(untyped.Apply(symbol, is_reduced), left, right)


def _unary(b: GraphBuilder, node: ast.UnaryOp) -> Value:
    if displays.is_literal(node):
        return b.literal(ast.literal_eval(node))
    return b.apply(OPERATORS[type(node.op)], evaluate(b, node.operand))


def branch(b: GraphBuilder, node: ast.expr, yes: Block, no: Block, after: Block | None) -> None:
    """Jumps to one of the blocks, by the truth of the expression."""
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
        branch(b, node.operand, no, yes, after)
    elif isinstance(node, ast.BoolOp):
        for part in node.values[:-1]:
            rest = Block()
            targets = (rest, no) if isinstance(node.op, ast.And) else (yes, rest)
            branch(b, part, *targets, after)
            b.enter(rest)
        branch(b, node.values[-1], yes, no, after)
    elif isinstance(node, ast.Compare):
        outer, b.line = b.line, node.lineno
        b.branch(_chain(b, node, lambda link: b.require(link, no, after)), yes, no, after)
        b.line = outer
    else:
        b.branch(evaluate(b, node), yes, no, after)


def require(b: GraphBuilder, node: ast.expr, otherwise: Block, after: Block | None = None) -> None:
    branch(b, node, passed := Block(), otherwise, after)
    b.enter(passed)


def _conditional(b: GraphBuilder, node: ast.IfExp) -> Value:
    result, no, done = b.temporary(), Block(), Block()
    require(b, node.test, no, done)
    b.write(result, evaluate(b, node.body))
    b.jump(done)
    b.enter(no)
    b.write(result, evaluate(b, node.orelse))
    b.enter(done)
    return b.read(result)


def _boolean(b: GraphBuilder, node: ast.BoolOp) -> Value:
    result, done = b.temporary(), Block()
    for part in node.values[:-1]:
        b.write(result, value := evaluate(b, part))
        rest = Block()
        b.branch(value, *((rest, done) if isinstance(node.op, ast.And) else (done, rest)))
        b.enter(rest)
    b.write(result, evaluate(b, node.values[-1]))
    b.enter(done)
    return b.read(result)


def _chain(b: GraphBuilder, node: ast.Compare, go_on_if: Callable[[Value], None]) -> Value:
    """The outcome of the last comparison. Each one before it is given to `go_on_if`."""
    left = evaluate(b, node.left, True)
    for i, (operator, other) in enumerate(zip(node.ops, node.comparators), 1):
        is_membership = isinstance(operator, (ast.In, ast.NotIn))
        if is_membership and i == len(node.ops) and isinstance(other, ast.List):
            other = ast.copy_location(ast.Tuple(other.elts, ast.Load()), other)
        right = evaluate(b, other, True)
        if is_membership:
            result = b.apply("contains", right, left)
        else:
            result = b.apply(OPERATORS[type(operator)], left, right)
        if isinstance(operator, (ast.IsNot, ast.NotIn)):
            result = b.apply("not", result)
        if i < len(node.ops):
            go_on_if(result)
        left = right
    return result


def _compare(b: GraphBuilder, node: ast.Compare) -> Value:
    if len(node.ops) == 1:
        return _chain(b, node, lambda link: None)
    result, done = b.temporary(), Block()

    def go_on_if(link: Value) -> None:
        b.write(result, link)
        b.require(link, done)

    b.write(result, _chain(b, node, go_on_if))
    b.enter(done)
    return b.read(result)


def subscript(b: GraphBuilder, node: ast.Subscript) -> tuple[str, list[Value]]:
    """The word "item" or "slice", and the container with its index or bounds."""
    holder, index = evaluate(b, node.value), node.slice
    if isinstance(index, ast.Slice):
        return "slice", [holder, *(evaluate(b, n) for n in (index.lower, index.upper, index.step))]
    return "item", [holder, evaluate(b, index)]


def _subscript(b: GraphBuilder, node: ast.Subscript) -> Value:
    kind, operands = subscript(b, node)
    call = _invocation(operands[0]) if isinstance(node.value, ast.Call) else None
    if call and isinstance(node.slice, ast.Constant) and type(node.slice.value) is int:
        call.wanted_items = min(node.slice.value + 1, sys.maxsize)
    return b.apply(f"get{kind}", *operands)


def _bare_super(b: GraphBuilder) -> Value:
    if b.graph.is_comprehension or not b.graph.positional or not b.scope.owner("__class__"):
        return b.refuse("super() compiles only in a method; give it its two arguments")
    return b.apply(
        "bare_super", b.read("super"), b.read("__class__"), b.read(b.graph.positional[0])
    )


def _call(b: GraphBuilder, node: ast.Call) -> Value:
    parts = [
        *(("*", n.value) if isinstance(n, ast.Starred) else ("", n) for n in node.args),
        *((keyword.arg or "**", keyword.value) for keyword in node.keywords),
    ]
    is_super = isinstance(node.func, ast.Name) and node.func.id == "super"
    if is_super and not parts and not b.scope.owner("super"):
        return _bare_super(b)
    operands = [evaluate(b, node.func)]
    for i, (label, part) in enumerate(parts, 1):
        value = evaluate(b, part)
        # CPython spreads these at once, before a later argument can change them.
        # A generator that is spread can also change them.
        is_early = label == "**" or (label == "*" and len(node.args) > 1)
        harmless = ast.Constant if label == "*" else (ast.Name, ast.Constant)
        if is_early and not all(isinstance(later, harmless) for _, later in parts[i:]):
            value = b.apply("builtins.tuple", value) if label == "*" else displays.copy(b, value)
        operands.append(value)
    return b.add(untyped.Invoke(tuple(label for label, _ in parts)), *operands)


def _named(b: GraphBuilder, node: ast.NamedExpr) -> Value:
    b.write(node.target.id, value := evaluate(b, node.value))
    return value


def give(b: GraphBuilder, item: Value, is_delegated: bool = False) -> None:
    if b.context.sees_closing or is_delegated:
        b.apply("yielding", b.literal(b.context.sees_closing), b.literal(is_delegated))
    b.effect(untyped.Yield(), item)


def _yield(b: GraphBuilder, node: ast.Yield) -> Value:
    give(b, evaluate(b, node.value))
    return b.literal(None)


def _formatted(b: GraphBuilder, node: ast.FormattedValue) -> Value:
    value, conversion = evaluate(b, node.value), _CONVERSIONS.get(node.conversion)
    converts_first = sys.version_info >= (3, 13)
    if conversion and converts_first:
        value = b.apply(conversion, value)
    specification = evaluate(b, node.format_spec) if node.format_spec else b.literal("")
    if conversion and not converts_first:
        value = b.apply(conversion, value)
    return b.apply("builtins.format", value, specification)


def _joined(b: GraphBuilder, node: ast.JoinedStr) -> Value:
    parts = [evaluate(b, part) for part in node.values] or [b.literal("")]
    return b.apply("concatenate", *parts) if len(parts) > 1 else parts[0]


def _attribute(b: GraphBuilder, node: ast.Attribute) -> Value:
    return b.add(untyped.GetAttribute(b.scope.mangle(node.attr)), evaluate(b, node.value))


_EXPRESSIONS: dict[str, Callable[[GraphBuilder, Any], Value]] = {
    "Constant": lambda b, node: b.literal(node.value),
    "Name": lambda b, node: b.literal(__debug__) if node.id == "__debug__" else b.read(node.id),
    **dict.fromkeys(("Tuple", "List", "Set", "Dict"), lambda b, node: displays.display(b, node)),
    **dict.fromkeys(
        ("ListComp", "SetComp", "DictComp", "GeneratorExp"),
        lambda b, node: functions.comprehension(b, node),
    ),
    "Lambda": lambda b, node: functions.make(b, node),
    "YieldFrom": lambda b, node: b.refuse("the value of `yield from` does not compile"),
    "Attribute": _attribute,
    "JoinedStr": _joined,
    "FormattedValue": _formatted,
    "UnaryOp": _unary,
    "BoolOp": _boolean,
    "IfExp": _conditional,
    "Compare": _compare,
    "Subscript": _subscript,
    "Call": _call,
    "NamedExpr": _named,
    "Yield": _yield,
}
