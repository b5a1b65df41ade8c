"""Makes the graph of a def, a lambda or a comprehension."""

from __future__ import annotations

import ast
import sys
from collections.abc import Sequence
from typing import Union

from ..ir import untyped
from ..ir.graph import Block, Graph
from ..ir.values import Value
from . import expressions, liveness, statements
from .builder import GraphBuilder
from .scopes import Scope, own_nodes

Comprehension = Union[ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp]

ASYNC = "an async function does not compile"
_COLLECTORS = {ast.ListComp: "list_of", ast.SetComp: "set_of", ast.DictComp: "dict_of"}
_ITERATOR = ".0"


def graph_of(node: ast.FunctionDef | ast.Lambda, path: str, outer: Scope) -> Graph:
    def names(parameters: Sequence[ast.arg | None]) -> list[str]:
        return [outer.mangle(parameter.arg) for parameter in parameters if parameter]

    given = node.args
    graph = Graph(getattr(node, "name", "<lambda>"), path, node.lineno)
    graph.positional = names([*given.posonlyargs, *given.args])
    graph.positional_only = len(given.posonlyargs)
    graph.keyword_only = names(given.kwonlyargs)
    graph.rest = outer.mangle(given.vararg.arg) if given.vararg else None
    graph.keywords = outer.mangle(given.kwarg.arg) if given.kwarg else None
    graph.defaults = [
        *graph.positional[len(graph.positional) - len(given.defaults) :],
        *(name for name, default in zip(graph.keyword_only, given.kw_defaults) if default),
    ]
    parameters = [*graph.positional, *graph.keyword_only, *names([given.vararg, given.kwarg])]
    b = GraphBuilder(graph, outer.inner(node, parameters))
    if isinstance(node, ast.Lambda):
        statements.give_back(b, node.body)
    else:
        statements.run(b, node.body)
    return _finish(b)


def _finish(b: GraphBuilder) -> Graph:
    if b.block:
        statements.give_back(b, None)
    graph, scope = b.graph, b.scope
    ops = [op for block in graph.blocks for op in block.ops]
    graph.locals, graph.free = frozenset(scope.locals), sorted(scope.free)
    graph.is_generator = scope.is_generator
    graph.yields = sum(isinstance(op, untyped.Yield) for op in ops)
    graph.size = len(ops) + sum(inner.size for inner in b.inner.values())
    if graph.keywords and graph.keywords not in scope.captured:
        graph.only_spreads_keywords = _is_only_spread(graph, graph.keywords)
    liveness.mark_dead(graph, scope.captured)
    return graph


def _is_only_spread(graph: Graph, name: str) -> bool:
    def holds_it(value: Value) -> bool:
        return isinstance(value.origin, untyped.Read) and value.origin.name == name

    for block in graph.blocks:
        for op in block.ops:
            labels = ("", *op.labels) if isinstance(op, untyped.Invoke) else [""] * len(op.operands)
            if isinstance(op, untyped.Write) and op.name == name:
                return False
            if any(label != "**" and holds_it(one) for label, one in zip(labels, op.operands)):
                return False
        if any(map(holds_it, block.end.operands)):
            return False
    return True


def make(b: GraphBuilder, node: ast.FunctionDef | ast.Lambda) -> Value:
    given = [*node.args.defaults, *filter(None, node.args.kw_defaults)]
    defaults = [expressions.evaluate(b, default) for default in given]
    if isinstance(node, ast.FunctionDef):
        _evaluate_hints(b, node)
    if node not in b.inner:
        b.inner[node] = graph_of(node, b.graph.path, b.scope)
    return b.add(untyped.MakeFunction(b.inner[node]), *defaults)


def _evaluate_hints(b: GraphBuilder, node: ast.FunctionDef) -> None:
    """Only as far as to see that their names exist."""
    is_lazy = sys.version_info >= (3, 14)
    if is_lazy or b.scope.has_lazy_hints:
        return
    parameters = (one for one in ast.iter_child_nodes(node.args) if isinstance(one, ast.arg))
    for hint in filter(None, [*(one.annotation for one in parameters), node.returns]):
        for part in ast.walk(hint):
            if isinstance(part, (ast.Call, ast.NamedExpr, ast.Yield, ast.YieldFrom)):
                b.refuse("a call in a hint does not compile")
            elif isinstance(part, ast.Name) and not b.scope.owner(b.scope.mangle(part.id)):
                b.read(part.id)


def define(b: GraphBuilder, node: ast.FunctionDef) -> None:
    if getattr(node, "type_params", None):
        b.refuse("type parameters on a function inside another do not compile")
    decorators = [expressions.evaluate(b, decorator) for decorator in node.decorator_list]
    function = make(b, node)
    for decorator in reversed(decorators):
        function = b.invoke(decorator, function)
    b.write(node.name, function)


def comprehension(b: GraphBuilder, node: Comprehension) -> Value:
    if any(isinstance(n, ast.Await) or getattr(n, "is_async", 0) for n in own_nodes([node])):
        return b.refuse(ASYNC)
    iterator = b.apply("iter", expressions.evaluate(b, node.generators[0].iter))
    collector = _COLLECTORS.get(type(node))
    if node not in b.inner:
        name = f"<{type(node).__name__.lower()}>" if collector else "<genexpr>"
        graph = Graph(name, b.graph.path, node.lineno, positional=[_ITERATOR])
        graph.is_comprehension = True
        inner = GraphBuilder(graph, b.scope.inner(node, graph.positional))
        _clause(inner, node, 0, inner.read(_ITERATOR))
        b.inner[node] = _finish(inner)
    items = b.invoke(b.add(untyped.MakeFunction(b.inner[node])), iterator)
    return b.apply(collector, items) if collector else items


def _clause(b: GraphBuilder, node: Comprehension, index: int, iterable: Value) -> None:
    clause, done = node.generators[index], Block()
    with b.loop(iterable, done, done) as item:
        assert item and b.context.loop
        statements.assign(b, clause.target, item)
        for test in clause.ifs:
            expressions.require(b, test, b.context.loop.again)
        if index + 1 < len(node.generators):
            _clause(b, node, index + 1, expressions.evaluate(b, node.generators[index + 1].iter))
        elif isinstance(node, ast.DictComp):
            pair = [expressions.evaluate(b, part) for part in (node.key, node.value)]
            expressions.give(b, b.apply("tuple", *pair))
        else:
            expressions.give(b, expressions.evaluate(b, node.elt))
    b.enter(done)
