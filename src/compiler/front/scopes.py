"""Which function binds each name."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Sequence

_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


def _own_children(node: ast.AST) -> Iterable[ast.AST | None]:
    if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)):
        return [*getattr(node, "decorator_list", ()), *node.args.defaults, *node.args.kw_defaults]
    if isinstance(node, ast.ClassDef):
        return [*node.decorator_list, *node.bases, *node.keywords]
    if isinstance(node, ast.comprehension):
        return [node.iter, *node.ifs]
    if isinstance(node, ast.AnnAssign) and not node.simple and not node.value:
        return ()
    return ast.iter_child_nodes(node)


def own_nodes(body: Iterable[ast.AST]) -> list[ast.AST]:
    """The nodes that can bind a name of the scope, which includes a := in a comprehension."""
    found = list(body)
    for node in found:
        found += filter(None, _own_children(node))
    return found


def bound_by(node: ast.AST) -> str | None:
    if isinstance(node, ast.Name):
        return None if isinstance(node.ctx, ast.Load) else node.id
    if isinstance(node, ast.alias):
        return node.asname or node.name.partition(".")[0]
    # Definitions, `except ... as` and the patterns of `match`.
    return getattr(node, "name", None) or getattr(node, "rest", None)


class Scope:
    """The names of one function. Without a node, it stands for the cells of the outermost one."""

    def __init__(self, parent: Scope | None, class_name: str, has_lazy_hints: bool) -> None:
        self.parent = parent
        self.class_name = class_name
        self.has_lazy_hints = has_lazy_hints
        self.node: ast.AST | None = None
        self.locals: set[str] = set()
        self.globals: set[str] = set()
        self.free: set[str] = set()
        self.captured: set[str] = set()  # The locals that functions inside it use.
        self.is_generator = False

    def inner(self, node: ast.AST, parameters: Sequence[str]) -> Scope:
        scope = Scope(self, self.class_name, self.has_lazy_hints)
        scope.node = node
        if isinstance(node, _COMPREHENSIONS):
            nodes = own_nodes(clause.target for clause in node.generators)
            scope.is_generator = True
        else:
            assert isinstance(node, (ast.FunctionDef, ast.Lambda))
            nodes = own_nodes([node.body] if isinstance(node, ast.Lambda) else node.body)
            scope.is_generator = any(isinstance(n, (ast.Yield, ast.YieldFrom)) for n in nodes)

        def declared(kind: type[ast.Global | ast.Nonlocal]) -> set[str]:
            return {self.mangle(name) for n in nodes if isinstance(n, kind) for name in n.names}

        bound = {self.mangle(name) for name in map(bound_by, nodes) if name}
        scope.globals = declared(ast.Global)
        scope.locals = {*parameters, *bound} - scope.globals - declared(ast.Nonlocal)
        return scope

    def mangle(self, name: str) -> str:
        prefix = self.class_name.lstrip("_")
        is_private = name.startswith("__") and not name.endswith("__") and "." not in name
        return f"_{prefix}{name}" if prefix and is_private else name

    def owner(self, name: str) -> Scope | None:
        """None for a global. The name is mangled already."""
        if name in self.locals:
            return self
        return self.parent.owner(name) if self.parent and name not in self.globals else None

    def use(self, name: str) -> bool:
        """Notes that this scope reads or writes the name. Returns False for a global."""
        owner, scope = self.owner(name), self
        while owner and scope is not owner and scope.parent:
            scope.free.add(name)
            owner.captured.add(name)
            scope = scope.parent
        return bool(owner)

    def may_read(self, name: str) -> bool:
        """The name is as written."""
        if not self.node or self.mangle(name) not in self.locals:
            return True
        return any(
            isinstance(node, ast.Name) and node.id == name and isinstance(node.ctx, ast.Load)
            for node in ast.walk(self.node)
        )
