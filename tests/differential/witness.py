"""The function under test: it checks each argument against the engine's text, and returns it."""

import atexit
import pickle
from ipaddress import IPv6Address

from agreement import Nanoseconds, agrees, has_default_form

with open("expected.pickle", "rb") as file:
    COLUMNS = pickle.load(file)  # Name, type, each row's node, and whether the form is known.
rows_seen = []
rows_checked = set()
atexit.register(lambda: print("rows", len(rows_seen)))


def check(row, values, default_form=True):
    rows_seen.append(row)
    if row in rows_checked:
        return  # The echo vouches for the second copy.
    rows_checked.add(row)
    for (name, type, nodes, has_form), value in zip(COLUMNS, values):
        wrong_form = default_form and has_form and not has_default_form(type, value)
        if wrong_form or not agrees(value, nodes[row]):
            raise AssertionError(f"{name} is {value!r}, but the engine has {nodes[row]!r}")


def check_columns(rows, columns, default_form=False):
    for row, *values in zip(rows, *columns):
        check(row, values, default_form)


def unwrapped(type):
    return unwrapped(type.children[0]) if type.kind in ("nullable", "wrapper") else type


def from_numpy(value, type):
    """Plain values from NumPy's and pandas's."""
    import numpy as np

    type = unwrapped(type)
    if value is np.ma.masked or value.__class__.__name__ in ("NAType", "NaTType"):
        return None
    if hasattr(value, "to_numpy"):
        value = value.to_numpy()
    if isinstance(value, np.ndarray):
        return [from_numpy(item, type.children[0]) for item in value]
    if isinstance(value, (np.datetime64, np.timedelta64)):
        unit = {"D": 86400 * 10**9, "s": 10**9, "ms": 10**6, "us": 1000, "ns": 1}
        count = int(value.astype("i8")) * unit[np.datetime_data(value.dtype)[0]]
        return Nanoseconds(isinstance(value, np.datetime64), count)
    if isinstance(value, np.bytes_):  # NumPy keeps the padding, but hides it in an element.
        return bytes(value).ljust(int(type.name[len("FixedString(") : -1]), b"\0")
    return value.item() if isinstance(value, np.generic) else value


def from_arrow(scalar, type):
    type = unwrapped(type)
    if not scalar.is_valid:
        return None
    if type.kind in ("datetime", "time"):
        factor = 1000 ** ("ns", "us", "ms", "s").index(scalar.type.unit)
        return Nanoseconds(type.kind == "datetime", scalar.value * factor)
    if type.kind == "array":
        return [from_arrow(item, type.children[0]) for item in scalar.values]
    if type.kind == "tuple":
        return [from_arrow(scalar[i], child) for i, child in enumerate(type.children)]
    if type.kind == "map":
        return [[from_arrow(p[i], type.children[i]) for i in (0, 1)] for p in scalar.values]
    return IPv6Address(scalar.as_py()) if type.kind == "ipv6" else scalar.as_py()


def plain_columns(convert, columns):
    return [[convert(v, type) for v in column] for (_, type, *_), column in zip(COLUMNS, columns)]


# One column is returned as it is. Several are returned as one Tuple.


def row(number, *values):
    check(number, values)
    return values if len(values) > 1 else values[0]


def hinted(number, *values):
    check(number, values, default_form=False)
    return values if len(values) > 1 else values[0]


async def task(number, *values):
    import asyncio

    await asyncio.sleep(0.002 * (-number % 3))
    return row(number, *values)


def table(number, *values):
    check(number, values)
    yield values


def lists(numbers, *columns):
    check_columns(numbers, columns, default_form=True)
    return list(zip(*columns)) if len(columns) > 1 else columns[0]


def numpy(numbers, *columns):
    check_columns(numbers, plain_columns(from_numpy, columns))
    return list(zip(*columns)) if len(columns) > 1 else columns[0]


def arrow(numbers, *columns):
    import pyarrow as pa

    for column in columns:
        column.validate(full=True)
    check_columns(numbers, plain_columns(from_arrow, columns))
    names = [name for name, *_ in COLUMNS]
    return pa.StructArray.from_arrays(columns, names) if len(columns) > 1 else columns[0]


def pandas(numbers, *columns):
    import pandas as pd

    check_columns(numbers, plain_columns(from_numpy, columns))
    frame = {name: column for (name, *_), column in zip(COLUMNS, columns)}
    return pd.DataFrame(frame) if len(columns) > 1 else columns[0]
