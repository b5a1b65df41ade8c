"""The Python form that a hint chooses for a type. A hint that chooses nothing gives the default."""

from __future__ import annotations

from _chudf import Type, UsageError
from chudf._values.classes import is_model, model_fields
from chudf._values.forms import Binding, Form

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from chudf._hints.hint import Hint

_SIMPLE = {
    ("string", "bytes"): "bytes",
    ("fixed_string", "str"): "text",
    ("json", "str"): "text",
    ("date", "int"): "number",
    ("datetime", "int"): "number",
    ("time", "int"): "number",
    ("enum", "int"): "number",
    ("variant", "tagged"): "tagged",
    ("dynamic", "tagged"): "tagged",
}


def form_of(hint: Hint | None, type: Type) -> Form | None:
    if hint is None:
        return None
    if type.kind in ("nullable", "low_cardinality"):
        return Form("plain", [form_of(hint, type.children[0])])
    if hint.kind == "frame":
        from chudf._hints.frames import frame_form

        return frame_form(hint, type)
    if (type.kind, hint.kind) in _SIMPLE:
        return Form(_SIMPLE[type.kind, hint.kind])
    if type.kind == "enum" and hint.kind == "enum":
        return Form("enum", target=tuple(_member(hint.origin, *e) for e in type.labels.items()))
    if type.kind in ("array", "qbit"):
        return _array(hint, type)
    if type.kind == "tuple":
        return _tuple(hint, type)
    if type.kind == "map":
        return _map(hint, type)
    if type.kind == "variant":
        return _variant(hint, type)
    if type.kind == "json" and hint.kind == "dict":
        leaf = hint.argument(1)
        return Form("tagged") if leaf and leaf.kind == "tagged" else None
    return None


def _member(enum: Any, label: str, number: int) -> Any:
    """The order is the converter's own, in the other direction. None fails only if it arrives."""
    by_value = {m.value: m for m in enum if isinstance(m.value, (str, int))}
    candidates = by_value.get(label), enum.__members__.get(label), by_value.get(number)
    return next((member for member in candidates if member is not None), None)


def _array(hint: Hint, type: Type) -> Form | None:
    if hint.kind == "numpy":
        from chudf._batch.numpy_arrays import array_form

        return array_form(type, hint.is_masked)
    if hint.kind in ("arrow", "pandas", "polars"):
        column = Binding("", type.children[0], container=hint.kind)
        return Form("columns", target=([column], False), after=lambda columns: columns[0])
    children = [form_of(hint.argument(0), type.children[0])]
    if hint.kind in ("set", "frozenset"):
        return Form("tuple", children, after=set if hint.kind == "set" else frozenset)
    if hint.kind == "iterator":
        return Form("plain", children, after=iter)
    return Form("tuple" if hint.kind == "tuple" else "plain", children)


def _tuple(hint: Hint, type: Type) -> Form | None:
    if hint.kind in ("record", "typed_dict"):
        return _record(hint, type)
    if hint.kind == "dict":
        return Form("plain", [form_of(hint.argument(1), child) for child in type.children])
    if hint.kind not in ("tuple", "list"):
        return None
    count = len(type.children)
    hints = hint.each_argument() if hint.is_fixed_tuple else [hint.argument(0)] * count
    if len(hints) != count:
        raise UsageError(f"the hint has {len(hints)} elements, but {type.name} has {count}")
    forms = list(map(form_of, hints, type.children))
    return Form("tuple", forms, after=list if hint.kind == "list" else None)


def _record(hint: Hint, type: Type) -> Form:
    fields = hint.fields()
    names = type.names or tuple(fields)
    if len(names) != len(type.children) or not fields.keys() >= set(names):
        raise UsageError(f"the fields of {hint} ({', '.join(fields)}) do not match {type.name}")
    forms = [form_of(fields[name], child) for name, child in zip(names, type.children)]
    if is_model(hint.origin):
        keywords = [_model_keyword(hint.origin, name) for name in names]
        return Form("record", forms, target=hint.origin, names=keywords)
    declared = getattr(hint.origin, "__dataclass_fields__", {})
    by_position = (
        hint.kind == "record"
        and names == tuple(fields)
        and not any(getattr(field, "kw_only", False) is True for field in declared.values())
    )
    return Form("record", forms, target=hint.origin, names=() if by_position else names)


def _model_keyword(model: Any, name: str) -> str:
    """A field with an alias is set by that alias. pydantic would pass over its name in silence."""
    field = model_fields(model)[name]
    config = getattr(model, "model_config", {})
    if config.get("populate_by_name") or config.get("validate_by_name"):
        return name
    alias = getattr(field, "validation_alias", None) or field.alias or name
    for choice in getattr(alias, "choices", [alias]):
        if isinstance(choice, str):
            return choice
    raise UsageError(
        f"the field {name} of {model.__name__} is set only by a path; "
        "give the model populate_by_name=True"
    )


def _map(hint: Hint, type: Type) -> Form | None:
    pair = hint if hint.kind == "dict" else hint.argument(0)
    if hint.kind not in ("dict", "list"):
        return None
    forms = [form_of(pair and pair.argument(i), child) for i, child in enumerate(type.children)]
    return Form("plain" if hint.kind == "dict" else "pairs", forms)


def _variant(hint: Hint, type: Type) -> Form:
    """An alternative applies to the member that it would give itself, or to the only one."""
    from chudf._hints.types import type_of

    if len(type.children) == 1:
        return Form("plain", [form_of(hint, type.children[0])])
    by_type: dict[Type, Hint] = {}
    for alternative in hint.each_argument() if hint.kind == "union" else [hint]:
        try:
            by_type.setdefault(type_of(alternative), alternative)
        except UsageError:
            continue
    return Form("plain", [form_of(by_type.get(child), child) for child in type.children])
