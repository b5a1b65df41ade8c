"""What NumPy, pandas, Polars, Arrow and pydantic can return by row, against every type.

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
        "Variant(Array(Bool), Array(Int64))",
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
    by_name = ("Array(Tuple(a", "Array(Tuple(t", "Dynamic")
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
        (pa.array(ROWS), ROWS),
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
    yield maps, Only([{"k": TICK}], "Map", "Dynamic"), Only([[("k", TICK)]], "Array(Array")
    tensor = np.array([[[1, 2], [3, 4]]]).transpose(0, 2, 1)
    yield pa.FixedShapeTensorArray.from_numpy_ndarray(tensor)[0], [[1, 3], [2, 4]]
    yield pl.Series(pa.array(pd.period_range("2020-01", periods=1, freq="M"))), object()
    yield pa.scalar(ID.bytes, pa.uuid()), ID
    yield pa.array(pd.period_range("2020-01", periods=1, freq="M"))[0], object()
    yield pa.DictionaryArray.from_arrays([0], pa.array([None], pa.string()))[0], None
    yield pa.RunEndEncodedArray.from_arrays([2], [1]), [1, 1]
    yield pa.py_buffer(b"ab"), Only(b"ab", "String"), Only([97, 98], "Array", "QBit", "Tuple")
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


def outcome(codec, value):
    """What the engine would get, spelt so that equal values are equal, or None if it is refused."""
    try:
        return spelt(codec.decode(codec.encode(value)))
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


def faults():
    warnings.simplefilter("ignore", PendingDeprecationWarning)
    cases = [*numpy_values(), *pandas_values(), *polars_and_arrow_values(), *pydantic_values()]
    for name in TYPES:
        places = [(Codec(parse_type(name)), lambda value: value)]
        if name in ALSO_NESTED:
            nested = Codec(parse_type(f"Map(String, Array({name}))"))
            places.append((nested, lambda value: {"k": [value]}))
        for value, *meanings in cases:
            meanings = [
                meaning.value if isinstance(meaning, Only) else meaning
                for meaning in meanings
                if not isinstance(meaning, Only) or any(part in name for part in meaning.parts)
            ]
            for codec, place in places:
                right = next(filter(None, (outcome(codec, place(m)) for m in meanings)), None)
                try:
                    got = outcome(codec, place(value))
                except Exception as error:
                    got = f"raises {error!r}"
                if got != right:
                    shown = " ".join(repr(value).split())[:150]
                    yield f"{type(value).__name__} {shown} as {name}: {got}, not {right}"
                    break
