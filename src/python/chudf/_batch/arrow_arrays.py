"""Arrow arrays and tables."""

from __future__ import annotations

import pyarrow as pa

from _chudf import Type
from chudf._batch import CAPSULES, LIST
from chudf._batch.capsules import Exported, Imported, export_form
from chudf._values.library_columns import column_values

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from chudf._batch import Reader
    from chudf._batch.results import Unpacked
    from chudf._values.forms import Binding


def reader(column: Binding) -> Reader:
    if column.form:  # That of a frame's field of bytes.
        return lambda values: pa.array(values, pa.binary()), LIST
    column.form = export_form(column.type, "Arrow", widest_decimal=32)
    return lambda *capsules: pa.array(Exported(*capsules)), CAPSULES


def frame(kind: Any, columns: dict[str, Any]) -> Any:
    return kind.from_pydict(columns)


def unpack(array: Any, type: Type) -> Unpacked:
    is_dictionary = pa.types.is_dictionary(array.type)
    if is_dictionary and pa.types.is_string(array.type.value_type):
        array = array.cast(pa.large_string())
    return Imported(array, lambda: column_values(array))
