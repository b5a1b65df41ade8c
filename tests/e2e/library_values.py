"""What NumPy, pandas, Polars, Arrow and pydantic return, by row or batch, against every type.

This runs inside the worker. Each value has the plain Python values that it means, and must convert
as they do, or be refused where they are. test_results.py holds plain values to the engine.
"""

import warnings
from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal
from uuid import UUID
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
from pydantic import BaseModel, Field, RootModel, computed_field

from _chudf import Codec, ConversionError, parse_type
from chudf import NanoDatetime, NanoTimedelta
from chudf._values.forms import Form

NAN = float("nan")
NEW_YORK = ZoneInfo("America/New_York")
DAY = date(2020, 1, 1)
NAIVE = NanoDatetime.of(datetime(2020, 1, 1), 1)
NAIVE_TICKS = 1577836800 * 10**9 + 1
EVENING = datetime(2019, 12, 31, 19, tzinfo=NEW_YORK)
MIDNIGHT = datetime(2020, 1, 1, tzinfo=NEW_YORK)
SECOND_TIME = datetime(2020, 11, 1, 1, 30, fold=1, tzinfo=NEW_YORK)
TICK = NanoTimedelta.from_nanoseconds(1)
ID = UUID(int=7)
RECORD = {"b": 2, "a": 1}
COLUMNS = {"b": [100, 101], "a": [10, 11]}
ROWS = [{"b": 100, "a": 10}, {"b": 101, "a": 11}]

SCALAR_TYPES = [
    "Bool",
    "Int8",
    "UInt8",
    "Int64",
    "UInt64",
    "Int256",
    "IntervalDay",
    "Float32",
    "Float64",
    "Decimal(18, 2)",
    "String",
    "FixedString(8)",
    "Date",
    "Date32",
    "DateTime",
    "DateTime('Asia/Tokyo')",
    "DateTime64(9)",
    "DateTime64(9, 'Asia/Tokyo')",
    "Time",
    "Time64(9)",
    "UUID",
    "IPv4",
    "IPv6",
    "Enum8('a' = 1, 'b' = 2)",
]
TYPES = [
    *SCALAR_TYPES,
    *(f"Nullable({name})" for name in SCALAR_TYPES),
    *(f"Array({name})" for name in SCALAR_TYPES),
    *(f"Array(Nullable({name}))" for name in SCALAR_TYPES),
    *[
        "LowCardinality(Nullable(String))",
        "Nullable(Nothing)",
        "QBit(Float32, 2)",
        "Array(Array(Int64))",
        "Array(Array(Time64(9)))",
        "Array(Array(UInt8))",
        "Tuple(Int64, Int64)",
        "Tuple(a Int64, b Int64)",
        "Tuple(a Nullable(Float64), b Nullable(Float64))",
        "Tuple(Float64, Float64)",
        "Tuple(String, String)",
        "Tuple(t Time64(9))",
        "Tuple(Array(Int64), Array(Int64))",
        "Tuple(a Array(Int64), b Array(Int64))",
        "Array(Tuple(Int64, Int64))",
        "Array(Tuple(a Int64, b Int64))",
        "Array(Tuple(t Time64(9)))",
        "Map(String, Int64)",
        "Map(String, Array(Int64))",
        "Map(String, Time64(9))",
        "Variant(Int64, String)",
        "Variant(Array(UInt8), Float64)",
        "Variant(Bool, Decimal(18, 2), Float64, Int64)",
        "Variant(Array(Bool), Array(Float64), Array(Int64))",
        "Dynamic",
        "JSON",
    ],
]
ALSO_NESTED = ("Nullable(String)", "Array(Time64(9))", "Tuple(a Int64, b Int64)", "Dynamic")


class Only:
    """A meaning that holds just for the types whose names have one of these parts."""

    def __init__(self, value, *parts):
        self.value, self.parts = value, parts


def record(fields):
    """By name, or by position where the type has no names. It is no list of its names."""
    by_name = ("Tuple(a", "Tuple(t", "Map", "JSON", "Dynamic")
    return [Only(fields, *by_name), Only(tuple(fields.values()), "Tuple(")]


def records(rows):
    by_name = ("Array(Tuple(a", "Array(Tuple(t", "Array(Map", "Array(JSON", "Dynamic")
    return [Only(rows, *by_name), Only([tuple(row.values()) for row in rows], "Array(Tuple(")]


def numpy_values():
    utc = NAIVE.replace(tzinfo=timezone.utc)
    structured = np.array([(100, 10), (101, 11)], [("b", "i8"), ("a", "i8")])
    scalars = [
        *((np.dtype(code).type(1), 1) for code in ("i1", "u1", "i8", "u8")),
        *((np.dtype(code).type(0.5), 0.5) for code in ("f2", "f4", "f8", "g")),
        (np.uint64(2**64 - 1), 2**64 - 1),
        (np.complex128(1), 1j),
        (np.str_("1"), "1"),
        (np.datetime64(NAIVE_TICKS, "ns"), utc),
        (np.datetime64("2020-01-01T00:00:00"), datetime(2020, 1, 1, tzinfo=timezone.utc)),
        (np.datetime64("2020-01-01"), datetime(2020, 1, 1)),
        (np.timedelta64(1, "ns"), TICK),
        (np.timedelta64(1, "s"), timedelta(seconds=1)),
        (np.timedelta64(1, "M"), object()),
        (np.timedelta64(1), object()),
        (np.datetime64("NaT", "ns"), None),
        (np.timedelta64("NaT", "s"), None),
    ]
    for value, meaning in scalars:
        yield value, meaning
        yield np.array(value), meaning
        as_bytes = [Only(b"\x01", "String")] * (value.itemsize == 1)
        yield (
            np.array([value, value]),
            [meaning] * 2,
            *(Only(b"\x01\x01", *m.parts) for m in as_bytes),
        )
    yield np.True_, Only(True, "Bool", "Int", "Float", "Dynamic", "JSON")
    yield np.ma.masked, None
    yield np.ma.array(1, mask=True), None
    yield np.ma.array(1, mask=False), 1
    yield np.ma.array([1, 2], "u1", mask=[0, 1]), [1, None]
    yield np.ma.array(np.array([1, 2], "m8[ns]"), mask=[0, 1]), [TICK, None]
    yield np.array([1.5]), [1.5], Only(1.5, "Float")
    yield np.array([b"a", b"b"]), [b"a", b"b"]
    yield np.array([None, "a"]), [None, "a"]
    yield np.array([[1, 2], [3, 4]]), [[1, 2], [3, 4]]
    yield np.matrix([[1, 2], [3, 4]]), [[1, 2], [3, 4]]
    yield np.array([[1]], "m8[ns]"), [[TICK]]
    yield structured[0], *record(ROWS[0])
    yield structured, *records(ROWS), Only(COLUMNS, "Tuple(a Array")


def pandas_values():
    yield pd.NA, None
    yield pd.NaT, None
    yield pd.Timestamp(NAIVE_TICKS), NAIVE
    yield pd.Timestamp(SECOND_TIME.timestamp(), unit="s", tz=NEW_YORK), SECOND_TIME
    yield pd.Timedelta(1), TICK
    yield pd.Period("2020-01"), object()
    yield pd.Interval(1, 2), object()
    for series, *meanings in [
        (pd.Series([1, 2], dtype="u1"), [1, 2]),
        (pd.Series([1, None], dtype="Int64"), [1, None]),
        (pd.Series([1, None], dtype="int64[pyarrow]"), [1, None]),
        (pd.Series([True, None], dtype="boolean"), [True, None]),
        (pd.Series([1.0, 2.0]).shift(1), [None, 1.0], [NAN, 1.0]),
        (pd.Series([Decimal("NaN"), Decimal(1)]), [None, Decimal(1)], [NAN, Decimal(1)]),
        (pd.Series(["a", None]), ["a", None]),
        (pd.Series(["a", None], dtype="category"), ["a", None]),
        (pd.Series([pd.Timestamp(NAIVE_TICKS), None]), [NAIVE, None]),
        (pd.Series([EVENING]), [EVENING]),
        (pd.Series([MIDNIGHT, MIDNIGHT]), [MIDNIGHT, MIDNIGHT]),
        (pd.Series(pd.to_timedelta([1, None])), [TICK, None]),
        (pd.Series(pd.arrays.ArrowExtensionArray(pa.array([1], pa.time64("ns")))), [TICK]),
    ]:
        for column in (series, series.array, pd.Index(series)):
            yield column, *meanings
    yield pd.MultiIndex.from_tuples([(1, 2)]), [(1, 2)]
    yield pd.Series(RECORD), Only(RECORD, "Tuple(a", "Map", "JSON", "Dynamic"), [2, 1]
    yield (
        pd.Series({"a": NAN, "b": 1.0}),
        Only({"a": None, "b": 1.0}, "Tuple(a", "JSON", "Dynamic"),
        [None, 1.0],
        [NAN, 1.0],
    )


def polars_and_arrow_values():
    zoned = pa.timestamp("us", "America/New_York")
    nanosecond = pa.time64("ns")
    for array, values in [
        (pa.array([1, None], pa.uint8()), [1, None]),
        (pa.array([0.5, NAN]), [0.5, NAN]),
        (pa.array([True, None]), [True, None]),
        (pa.array(["a", None]), ["a", None]),
        (pa.array([b"a", b"\xff"]), [b"a", b"\xff"]),
        (pa.array(["a", None]).dictionary_encode(), ["a", None]),
        (pa.array([Decimal("1.25")]), [Decimal("1.25")]),
        (pa.array([DAY, None]), [DAY, None]),
        (pa.array([NAIVE_TICKS, None], pa.timestamp("ns")), [NAIVE, None]),
        (pa.array([EVENING], zoned), [EVENING]),
        (pa.array([MIDNIGHT], zoned), [MIDNIGHT]),
        (pa.array([int(SECOND_TIME.timestamp()) * 10**6], zoned), [SECOND_TIME]),
        (pa.array([1, None], nanosecond), [TICK, None]),
        (pa.array([time(0, 0, 1)], pa.time32("s")), [timedelta(seconds=1)]),
        (pa.array([1], pa.duration("ns")), [TICK]),
        (pa.array([[1, 2], [3, 4]]), [[1, 2], [3, 4]]),
        (pa.array([[1]], pa.list_(nanosecond)), [[TICK]]),
        (pa.array([[1]], pa.list_(nanosecond, 1)), [[TICK]]),
        (pa.nulls(1), [None]),
    ]:
        for column in (array, pa.chunked_array([array[:1], array[1:]]), pl.Series(array)):
            yield column, values
        yield from zip(array, values)
    for array, rows in [
        (pa.array(ROWS, pa.struct(dict.fromkeys(COLUMNS, pa.int64()))), ROWS),
        (pa.array([{"t": 1}], pa.struct([("t", nanosecond)])), [{"t": TICK}]),
    ]:
        yield array, *records(rows)
        yield pl.Series(array), *records(rows)
        yield array[0], *record(rows[0])
    yield (
        pa.scalar([("k", 1)], pa.map_(pa.string(), nanosecond)),
        Only({"k": TICK}, "Map", "JSON", "Dynamic"),
    )
    maps = pl.Series(pa.array([[("k", 1)]], pa.map_(pa.string(), nanosecond)))
    if not isinstance(maps.dtype, pl.List):  # Older Polars makes a list of records of a map.
        yield (
            maps,
            Only([{"k": TICK}], "Map", "Array(JSON", "Dynamic"),
            Only([[("k", TICK)]], "Array(Array"),
        )
    tensor = np.array([[[1, 2], [3, 4]]]).transpose(0, 2, 1)
    yield pa.FixedShapeTensorArray.from_numpy_ndarray(tensor)[0], [[1, 3], [2, 4]]
    months = pl.Series(pa.array(pd.period_range("2020-01", periods=1, freq="M")))
    if months.dtype != pl.Int64:  # Older Polars itself keeps only the numbers.
        yield months, object()
    yield pa.scalar(ID.bytes, pa.uuid()), ID
    yield pa.array(pd.period_range("2020-01", periods=1, freq="M"))[0], object()
    yield pa.DictionaryArray.from_arrays([0], pa.array([None], pa.string()))[0], None
    yield pa.RunEndEncodedArray.from_arrays([2], [1]), [1, 1]
    yield (
        pa.py_buffer(b"ab"),
        Only(b"ab", "String", "Variant"),
        Only([97, 98], "Array", "QBit", "Tuple"),
    )
    for frame in (pd.DataFrame, pl.DataFrame, pa.table, pa.record_batch):
        by_name = Only(COLUMNS, "Tuple(a", "Map", "JSON")
        yield frame(COLUMNS), Only(ROWS, "Array(Tuple(a"), records(ROWS)[1], by_name


class Loose(BaseModel, extra="allow"):
    b: int
    hidden: int = Field(0, exclude=True)


class Computed(BaseModel):
    b: int

    @computed_field
    def a(self) -> int:
        return 1


def pydantic_values():
    for model in (Loose(**RECORD), Computed(b=2)):
        yield model, *record(RECORD)
    for root in (1, None, [1, 2], RECORD):
        yield RootModel(root), root


class Foreign:
    """Offers only the PyCapsule interface, as the tables and columns of other libraries do."""

    def __init__(self, stream):
        self.stream = stream

    def __arrow_c_stream__(self, requested_schema=None):
        return self.stream.__arrow_c_stream__(requested_schema)


def long_columns():
    """Each has a type that a batch could copy whole, and values that some types must refuse."""
    for code in ("i1", "u1", "i4", "i8", "u8"):
        for values in ([0, 1], [int(np.iinfo(code).min), int(np.iinfo(code).max)]):
            yield np.array(values, code), values
    for code in ("f4", "f8"):
        for values in ([1.0, -2.0], [0.5, float("inf")], [2.0**63, 1.0]):
            yield np.array(values, code), values
    yield np.array([1e300]), [1e300]
    yield np.array([2**53 + 1]), [2**53 + 1]
    yield np.array([b"12345678", b"a"]), [b"12345678", b"a"]
    yield np.array(["a", "b"]), ["a", "b"]
    yield np.array([1000, -1000], "m8[ms]"), [timedelta(seconds=1), timedelta(seconds=-1)]


def frame_rows(rows):
    """In a batch, a frame's row may also be an Array, as a matrix's is."""
    as_arrays = Only([list(row.values()) for row in rows], "Array(Array(", "QBit")
    return [*records(rows), as_arrays]


def batch_values(row_cases):
    """A meaning is a list of the rows, and Only speaks of the Array of them."""
    for value, *meanings in row_cases:
        if isinstance(value, (pa.Scalar, pa.Buffer, np.void, BaseModel)):
            yield value, None  # One value is no column, whatever it holds.
        elif not isinstance(value, (pd.DataFrame, pl.DataFrame, pa.Table, pa.RecordBatch)):
            yield value, *(m for m in meanings if isinstance(getattr(m, "value", m), list))
    for array, values in long_columns():
        yield array, values
        yield array[::-1], values[::-1]
        yield array.astype(array.dtype.newbyteorder()), values
        yield np.ma.array(array, mask=[1] + [0] * (len(array) - 1)), [None, *values[1:]]
        for make in (pd.Series, pl.Series, pa.array):
            yield make(array), values
    for array, values in [
        (pa.array([0, 86400, -1], pa.timestamp("s", "UTC")), [0, 86400, -1]),
        (pa.array([86400_000], pa.timestamp("ms", "UTC")), [86400]),
    ]:
        yield array, [datetime.fromtimestamp(value, timezone.utc) for value in values]
    yield pa.array([date(1900, 1, 1), DAY]), [date(1900, 1, 1), DAY]
    yield pa.array([[0], [1, 2], [3, 4]])[1:], [[1, 2], [3, 4]]
    yield (
        pa.array(["x", "a", "a string of over twelve bytes"], pa.string_view())[1:],
        ["a", "a string of over twelve bytes"],
    )
    yield pl.Series(["b", "a"], dtype=pl.Enum(["b", "a"])), ["b", "a"]
    yield pl.Series([ID], dtype=pl.Object), [ID]
    yield pd.to_datetime(pd.Series(["2020-01-01"])), [datetime(2020, 1, 1)]
    yield (
        np.array([[1.5], [2.5]]),
        [[1.5], [2.5]],
        Only([1.5, 2.5], "Array(Float", "(Nullable(Float", "Variant"),
    )
    for frame in (pd.DataFrame, pl.DataFrame, pa.table, lambda data: Foreign(pa.table(data))):
        yield frame(COLUMNS), *frame_rows(ROWS)
        yield (
            frame({"a": [1], "c": [2]}),
            *frame_rows([{"a": 1, "c": 2}])[::2],
            Only([(1, 2)], "(Tuple(Int", "(Tuple(Float"),
        )
        yield frame({"parts": [["a", "b"]]}), Only([["a", "b"]], "Array(Array", "Dynamic")
    yield (
        pd.DataFrame({"a": [NAN], "b": [1.0]}),
        *frame_rows([{"a": None, "b": 1.0}]),
        *frame_rows([{"a": NAN, "b": 1.0}]),
    )
    yield Foreign(pa.chunked_array([[1], [None]])), [1, None]


def outcome(codec, value, encoder=None):
    """What the engine would get, spelt so that equal values are equal, or None if it is refused."""
    try:
        return spelt(codec.decode((encoder or codec).encode(value)))
    except ConversionError:
        return None


def spelt(value):
    if isinstance(value, dict):
        return repr({key: spelt(item) for key, item in value.items()})
    if isinstance(value, (list, tuple)):
        return repr([spelt(item) for item in value])
    if isinstance(value, datetime):
        return NanoDatetime.of(value).astimezone(timezone.utc).isoformat()
    return str(value) if isinstance(value, timedelta) else repr(value)


def fault(codec, name, value, meanings, place=lambda value: value, encoder=None):
    meanings = [
        meaning.value if isinstance(meaning, Only) else meaning
        for meaning in meanings
        if not isinstance(meaning, Only) or any(part in name for part in meaning.parts)
    ]
    right = next(filter(None, (outcome(codec, place(m)) for m in meanings)), None)
    try:
        got = outcome(codec, place(value), encoder)
    except Exception as error:
        got = f"raises {error!r}"
    if got != right:
        shown = " ".join(repr(value).split())[:150]
        return f"{type(value).__name__} {shown} as {name}: {got}, not {right}"


def faults_by_row(cases):
    for name in TYPES:
        codec, nested = (Codec(parse_type(each)) for each in (name, f"Map(String, Array({name}))"))
        for value, *meanings in cases:
            yield fault(codec, name, value, meanings)
            if name in ALSO_NESTED:
                yield fault(nested, name, value, meanings, lambda value: {"k": [value]})


def faults_in_batches(cases):
    """This form encodes an Array as a batch is encoded, so that one worker can try every type."""
    for name in (f"Array({name})" for name in TYPES):
        type = parse_type(name)
        codec, batch = Codec(type), Codec(type, Form("columns", target=([], False)))
        for value, *meanings in cases:
            yield fault(codec, name, value, meanings, encoder=batch)


def faults():
    warnings.simplefilter("ignore", PendingDeprecationWarning)
    cases = [*numpy_values(), *pandas_values(), *polars_and_arrow_values(), *pydantic_values()]
    return filter(None, [*faults_by_row(cases), *faults_in_batches([*batch_values(cases)])])
