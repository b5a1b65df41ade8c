"""Takes a type hint apart. Classes are told by name, so that no module is imported to compare."""

from __future__ import annotations

import sys

from _chudf import UsageError
from chudf._values.classes import SCALAR_TYPES, is_model, model_fields, qualified, record_fields

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# The first that a class or one of its bases matches gives the kind.
_KINDS = {
    "enum.Enum": "enum",
    "builtins.bool": "bool",
    "builtins.int": "int",
    "builtins.float": "float",
    "builtins.str": "str",
    "builtins.bytes": "bytes",
    "builtins.NoneType": "none",
    "builtins.list": "list",
    "builtins.tuple": "tuple",
    "builtins.set": "set",
    "builtins.frozenset": "frozenset",
    "builtins.dict": "dict",
    "collections.Mapping": "dict",
    "collections.Set": "set",
    "collections.Collection": "list",
    "collections.Iterator": "iterator",
    "collections.AsyncIterator": "iterator",
    "collections.Iterable": "iterable",
    "collections.AsyncIterable": "iterator",
    "datetime.datetime": "datetime",
    "datetime.date": "date",
    "datetime.timedelta": "timedelta",
    "datetime.time": "timedelta",
    "decimal.Decimal": "decimal",
    "chudf.Tagged": "tagged",
    "numpy.ndarray": "numpy",
    "numpy.generic": "numpy_scalar",
    "pyarrow.Array": "arrow",
    "pyarrow.ChunkedArray": "arrow",
    "pandas.Series": "pandas",
    "polars.Series": "polars",
    "pandas.DataFrame": "frame",
    "polars.DataFrame": "frame",
    "pyarrow.Table": "frame",
    "pyarrow.RecordBatch": "frame",
}
# Of a record's fields. They say nothing of the type.
_QUALIFIERS = ("Final", "ReadOnly", "Required")


def evaluate(text: str, scope: dict[str, Any]) -> Any:
    source: Any = text
    try:
        if sys.version_info < (3, 10) and "|" in text:
            from chudf._hints.old_unions import compile_with_unions

            source = compile_with_unions(text)
        return eval(source, scope)
    except Exception as error:
        raise UsageError(
            f"cannot read the type hint {text!r} ({type(error).__name__}: {error}); "
            "what a hint names must be imported when the function loads"
        ) from None


def _substitute(alias: Any, arguments: tuple[Any, ...]) -> Any:
    """The value of `type Alias[T] = ...`."""
    return alias.__value__[arguments] if arguments else alias.__value__


class Hint:
    """Annotated may name a ClickHouse type, `declared`, or the record of a frame's `row`.

    `optional` tells of `| None`.
    """

    def __init__(self, hint: Any, scope: dict[str, Any]) -> None:
        self.scope = scope
        self.declared: str | None = None
        self.row: Hint | None = None
        self.optional = False
        self.arguments: tuple[Any, ...] = ()
        self.origin: Any = None
        self.kind = ""
        while not self.kind:
            hint = self._unwrap(hint)

    def _unwrap(self, hint: Any) -> Any:
        """Returns the hint inside a wrapper, or sets `kind`."""
        if isinstance(hint, str):
            return evaluate(hint, self.scope)
        if hasattr(hint, "__forward_arg__"):
            return hint.__forward_arg__
        if hasattr(hint, "__supertype__"):
            return hint.__supertype__
        if hasattr(hint, "__metadata__"):
            names = [item for item in hint.__metadata__ if isinstance(item, str)]
            self.declared = self.declared or (names[-1] if names else None)
            classes = [
                Hint(item, self.scope) for item in hint.__metadata__ if isinstance(item, type)
            ]
            rows = [item for item in classes if item.kind in ("record", "typed_dict")]
            self.row = self.row or (rows[-1] if rows else None)
            return hint.__origin__
        self.origin = getattr(hint, "__origin__", type(None) if hint is None else hint)
        self.arguments = tuple(getattr(hint, "__args__", []))
        if type(self.origin).__name__ == "TypeAliasType":
            return _substitute(self.origin, self.arguments)
        if self.arguments and getattr(self.origin, "_name", None) in _QUALIFIERS:
            return self.arguments[0]
        # A key that is left out gives NULL, and NULL comes in as None.
        if self.may_be_left_out and Hint(self.arguments[0], self.scope).optional:
            return self.arguments[0]
        if type(hint).__name__ == "UnionType" or qualified(self.origin) == "typing.Union":
            others = tuple(item for item in self.arguments if item is not type(None))
            self.optional = self.optional or len(others) < len(self.arguments)
            if len(others) == 1:
                return others[0]
            self.kind, self.arguments = "union", others
        else:
            self.kind = self._kind()
        return None

    def _kind(self) -> str:
        name = qualified(self.origin)
        if name in ("typing.Any", "builtins.object"):
            return "any"
        if name == "typing.Literal":
            return "literal"
        if isinstance(self.origin, type) and record_fields(self.origin) is not None:
            return "record"
        if hasattr(self.origin, "__total__"):
            return "typed_dict"
        bases = {qualified(base) for base in getattr(self.origin, "__mro__", ())}
        other = (
            "scalar" if isinstance(self.origin, type) and SCALAR_TYPES[self.origin] else "unknown"
        )
        return next((kind for base, kind in _KINDS.items() if base in bases), other)

    def __str__(self) -> str:
        return str(getattr(self.origin, "__name__", self.origin))

    def argument(self, index: int) -> Hint | None:
        if index >= len(self.arguments) or type(self.arguments[index]).__name__ == "TypeVar":
            return None
        return Hint(self.arguments[index], self.scope)

    def each_argument(self) -> list[Hint]:
        return [Hint(argument, self.scope) for argument in self.arguments if argument != ()]

    @property
    def may_be_left_out(self) -> bool:
        return getattr(self.origin, "_name", None) == "NotRequired"

    @property
    def is_masked(self) -> bool:
        return qualified(self.origin) == "numpy.MaskedArray"

    @property
    def is_fixed_tuple(self) -> bool:
        return self.kind == "tuple" and bool(self.arguments) and self.arguments[-1] is not ...

    def fields(self) -> dict[str, Hint | None]:
        """Of a dataclass, a pydantic model, a NamedTuple or a TypedDict, in order."""
        hints = {}
        for base in reversed(self.origin.__mro__):
            module = sys.modules.get(base.__module__)
            for name, hint in getattr(base, "__annotations__", {}).items():
                hints[name] = hint, vars(module) if module else self.scope
        if is_model(self.origin):
            # pydantic 2 has resolved the hints, with a generic model's arguments filled in.
            for name, field in model_fields(self.origin).items():
                if hasattr(field, "rebuild_annotation") and name in hints:
                    hints[name] = field.rebuild_annotation(), hints[name][1]
        names = record_fields(self.origin) or (hints if self.kind == "typed_dict" else ())
        return {name: Hint(*hints[name]) if name in hints else None for name in names}
