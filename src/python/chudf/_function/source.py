"""What the text of the user's file tells, where its running did not give a function."""

from __future__ import annotations

import ast

from _chudf import UsageError, is_python_script

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


class Source:
    """A file that is not Python, such as a descriptor with a script in it, counts as empty."""

    def __init__(self, path: str) -> None:
        self.tree = ast.Module([], [])
        if is_python_script(path):
            try:
                with open(path, "rb") as file:
                    self.tree = ast.parse(file.read())
            except OSError:
                pass  # The code came out of an archive, or from another machine.
        self._meanings: dict[str, set[str | None]] = {}
        for node in ast.walk(self.tree):
            for name, meaning in _bindings(node):
                self._meanings.setdefault(name, set()).add(meaning)

    def imported_name(self, node: ast.AST) -> str | None:
        """`sys.stdin` for each way to spell it. None if the file may rebind the name."""
        if isinstance(node, ast.Attribute):
            owner = self.imported_name(node.value)
            return owner and f"{owner}.{node.attr}"
        if isinstance(node, ast.Name):
            meaning, *others = self._meanings.get(node.id, [f"builtins.{node.id}"])
            return None if others else meaning
        return None


def _bindings(node: ast.AST) -> list[tuple[str, str | None]]:
    if isinstance(node, ast.Import):
        return [(each.asname or each.name, each.name) for each in node.names]
    if isinstance(node, ast.ImportFrom):
        return [(each.asname or each.name, f"{node.module}.{each.name}") for each in node.names]
    if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
        return [(node.id, None)]
    if isinstance(node, ast.arg):
        return [(node.arg, None)]
    return [(node.name, None)] if isinstance(node, _DEFINITIONS) else []


def refuse_unreached_mark(path: str) -> None:
    """For a module that has no @udf function, though its text may."""
    source = Source(path)
    for statement in source.tree.body:
        for node in ast.walk(statement):
            if not isinstance(node, _DEFINITIONS) or node is statement:
                continue
            marks = (
                mark.func if isinstance(mark, ast.Call) else mark for mark in node.decorator_list
            )
            if "chudf.udf" not in map(source.imported_name, marks):
                continue
            if isinstance(statement, ast.ClassDef) and node in statement.body:
                place = f"a method of {statement.name}"
                fix = f"write `{node.name} = udf({statement.name}().{node.name})` after the class"
            else:
                place = (
                    f"inside {statement.name}"
                    if isinstance(statement, _DEFINITIONS)
                    else "in a block that does not run when the file is imported"
                )
                fix = "move it to the top level, or pass the function itself to chudf.query"
            raise UsageError(f"{path}:{node.lineno}: the @udf {node.name} is {place}; {fix}")
