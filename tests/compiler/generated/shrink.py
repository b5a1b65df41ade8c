"""Makes a failing program smaller, one edit at a time, for as long as it fails."""

import ast
import copy

SIMPLEST = ["0", "1", "''", "0.5", "True"]


def _places(node):
    """Each child, as its holder, its field, and its index if that field is a list."""
    for name, value in ast.iter_fields(node):
        if name in ("annotation", "returns"):
            continue
        for index, child in enumerate(value) if isinstance(value, list) else [(None, value)]:
            if isinstance(child, ast.AST):
                yield node, name, index, child
                yield from _places(child)


def _substitutes(child):
    if isinstance(child, ast.stmt):
        yield []
        if not isinstance(child, ast.FunctionDef):
            yield from filter(None, (getattr(child, part, None) for part in ("body", "orelse")))
    elif isinstance(child, ast.expr) and not isinstance(child, (ast.Name, ast.Constant)):
        yield from ([inner] for *_, inner in _places(child) if isinstance(inner, ast.expr))
        yield from ([ast.parse(text, mode="eval").body] for text in SIMPLEST)


def _with_one_result(tree):
    """Each way to return one item of the last function's tuple."""
    function = tree.body[-1]
    result, hint = getattr(function.body[-1], "value", None), function.returns
    if isinstance(result, ast.Tuple) and isinstance(getattr(hint, "slice", None), ast.Tuple):
        for value, its_hint in zip(result.elts, hint.slice.elts):
            smaller = copy.deepcopy(tree)
            smaller.body[-1].body[-1].value, smaller.body[-1].returns = value, its_hint
            yield ast.unparse(smaller)


def _edits(source):
    tree = ast.parse(source)
    yield from _with_one_result(tree)
    for holder, name, index, child in list(_places(tree)):
        before = getattr(holder, name)
        for nodes in list(_substitutes(child)):
            after = nodes[0] if index is None else [*before[:index], *nodes, *before[index + 1 :]]
            setattr(holder, name, after)
            try:
                edited = ast.unparse(tree)
                compile(edited, "shrunk", "exec")
            except (SyntaxError, ValueError, AssertionError):
                edited = source
            setattr(holder, name, before)
            yield edited


def shrink(source, first_failing):
    """`first_failing` takes programs, shortest first, and returns the first that fails, or None."""
    while True:
        shorter = {edited for edited in _edits(source) if len(edited) < len(source)}
        found = first_failing(sorted(shorter, key=lambda edited: (len(edited), edited)))
        if found is None:
            return source
        source = found
