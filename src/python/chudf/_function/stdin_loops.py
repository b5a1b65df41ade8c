"""Refuses a script that still reads stdin itself.

Calling one of its helpers instead would skip what the loop does, and so give wrong values.
"""

from __future__ import annotations

import ast
from pathlib import Path
from types import CodeType

from _chudf import UsageError


def _reads_stdin(node: ast.AST) -> bool:
    if isinstance(node, ast.Attribute):
        return isinstance(node.value, ast.Name) and (node.value.id, node.attr) in (
            ("sys", "stdin"),
            ("fileinput", "input"),
        )
    if isinstance(node, ast.Call):
        return isinstance(node.func, ast.Name) and node.func.id == "input"
    return isinstance(node, ast.Name) and node.id == "stdin" and isinstance(node.ctx, ast.Load)


def _refuse_if_reading(roots: list[ast.AST], path: str) -> None:
    for root in roots:
        for node in filter(_reads_stdin, ast.walk(root)):
            name = Path(path).stem if Path(path).stem.isidentifier() else "my_function"
            raise UsageError(
                f"{path}:{getattr(node, 'lineno', 1)}: this script reads stdin itself, which is "
                f"chudf's job; replace the loop with its body: def {name}(value): return ..."
            )


def _parse(path: str) -> list[ast.AST]:
    return [ast.parse(Path(path).read_bytes())] if path.endswith(".py") else []


def refuse_top_level_loop(source: bytes | str, path: str) -> None:
    def runs_on_import(statement: ast.stmt) -> bool:
        if isinstance(statement, ast.If) and "__main__" in ast.unparse(statement.test):
            return False
        return not isinstance(statement, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef))

    _refuse_if_reading([node for node in ast.parse(source).body if runs_on_import(node)], path)


def refuse_loop_in_file(path: str) -> None:
    _refuse_if_reading(_parse(path), path)


def refuse_loop_in_function(code: CodeType) -> None:
    for tree in _parse(code.co_filename):
        for node in ast.walk(tree):
            if isinstance(node, ast.FunctionDef) and node.name == code.co_name:
                _refuse_if_reading([node], code.co_filename)
