"""The untyped graph of a function, which is made only once."""

from __future__ import annotations

import ast
from functools import cache
from types import CodeType, FunctionType

from ..ir.graph import Graph
from ..ir.places import Unsupported
from . import functions, source
from .scopes import Scope

_ASYNC = 0x280  # CO_COROUTINE and CO_ASYNC_GENERATOR.


def graph_of(function: FunctionType) -> Graph:
    """Its `defaults` are those of the source, and the function may have been given others since."""
    return _graph_of_code(function.__code__, source.path_of(function))


@cache
def _graph_of_code(code: CodeType, path: str) -> Graph:
    if code.co_flags & _ASYNC:
        raise Unsupported(functions.ASYNC)
    found = source.source_of(code, path)
    cells = Scope(None, found.class_name, found.has_lazy_hints)
    cells.locals.update(code.co_freevars)
    graph = functions.graph_of(found.node, path, cells)
    graph.free = code.co_freevars
    return graph


@cache
def graph_of_text(text: str) -> Graph:
    """The text is one `def`, which the compiler has written."""
    (node,) = ast.parse(text).body
    assert isinstance(node, ast.FunctionDef)
    return functions.graph_of(node, "<generated>", Scope(None, "", has_lazy_hints=True))
