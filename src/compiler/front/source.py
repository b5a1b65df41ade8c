"""Finds the syntax tree of a function, and proves that it is what the function runs."""

from __future__ import annotations
import __future__

import ast
import linecache
import warnings
from collections.abc import Iterator
from functools import cache
from types import CodeType
from typing import Union

from _chudf_files import LIBRARY
from chudf._compiler.ir import Unsupported
from chudf._function.links import fingerprint
from chudf._function.script import sources

Definition = Union[ast.FunctionDef, ast.Lambda]
_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.ClassDef)
_FUTURE = __future__.annotations.compiler_flag
_LIBRARY = "<frozen _chudf_compiler.library."


def is_library(code: CodeType) -> bool:
    return code.co_filename.startswith(_LIBRARY)


@cache
def _parse(path: str) -> tuple[ast.Module, str | bytes]:
    if path.startswith(_LIBRARY):
        source: str | bytes = LIBRARY[f"{path[len(_LIBRARY) : -1]}.py"]
    else:
        source = sources.get(path) or "".join(linecache.getlines(path))
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse(source), source
    except (SyntaxError, ValueError):
        return ast.Module([], []), ""


@cache
def _compiled(path: str, flags: int, by_statement: bool) -> list[CodeType]:
    tree = _parse(path)[0]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        # A notebook compiles each statement alone, which changes how an imported name is called.
        trees = [tree, *(ast.Module([node], []) for node in tree.body)] if by_statement else [tree]
        try:
            found = [compile(one, path, "exec", flags, dont_inherit=True) for one in trees]
        except SyntaxError:
            return []
    for code in found:
        found += [constant for constant in code.co_consts if isinstance(constant, CodeType)]
    return found


@cache
def _definitions(path: str) -> dict[tuple[str, int], list[Definition]]:
    found: dict[tuple[str, int], list[Definition]] = {}
    tree = _parse(path)[0]
    for node in tree.body if path.startswith(_LIBRARY) else ast.walk(tree):
        if isinstance(node, ast.FunctionDef):
            line = min([node.lineno, *(part.lineno for part in node.decorator_list)])
            found.setdefault((node.name, line), []).append(node)
        elif isinstance(node, ast.Lambda):
            found.setdefault(("<lambda>", node.lineno), []).append(node)
    return found


def definition_of(code: CodeType) -> Definition:
    path, key = code.co_filename, (code.co_name, code.co_firstlineno)
    nodes = _definitions(path).get(key, [])
    if len(nodes) > 1:
        raise Unsupported("two lambdas on one line cannot be told apart; give each its own line")
    if nodes and (
        is_library(code)
        or any(
            (other.co_name, other.co_firstlineno) == key and fingerprint(other) == fingerprint(code)
            for by_statement in (False, True)
            for other in _compiled(path, code.co_flags & _FUTURE, by_statement)
        )
    ):
        return nodes[0]
    raise Unsupported(f"the source of {code.co_name} is not at hand; define it in a .py file")


def own_nodes(node: ast.AST) -> Iterator[ast.AST]:
    """The nodes that bind and use the names of this scope, as far as binding goes."""
    for child in ast.iter_child_nodes(node):
        yield child
        if isinstance(child, ast.comprehension):
            for part in (child.iter, *child.ifs):
                yield part
                yield from own_nodes(part)
        elif not isinstance(child, _SCOPES):
            yield from own_nodes(child)


def _bound_by(node: ast.AST) -> str | None:
    if isinstance(node, ast.Name):
        return None if isinstance(node.ctx, ast.Load) else node.id
    if isinstance(node, ast.arg):
        return node.arg
    if isinstance(node, ast.alias):
        return node.asname or node.name.partition(".")[0]
    # Definitions, `except ... as` and the patterns of `match`.
    return getattr(node, "name", None) or getattr(node, "rest", None)


class Names:
    def __init__(self, definition: Definition) -> None:
        nodes = list(own_nodes(definition))
        self.globals = {name for n in nodes if isinstance(n, ast.Global) for name in n.names}
        outer = {name for n in nodes if isinstance(n, ast.Nonlocal) for name in n.names}
        self.locals = {name for name in map(_bound_by, nodes) if name} - self.globals - outer
        self.is_generator = any(isinstance(n, (ast.Yield, ast.YieldFrom)) for n in nodes)


names_of = cache(Names)


@cache
def literal_names(path: str) -> set[str]:
    """A module's names that are set once, from literals, and so are the same in every process."""
    tree = _parse(path)[0]
    bound = list(map(_bound_by, own_nodes(tree)))
    bound += [name for n in ast.walk(tree) if isinstance(n, ast.Global) for name in n.names]
    found: set[str] = set()
    for statement in tree.body:
        if not isinstance(statement, (ast.Assign, ast.AnnAssign)) or not statement.value:
            continue
        if all(
            node.id in found if isinstance(node, ast.Name) else not isinstance(node, ast.Call)
            for node in ast.walk(statement.value)
        ):
            names = map(_bound_by, own_nodes(statement))
            found |= {name for name in names if name and bound.count(name) == 1}
    return found
