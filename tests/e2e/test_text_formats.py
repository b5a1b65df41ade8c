"""Values in the text formats, against the engine's own text."""

import struct

import pytest
from engine import EngineError
from harness import BINARY, ECHO, chudf, last_line, output, write_function
from text_cases import CASES, quoted, select
from together import check_together

FORMATS = ("TabSeparated", "JSONEachRow")
SHOW = """
def ordered(value):
    # The paths of JSON come in no fixed order.
    if isinstance(value, dict):
        return {key: ordered(value[key]) for key in sorted(value)}
    return value

def f(*values):
    return ascii(tuple(map(ordered, values)))
"""
# What a format cannot carry, as docs/reference/formats.md says.
LOST = {
    "TabSeparated": (),
    "TabSeparatedRaw": ("string", "awkward_strings"),
    "CSVWithNamesAndTypes": ("geometry",),
    "JSONEachRow": ("float32", "float64"),
    "JSONCompactEachRow": ("float32", "float64"),
}


@pytest.fixture
def run(tmp_path):
    def run(
        arguments, returns, input, *words, source=ECHO, format="TabSeparated", env=None, **more
    ):
        path = write_function(
            tmp_path, source, arguments, returns, format=format, pool=False, **more
        )
        return chudf("run", path, *words, input=input, env={"TZ": "UTC", **(env or {})})

    return run


def seen(run, arguments, input, **options):
    """The Python values of each row."""
    words = ("--output-format", "RowBinary")
    data = output(run(arguments, "FixedString(9000)", input, *words, source=SHOW, **options))
    return [data[at : at + 9000].rstrip(b"\0").decode() for at in range(0, len(data), 9000)]


# These travel alone, because a line's first and last bytes matter, or the checks differ.
ALONE = [
    "string",
    "nullable_string",
    "awkward_strings",
    "tuple_named",
    "odd_keys",
    "float32",
    "float64",
    "geometry",
]
GROUPS = {**{name: [name] for name in ALONE}, "others": [n for n in CASES if n not in ALONE]}


@pytest.mark.parametrize("group", GROUPS)
def test_every_type_in_and_out(oracle, run, group):
    def check(names):
        sql = select(names)
        columns = {f"x_{name}": CASES[name][0] for name in names}
        structure = ", ".join(f"{name} {type}" for name, type in columns.items())
        if len(names) == 1:
            (returns,) = columns.values()
            echo, structure = {}, f"result {returns}"
        else:
            returns = f"Tuple({structure})"
            echo = {"source": "def f(*xs): yield xs", "python": {"mode": "table"}}
        binary = oracle.query(sql, "RowBinary")
        expected = seen(run, columns, binary, format="RowBinary")
        for format, lost in LOST.items():
            text = oracle.query(sql, format)
            if group not in lost:
                assert seen(run, columns, text, format=format) == expected
            elif not format.startswith("JSON"):  # There, only the engine loses an infinity.
                continue
            words = ("--input-format", "RowBinary")
            ours = output(run(columns, returns, binary, *words, format=format, **echo))
            if group == "odd_keys" and format.startswith("JSON"):
                # The engine cannot read such keys back, even from its own text.
                assert ours.replace(b'"result"', b'"x_odd_keys"') == text
                continue
            again = f"SELECT * FROM format({format}, {quoted(structure.encode())}, {quoted(ours)})"
            assert oracle.query(f"{again} SETTINGS flatten_nested = 0") == oracle.query(sql)

    check_together(check, GROUPS[group])


@pytest.mark.parametrize("type", ["Float32", "Float64", "BFloat16"])
def test_random_floats_are_spelled_as_the_engine_does(oracle, run, type):
    bits = "Float32" if type == "BFloat16" else type
    sql = (
        f"SELECT x FROM (SELECT reinterpretAs{bits}(cityHash64(number))::{type} AS x "
        "FROM numbers(3000)) WHERE isFinite(x::Float64)"
    )
    binary, text = oracle.query(sql, "RowBinary"), oracle.query(sql)
    assert output(run([type], type, text, "--output-format", "RowBinary")) == binary
    assert output(run([type], type, binary, "--input-format", "RowBinary")) == text


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("pool, chunk_header", [(False, False), (True, True), (True, False)])
def test_many_rows_in_the_engine(engine, define, format, pool, chunk_header):
    name = define(
        "def f(n, s, xs): return f'{n}\\t{s}{sum(xs)}'",
        ["UInt64", "Nullable(String)", "Array(UInt64)"],
        "String",
        format=format,
        pool=pool,
        chunk_header=chunk_header,
    )
    sql = f"""
        SELECT countIf({name}(number, s, xs) =
                       concat(number, '\\t', ifNull(s, 'None'), arraySum(xs)))
        FROM (SELECT number, if(number % 7, concat('\\\\\\n"é', number), NULL) AS s,
                     range(number % 5)::Array(UInt64) AS xs FROM numbers(70000))"""
    assert engine.text(sql) == "70000"


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.each_engine
def test_both_times_of_a_repeated_hour_can_be_returned(engine, define, format):
    name = define("def f(n): return n", ["UInt32"], "DateTime('Europe/Berlin')", format=format)
    sql = f"SELECT toUInt32({name}(arrayJoin([1698539400, 1698543000])))"
    assert engine.rows(sql) == [[1698539400], [1698543000]]


def test_a_member_is_inferred_only_where_no_text_is_lost(run):
    text = b"007\n7\n2.0\n1.50\nNULL\n\\N\n['2020-01-01','x']\n"
    expected = ["007", 7, 2.0, "1.50", "NULL", None, ["2020-01-01", "x"]]
    assert seen(run, ["Dynamic"], text) == [repr((value,)) for value in expected]


def test_times_without_a_zone_are_in_the_hosts(run):
    text, tokyo = b"1970-01-01 09:00:05\n", {"TZ": "Asia/Tokyo"}
    binary = output(run(["DateTime"], "DateTime", text, "--output-format", "RowBinary", env=tokyo))
    assert binary == struct.pack("<I", 5)
    assert output(run(["DateTime"], "DateTime", text, env=tokyo)) == text


@pytest.mark.each_engine
def test_json_has_no_infinity(engine, define):
    name = define("def f(x): return x * -1e999", ["Float64"], "Float64", format=FORMATS[1])
    assert engine.text(f"SELECT {name}(1.0), {name}(0.0)") == "-inf\tnan"
    with pytest.raises(EngineError, match="null for NaN and infinity alike"):
        engine.query(f"SELECT {name}(inf)")


@pytest.mark.parametrize(
    "format, text",
    [
        ("TabSeparated", b"\xef\xbb\xbf1\ta\r\n\r\n  \n 2 \t b \r\n\n"),
        ("TabSeparated", b"+1\ta\n2.0\t b "),
        ("JSONEachRow", b'\xef\xbb\xbf{"n":1,"s":"a"}\r\n\r\n { "s": " b ", "n": "2", "z": 0 } '),
        ("JSONEachRow", b'{"c1":1,"c2":"a"}\n{"c2":" b ","c1":2}\n'),
    ],
)
def test_files_as_people_save_them(run, format, text):
    assert seen(run, {"n": "UInt8", "s": "String"}, text, format=format) == [
        "(1, 'a')",
        "(2, ' b ')",
    ]


@pytest.mark.each_engine
def test_what_the_engine_sends_is_not_tidied(engine, define):
    name = define(
        "def f(s): return ascii(s)", ["String"], "String", format="TabSeparated", pool=False
    )
    sql = rf"SELECT {name}(arrayJoin(['\xEF\xBB\xBFa', '', ' ', 'b\r']))"
    assert engine.rows(sql) == [[r"'\ufeffa'"], ["''"], ["' '"], [r"'b\r'"]]


def test_a_files_bom_is_not_part_of_its_first_string(tmp_path):
    (tmp_path / "in.tsv").write_bytes(b"\xef\xbb\xbfa\r\n")
    path = write_function(tmp_path, SHOW, ["String"], "String", format="TSV", pool=False)
    with open(tmp_path / "in.tsv") as file:
        assert output(chudf("run", path, input=None, stdin=file)) == b"(\\'a\\',)\n"
    assert output(chudf("run", path, input=b"\xef\xbb\xbfa\r\n")) == b"(\\'a\\',)\n"


def test_the_rows_before_a_crash_are_written(run):
    source = "import ctypes\ndef f(n): return n or ctypes.string_at(0)"
    result = run(["UInt8"], "UInt8", b"1\n2\n0\n3\n", source=source)
    assert (result.returncode, result.stdout) == (1, b"1\n2\n") and "row 3" in last_line(result)


@pytest.mark.parametrize("zone", ["Australia/Lord_Howe", "America/Sao_Paulo", "Pacific/Apia"])
def test_times_in_a_zone_are_spelled_as_the_engine_does(oracle, run, zone):
    type = f"DateTime('{zone}')"
    # An hour that the clocks show twice has no text of its own.
    sql = f"""
        SELECT x FROM (SELECT (1293840000 + number * 1801)::{type} AS x FROM numbers(20000))
        WHERE timeZoneOffset(x - 3600) <= timeZoneOffset(x + 3600)"""
    binary, text = oracle.query(sql, "RowBinary"), oracle.query(sql)
    assert output(run([type], type, text, "--output-format", "RowBinary")) == binary
    assert output(run([type], type, binary, "--input-format", "RowBinary")) == text


@pytest.mark.parametrize(
    "type, text, message",
    [
        ("UInt64", "x", "argument a: 'x' is not a UInt64"),
        ("UInt8", "256", "out of range"),
        ("UInt8", "1.5", "too many digits"),
        ("UInt8", "1_0", "is not a UInt8"),
        ("UInt8", "\\N", "NULL is not a UInt8"),
        ("UInt8", "1\t2", "expected 1 tab-separated field (a), but the line has 2"),
        ("UInt8", '"1"', "no quotes"),
        ("UInt8", "a", "no line of names"),
        ("UInt8", "1\r2\r3", "carriage return"),
        ("Float32", "1e39", "out of range"),
        ("Float64", "1e999", "out of range"),
        ("Decimal(9, 2)", "1.005", "too many digits"),
        ("FixedString(2)", "abc", "it has 3 bytes"),
        ("String", "a\\", "lone backslash"),
        ("Date32", "20200102", "YYYY-MM-DD"),
        ("Date", "1969-12-31", "out of range"),
        ("DateTime", "2020-01-01 00:00:00.5", "too many digits"),
        ("DateTime('Europe/Berlin')", "2023-03-26 02:30:00", "skip that time"),
        ("DateTime('Europe/Berlin')", "2023-10-29 02:30:00", "show that time twice"),
        ("Variant(DateTime('Europe/Berlin'), String)", "2023-10-29 02:30:00", "time twice"),
        ("Variant(Array(DateTime('Europe/Berlin')), String)", "['2023-10-29 02:30:00']", "twice"),
        ("Array(Variant(DateTime('Europe/Berlin'), UInt8))", "['2023-10-29 02:30:00']", "twice"),
        ("Array(UInt8)", "[1,,2]", "expected a value"),
        ("Array(UInt8)", "[" * 200, "nesting"),
        ("Enum8('a' = 1)", "b", "is not an Enum8"),
    ],
)
def test_bad_fields(run, type, text, message):
    result = run({"a": type}, type, text.encode() + b"\n")
    assert (result.returncode, result.stdout) == (3, b"")
    assert last_line(result).startswith("chudf: f: row 1") and message in last_line(result)


@pytest.mark.parametrize(
    "line, message",
    [
        ('{"a":1', "invalid JSON"),
        ('[{"a":1}]', "must be one object"),
        ('{"A":1}', "the key a is missing; the row has A"),
        ('{"a":1,"a":2}', "twice"),
        ('{"a":true}', "is not a UInt8"),
        ('{"a":300}', "out of range"),
    ],
)
def test_rows_before_a_bad_line_are_written(run, line, message):
    text = f'{{"a":1}}\n{{"a":2}}\n{line}\n{{"a":4}}\n'.encode()
    result = run({"a": "UInt8"}, "UInt8", text, format="JSONEachRow")
    assert (result.returncode, result.stdout) == (3, b'{"result":1}\n{"result":2}\n')
    assert last_line(result).startswith("chudf: f: row 3") and message in last_line(result)


@pytest.mark.parametrize("format", FORMATS)
def test_utf16_is_named(run, format):
    result = run(["String"], "String", '{"c1":"a"}\n'.encode("utf-16"), format=format)
    assert (result.returncode, result.stdout) == (3, b"") and "UTF-16" in last_line(result)


def test_chunks(run):
    assert output(run(["String"], "String", b"2\n\n1\n0\n1\nb\n", chunk_header=True)) == b"\n1\nb\n"
    short = run(["String"], "String", b"3\na\n", chunk_header=True)
    assert (short.returncode, short.stdout) == (3, b"a\n") and "2 rows short" in last_line(short)
    assert "chunk header" in last_line(run(["String"], "String", b"a\n", chunk_header=True))


@pytest.mark.parametrize("format", LOST)
@pytest.mark.parametrize("structure", ["s String", "n UInt64", "s String, n UInt64"])
@pytest.mark.each_engine
def test_a_failing_table_function_fails_the_query(engine, format, structure):
    row = {"s String": "'a'", "n UInt64": "1"}.get(structure, "('a', 1)")
    (engine.folder / "broken.py").write_text(
        "from chudf import udf\n@udf(mode='table')\n"
        f"def broken():\n    yield {row}\n    raise ValueError('no luck')\n"
    )
    script = engine.folder / "broken.sh"
    script.write_text(
        f"#!/bin/sh\nexec {BINARY} run broken.py --format {format} --returns '{structure}'\n"
    )
    script.chmod(0o755)
    with pytest.raises(EngineError, match="ValueError: no luck"):
        engine.query(f"SELECT * FROM executable('broken.sh', {format}, '{structure}')")


def test_quoted_names_in_a_tab_separated_header(tmp_path):
    (tmp_path / "f.py").write_text("def f(a: str, b: str) -> str: return a + b")
    result = chudf(
        "run", tmp_path / "f.py", "--format", "TSVWithNames", input=b'"b"\t"a"\r\n1\t2\r\n'
    )
    assert result.stdout == b"result\n21\n"
