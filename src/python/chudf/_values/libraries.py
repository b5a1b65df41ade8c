"""Takes the plain values out of those of NumPy, pandas, Polars and Arrow, one level at a time.

The converters call this for a value whose protocols would mislead them. What it returns may hold
more such values, which come back here with their own types.
"""

from __future__ import annotations

from collections.abc import Mapping

from _chudf import ConversionError, Type, summarize
from chudf._values.classes import FRAMES, ROLES, qualified, record_items
from chudf._values.library_columns import (
    Fields,
    arrow_scalar,
    column_values,
    frame_columns,
    to_pyarrow,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any, Callable, NoReturn

_ARRAYS = ("array", "qbit")
_CONTAINERS = (*_ARRAYS, "tuple", "map")


def _refuse(value: object, type: Type | None, reason: str = "") -> NoReturn:
    problem = f"does not fit {type.name[:200]}" if type else "gives no ClickHouse type"
    # A column or a frame prints as a table, which says less in one line than its class does.
    is_table = ROLES[value.__class__].endswith(("_series", "_column", "_frame"))
    subject = f"a {qualified(value.__class__)}" if is_table else summarize(value)
    raise ConversionError(f"{subject} {problem}{': ' * bool(reason)}{reason}")


def _inner(type: Type) -> Type:
    """Without the wrappers that only add NULL."""
    while type.kind in ("nullable", "low_cardinality", "variant") and len(type.children) == 1:
        type = type.children[0]
    return type


def _to_dict(value: object, type: Type | None, pairs: Iterable[tuple[Any, Any]]) -> dict[Any, Any]:
    found = {}
    for key, item in pairs:
        if key in found:
            _refuse(value, type, f"it has the name {summarize(key)} twice")
        found[key] = item
    return found


def _fields(fields: Fields, type: Type | None) -> Any:
    kind = type.kind if type else "json"
    if kind == "map" or (fields.is_map and kind in _ARRAYS):
        return fields.pairs
    if type and kind == "tuple" and not type.names and not fields.is_map:
        return tuple([item for _, item in fields.pairs])
    if kind not in ("tuple", "json"):
        _refuse(fields, type)
    if fields.is_map:
        return _to_dict(fields, type, [(natural(key), item) for key, item in fields.pairs])
    return _to_dict(fields, type, fields.pairs)


def _numpy_array(array: Any, type: Type | None) -> Any:
    names = array.dtype.names
    if array.ndim == 0 and names:
        return Fields([(name, array[name]) for name in names])
    if array.ndim == 0:
        item = array.item() if array.dtype.kind == "V" else array[()]
        # Only an array of objects can hold another array, and it might hold itself.
        return None if ROLES[item.__class__] == "numpy_array" else item
    if type is None:
        return list(array)
    if type.kind == "map" and (names or array.ndim > 1):
        return [tuple(pair) for pair in array]
    if type.kind == "map":
        return list(array)
    if type.kind == "float" and array.size == 1 and array.dtype.kind in "biuf":
        return array.flat[0]  # Such as a model's prediction for one row.
    return None


def _numpy_time(value: Any, type: Type | None) -> Any:
    """The converters of times read these themselves, so no other type gets more than a refusal."""
    from chudf._values.times import as_moment, as_span

    return None if type else as_moment(value) if value.dtype.kind == "M" else as_span(value)


def _column(column: Any, type: Type | None) -> Any:
    if type and type.kind in _ARRAYS:
        return column_values(column, type.children[0])
    return column_values(column) if type is None or type.kind in _CONTAINERS else None


def _series(series: Any, type: Type | None) -> Any:
    """A pandas Series is also a mapping from its index, as a frame's row is."""
    is_counted = series.index.__class__.__name__ == "RangeIndex"
    if type and (type.kind in ("map", "json") or (type.names and not is_counted)):
        values = column_values(series, type.children[1] if type.kind == "map" else None)
        return Fields(list(zip(column_values(series.index), values)))
    return _column(series, type)


def _frame(frame: Any, type: Type | None) -> Any:
    if type and type.kind in _ARRAYS and _inner(type.children[0]).kind == "tuple":
        return frame_rows(frame, _inner(type.children[0]))
    if type and (type.kind in ("map", "json") or type.names):
        return Fields(frame_columns(frame))
    return _other_frame(frame, type)


def _other_frame(frame: Any, type: Type | None) -> NoReturn:
    _refuse(frame, type, "it is a table; return its rows as a list, or one of its columns")


def _root(model: Any, type: Type | None) -> Any:
    """A RootModel stands for its root, but as a hint it gives a Tuple with that one field."""
    return {"root": model.root} if type and type.names == ("root",) else model.root


_UNWRAPPERS: dict[str, Callable[[Any, Type | None], Any]] = {
    "fields": _fields,
    "root_model": _root,
    "numpy_array": _numpy_array,
    "numpy_matrix": lambda matrix, _: matrix.A,
    "numpy_time": _numpy_time,
    "numpy_complex": lambda number, _: complex(number),
    "arrow_scalar": lambda scalar, _: arrow_scalar(scalar),
    "arrow_producer": lambda producer, _: to_pyarrow(producer),
    "pandas_series": _series,
    "pandas_column": _column,
    "polars_column": _column,
    "arrow_column": _column,
    "pandas_frame": _frame,
    "polars_frame": _frame,
    "arrow_frame": _frame,
    "other_frame": _other_frame,
}
WRAPPERS = _UNWRAPPERS.keys()


def unwrap(value: Any, type: Type | None) -> Any:
    """What a wrapper holds, shaped for `type`. Without a type, it has its most natural shape."""
    unwrapper = _UNWRAPPERS.get(ROLES[value.__class__])
    plain = unwrapper(value, type) if unwrapper and not is_missing(value) else None
    return _refuse(value, type) if plain is None else plain


def natural(value: Any) -> Any:
    """Any value without its outer wrappers."""
    while not is_missing(value):
        if ROLES[value.__class__] not in WRAPPERS:
            return value
        value = unwrap(value, None)
    return None


def is_missing(value: Any) -> bool:
    role = ROLES[value.__class__]
    if role == "numpy_time":
        return bool(value != value)
    if role == "arrow_scalar":
        # A valid entry of a dictionary, a union or a run can itself be null.
        inner: Any = getattr(value, "value", 0) if value.is_valid else None
        return inner is None or (ROLES[inner.__class__] == role and is_missing(inner))
    if role == "root_model":
        return value.root is None or is_missing(value.root)
    if role == "numpy_array" and value.ndim == 0 and not value.dtype.names:
        item = value[()]
        return item is None or (ROLES[item.__class__] != role and is_missing(item))
    return bool(role == "missing")


def named_items(value: Any) -> dict[Any, Any] | None:
    """The dict that a wrapper or a record stands for, if it has names."""
    role = ROLES[value.__class__]
    if role == "root_model":
        return named_items(value.root)
    if role not in WRAPPERS:
        return dict(value) if isinstance(value, Mapping) else record_items(value)
    if role == "pandas_series" and len(value) and all(isinstance(k, str) for k in value.index):
        return _to_dict(value, None, zip(value.index, column_values(value)))
    if role in FRAMES:
        return _to_dict(value, None, frame_columns(value))
    is_scalar = role in ("arrow_scalar", "fields") or (role == "numpy_array" and value.ndim == 0)
    plain = natural(value) if is_scalar else None
    return plain if isinstance(plain, dict) else None


class ShapeError(ConversionError):
    """A batch's result is wrong as a whole, which no on_error answers."""

    has_wrong_shape = True


def mismatch(columns: list[tuple[Any, Any]], type: Type) -> ShapeError:
    names = [str(name) for name, _ in columns]
    wanted = type.names or names
    # With many columns, the differences would be lost in the two lists.
    details = {
        "missing": [name for name in wanted if name not in names],
        "unexpected": [name for name in names if name not in wanted],
        "repeated": sorted({name for name in names if type.names and names.count(name) > 1}),
    }
    told = "".join(f"; {label}: {', '.join(each)[:100]}" for label, each in details.items() if each)
    listed = ", ".join(names)[:150]
    return ShapeError(f"the frame's columns ({listed}) do not match {type.name[:150]}{told}")


def tuple_columns(frame: Any, row: Type) -> list[Any]:
    """In the order of a Tuple. They match by name if it has names, and else by position."""
    columns = frame_columns(frame)
    by_name = dict(columns)
    if not columns and not len(frame):  # Such as DataFrame([]), where no row gave it columns.
        return []
    if len(columns) != len(row.children) or (row.names and by_name.keys() != set(row.names)):
        raise mismatch(columns, row)
    return [by_name[name] for name in row.names] if row.names else [item for _, item in columns]


def frame_rows(frame: Any, row: Type) -> list[tuple[Any, ...]]:
    return list(zip(*map(column_values, tuple_columns(frame, row), row.children)))


def is_row(value: Any) -> bool:
    """Whether a wrapper that a table function yields is a row of values, and not just one value."""
    role = ROLES[value.__class__]
    if role == "numpy_array":  # An array of bytes is a String.
        return bool(value.dtype.names or (value.ndim == 1 and value.dtype.char not in "bB"))
    if role == "arrow_scalar":
        return hasattr(value, "values")
    if role == "root_model":
        return isinstance(value.root, (tuple, list, dict)) or named_items(value) is not None
    return role in ("fields", "pandas_series") or role.endswith("_column")


def holds_rows(value: Any, row: Type) -> bool:
    """Whether a wrapper that a table function yields is many rows. `row` is the type of each."""
    role = ROLES[value.__class__]
    if role == "arrow_producer":
        return row.kind not in _ARRAYS
    if role not in FRAMES:
        return False
    if row.kind not in (*_ARRAYS, "map", "json"):
        return True
    # The table's only column could hold the whole frame as one value.
    names = [name for name, _ in frame_columns(value)]
    fields = _inner(row.children[0]).names if row.kind in _ARRAYS else None
    return len(names) == 1 and names[0] not in (fields or ())


def table_rows(result: Any, row: Type) -> Any:
    """What a table function would have yielded in place of returning this wrapper."""
    if hasattr(result.__class__, "read_next_batch"):
        return (batch for batch in result)
    return [result] if holds_rows(result, row) else natural(result)
