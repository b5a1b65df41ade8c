"""NamedTuples and dataclasses that only hold their fields."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from types import FunctionType
from typing import TYPE_CHECKING, Any

from chudf._compiler.builder import Builder
from chudf._compiler.flow import Raises
from chudf._compiler.ir import Unsupported, Value

if TYPE_CHECKING:
    from chudf._compiler.outside import Known

_HARMLESS = ("__repr__", "__str__", "__replace__", "__getstate__", "__setstate__", "__annotate")


def is_record_class(cls: Any) -> bool:
    return type(cls) is type and (hasattr(cls, "__dataclass_fields__") or hasattr(cls, "_fields"))


def field_names(cls: Any) -> list[str]:
    return list(getattr(cls, "_fields", None) or cls.__dataclass_fields__)


def kind_of(cls: Any) -> str:
    """Refuses a class in which a user's code could run unseen."""
    is_tuple = issubclass(cls, tuple)
    is_plain = cls.__bases__ == ((tuple,) if is_tuple else (object,))
    for name, member in vars(cls).items():
        if name.startswith("__") and not name.startswith(_HARMLESS):
            function = getattr(member, "__func__", member)
            if isinstance(function, FunctionType):
                home = function.__code__.co_filename
                is_plain &= home == "<string>" or name == "__getnewargs__"
        elif name in field_names(cls) and not is_tuple and hasattr(type(member), "__get__"):
            is_plain &= type(member).__name__ == "member_descriptor"
    if not is_tuple:
        is_plain &= cls.__dataclass_params__.init and all(
            field.init and field._field_type.name == "_FIELD"
            for field in cls.__dataclass_fields__.values()
        )
    if not is_plain:
        raise Unsupported(
            f"the class {cls.__name__} does not compile; a NamedTuple or a dataclass compiles "
            "if it has no base class and no special methods of its own"
        )
    return "tuple" if is_tuple else "record"


def construct(
    b: Builder,
    known: Known,
    arguments: Sequence[Value],
    keywords: dict[str, Value],
    default_of: Callable[[Builder, Known, int | str], Value | None],
) -> Value:
    cls = known.value
    kind, names = kind_of(cls), field_names(cls)
    maker = b.outside.link(known, "attribute", "__new__" if kind == "tuple" else "__init__")
    code = maker.value.__code__
    positional = code.co_varnames[1 : code.co_argcount]
    given = dict(zip(positional, arguments))
    if len(arguments) > len(positional) or any(k in given or k not in names for k in keywords):
        raise Raises(f"{cls.__name__} does not take these arguments")
    given.update(keywords)
    fields = []
    for name in names:
        key = positional.index(name) - len(positional) if name in positional else name
        field = given.get(name) or default_of(b, maker, key)
        if not field:
            raise Raises(f"{cls.__name__} lacks the argument {name}")
        fields.append(field)
    return b.pack(fields, kind, cls)
