"""Aggregate mode. To the worker and to ClickHouse it is a row function over whole groups."""

from __future__ import annotations

from _chudf import Type, UsageError, parse_type
from chudf._function.hinted_arguments import bind_arguments, hinted_fields
from chudf._values.forms import Binding, Form, elements
from chudf._values.nulls import without_null

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable

    from chudf._function.definition import Fields, Function


def group_type(columns: Fields) -> Type:
    """With names, enable_named_columns_in_function_tuple would have ClickHouse match by them."""
    return parse_type(f"Array(Tuple({', '.join(type.name for _, type in columns)}))")


def _declared_columns(declared: Fields) -> Fields:
    type = declared[0][1] if len(declared) == 1 else None
    if type and type.kind == "array" and type.children[0].kind == "tuple":
        return elements(type.children[0])
    example = group_type(declared).name if declared else "Array(Tuple(...))"
    raise UsageError(f"an aggregate has one argument, its group's rows; declare it as {example}")


def _spreading(target: Callable[..., Any]) -> Callable[..., Any]:
    return lambda columns, /, **keywords: target(*columns, **keywords)


def resolve(function: Function, names: list[str], declared: Fields | None) -> None:
    if function.options.on_null == "default":
        raise UsageError("an aggregate has no on_null default; null drops the rows that hold one")
    columns = hinted_fields(function, names) if declared is None else _declared_columns(declared)
    if not columns:
        raise UsageError("an aggregate needs an argument")
    name, type = declared[0] if declared else (None, group_type(columns))
    drops_null = function.options.on_null == "null"
    if drops_null:
        columns = [(column, without_null(its_type)) for column, its_type in columns]
    function.group = bind_arguments(function, names, columns)
    form = Form("columns", target=(function.group, drops_null))
    function.arguments = [Binding(name or "rows", type, form)]
    function.callable = _spreading(function.callable)


def result_form(function: Function) -> Form | None:
    """Any Array of Tuples takes a frame, but in this form its columns are converted whole."""
    hint = function.shape.hint("return")
    is_frame = hint and hint.kind == "frame" and function.returns.type.kind == "array"
    return Form("columns", target=([], False)) if is_frame else None
