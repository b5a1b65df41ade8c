"""Writes tests/fixtures from the newest engine's own bytes: `make fixtures`.

Each case is one column, `result`, in three formats. index.json holds its type and its SQL.
"""

from __future__ import annotations

import json
import tempfile
import textwrap
from pathlib import Path

from engine import ROOT, Engine

FOLDER = ROOT / "tests/fixtures"
BUILT_IN = ROOT / "src/python/chudf/_deploy/built_in_names.py"
FORMATS = {"rowbinary": "RowBinary", "typed": "RowBinaryWithNamesAndTypes", "native": "Native"}

RING = "[(0, 0), (2, 0), (0, 1.5)]"
OBJECTS = ["""'{"a": 1, "b": {"c": "x", "d": [1, 2]}}'""", "'{}'", """'{"a": 2, "e": true}'"""]
MIXED = ["-1::Int64", "'a'::String", "NULL", "[1.5]::Array(Float64)", "true"]

# The name, then the type and a literal for each row.
CASES: dict[str, tuple[str, list[str]]] = {
    "uint8": ("UInt8", ["0", "255"]),
    "int16": ("Int16", ["-32768", "32767"]),
    "uint32": ("UInt32", ["1", "4294967295"]),
    "int64": ("Int64", ["-9223372036854775808", "9223372036854775807"]),
    "uint64": ("UInt64", ["0", "18446744073709551615"]),
    "int128": ("Int128", ["-1", f"'{-(2**127)}'"]),
    "uint256": ("UInt256", ["1", f"'{2**256 - 1}'"]),
    "interval": ("IntervalDay", ["3", "-1"]),
    "float32": ("Float32", ["1.5", "-inf"]),
    "float64": ("Float64", ["0.1", "-0.0", "inf"]),
    "bfloat16": ("BFloat16", ["1.5", "-256"]),
    "bool": ("Bool", ["true", "false"]),
    "string": ("String", ["''", "'héllo'", r"'\xFF\0'", "repeat('ab', 100)"]),
    "fixed_string": ("FixedString(3)", ["'abc'", "'a'"]),
    "decimal32": ("Decimal(9, 2)", ["'1.25'", "'-9999999.99'"]),
    "decimal256": ("Decimal(76, 40)", [f"'-{'9' * 36}.{'1' * 40}'"]),
    "date": ("Date", ["'1970-01-01'", "'2149-06-06'"]),
    "date32": ("Date32", ["'1900-01-01'", "'2024-02-29'"]),
    "datetime": ("DateTime", ["'2024-02-29 12:34:56'"]),
    "datetime_zoned": ("DateTime('Asia/Tokyo')", ["'2024-02-29 01:02:03'"]),
    "datetime64": ("DateTime64(3, 'Asia/Tokyo')", ["'1960-01-02 03:04:05.678'"]),
    "datetime64_nanoseconds": ("DateTime64(9)", ["'2024-02-29 12:34:56.123456789'"]),
    "time": ("Time", ["'12:34:56'", "'-100:00:00'"]),
    "time64": ("Time64(3)", ["'00:00:01.500'"]),
    "uuid": ("UUID", ["'00112233-4455-6677-8899-aabbccddeeff'"]),
    "ipv4": ("IPv4", ["'192.0.2.1'"]),
    "ipv6": ("IPv6", ["'2001:db8::1'"]),
    "enum8": ("Enum8('low' = -1, 'high' = 5)", ["'high'", "'low'"]),
    "enum16": ("Enum16('a' = 1, 'b' = 1000)", ["'b'"]),
    "nothing": ("Nullable(Nothing)", ["NULL", "NULL"]),
    "nullable": ("Nullable(Int32)", ["-7", "NULL", "0"]),
    "nullable_string": ("Nullable(String)", ["NULL", "''", "'a'"]),
    "nullable_tuple": ("Nullable(Tuple(UInt8, Array(String)))", ["NULL", "(1, ['a'])"]),
    "low_cardinality": ("LowCardinality(String)", ["'a'", "''", "'b'", "'a'"]),
    "low_cardinality_nullable": ("LowCardinality(Nullable(UInt16))", ["0", "NULL", "7", "7"]),
    "simple_aggregate": ("SimpleAggregateFunction(sum, UInt64)", ["5"]),
    "array": ("Array(UInt64)", ["[1, 2, 3]", "[]", "[4]"]),
    "array_long": ("Array(UInt8)", ["range(200)"]),
    "array_nested": ("Array(Array(Nullable(String)))", ["[['a', NULL], []]", "[]"]),
    "array_low_cardinality": ("Array(LowCardinality(String))", ["['a', 'a']", "[]", "['b']"]),
    "array_low_cardinality_empty": ("Array(LowCardinality(String))", ["[]"]),
    "array_of_empty_tuples": ("Array(Tuple())", ["[tuple(), tuple()]", "[]"]),
    "tuple": ("Tuple(UInt8, String)", ["(1, 'a')", "(2, '')"]),
    "tuple_named": ("Tuple(id UInt8, tags Array(String))", ["(1, ['a'])"]),
    "nested": ("Nested(k String, n Int8)", ["[('a', 1), ('b', -2)]"]),
    "map": ("Map(String, Array(UInt8))", ["map('a', [1], 'b', [])", "map()"]),
    "map_low_cardinality": ("Map(LowCardinality(String), Nullable(UInt8))", ["map('a', NULL)"]),
    "point": ("Point", ["(1.5, -2)"]),
    "polygon": ("Polygon", [f"[{RING}]"]),
    "geometry": ("Geometry", ["(1, 2)::Point", "NULL", f"[[{RING}]]::MultiPolygon"]),
    "qbit": ("QBit(Float32, 9)", ["[1, 2, 3, 4, 5, 6, 7, 8, -0.5]", "range(9)"]),
    "qbit_strided": ("QBit(BFloat16, 32, 16)", ["range(32)", "range(1, 33)"]),
    "variant": (
        "Variant(Array(UInt8), Int64, String)",
        ["-1::Int64", "NULL", "toString('a')", "[1]::Array(UInt8)"],
    ),
    "dynamic": ("Dynamic", MIXED),
    "dynamic_shared": ("Dynamic(max_types=1)", MIXED),
    "json": ("JSON", OBJECTS),
    "json_typed": ("JSON(a UInt8)", OBJECTS),
    "json_shared": ("JSON(max_dynamic_paths=1)", OBJECTS),
    "json_nullable": ("Nullable(JSON)", ["NULL", """'{"a": [{"b": 1}, {"c": "x"}]}'"""]),
}


def built_in_module(engine: Engine) -> str:
    names = engine.text(
        "SELECT DISTINCT arrayJoin([name, if(case_insensitive, lower(name), name)]) "
        "FROM system.functions WHERE origin = 'System' ORDER BY 1"
    )
    return (
        '"""ClickHouse\'s own functions, which hide any other of that name.'
        '\n\n`make fixtures` writes this file.\n"""\n\n'
        f'_TEXT = """\n{textwrap.fill(names, 100)}\n"""\n'
        "BUILT_IN_NAMES = frozenset(_TEXT.split())\n"
    )


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    for suffix in FORMATS:
        for stale in FOLDER.glob(f"*.{suffix}"):
            stale.unlink()
    index = {}
    with tempfile.TemporaryDirectory() as scratch:
        engine = Engine(Path(scratch))
        try:
            for name, (type_name, literals) in CASES.items():
                values = ", ".join(f"CAST({literal} AS {type_name})" for literal in literals)
                sql = f"SELECT CAST(arrayJoin([{values}]) AS {type_name}) AS result"
                index[name] = {"type": type_name, "sql": sql}
                for suffix, format in FORMATS.items():
                    (FOLDER / f"{name}.{suffix}").write_bytes(engine.query(sql, format))
            BUILT_IN.write_text(built_in_module(engine))
        finally:
            engine.close()
    (FOLDER / "index.json").write_text(json.dumps(index, indent=1) + "\n")


if __name__ == "__main__":
    main()
