"""A worker cannot tell which of the functions with its command was called, so they must agree."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Callable

from _chudf import UsageError

if TYPE_CHECKING:
    from _chudf import Spec
    from chudf._function.definition import Fields


def wire_traits(
    format: str, chunk_header: bool, arguments: Fields, results: Fields
) -> dict[str, object]:
    """All that decides the bytes on the pipe. A result's top-level LowCardinality never does."""
    columns = list(arguments) + [
        (name, type.children[0] if type.kind == "low_cardinality" else type)
        for name, type in results
    ]
    carries_names = format in ("Native", "JSONEachRow") or "WithNames" in format
    return {
        "format": format,
        "chunk header": chunk_header,
        "types": [type.name for _, type in columns],
        "column names": [name for name, _ in columns if carries_names],
    }


def traits_of(spec: Spec) -> dict[str, object]:
    return wire_traits(spec["format"], spec["chunk_header"], spec["arguments"], spec["results"])


def wire_difference(ours: dict[str, object], theirs: dict[str, object]) -> str | None:
    return next((name for name in ours if ours[name] != theirs[name]), None)


def _code_difference(ours: Spec, theirs: Spec, resolve: Callable[[Spec], Any]) -> str | None:
    if ours["parameters"] != theirs["parameters"]:
        return "parameters"
    if not theirs["python"]:
        return None  # The command names our function, so the other one has no code of its own.
    if {**ours["python"], "entry": None} != {**theirs["python"], "entry": None}:
        return "<python> elements"
    try:
        return None if resolve(ours) == resolve(theirs) else "Python function"
    except UsageError:
        return "Python function"


def check_sharers(spec: Spec, resolve: Callable[[Spec], Any]) -> None:
    """`resolve` finds a function's callable in the code of `spec`."""
    for other in spec["sharers"]:
        on_wire = wire_difference(traits_of(spec), traits_of(other))
        if difference := on_wire or _code_difference(spec, other, resolve):
            raise UsageError(
                f"{other['path']}:{other['line']}: {other['name']} has the same command as "
                f"{spec['name']} at {spec['path']}:{spec['line']}, but they differ in their "
                f"{difference}; end each command with its function's name"
            )
