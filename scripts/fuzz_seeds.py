"""Fills a folder for each fuzz target from the project's own fixtures and examples."""

from __future__ import annotations

import hashlib
import json
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from itertools import product
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FIXTURES = ROOT / "tests/fixtures"
SEEDS = ROOT / "tests/fuzz/seeds"
UUID = "61f0c404-5cb3-11e7-907b-a6006ad3dba0"


def files(folder: Path, pattern: str) -> list[bytes]:
    return [path.read_bytes() for path in folder.rglob(pattern)]


def quoted_in(pattern: str) -> list[bytes]:
    """The string literals of the unit tests whose names match, with adjacent ones joined."""
    source = re.sub(rb'"\s*\n\s*"', b"", b"\n".join(files(ROOT / "tests/unit", pattern)))
    return [
        text.replace(b"\\n", b"\n").replace(b'\\"', b'"').replace(b"\\\\", b"\\")
        for text in re.findall(rb'"((?:[^"\\\n]|\\.)*)"', source)
    ]


# A type, and a value of it as a literal, as a field and in JSON.
TEXT_VALUES = [
    ("Int64", "-12345678901", "-12345678901", '"-12345678901"'),
    ("UInt256", "0xff", "1e30", "7"),
    ("Nullable(Float64)", "1.5e-7", "\\N", "0.25"),
    ("Array(Float32)", "[0.1,inf]", "[0.1,2]", '[0.1,"nan"]'),
    ("Decimal(18, 2)", "19.99", "19.99", "19.99"),
    ("Bool", "true", "false", "true"),
    ("LowCardinality(String)", "'a\\'b'", "a\\tb/c and more text", '"a\\/\\u00e9 and more"'),
    ("Array(Nullable(String))", "['a',NULL]", "['a',NULL]", '["a",null]'),
    ("Date32", "'1960-02-29'", "2020-01-02", '"2020-01-02"'),
    ("DateTime64(3)", "'2020-01-02T03:04:05.5+01:00'", "2020-01-02 03:04:05", "1577934245.5"),
    ("Time64(6)", "'-1:02:03.5'", "100:02:03", '"01:02"'),
    ("UUID", f"'{UUID}'", UUID, f'"{UUID}"'),
    ("IPv6", "'::1'", "192.0.2.1", '"2001:db8::"'),
    ("Enum8('a' = 1, '1' = 2)", "'a'", "1", "1"),
    ("Tuple(a Int8, b FixedString(2))", "(1,'x')", "(1,'x')", '{"b":"x","a":1}'),
    ("Map(Date, Array(IPv4))", "{1:['192.0.2.1']}", "{'2020-01-02':[]}", '{"2020-01-02":[]}'),
    ("QBit(BFloat16, 2)", "[1,2]", "[1,2]", "[1,2]"),
    ("Variant(String, Int8, Array(Date))", "1::Int8", "['2020-01-02']", '"x"'),
    ("Dynamic", "[1,2.5,NULL]", "{'a':(1,'b')}", '[{"a":[1,"2020-01-02"]}]'),
    ("JSON(a.b Date)", "{'a.b':1,'c':2}", '{"a":{"c":1}}', '{"a":{"b":"2020-01-02"},"c":null}'),
]


def text_inputs(formats: int, lines: Callable[[int, str, str, str], list[str]]) -> Iterator[bytes]:
    """`lines` gives a format's header and one row, for the columns n and x."""
    for format, (type, _, field, json_text) in product(range(formats), TEXT_VALUES):
        *header, row = lines(format, type, field, json_text)
        for options, lead in (0, []), (0x40, ["\ufeff"]), (0xA0, ["3"]):
            text = "\n".join([f"n UInt8, x {type}", *lead, *header, row, row, row, ""])
            yield bytes([options | format]) + text.encode()


def tab_separated(format: int, type: str, field: str, json_text: str) -> list[str]:
    return [*["n\tx", f"UInt8\t{type}"][: format % 3], f"1\t{field}"]


def comma_separated(format: int, type: str, field: str, json_text: str) -> list[str]:
    quoted = '"' + field.replace('"', '""') + '"' if set(field) & set(',"-') else field
    return [*["n,x", f'UInt8,"{type}"'][:format], f"1,{quoted}"]


def json_rows(format: int, type: str, field: str, json_text: str) -> list[str]:
    if format == 0:
        return [f'{{"n":1,"x":{json_text}}}']
    return [*['["n","x"]', f'["UInt8","{type}"]'][: format - 1], f"[1, {json_text}]"]


def seeds() -> dict[str, Iterable[bytes]]:
    cases = json.loads((FIXTURES / "index.json").read_text()).values()
    types = [case["type"].encode() for case in cases] + quoted_in("test_type*.c")
    signatures = quoted_in("test_signature*.c")
    return {
        "type_text": types,
        # The target reads a type name too, and goes on from its encoding.
        "type_binary": types + files(FIXTURES, "dynamic*.rowbinary"),
        "literal": quoted_in("test_literal.c"),
        "text_value": [f"{type}\n{literal}".encode() for type, literal, *_ in TEXT_VALUES],
        "json": quoted_in("test_json.c"),
        "tab_separated": text_inputs(6, tab_separated),
        "csv": text_inputs(3, comma_separated),
        "json_rows": text_inputs(4, json_rows),
        "row_binary": files(FIXTURES, "*.typed"),
        "native": files(FIXTURES, "*.native"),
        # A byte of traits, then the two types: Dynamic is 0, and JSON is 1.
        "converters": [b"\0\0\0" + values for values in files(FIXTURES, "dynamic*.rowbinary")]
        + [b"\0\1\0" + values for values in files(FIXTURES, "json*.rowbinary")],
        "json_values": quoted_in("test_json.c") + quoted_in("test_counterparts.c"),
        "signature": signatures + [b"Callable<()->%s>" % text for text in signatures],
        "xml": files(ROOT / "functions", "*.xml") + files(SEEDS, "*.xml"),
        "yaml": files(ROOT / "functions", "*.yaml") + files(SEEDS, "*.yaml"),
    }


def main() -> None:
    for target, inputs in seeds().items():
        folder = Path(sys.argv[1], target)
        folder.mkdir(parents=True, exist_ok=True)
        for content in inputs:
            (folder / hashlib.sha1(content).hexdigest()).write_bytes(content)


if __name__ == "__main__":
    main()
