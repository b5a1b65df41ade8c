"""The engine's bytes from tests/fixtures, through the binary."""

import json
import os
import subprocess

import pytest
from engine import ROOT
from harness import BINARY, TYPED, chudf, write_function

FOLDER = ROOT / "tests/fixtures"
INDEX = json.loads((FOLDER / "index.json").read_text())
SUFFIXES = {"RowBinary": "rowbinary", TYPED: "typed", "Native": "native"}

UTC = "tzinfo=datetime.timezone.utc"
TOKYO = "tzinfo=zoneinfo.ZoneInfo(key='Asia/Tokyo')"
RING = "[(0.0, 0.0), (2.0, 0.0), (0.0, 1.5)]"
MIXED = ["-1", "'a'", "None", "[1.5]", "True"]
OBJECTS = ["{'a': 1, 'b': {'c': 'x', 'd': [1, 2]}}", "{}", "{'a': 2, 'e': True}"]

# The repr of each row's Python value, written from the SQL in the index.
REPRS = {
    "uint8": ["0", "255"],
    "int16": ["-32768", "32767"],
    "uint32": ["1", "4294967295"],
    "int64": ["-9223372036854775808", "9223372036854775807"],
    "uint64": ["0", "18446744073709551615"],
    "int128": ["-1", str(-(2**127))],
    "uint256": ["1", str(2**256 - 1)],
    "interval": ["3", "-1"],
    "float32": ["1.5", "-inf"],
    "float64": ["0.1", "-0.0", "inf"],
    "bfloat16": ["1.5", "-256.0"],
    "bool": ["True", "False"],
    "string": ["''", "'héllo'", r"'\udcff\x00'", repr("ab" * 100)],
    "fixed_string": ["b'abc'", r"b'a\x00\x00'"],
    "decimal32": ["Decimal('1.25')", "Decimal('-9999999.99')"],
    "decimal256": [f"Decimal('-{'9' * 36}.{'1' * 40}')"],
    "date": ["datetime.date(1970, 1, 1)", "datetime.date(2149, 6, 6)"],
    "date32": ["datetime.date(1900, 1, 1)", "datetime.date(2024, 2, 29)"],
    "datetime": [f"datetime.datetime(2024, 2, 29, 12, 34, 56, {UTC})"],
    "datetime_zoned": [f"datetime.datetime(2024, 2, 29, 1, 2, 3, {TOKYO})"],
    "datetime64": [f"datetime.datetime(1960, 1, 2, 3, 4, 5, 678000, {TOKYO})"],
    "datetime64_nanoseconds": [
        f"NanoDatetime.of(datetime.datetime(2024, 2, 29, 12, 34, 56, 123456, {UTC}), 789)"
    ],
    "time": [
        "datetime.timedelta(seconds=45296)",
        "datetime.timedelta(days=-5, seconds=72000)",
    ],
    "time64": ["datetime.timedelta(seconds=1, microseconds=500000)"],
    "uuid": ["UUID('00112233-4455-6677-8899-aabbccddeeff')"],
    "ipv4": ["IPv4Address('192.0.2.1')"],
    "ipv6": ["IPv6Address('2001:db8::1')"],
    "enum8": ["'high'", "'low'"],
    "enum16": ["'b'"],
    "nothing": ["None", "None"],
    "nullable": ["-7", "None", "0"],
    "nullable_string": ["None", "''", "'a'"],
    "nullable_tuple": ["None", "(1, ['a'])"],
    "low_cardinality": ["'a'", "''", "'b'", "'a'"],
    "low_cardinality_nullable": ["0", "None", "7", "7"],
    "simple_aggregate": ["5"],
    "array": ["[1, 2, 3]", "[]", "[4]"],
    "array_long": [repr(list(range(200)))],
    "array_nested": ["[['a', None], []]", "[]"],
    "array_low_cardinality": ["['a', 'a']", "[]", "['b']"],
    "array_low_cardinality_empty": ["[]"],
    "array_of_empty_tuples": ["[(), ()]", "[]"],
    "tuple": ["(1, 'a')", "(2, '')"],
    "tuple_named": ["{'id': 1, 'tags': ['a']}"],
    "nested": ["[{'k': 'a', 'n': 1}, {'k': 'b', 'n': -2}]"],
    "map": ["{'a': [1], 'b': []}", "{}"],
    "map_low_cardinality": ["{'a': None}"],
    "point": ["(1.5, -2.0)"],
    "polygon": [f"[{RING}]"],
    "geometry": ["(1.0, 2.0)", "None", f"[[{RING}]]"],
    "qbit": [repr([*map(float, range(1, 9)), -0.5]), repr([*map(float, range(9))])],
    "qbit_strided": [repr([*map(float, range(32))]), repr([*map(float, range(1, 33))])],
    "variant": ["-1", "None", "'a'", "[1]"],
    "dynamic": MIXED,
    "dynamic_shared": MIXED,
    "json": OBJECTS,
    "json_typed": [OBJECTS[0], "{'a': 0}", OBJECTS[2]],
    "json_shared": OBJECTS,
    "json_nullable": ["None", "{'a': [{'b': 1}, {'c': 'x'}]}"],
}

# An answer's header drops a top-level LowCardinality and keeps the zone, unlike the engine's.
DICTIONARIES = {"low_cardinality", "low_cardinality_nullable"}
RESPELLED = {"RowBinary": set(), TYPED: DICTIONARIES, "Native": {*DICTIONARIES, "datetime_zoned"}}

# Prints each value on a line of stderr. The paths of JSON come in no particular order.
ECHO = """
    def in_order(x):
        return {{key: in_order(x[key]) for key in sorted(x)}} if type(x) is dict else x

    def f(x):
        print(repr(in_order(x) if {is_json} else x))
        return x
"""


def run_whole(descriptor, input, *options):
    result = chudf("run", descriptor, *options, input=input)
    assert result.returncode == 0, result.stderr
    return result.stdout, result.stderr.splitlines()


def run_bytewise(descriptor, input):
    """On a pipe in packet mode, each read gets what one write gave."""
    theirs, ours = os.pipe2(os.O_DIRECT | os.O_CLOEXEC)
    with subprocess.Popen(
        [BINARY, "run", descriptor], stdin=theirs, stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        os.close(theirs)
        with open(ours, "wb", buffering=0) as pipe:
            for byte in input:
                pipe.write(bytes([byte]))
        output, printed = process.communicate(timeout=60)
    assert process.returncode == 0, printed
    return output, printed.decode().splitlines()


def test_every_fixture_has_its_values():
    assert REPRS.keys() == INDEX.keys()


@pytest.mark.parametrize("format", SUFFIXES)
@pytest.mark.parametrize("name", INDEX)
def test_echo(tmp_path, name, format):
    type = INDEX[name]["type"]
    fixture = (FOLDER / f"{name}.{SUFFIXES[format]}").read_bytes()
    source = ECHO.format(is_json="JSON" in type)
    descriptor = write_function(tmp_path, source, {"result": type}, type, format=format, pool=False)
    for run in (run_whole, run_bytewise):
        output, printed = run(descriptor, fixture)
        assert printed == REPRS[name]
        # On a slow machine the worker may answer one block with several.
        is_split = format == "Native" and output[1] != len(printed)
        if is_split or name in RESPELLED[format] or "JSON" in type:
            values, printed = run_whole(descriptor, output, "--output-format", "RowBinary")
            assert printed == REPRS[name]
            assert "JSON" in type or values == (FOLDER / f"{name}.rowbinary").read_bytes()
        else:
            assert output == fixture
