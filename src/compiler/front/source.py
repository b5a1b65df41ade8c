"""Finds the syntax tree of a function, and proves that it is what the function runs."""

from __future__ import annotations
import __future__

import ast
import linecache
import warnings
from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import product
from types import CodeType, FunctionType
from typing import NamedTuple, Union

from _chudf_files import LIBRARY
from chudf._function.links import fingerprint
from chudf._function.script import sources

from ..ir.places import Unsupported
from .scopes import bound_by, own_nodes

_FUTURE = __future__.annotations.compiler_flag
_LIBRARY = "<frozen _chudf_compiler.library."
_FAR = 1 << 24  # Lines.
_IMPORTING_NOTHING = (ast.FunctionDef, ast.ClassDef, ast.Assign, ast.AnnAssign, ast.Expr)

Definition = Union[ast.FunctionDef, ast.Lambda]


generated: list[str] = []  # The keys in `sources` of texts that were given to exec.


class Source(NamedTuple):
    node: Definition
    class_name: str  # Of the nearest class around it, which private names take.
    has_lazy_hints: bool


def is_library(code: CodeType) -> bool:
    return code.co_filename.startswith(_LIBRARY)


def path_of(function: FunctionType) -> str:
    code = function.__code__
    if code.co_filename.startswith("<frozen ") and not is_library(code):
        return str(function.__globals__.get("__file__", code.co_filename))
    return code.co_filename


@cache
def _parse(path: str) -> ast.Module:
    if path.startswith(_LIBRARY):
        text: str | bytes = LIBRARY[f"{path[len(_LIBRARY) : -1]}.py"]
    else:
        text = sources.get(path) or "".join(linecache.getlines(path))
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse(text)
    except (SyntaxError, ValueError):
        return ast.Module([], [])


def _first_line(node: ast.AST) -> int:
    decorators = getattr(node, "decorator_list", None)
    return int(getattr(decorators[0] if decorators else node, "lineno", 0))


def _spans(node: ast.AST, line: int) -> bool:
    return _first_line(node) <= line <= (getattr(node, "end_lineno", None) or line)


def _candidates(node: ast.AST, code: CodeType, owner: str) -> Iterator[tuple[Definition, str]]:
    """The definitions with the code's name and first line, each with the name of its class."""
    if not _spans(node, code.co_firstlineno):
        return
    if isinstance(node, (ast.FunctionDef, ast.Lambda)):
        name = getattr(node, "name", "<lambda>")
        if (name, _first_line(node)) == (code.co_name, code.co_firstlineno):
            yield node, owner
    for child in ast.iter_child_nodes(node):
        if isinstance(node, ast.ClassDef) and isinstance(child, ast.stmt):
            yield from _candidates(child, code, node.name)
        else:
            yield from _candidates(child, code, owner)


def _compile(path: str, statement: ast.stmt, flags: int, is_alone: bool) -> list[CodeType]:
    """The code objects of one statement of a file, the outer ones first.

    All that they take from the rest of the file is which names are imported, since those are called
    differently. A notebook compiles each statement alone.
    """
    body = [
        node
        for node in _parse(path).body
        if node is statement or not (is_alone or isinstance(node, _IMPORTING_NOTHING))
    ]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            found = [compile(ast.Module(body, []), path, "exec", flags, dont_inherit=True)]
        except SyntaxError:
            return []
    for code in found:
        found += [constant for constant in code.co_consts if isinstance(constant, CodeType)]
    return found


_compile_once = cache(_compile)


def _move(node: ast.Lambda, lines: int) -> None:
    node.lineno += lines
    node.end_lineno = (node.end_lineno or 0) + lines
    ast.increment_lineno(node.body, lines)


def _gives(path: str, statement: ast.stmt, node: Definition, code: CodeType, alone: bool) -> bool:
    line, flags = code.co_firstlineno, code.co_flags & _FUTURE
    if isinstance(node, ast.Lambda):
        # Others may share its line, so it is compiled on a line of its own.
        _move(node, _FAR)
        found, line = _compile(path, statement, flags, alone), line + _FAR
        _move(node, -_FAR)
    else:
        found = _compile_once(path, statement, flags, alone)
    same = (one for one in found if (one.co_name, one.co_firstlineno) == (code.co_name, line))
    return fingerprint(next(same, None)) == fingerprint(code)


def source_of(code: CodeType, path: str) -> Source:
    paths = generated if path == "<string>" else [path]
    for alone, path in product((False, True), paths):
        for statement in _parse(path).body:
            for node, class_name in list(_candidates(statement, code, "")):
                is_trusted = is_library(code) and isinstance(node, ast.FunctionDef)
                if is_trusted or _gives(path, statement, node, code, alone):
                    return Source(node, class_name, bool(code.co_flags & _FUTURE))
    raise Unsupported(f"the source of {code.co_name} is not at hand; define it in a .py file")


@cache
def literal_names(path: str) -> set[str]:
    """A module's names that are set once, from literals, and so are the same in every process."""
    rebound = rebound_names(path)
    found: set[str] = set()
    for statement in _parse(path).body:
        if not isinstance(statement, (ast.Assign, ast.AnnAssign)) or not statement.value:
            continue
        if all(
            node.id in found if isinstance(node, ast.Name) else not isinstance(node, ast.Call)
            for node in ast.walk(statement.value)
        ):
            names = map(bound_by, own_nodes([statement]))
            found |= {name for name in names if name and name not in rebound}
    return found


@cache
def rebound_names(path: str) -> set[str]:
    """A module's names that it binds in several places, or that a function may bind."""
    tree = _parse(path)
    bound = Counter(map(bound_by, own_nodes(tree.body)))
    return {name for name, count in bound.items() if name and count > 1} | set(
        _declared_global(tree)
    )


def _declared_global(node: ast.AST) -> Iterator[str]:
    if isinstance(node, ast.Global):
        yield from node.names
    for part in ("body", "orelse", "finalbody", "handlers", "cases"):
        for child in getattr(node, part, ()):
            yield from _declared_global(child)
