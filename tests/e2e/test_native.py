"""Native inside the engine: what it sends, what it reads back, and the settings that change it."""

import pytest
from engine import EngineError
from harness import ECHO, chudf, last_line, write_function

TAGGED_ECHO = """
    from chudf import Tagged
    def f(x: Tagged): return x
"""
MIXED = """multiIf(n % 5 = 0, n::Dynamic, n % 5 = 1, toString(n)::Dynamic,
    n % 5 = 2, [n, NULL]::Dynamic, n % 5 = 3, toDate(n)::Dynamic, NULL)"""
OBJECT = """concat('{"a":', toString(n), ',"k', toString(n % 7), '":"x","z":[{"q":', toString(n),
    '}],"m":', ['1', '"s"', '[1]', 'null', '1.5', 'true'][n % 6 + 1], ',"u', toString(n), '":1}')"""


def numbers(expression, type, count=600):
    return (
        f"(SELECT CAST({expression} AS {type}) AS x FROM (SELECT number n FROM numbers({count})))"
    )


def stored(engine, type, function, source, selected):
    """`selected`, from a MergeTree table that got the function's results in two merged parts."""
    engine.query("DROP TABLE IF EXISTS kept")
    engine.query(
        f"CREATE TABLE kept (n UInt64, x {type}) ENGINE = MergeTree ORDER BY n"
        " SETTINGS min_bytes_for_wide_part = 0"
    )
    for _ in range(2):
        engine.query(f"INSERT INTO kept SELECT rowNumberInAllBlocks(), {function}(x) FROM {source}")
    engine.query("OPTIMIZE TABLE kept FINAL")
    return engine.text(f"SELECT {selected} FROM kept ORDER BY n")


@pytest.mark.parametrize(
    ("type", "expression", "selected"),
    [
        ("Nullable(UInt64)", "if(toUInt8(n % 3), NULL, n)", "x, x.null != 0"),
        ("Array(LowCardinality(String))", "[toString(n), '']", "x, x.size0"),
        ("Array(LowCardinality(Nullable(UInt32)))", "[n, NULL, 0]", "x"),
        ("Map(LowCardinality(String), Array(Tuple()))", "map(toString(n), [tuple()])", "x.keys"),
        ("Variant(String, UInt64)", "if(n % 2, n::Dynamic, 'a'::Dynamic)", "x, x.UInt64"),
        ("Dynamic", MIXED, "x, dynamicType(x), x.Date"),
        ("Dynamic(max_types=1)", MIXED, "x, dynamicType(x), x.Date"),
        ("QBit(Float64, 19)", "arrayMap(i -> i * 1.37 + n, range(19))", "x, hex(x.3)"),
        ("JSON(max_dynamic_paths=20)", OBJECT, "x, x.a, x.m, x.u77, x.k3.:String, x.z[].q"),
        ("JSON(max_dynamic_paths=2, a UInt16)", OBJECT, "x, x.a, x.m, x.u77, x.k3.:String"),
        ("Nullable(JSON(max_dynamic_paths=0))", f"if(n % 2, NULL, {OBJECT})", "x, x.a"),
    ],
)
@pytest.mark.each_engine
def test_results_can_be_stored_and_read_by_subcolumn(engine, define, type, expression, selected):
    code = TAGGED_ECHO if type.startswith("Dynamic") else ECHO
    function = define(code, [type], type, format="Native")
    source = numbers(expression, type)
    expected = stored(engine, type, "identity", source, selected)
    assert len(expected.splitlines()) == 1200
    assert stored(engine, type, function, source, selected) == expected


def test_a_dictionary_may_need_four_byte_keys(engine, define):
    type = "Array(LowCardinality(String))"
    function = define("def f(x): return x[::-1]", [type], type, format="Native")
    source = numbers("arrayMap(i -> toString(i + n), range(70000))", type, 2)
    assert engine.text(f"SELECT sum({function}(x) = reverse(x)) FROM {source}") == "2"


def test_common_paths_get_their_own_columns(engine, define):
    function = define(ECHO, ["JSON"], "JSON", format="Native")
    paths = f"SELECT DISTINCT JSONDynamicPaths({function}(x)) FROM {numbers(OBJECT, 'JSON')}"
    assert {"a", "k0", "m", "z"} <= set(engine.rows(paths + " LIMIT 1")[0][0])


@pytest.mark.parametrize(
    ("setting", "type", "value"),
    [
        ("encode_types_in_binary_format", "String", "'a'"),
        ("encode_types_in_binary_format", "UInt8", "65"),
        ("encode_types_in_binary_format", "Date", "'2024-02-29'"),
        ("encode_types_in_binary_format", "Array(Bool)", "[]"),
        ("write_json_as_string", "JSON", "'{}'"),
        ("use_flattened_dynamic_and_json_serialization", "JSON", "'{}'"),
        ("use_flattened_dynamic_and_json_serialization", "Array(Dynamic)", "[1]"),
    ],
)
@pytest.mark.each_engine
def test_a_setting_that_changes_the_bytes_is_refused_by_name(engine, define, setting, type, value):
    function = define(
        "def f(x): return 1", [type], "UInt8", format="Native", command_read_timeout=1500
    )
    setting = f"output_format_native_{setting}"
    with pytest.raises(EngineError, match=f"add SETTINGS {setting} = 0"):
        engine.query(f"SELECT {function}(CAST({value} AS {type})) SETTINGS {setting} = 1")


@pytest.mark.each_engine
def test_forbidding_dictionaries_changes_nothing(engine, define):
    type = "Array(LowCardinality(String))"
    function = define("def f(x): return x + ['b']", [type], type, format="Native")
    assert engine.rows(
        f"SELECT {function}(['a']::{type}) SETTINGS low_cardinality_allow_in_native_format = 0"
    ) == [[["a", "b"]]]


@pytest.mark.each_engine
def test_the_result_has_the_return_name(engine, define):
    function = define(ECHO, ["UInt8"], "UInt8", format="Native", return_name="answer")
    assert engine.text(f"SELECT {function}(7)") == "7"


@pytest.mark.each_engine
def test_the_zone_comes_from_the_descriptor(engine, define):
    type = "DateTime('Asia/Tokyo')"
    function = define("def f(x): return x.isoformat()", [type], "String", format="Native")
    assert engine.text(f"SELECT {function}(CAST(0 AS {type}))") == "1970-01-01T09:00:00+09:00"


@pytest.mark.each_engine
def test_a_bare_empty_tuple(engine, define):
    function = define("def f(x): return repr(x)", ["Tuple()"], "String", format="Native")
    assert engine.rows(f"SELECT {function}(materialize(tuple())) FROM numbers(2)") == [["()"]] * 2


def test_a_slow_block_is_answered_in_several(engine, define):
    source = "import time\ndef f(x):\n    time.sleep(0.02)\n    return [str(x % 3)]"
    type = "Array(LowCardinality(String))"
    function = define(source, ["UInt64"], type, format="Native", command_read_timeout=1200)
    rows = engine.rows(f"SELECT {function}(number) FROM numbers(80)")
    assert rows == [[[str(number % 3)]] for number in range(80)]


def test_a_block_info_is_refused_by_name(oracle, tmp_path):
    descriptor = write_function(tmp_path, ECHO, ["UInt8"], "UInt8", format="Native", pool=False)
    block_info = b"\1\0\2\xff\xff\xff\xff\0"
    result = chudf("run", descriptor, input=block_info + oracle.query("SELECT 1", "Native"))
    assert result.returncode == 3
    assert "client_protocol_version" in last_line(result)


def test_the_blocks_before_a_cut_one_are_answered(oracle, tmp_path):
    descriptor = write_function(tmp_path, ECHO, ["String"], "String", format="Native", pool=False)
    block = oracle.query("SELECT 'abc' AS result", "Native")
    result = chudf("run", descriptor, input=block + block[:-1])
    assert (result.returncode, result.stdout) == (3, block)
    assert "input ends inside column result (String)" in last_line(result)
