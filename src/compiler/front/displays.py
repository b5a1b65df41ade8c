"""Tuples, lists, sets and dicts as they are written out."""

from __future__ import annotations

import ast
from contextlib import suppress
from itertools import takewhile

from ..ir.values import Value
from . import expressions
from .builder import GraphBuilder


def is_literal(node: ast.expr | None) -> bool:
    if isinstance(node, (ast.Tuple, ast.List, ast.Set)):
        return all(map(is_literal, node.elts))
    if isinstance(node, ast.Dict):
        return all(map(is_literal, [*node.keys, *node.values]))
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
        return isinstance(node.operand, ast.Constant) and type(node.operand.value) in (int, float)
    return isinstance(node, ast.Constant)


def display(b: GraphBuilder, node: ast.Tuple | ast.List | ast.Set | ast.Dict) -> Value:
    if is_literal(node):
        with suppress(TypeError):  # A key that cannot be hashed.
            return b.literal(ast.literal_eval(node))
    if isinstance(node, ast.Dict):
        return _dict(b, node)
    plain = takewhile(lambda part: not isinstance(part, ast.Starred), node.elts)
    first = [expressions.evaluate(b, part) for part in plain]
    if isinstance(node, ast.Tuple) and len(first) == len(node.elts):
        return b.apply("tuple", *first)
    result = b.apply("new_set" if isinstance(node, ast.Set) else "new_list", *first)
    for part in node.elts[len(first) :]:
        if isinstance(part, ast.Starred):
            b.apply("add_items", result, expressions.evaluate(b, part.value))
        else:
            b.apply("add_item", result, expressions.evaluate(b, part))
    return b.apply("builtins.tuple", result) if isinstance(node, ast.Tuple) else result


def _dict(b: GraphBuilder, node: ast.Dict) -> Value:
    entries = list(zip(node.keys, node.values))
    plain = list(takewhile(lambda entry: entry[0], entries))
    result = b.apply("new_dict", *(expressions.evaluate(b, n) for entry in plain for n in entry))
    for entry in entries[len(plain) :]:
        values = [expressions.evaluate(b, part) for part in entry if part]
        b.apply("add_entry" if entry[0] else "add_entries", result, *values)
    return result


def copy(b: GraphBuilder, mapping: Value) -> Value:
    """{**mapping}"""
    b.apply("add_entries", result := b.apply("new_dict"), mapping)
    return result
