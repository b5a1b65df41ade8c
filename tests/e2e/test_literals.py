"""Literals: as `chudf call` reads and errors print them, and as the engine sends parameters."""

import json
import struct

from harness import BINARY, chudf, write_function
from text_cases import CASES
from together import check_together

# Runs inside the binary, the only place where the module exists.
ROUND_TRIP = """
from _chudf import parse_type, read_literal, write_literal

def f(type, data):
    type, data = parse_type(type), bytes.fromhex(data)
    text = write_literal(type, data)
    assert text.isprintable(), text
    assert read_literal(text, type) == data, text
    return text
"""
TO_PYTHON = """
from _chudf import InputError, parse_type
from chudf._values.literals import value_maker

def f(type, text):
    try:
        return ascii(value_maker(text, parse_type(type) if type else None)())
    except InputError as error:
        return f"error: {error}"
"""


def apply(tmp_path, source, rows):
    arguments = {"a": "String", "b": "String"}
    path = write_function(tmp_path, source, arguments, "String", format="JSONEachRow", pool=False)
    lines = "".join(json.dumps({"a": a, "b": b}) + "\n" for a, b in rows)
    result = chudf("run", path, input=lines.encode(), env={"TZ": "UTC"})
    assert (result.returncode, result.stderr) == (0, "")
    return [json.loads(line)["result"] for line in result.stdout.splitlines()]


def test_every_value_of_the_engine_survives_as_a_literal(oracle, tmp_path):
    rows = [
        (type, oracle.query(f"SELECT CAST({literal} AS {type})", "RowBinary").hex())
        for type, literals in CASES.values()
        for literal in literals
    ]
    assert len(apply(tmp_path, ROUND_TRIP, rows)) == len(rows)


def test_spellings(tmp_path):
    berlin = "DateTime('Europe/Berlin')"
    cases = [
        ("String", b"\x04a\xff\n'", r"'a\xFF\n\''"),
        ("Float64", struct.pack("<d", float("nan")), "nan"),
        ("Float32", struct.pack("<f", 0.1), "0.1"),
        ("Date32", struct.pack("<i", 2**31 - 1), "'2147483647'"),
        ("DateTime", struct.pack("<I", 5), "'1970-01-01 00:00:05+00:00'"),
        ("DateTime64(3)", struct.pack("<q", -(2**63)), "'-9223372036854775.808'"),
        (berlin, struct.pack("<I", 1698543000), "'2023-10-29 02:30:00+01:00'"),
        (berlin, struct.pack("<I", 1698546600), "'2023-10-29 03:30:00'"),
        ("Variant(UInt16, UInt8)", b"\0\1\0", "1::UInt16"),
        ("Dynamic", b"\x0f\1\0", "'1970-01-02'::Date"),
        ("Map(UInt8, UInt8)", b"\2\1\2\1\3", "{1:2,1:3}"),
        ("JSON", b"\2\1a\1\7\3a.b\1\x08", "{'a':7::UInt8,'a.b':8::UInt8}"),
    ]
    found = apply(tmp_path, ROUND_TRIP, [(type, data.hex()) for type, data, _ in cases])
    assert found == [text for _, _, text in cases]


def test_values(tmp_path):
    cases = [
        ("", "[1, 2.5, NULL]", "[1.0, 2.5, None]"),
        ("", "{'a': (1, 'x', true)}", "{'a': (1, 'x', True)}"),
        ("", "[1, 'a']", "[1, 'a']"),
        ("", str(2**100), str(2**100)),
        ("", "plain words", "'plain words'"),
        ("", "'2020-01-01'", "'2020-01-01'"),
        ("String", "a -- b", "'a -- b'"),
        ("String", "", "''"),
        ("Nullable(String)", "NULL", "None"),
        ("Nullable(String)", "'NULL'", "'NULL'"),
        ("Date", "2020-01-02", "datetime.date(2020, 1, 2)"),
        ("Date", "18263", "datetime.date(2020, 1, 2)"),
        ("UInt8", "0xFF", "255"),
        ("Decimal(9, 2)", "1.5e1", "Decimal('15.00')"),
        ("Variant(String, UInt8)", "'1'", "'1'"),
        ("Variant(String, UInt8)", "1", "1"),
        ("JSON", '{"a": {"b": 1}}', "{'a': {'b': 1}}"),
        ("Tuple(a UInt8, b UInt8)", "{'b': 2, 'a': 1}", "{'a': 1, 'b': 2}"),
        ("UInt8", "1.5", "error: 1.5 is not a UInt8: it has too many digits after the point"),
        ("UInt8", "-1", "error: -1 is not a UInt8: it is out of range"),
        ("UInt8", "1 2", 'error: expected nothing more at "2"'),
        ("String", "NULL", "error: NULL is not a String"),
        ("Array(String)", "[a]", "error: a is not a String: put text in single quotes"),
        ("Tuple(UInt8)", "(1, 2)", "error: (1, 2) is not a Tuple(UInt8)"),
    ]
    found = apply(tmp_path, TO_PYTHON, [case[:2] for case in cases])
    assert found == [case[2] for case in cases]


# The engine refuses an Interval as a parameter.
PARAMETERS = [name for name in CASES if name != "interval"]
SAME = """
def same(x, p):
    return "same" if x == p and type(x) is type(p) else ascii((x, p))

def f(_, *xs, {parameters}):
    return [same(x, p) for x, p in zip(xs, [{parameters}])]
"""


def test_a_parameter_equals_the_same_value_as_an_argument(oracle):
    script = oracle.folder / "parameters.sh"
    path = oracle.folder / "with_parameters_function.xml"

    def check(cases):
        types = [type for type, _ in cases]
        names = [f"p{number}" for number in range(1, len(cases) + 1)]
        words = " ".join(f'--param "{name}=${{{name[1:]}}}"' for name in names)
        script.write_text(f"#!/bin/sh\nexec {BINARY} run {path} {words}\n")
        script.chmod(0o755)
        write_function(
            oracle.folder,
            SAME.format(parameters=", ".join(names)),
            ["UInt8", *types],
            "Array(String)",
            name="with_parameters",
            pool=False,
            execute_direct=1,
            command=" ".join([script.name, *map("{{{}:{}}}".format, names, types)]),
        )
        oracle.reload("with_parameters")
        values = ", ".join(f"CAST({literal} AS {type})" for type, literal in cases)
        found = oracle.rows(f"SELECT with_parameters({values})(0, {values})")
        assert found == [[["same"] * len(cases)]]

    cases = [(CASES[name][0], literal) for name in PARAMETERS for literal in CASES[name][1][:3]]
    try:
        check_together(check, cases)
    finally:
        path.unlink(missing_ok=True)
