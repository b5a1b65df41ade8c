"""What on_error and on_null answer, which rows an error costs, and how it shows."""

import re

import pytest
from engine import EngineError
from harness import BINARY_FORMATS, TYPED, VENV, chudf, last_line, output, write_function

WAYS = {
    "row": ("def f(x): return g(x)", {}),
    "threads": ("def f(x): return g(x)", {"concurrency": 3}),
    "async": ("async def f(x): return g(x)", {}),
    "batch": ("def f(xs): return [g(x) for x in xs]", {"mode": "batch"}),
    "async batch": ("async def f(xs): return [g(x) for x in xs]", {"mode": "batch"}),
}


@pytest.fixture(params=WAYS)
def each_way(request, define):
    """Defines a deterministic function of `x` from an expression, in each way of calling it."""
    source, way = WAYS[request.param]

    def define_expression(expression, argument, returns, format=TYPED, **python):
        return define(
            f"{source}\ndef g(x): return {expression}",
            [argument],
            returns,
            format=format,
            deterministic=1,
            python={**way, **python},
        )

    return define_expression


def column(engine, sql):
    return [value for (value,) in engine.rows(sql)]


@pytest.mark.parametrize("format", [TYPED, "Native", "TSV"])
def test_capture_keeps_the_error_beside_the_value(engine, each_way, format):
    returns = "Tuple(value Array(UInt8), error String)"
    f = each_way("[1, 600 // x]", "UInt64", returns, format, on_error="capture", cache=10)
    fields = "tupleElement(r, 'value'), tupleElement(r, 'error')"
    rows = engine.rows(f"SELECT {f}(arrayJoin([3, 0, 1, 3, 0])::UInt64) AS r, {fields}")
    assert [row[1] for row in rows] == [[1, 200], [], [], [1, 200], []]
    errors = [row[2] for row in rows]
    assert re.fullmatch(r"ConversionError: result.*\[1\]: 600 does not fit UInt8", errors.pop(2))
    with pytest.raises(ZeroDivisionError) as raised:
        divmod(600, 0)
    assert errors == ["", f"ZeroDivisionError: {raised.value}"] * 2


def test_capture_serves_every_type(engine, define):
    types = [
        "Nullable(String)",
        "LowCardinality(String)",
        "Enum8('b' = 2, 'a' = 5)",
        "Map(String, Array(UInt8))",
        "Tuple(a Date, b FixedString(2))",
        "Variant(String, UInt8)",
        "Dynamic",
        "JSON",
        "Decimal(38, 4)",
        "UUID",
        "DateTime64(3, 'UTC')",
        "Point",
    ]
    source = "def f(x): raise KeyError('caf\\xe9 \\udcff')"
    for value in [f"Tuple({', '.join(types)})", "Dynamic"]:
        for format in (TYPED, "Native"):
            returns = f"Tuple(value {value}, error String)"
            f = define(source, ["UInt8"], returns, format=format, python={"on_error": "capture"})
            default = f"toString(defaultValueOfTypeName($${value}$$))"
            assert engine.rows(
                f"SELECT [toString(tupleElement({f}(1) AS r, 'value'))] = [{default}], "
                "tupleElement(r, 'error')"
            ) == [[1, "KeyError: 'café \\udcff'"]]


def test_capture_follows_the_hints(tmp_path):
    path = tmp_path / "parse.py"
    path.write_text(
        "from chudf import udf\n@udf(on_error='capture', on_null='default')\n"
        "def parse(text: str) -> list[int]: return [int(text)]"
    )
    query = "SELECT parse(arrayJoin(['1', NULL, 'x'])) AS r, toTypeName(r.1) FORMAT CSV"
    rows = chudf("sql", "-f", path, query, env={"CHUDF_VENV": str(VENV)}).stdout.decode()
    type = '"Array(Int64)"'
    assert rows.splitlines() == [
        f'"[1]","",{type}',
        f'"[]","",{type}',
        f'"[]","ValueError: invalid literal for int() with base 10: \'x\'",{type}',
    ]


def test_capture_shows_the_type_that_it_needs(tmp_path):
    path = write_function(tmp_path, "f = int", ["String"], "Int8", python={"on_error": "capture"})
    assert "return type Tuple(value Int8, error String)" in last_line(chudf("run", path))


def test_on_null_default_answers_without_a_call(engine, each_way):
    f = each_way("[x + 1]", "Nullable(UInt8)", "Array(UInt8)", on_null="default")
    assert column(engine, f"SELECT {f}(arrayJoin([1, NULL, 2]))") == [[2], [], [3]]


@pytest.mark.parametrize("deterministic", [0, 1])
@pytest.mark.parametrize("format", [TYPED, "Native"])
@pytest.mark.each_engine
def test_the_default_of_a_dictionary_costs_no_row(engine, define, format, deterministic):
    f = define(
        "def f(xs): return [int(x) for x in xs]",
        ["String"],
        "Nullable(Int64)",
        format=format,
        deterministic=deterministic,
        python={"mode": "batch", "on_error": "null"},
    )
    query = f"SELECT toInt32({f}(toLowCardinality(toString(number + 1)))) FROM numbers(3)"
    assert column(engine, query) == [1, 2, 3]


@pytest.mark.parametrize("format", BINARY_FORMATS)
def test_a_deterministic_batch_is_split_on_fresh_arguments(engine, define, format):
    source = """
        def f(xs):
            xs += 1
            assert not (xs % 30000 == 0).any()
            return xs
        import numpy
        f.__annotations__["xs"] = numpy.ndarray
    """
    python = {"mode": "batch", "on_error": "null", "venv": VENV}
    f = define(
        source, ["UInt64"], "Nullable(UInt64)", format=format, deterministic=1, python=python
    )
    assert engine.rows(
        f"SELECT groupArrayIf(toUInt32(number), r IS NULL), countIf(r = number + 1)::UInt32 "
        f"FROM (SELECT number, {f}(number) AS r FROM numbers(70000))"
    ) == [[[29999, 59999], 69998]]


@pytest.mark.parametrize("size", [None, 2])
def test_any_other_batch_is_called_once_and_lost_only_if_it_was_sized(tmp_path, size):
    source = "def f(ns): print(len(ns)); return [6 // n for n in ns]"
    python = {"mode": "batch", "on_error": "default", "batch_size": size}
    path = write_function(
        tmp_path, source, ["UInt8"], "UInt8", format="RowBinary", pool=False, python=python
    )
    result = chudf("run", path, input=b"\1\0\2")
    if size:
        assert (result.stdout, result.stderr) == (b"\0\0\3", "2\n1\n")
    else:
        assert (result.returncode, result.stdout) == (1, b"")
        assert re.search("ZeroDivisionError.*deterministic.*batch_size", last_line(result))


@pytest.mark.parametrize("result", ["[1, 300, 3]", "numpy.array([1, 300, 3])", "iter([1, '', 3])"])
def test_a_result_that_does_not_fit_costs_its_own_row(engine, define, result):
    source = f"{'import numpy' if 'numpy' in result else ''}\ndef f(ns): return {result}"
    python = {"mode": "batch", "on_error": "null", "venv": VENV}
    f = define(source, ["UInt64"], "Nullable(UInt8)", python=python)
    assert column(engine, f"SELECT {f}(number) FROM numbers(1, 3)") == [1, None, 3]


@pytest.mark.parametrize("result", ["ns[1:]", "ns + [1]", "iter(ns[1:])", "None", "[300]"])
def test_a_wrong_number_of_results_always_fails(engine, define, result):
    python = {"mode": "batch", "on_error": "null"}
    source = f"def f(ns): return {result}"
    f = define(source, ["UInt64"], "Nullable(UInt8)", deterministic=1, python=python)
    with pytest.raises(EngineError, match="rows 1 to 3: result"):
        engine.query(f"SELECT {f}(number) FROM numbers(1, 3)")


TYPO = "def f(n): return nn"


@pytest.mark.parametrize("python", [{}, {"concurrency": 2}])
def test_answered_errors_show_once_and_are_counted(tmp_path, python):
    path = write_function(
        tmp_path,
        TYPO,
        ["UInt8"],
        "UInt8",
        format="RowBinary",
        pool=False,
        stderr_reaction="log_last",
        python={"on_error": "default", **python},
    )
    result = chudf("run", path, input=b"\1" * 1000)
    assert (result.returncode, result.stdout) == (0, bytes(1000))
    assert result.stderr.count("Traceback") == 1 and "row 1: NameError" in result.stderr
    assert last_line(result) == "chudf note: f: on_error has answered 1000 rows in this worker"


@pytest.mark.parametrize("reaction", [None, "none", "throw"])
def test_they_stay_silent_where_output_could_fail_the_query(engine, define, tmp_path, reaction):
    options = {"stderr_reaction": reaction, "python": {"on_error": "default"}}
    f = define(TYPO, ["UInt8"], "UInt8", **options)
    assert column(engine, f"SELECT {f}(1)") == [0]
    path = write_function(
        tmp_path, TYPO, ["UInt8"], "UInt8", format="RowBinary", pool=False, **options
    )
    assert output(chudf("run", path, input=b"\1")) == b"\0"


def test_the_debugger_stops_whatever_on_error_says(tmp_path):
    path = tmp_path / "f.py"
    path.write_text("from chudf import udf\n@udf(on_error='null')\ndef f(n: int) -> int: 1 / n")
    result = chudf("call", path, "--pdb", "--", "0", input=b"p n - 41\nq\n")
    assert result.returncode == 1 and "-41" in result.stdout.decode() + result.stderr
