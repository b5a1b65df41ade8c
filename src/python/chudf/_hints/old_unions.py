"""`int | None` in a postponed hint, for Python 3.9, whose types have no `|`."""

from __future__ import annotations

import ast
from types import CodeType


class _Unions(ast.NodeTransformer):
    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        union = ast.parse("__import__('typing').Union", mode="eval").body
        return ast.Subscript(union, ast.Tuple([node.left, node.right], ast.Load()), ast.Load())


def compile_with_unions(text: str) -> CodeType:
    tree: ast.Expression = _Unions().visit(ast.parse(text, mode="eval"))
    return compile(ast.fix_missing_locations(tree), "<hint>", "eval")
