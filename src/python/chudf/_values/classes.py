"""Tells the classes of libraries and records by name, so that no library is imported to compare."""

from __future__ import annotations

from _chudf import CLASS_KINDS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable

# The nearest of a class's bases that is listed gives its role. "" is the role of ordinary classes.
_ROLES = {
    "builtins.str": "",
    "builtins.bytes": "",
    "chudf.Tagged": "tagged",
    "chudf.MissingFloat": "missing",
    "chudf.Fields": "fields",
    "pydantic.BaseModel": "model",
    "pydantic.RootModel": "root_model",
    "numpy.bool": "numpy_bool",
    "numpy.bool_": "numpy_bool",
    "numpy.integer": "",
    "numpy.floating": "",
    "numpy.timedelta64": "numpy_time",
    "numpy.datetime64": "numpy_time",
    "numpy.complexfloating": "numpy_complex",
    "numpy.MaskedConstant": "missing",
    "numpy.matrix": "numpy_matrix",
    "numpy.ndarray": "numpy_array",
    "numpy.void": "numpy_array",
    "pandas.NAType": "missing",
    "pandas.NaTType": "missing",
    "pandas.Series": "pandas_series",
    "pandas.Index": "pandas_column",
    "pandas.ExtensionArray": "pandas_column",
    "pandas.DataFrame": "pandas_frame",
    "polars.Series": "polars_column",
    "polars.DataFrame": "polars_frame",
    "pyarrow.Scalar": "arrow_scalar",
    "pyarrow.Array": "arrow_column",
    "pyarrow.ChunkedArray": "arrow_column",
    "pyarrow.Table": "arrow_frame",
    "pyarrow.RecordBatch": "arrow_frame",
}
FRAMES = ("pandas_frame", "polars_frame", "arrow_frame")
# The classes that always stand for one ClickHouse type, in a hint or as a Dynamic value.
_SCALAR_TYPES = {
    "builtins.bool": "Bool",
    "builtins.float": "Float64",
    "builtins.str": "String",
    "builtins.bytes": "String",
    "uuid.UUID": "UUID",
    "ipaddress.IPv4Address": "IPv4",
    "ipaddress.IPv6Address": "IPv6",
}
_MOST_CLASSES = 1024


class ByClass(dict):  # type: ignore[type-arg]
    """Remembers a function's answer for each class. Code may make a class for each row."""

    def __init__(self, function: Callable[[type], Any]) -> None:
        self._function = function

    def __missing__(self, cls: type) -> Any:
        if len(self) >= _MOST_CLASSES:
            self.clear()
        answer = self[cls] = self._function(cls)
        return answer


def qualified(thing: Any) -> str:
    """The top-level package and the name, since libraries move classes between their modules."""
    name = getattr(thing, "__name__", None) or getattr(thing, "_name", "")
    return f"{str(getattr(thing, '__module__', '')).partition('.')[0]}.{name}"


def _nearest(table: dict[str, str], cls: type) -> str | None:
    return next((table[name] for name in map(qualified, cls.__mro__) if name in table), None)


def _role(cls: type) -> str:
    role = _nearest(_ROLES, cls)
    if role is not None:
        return role
    if hasattr(cls, "__dataclass_fields__"):
        return "dataclass"
    if hasattr(cls, "__arrow_c_stream__") or hasattr(cls, "__arrow_c_array__"):
        return "arrow_producer"
    return "other_frame" if cls.__name__ == "DataFrame" else ""


ROLES = ByClass(_role)
SCALAR_TYPES = ByClass(lambda cls: _nearest(_SCALAR_TYPES, cls))


def kind_code(cls: type) -> int:
    """The ClassKind of values/classes.h. C knows a few roles, and takes the rest as wrappers."""
    return CLASS_KINDS.get(ROLES[cls] or "ordinary", CLASS_KINDS["wrapper"])


def is_wrapper(cls: type) -> bool:
    return kind_code(cls) >= CLASS_KINDS["numpy_array"]


def is_model(cls: type) -> bool:
    return ROLES[cls] in ("model", "root_model")


def model_fields(model: Any) -> dict[str, Any]:
    """What pydantic knows of each field. Version 1 has only the second name."""
    fields: dict[str, Any] = getattr(model, "model_fields", None) or {}
    return fields if hasattr(model, "model_fields") else model.__fields__


def _record_fields(cls: Any) -> tuple[str, ...] | None:
    if is_model(cls):
        return tuple(model_fields(cls))
    if hasattr(cls, "__dataclass_fields__"):
        from dataclasses import fields

        return tuple(field.name for field in fields(cls))
    return getattr(cls, "_fields", None)


_FIELDS = ByClass(_record_fields)


def record_fields(cls: type) -> tuple[str, ...] | None:
    """The names in a dataclass, a pydantic model or a NamedTuple, in order. None for any other."""
    names: tuple[str, ...] | None = _FIELDS[cls]
    return names


def record_items(record: Any) -> dict[str, Any] | None:
    """All that a record holds, by name. For a model that is what it would dump."""
    cls = type(record)
    names = _FIELDS[cls]
    if names is None:
        return None
    if is_model(cls):
        fields = model_fields(cls)
        names = [name for name in names if getattr(fields[name], "exclude", None) is not True]
        names += getattr(cls, "model_computed_fields", ())
    extra = getattr(record, "__pydantic_extra__", None) or {}
    return {**{name: getattr(record, name) for name in names}, **extra}


def field_values(record: object) -> tuple[Any, ...]:
    if is_model(type(record)):
        return tuple((record_items(record) or {}).values())
    return tuple([getattr(record, name) for name in _FIELDS[type(record)]])
