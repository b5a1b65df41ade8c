"""YQL signatures in the engine: the type table, streams, and what must be refused."""

import re
import shutil
import textwrap
from pathlib import Path

import pytest
from engine import EngineError
from harness import BINARY, TYPED, chudf, last_line, write_function

EXAMPLE = Path(__file__).parents[2] / "functions/yql"
UUID = "00112233-4455-6677-8899-aabbccddeeff"
UUID_BYTES = repr(bytes.fromhex("33221100554477668899aabbccddeeff"))
NESTED = "Variant(Tuple(Nullable(Int32)))"
PAIR = "Tuple(Nullable(Int32), Nullable(Int32))"
OUTCOME = "Tuple(error Nullable(String), ok Variant(Array(Int8)))"

# The YQL type, the ClickHouse type, a value in SQL, its repr in Python, and a result equal to it.
TABLE = [
    ("Bool", "Bool", "true", "True", None),
    ("Int8", "Int8", "-128", "-128", None),
    ("Int16", "Int16", "-300", "-300", None),
    ("Int32", "Int32", "-70000", "-70000", None),
    ("Int64", "Int64", str(-(2**63)), str(-(2**63)), None),
    ("Uint8", "UInt8", "255", "255", None),
    ("Uint16", "UInt16", "65535", "65535", None),
    ("Uint32", "UInt32", "4294967295", "4294967295", None),
    ("Uint64", "UInt64", str(2**64 - 1), str(2**64 - 1), None),
    ("Float", "Float32", "1.5", "1.5", None),
    ("Double", "Float64", "0.1", "0.1", None),
    ("String", "String", "'é'", r"b'\xc3\xa9'", "'é'"),
    ("String", "LowCardinality(String)", r"'\xff'", r"b'\xff'", None),
    ("Yson", "String", "'{a=1}'", "b'{a=1}'", None),
    ("Utf8", "String", "'é'", "'é'", None),
    ("Json", "String", "'[1]'", "'[1]'", None),
    ("JsonDocument", "String", "'[1]'", "'[1]'", None),
    ("Decimal(22,9)", "Decimal(22, 9)", "'-1.000000001'", "Decimal('-1.000000001')", None),
    ("Date", "Date", "'1970-02-01'", "31", None),
    ("Datetime", "DateTime", "'1970-01-02 00:00:01'", "86401", None),
    ("Datetime", "DateTime('Asia/Tokyo')", "'1970-01-02 09:00:01'", "86401", None),
    ("Timestamp", "DateTime64(6)", "'1970-01-01 00:00:01.000002'", "1000002", None),
    ("Interval", "Int64", "-5", "-5", None),
    ("Uuid", "UUID", f"'{UUID}'", UUID_BYTES, None),
    ("Int32?", "Nullable(Int32)", "NULL", "None", None),
    ("String?", "LowCardinality(Nullable(String))", "'a'", "b'a'", None),
    ("List<Int8>?", "Variant(Array(Int8))", "[1]::Array(Int8)", "yql.TList([1])", "[1]"),
    ("List<Int8>?", "Variant(Array(Int8))", "NULL", "None", None),
    ("Struct<a:Int8>?", "Variant(Tuple(a Int8))", "CAST(tuple(1) AS Tuple(a Int8))",
     "yql.Struct(a=1)", "{'a': 1}"),
    ("Int32??", NESTED, "NULL", "None", None),
    ("Int32??", NESTED, "CAST(tuple(NULL) AS Tuple(Nullable(Int32)))", "yql.Just(None)", None),
    ("Int32??", NESTED, "CAST(tuple(0) AS Tuple(Nullable(Int32)))", "0", None),
    ("List<List<String>>", "Array(Array(String))", "[['a'], []]",
     "yql.TList([yql.TList([b'a']), yql.TList([])])", "(iter(x) for x in ['a', ''])"),
    ("EmptyList", "Array(Nothing)", "[]", "yql.TList([])", "()"),
    ("Dict<String,Date?>", "Map(String, Nullable(Date))", "map('a', '1970-01-03', 'b', NULL)",
     "yql.TDict([(b'a', 2), (b'b', None)])", "MappingProxyType({'a': 2, b'b': None})"),
    ("EmptyDict", "Map(Nothing, Nothing)", "map()", "yql.TDict([])", "{}"),
    ("Set<List<Int8>>", "Array(Array(Int8))", "[[1, 2]]", "yql.TSet([(1, 2)])", "{(1, 2)}"),
    ("Tuple<String,Utf8>", "Tuple(x String, y String)", "('a', 'b')", "(b'a', 'b')", None),
    ("Struct<b:Int8?,a:String>", "Tuple(a String, b Nullable(Int8))", "('x', NULL)",
     "yql.Struct(a=b'x', b=None)", "SimpleNamespace(a='x')"),
    ("Struct<b:Int8?,a:String>", "Tuple(a String, b Nullable(Int8))", "('x', NULL)",
     "yql.Struct(a=b'x', b=None)", "{b'a': 'x', 'other': 1}"),
    ("Variant<Int32,Int32>", PAIR, "(7, NULL)", "(0, 7)", None),
    ("Variant<Int32,Int32>", PAIR, "(NULL, 7)", "(1, 7)", None),
    ("Variant<Int8,Int32?>", f"Tuple(Nullable(Int8), {NESTED})",
     "(NULL, CAST(tuple(NULL) AS Tuple(Nullable(Int32))))", "(1, None)", None),
    ("Variant<ok:List<Int8>,error:Utf8>", OUTCOME, "('no', NULL)", "('error', 'no')", None),
    ("Variant<ok:List<Int8>,error:Utf8>", OUTCOME, "(NULL, [1]::Array(Int8))",
     "('ok', yql.TList([1]))", "(b'ok', [1])"),
    ("Variant<a:Void,b:Int8>", "Tuple(a Variant(Tuple(Nullable(Nothing))), b Nullable(Int8))",
     "(tuple(NULL), NULL)", "('a', yql.Void)", None),
    ("Enum<on,off>", "Enum8('off' = 0, 'on' = 1)", "'on'", "('on', yql.Void)", None),
    ("Tuple<Void,Null>", "Tuple(Nullable(Nothing), Nullable(Nothing))", "(NULL, NULL)",
     "(yql.Void, None)", None),
]  # fmt: skip

IMPORTS = (
    "import yql\nfrom decimal import Decimal\nfrom types import MappingProxyType, SimpleNamespace\n"
)


def signed(signature):
    return {"signature": f"Callable<{signature}>"}


@pytest.mark.parametrize("format", [TYPED, "Native"])
@pytest.mark.each_engine
def test_every_type_in_both_directions(engine, define, format):
    yql, types, values, reprs, results = zip(*TABLE)
    row = f"Tuple<{','.join(yql)}>"
    made = ", ".join(result or text for text, result in zip(reprs, results))
    name = define(
        f"{IMPORTS}def f(*got): return [repr(x) for x in got], got, ({made})",
        types,
        "Tuple(Array(String), {0}, {0})".format(f"Tuple({', '.join(types)})"),
        python=signed(f"({','.join(yql)})->Tuple<List<Utf8>,{row},{row}>"),
        format=format,
    )
    given = ", ".join(f"CAST({value} AS {type})" for value, type in zip(values, types))
    call = f"{name}({given})"
    assert engine.rows(f"SELECT {call}.1") == [[list(reprs)]]
    expected = engine.query(f"SELECT tuple({given})", "RowBinary")
    assert engine.query(f"SELECT {call}.2", "RowBinary") == expected
    assert engine.query(f"SELECT {call}.3", "RowBinary") == expected


@pytest.mark.each_engine
def test_void_and_null_as_whole_arguments(engine, define):
    types = ["Nullable(Nothing)"] * 2
    name = define(
        "def f(a, b): return repr((a, b))", types, "String", python=signed("(Void,Null)->Utf8")
    )
    assert engine.text(f"SELECT {name}(NULL, NULL)") == "(yql.Void, None)"


def test_eager_input_at_every_depth(engine, define):
    name = define(
        "def f(x): return repr(x)\nf._yql_lazy_input = False",
        ["Array(Tuple(d Map(Array(Int8), Array(Array(Int8)))))"],
        "String",
        python=signed("(List<Struct<d:Dict<List<Int8>,List<Set<Int8>>>>>)->Utf8"),
    )
    assert (
        engine.text(f"SELECT {name}([tuple(map([1], [[2, 2]]))])")
        == "[yql.Struct(d={(1,): [frozenset({2})]})]"
    )


def test_attributes_that_convert_strings(engine, define):
    source = """
        def f(text, yson): return [text.upper(), yson + 1]
        f._yql_bytes_decode_mode = "strict"
        f._yql_convert_yson = (int, hex)
    """
    signature = signed("(String,Yson)->Tuple<Utf8,Yson>")
    name = define(source, ["String"] * 2, "Tuple(String, String)", python=signature)
    assert engine.rows(f"SELECT {name}('é', '15')") == [[["É", "0x10"]]]


def test_a_nested_stream_is_an_array(engine, define):
    name = define(
        "def f(xs): return next(xs), (x * 2 for x in xs)",
        ["Array(Int64)"],
        "Tuple(Int64, Array(Int64))",
        python=signed("(Stream<Int64>)->Tuple<Int64,Stream<Int64>>"),
    )
    assert engine.rows(f"SELECT {name}([1, 2, 3])") == [[[1, [4, 6]]]]


def test_an_inline_script_without_arguments(engine, define):
    script = "\n    def f():\n        return b'Hello, %s!' % b'world'\n"
    python = {"file": None, "script": script, **signed("()->String")}
    name = define("", [], "String", pool=False, format="RowBinary", python=python)
    assert engine.text(f"SELECT {name}()") == "Hello, world!"


def install(folder, source):
    path = folder / "yql_table.py"
    path.write_text(f"#!{BINARY}\nfrom chudf import udf\n{textwrap.dedent(source)}")
    path.chmod(0o755)
    return path


def described(path):
    result = chudf("describe", path)
    assert result.returncode == 0, result.stderr
    return result.stdout.decode()


@pytest.mark.parametrize(
    ("signature", "body", "source", "expected"),
    [
        (
            "(Stream<Struct<n:Int64,id:String>>)->Stream<Struct<total:Int64,id:String,note:Utf8?>>",
            "(rows):\n total = 0\n for row in rows:\n  total += row.n\n  id = row[0] + b'!'\n"
            "  yield locals()",
            "SELECT number + 1 AS n, toString(number) AS id FROM numbers(3)",
            [["0!", None, 1], ["1!", None, 3], ["2!", None, 6]],
        ),
        (
            "(Stream<List<Date>>)->Stream<List<Date>>",
            "(rows):\n kept = list(rows)\n return [kept[1], [kept[0][0] + 9]]",
            "SELECT [toDate(number)] AS c1 FROM numbers(2)",
            [[["1970-01-02"]], [["1970-01-10"]]],
        ),
        (
            "(text:String)->Stream<Variant<Int64,Int64>>",
            "(s):\n for word in s.split(b' '):\n  yield word.isdigit(), len(word)",
            "SELECT 'abc 12' AS text",
            [[[3, None]], [[None, 2]]],
        ),
        (
            "()->Stream<Struct<n:Int64>>",
            "():\n import types\n yield types.SimpleNamespace(n=1)\n yield {'n': 2}",
            "SELECT 1",
            [[1], [2]],
        ),
        ("()->Stream<Tuple<Utf8,Date>>", "():\n yield 'a', 1", "SELECT 1", [["a", "1970-01-02"]]),
    ],
)
def test_a_stream_is_the_rows_of_a_table_function(engine, signature, body, source, expected):
    path = install(engine.folder, f"@udf(signature='Callable<{signature}>')\ndef f{body}")
    assert engine.rows(described(path).replace("FROM source", f"FROM ({source})")) == expected


@pytest.mark.each_engine
def test_describe_prints_the_cast_that_an_optional_list_needs(engine):
    path = install(
        engine.folder,
        """
        @udf(name="yql_sum", signature="Callable<(xs:List<Int64>?, n:Int64)->Int64>")
        def f(xs, n): return n if xs is None else sum(xs)
        """,
    )
    text = described(path)
    descriptor = engine.folder / "yql_sum_function.xml"
    descriptor.write_text(text)
    try:
        engine.reload("yql_sum")
        [query] = re.findall("<comment>(.*)</comment>", text)
        assert query == "SELECT yql_sum(CAST(xs AS Array(Int64)), n) FROM source"
        assert engine.text(query.replace("source", "(SELECT [1, 2] AS xs, 9 AS n)")) == "3"
        assert engine.text("SELECT yql_sum(NULL, 9)") == "9"
    finally:
        descriptor.unlink()
        engine.reload()


def test_the_example(engine):
    copies = [Path(shutil.copy(path, engine.folder)) for path in EXAMPLE.glob("basket*")]
    try:
        engine.reload("basket")
        items = "[(200, 3, 'tea'), (500, 1, 'pot')]"
        assert engine.rows(f"SELECT basket({items}, map('tea', 50)), basket([], map())") == [
            [{"dearest": "pot", "total": 800}, {"dearest": None, "total": 0}]
        ]
    finally:
        for path in copies:
            path.unlink()
        engine.reload()


@pytest.mark.parametrize("value", ["(NULL, NULL)", "(1, 2)"])
def test_a_variant_has_exactly_one_member_set(engine, define, value):
    signature = signed("(Variant<Int32,Int32>)->Int8")
    name = define("def f(v): return 0", [PAIR], "Int8", python=signature)
    with pytest.raises(EngineError, match="exactly one element must be other than NULL"):
        engine.query(f"SELECT {name}({value})")


@pytest.mark.parametrize(
    ("type", "result", "message"),
    [
        ("Utf8", "b'a'", "result: b'a' is not a str"),
        ("List<Json>", "texts", "result[0]: b'a' is not a str"),
        ("Int32", "None", "None does not fit Int32"),
        ("Uuid", "b'abc'", "it takes 16 bytes"),
        ("Void", "1", "1 does not fit"),
        ("Set<Int8>", "[1, 1]", "[1, 1] does not fit Set<Int8>"),
        ("List<Struct<a:Int8>>", "[{'a': 1}, {}]", "result[1]: {} does not fit Struct<a:Int8>"),
        ("Struct<a:Int8>", "{'a': 300}", "result.a: 300 does not fit Int8"),
        ("Struct<a:Int8?>", "(1,)", "return a dict, or an object with attributes"),
        ("Variant<Int8,Int8>", "1", "return (index, value)"),
        ("Variant<Int8,Int8>", "(2, 1)", "no such member"),
        ("Variant<a:Int8>", "('a', None)", "not optional"),
    ],
)
def test_a_result_must_match(tmp_path, type, result, message):
    path = tmp_path / "f.py"
    path.write_text(f"def f(texts): return {result}")
    run = chudf("run", path, "--signature", f"Callable<(List<String>)->{type}>", input=b"\1\1a")
    assert (run.returncode, run.stdout) == (1, b"")
    assert message in last_line(run)


@pytest.mark.parametrize(
    ("signature", "declared", "message"),
    [
        ("(Int32)->Bool", "Int64", "argument is declared Int64, but the signature's Int32 is"),
        ("(Int32?)->Bool", "Int32", "Int32? is Nullable(Int32)"),
        ("(Timestamp)->Bool", "DateTime64(3)", "Timestamp is DateTime64(6)"),
        ("(Struct<b:Int8,a:Int8>)->Bool", "Tuple(b Int8, a Int8)", "is Tuple(a Int8, b Int8)"),
        ("(Int8)->Utf8", "Int8", "the result is declared Bool"),
        ("(Int8,Int8)->Bool", "Int8", "the signature has 2 arguments, but 1 is declared"),
        ("(Uintt8)->Bool", "UInt8", "signature: unknown YQL type Uintt8; did you mean Uint8?"),
    ],
)
def test_a_signature_must_agree_with_the_descriptor(tmp_path, signature, declared, message):
    path = write_function(tmp_path, "def f(x): ...", [declared], "Bool", python=signed(signature))
    run = chudf("run", path)
    assert run.returncode == 2
    assert f"{path}:1: " in last_line(run)
    assert message in last_line(run)
