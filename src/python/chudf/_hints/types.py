"""The ClickHouse type that a hint gives."""

from __future__ import annotations

from _chudf import MAX_NESTING, Type, UsageError, parse_type, quote_identifier, quote_string
from chudf._values.classes import SCALAR_TYPES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from chudf._hints.hint import Hint

_SCALARS = {
    "int": "Int64",
    "date": "Date32",
    "datetime": "DateTime64(6, 'UTC')",
    "timedelta": "Time64(6)",
    "tagged": "Dynamic",
    "any": "Dynamic",
}
_HOLDERS = ("list", "tuple", "set", "frozenset", "iterator", "iterable", "dict")
# For each kind of hint that gives no type by itself, what to add to it with Annotated.
_ANNOTATIONS = {
    "unknown": '"Type"',
    "decimal": '"Decimal(18, 2)"',
    "frame": "Row",
    **dict.fromkeys(("numpy", "arrow", "pandas", "polars"), '"Array(Type)"'),
}
_DEEPEST_ADVICE = 4
_NEVER_NULL = {"array": "list", "qbit": "list", "map": "dict", "tuple": "tuple or record"}


def can_be_null(type: Type) -> bool:
    return type.kind not in _NEVER_NULL


def nullable(type: Type) -> Type:
    if type.kind == "low_cardinality":
        return parse_type(f"LowCardinality({nullable(type.children[0]).name})")
    if not can_be_null(type):
        raise UsageError(
            f"ClickHouse has no optional {_NEVER_NULL[type.kind]}: {type.name} cannot be Nullable; "
            "use an empty value instead of None"
        )
    return type if type.holds_null else parse_type(f"Nullable({type.name})")


def _declared(text: str) -> Type:
    try:
        return parse_type(text)
    except UsageError as error:
        raise UsageError(f"the text {text!r} in Annotated must name a type: {error}") from None


def type_of(hint: Hint | None, depth: int = 0) -> Type:
    if hint is None:
        raise UsageError("a type hint is missing")
    if depth > MAX_NESTING:
        raise UsageError(f"{hint} holds itself, or its nesting is over the limit of {MAX_NESTING}")
    if hint.declared:
        type = _declared(hint.declared)
    else:
        type = parse_type(_SCALARS.get(hint.kind) or _spell(hint, depth + 1))
    return nullable(type) if hint.optional else type


def _element_of(hint: Hint) -> Hint | None:
    """The T of NDArray[T]."""
    dtype = hint.argument(1) if hint.kind == "numpy" else None
    element = dtype.argument(0) if dtype else None
    return element if element and element.kind != "any" else None


def dtype_of(column: Hint) -> Type:
    element = _element_of(column)
    if element is None:
        raise UsageError(f'{column} does not tell its type; write Annotated[{column}, "Type"]')
    return type_of(element)


def _enum(labels: list[tuple[object, object]]) -> str:
    """Numbers that Enum16 cannot hold give way to positions."""
    if not all(isinstance(label, str) for label, _ in labels):
        raise UsageError("only a Literal of strings gives an Enum")
    own = all(isinstance(number, int) and -(2**15) <= number < 2**15 for _, number in labels)
    entries = [
        f"{quote_string(str(label))} = {number if own else position}"
        for position, (label, number) in enumerate(labels, 1)
    ]
    return f"Enum({', '.join(entries)})"


def _spell(hint: Hint, depth: int) -> str:
    def name(inner: Hint | None) -> str:
        return type_of(inner, depth).name

    if hint.kind == "enum":
        return _enum(
            [(m.value if isinstance(m.value, str) else m.name, m.value) for m in hint.origin]
        )
    if isinstance(hint.origin, type) and SCALAR_TYPES[hint.origin]:
        return str(SCALAR_TYPES[hint.origin])
    if hint.kind == "literal":
        return _enum([(label, None) for label in hint.arguments])
    if hint.kind in ("record", "typed_dict"):
        fields = hint.fields()
        unhinted = [key for key, field in fields.items() if field is None]
        if unhinted:
            raise UsageError(f"the field {unhinted[0]} of {hint} has no type hint")
        return f"Tuple({', '.join(f'{quote_identifier(k)} {name(f)}' for k, f in fields.items())})"
    if hint.kind == "frame" and hint.row:
        return f"Array({name(hint.row)})"
    if hint.kind == "union" or hint.is_fixed_tuple:
        members = ", ".join(map(name, hint.each_argument()))
        return f"{'Variant' if hint.kind == 'union' else 'Tuple'}({members})"
    if _element_of(hint):
        return f"Array({name(_element_of(hint))})"
    if hint.kind == "numpy_scalar":
        return str(hint).rstrip("_").capitalize().replace("Uint", "UInt")
    if hint.kind in _HOLDERS:
        if not hint.argument(0) or (hint.kind == "dict" and not hint.argument(1)):
            raise _untold(hint)
        if hint.kind == "dict":
            return f"Map({name(hint.argument(0))}, {name(hint.argument(1))})"
        return f"Array({name(hint.argument(0))})"
    if hint.kind == "none":
        raise UsageError("every call has a value in ClickHouse; hint one, such as int | None")
    if hint.may_be_left_out:
        raise UsageError("a Tuple has all of its fields; write NotRequired[T | None]")
    reason = ", where Row is a dataclass of its columns" if hint.kind == "frame" else ""
    raise UsageError(f"{hint} gives no ClickHouse type; write {_advice(hint)} in its place{reason}")


def _untold(holder: Hint) -> UsageError:
    return UsageError(f"{holder} does not tell what it holds; write {_advice(holder)}")


def _advice(hint: Hint | None, depth: int = 0) -> str:
    """The hint as it must be written to give a type, so that one correction is enough."""
    if hint is None or hint.kind == "none" or depth > _DEEPEST_ADVICE:
        return "T"
    text = str(hint)
    if hint.kind == "literal":
        text = f"Literal[{', '.join(map(repr, hint.arguments))}]"
    elif _element_of(hint):
        text = f"NDArray[{_element_of(hint)}]"
    elif hint.kind == "union":
        text = " | ".join(_advice(member, depth + 1) for member in hint.each_argument())
    elif hint.kind in _HOLDERS:
        count = len(hint.arguments) if hint.is_fixed_tuple else 2 if hint.kind == "dict" else 1
        items = [_advice(hint.argument(index), depth + 1) for index in range(count)]
        rest = ", ..." * (hint.kind == "tuple" and not hint.is_fixed_tuple)
        text += f"[{', '.join(items)}{rest}]"
    if hint.declared:
        text = f'Annotated[{text}, "{hint.declared}"]'
    elif hint.kind in _ANNOTATIONS and not _element_of(hint):
        text = f"Annotated[{text}, {hint.row or _ANNOTATIONS[hint.kind]}]"
    return text + " | None" * hint.optional


def not_a_column(hint: Hint, mode: str) -> UsageError:
    return UsageError(f"in {mode} mode a hint names the whole column, as in list[{_advice(hint)}]")


def item_of(sequence: Hint) -> Hint:
    """The hint of what a list or an iterator holds."""
    item = sequence.argument(0)
    if item is None:
        raise _untold(sequence)
    return item
