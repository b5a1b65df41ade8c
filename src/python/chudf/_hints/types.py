"""The ClickHouse type that a hint gives."""

from __future__ import annotations

from _chudf import MAX_NESTING, Type, UsageError, parse_type, quote_identifier, quote_string

TYPE_CHECKING = False
if TYPE_CHECKING:
    from chudf._hints.hint import Hint

_SCALARS = {
    "bool": "Bool",
    "int": "Int64",
    "float": "Float64",
    "str": "String",
    "bytes": "String",
    "date": "Date32",
    "datetime": "DateTime64(6, 'UTC')",
    "timedelta": "Time64(6)",
    "uuid": "UUID",
    "ipv4": "IPv4",
    "ipv6": "IPv6",
    "tagged": "Dynamic",
    "any": "Dynamic",
}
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


def dtype_of(hint: Hint) -> Type:
    """The element of NDArray[T]."""
    dtype = hint.argument(1) if hint.kind == "numpy" else None
    element = dtype.argument(0) if dtype else None
    if element is None or element.kind == "any":
        raise UsageError(f'{hint} does not tell its type; write Annotated[{hint}, "Type"]')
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
    if hint.kind == "literal":
        return _enum([(label, None) for label in hint.arguments])
    if hint.kind in ("record", "typed_dict"):
        fields = [f"{quote_identifier(key)} {name(field)}" for key, field in hint.fields().items()]
        return f"Tuple({', '.join(fields)})"
    if hint.kind == "union" or hint.is_fixed_tuple:
        members = ", ".join(map(name, hint.each_argument()))
        return f"{'Variant' if hint.kind == 'union' else 'Tuple'}({members})"
    if hint.kind == "numpy":
        return f"Array({dtype_of(hint).name})"
    if hint.kind == "numpy_scalar":
        return str(hint).rstrip("_").capitalize().replace("Uint", "UInt")
    if hint.kind in ("list", "tuple", "set", "frozenset", "iterator", "iterable", "dict"):
        if not hint.argument(0):
            raise UsageError(f"{hint} does not tell what it holds; write {hint}[...]")
        if hint.kind == "dict":
            return f"Map({name(hint.argument(0))}, {name(hint.argument(1))})"
        return f"Array({name(hint.argument(0))})"
    if hint.kind == "none":
        raise UsageError("every call has a value in ClickHouse; hint one, such as int | None")
    if getattr(hint.origin, "_name", None) == "NotRequired":
        raise UsageError("a Tuple has all of its fields; write T | None instead of NotRequired[T]")
    example = "Decimal(18, 2)" if hint.kind == "decimal" else "Type"
    raise UsageError(f'{hint} gives no ClickHouse type; write Annotated[{hint}, "{example}"]')
