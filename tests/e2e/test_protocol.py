"""The pipe protocol of scalar functions, in real ClickHouse."""

import subprocess
from subprocess import PIPE

import pytest
from engine import EngineError
from harness import BINARY, BINARY_FORMATS, TYPED, chudf, last_line, write_function

ADD = "def f(a, b): return a + b"


@pytest.mark.parametrize("format", BINARY_FORMATS)
@pytest.mark.parametrize("pool", [False, True])
@pytest.mark.parametrize("chunk_header", [False, True])
@pytest.mark.each_engine
def test_every_format_over_many_blocks(engine, define, format, pool, chunk_header):
    f = define(
        ADD,
        ["UInt64", "UInt64"],
        "UInt64",
        format=format,
        pool=pool,
        chunk_header=chunk_header,
        return_name="total",
    )
    query = f"SELECT countIf({f}(number, number * 2) = number * 3) FROM numbers(150000)"
    if pool and not chunk_header and "Names" in format:
        with pytest.raises(EngineError, match="needs <send_chunk_header>"):
            engine.query(query)
    else:
        assert engine.rows(query) == engine.rows(query) == [[150000]]


@pytest.mark.parametrize("format", BINARY_FORMATS)
@pytest.mark.each_engine
def test_a_low_cardinality_result(engine, define, format):
    f = define("def f(n): return str(n % 2)", ["UInt64"], "LowCardinality(String)", format=format)
    assert engine.rows(f"SELECT {f}(number) FROM numbers(3)") == [["0"], ["1"], ["0"]]


NOISY = """
    import ctypes, os, subprocess, sys
    print("on import")
    def f(n):
        print("x" * 1000)
        sys.stdout.buffer.write(b"bytes")
        sys.__stdout__.write("original")
        os.write(1, b"descriptor" * 100)
        ctypes.CDLL(None).puts(b"from C")
        if n == 0:
            subprocess.run("echo child; cat", shell=True)
        return n + len(os.read(0, 100))
"""


@pytest.mark.parametrize("reaction", ["none", "log_last"])
@pytest.mark.parametrize("pool", [False, True])
def test_printing_neither_corrupts_nor_hangs(engine, define, reaction, pool):
    f = define(
        NOISY,
        ["UInt64"],
        "UInt64",
        format="RowBinary",
        pool=pool,
        stderr_reaction=reaction,
        pool_size=1,
    )
    for _ in range(2):
        assert engine.rows(f"SELECT countIf({f}(number) = number) FROM numbers(500)") == [[500]]


def test_everything_printed_reaches_stderr_in_order(tmp_path):
    path = write_function(
        tmp_path,
        "def f(n):\n print(n, 'x' * 999)\n return n",
        ["UInt8"],
        "UInt8",
        format="RowBinary",
        pool=False,
    )
    result = chudf("run", path, input=bytes(range(256)) * 4)
    assert result.stdout == bytes(range(256)) * 4
    assert result.stderr == "".join(f"{n} {'x' * 999}\n" for n in range(256)) * 4


@pytest.mark.each_engine
def test_success_is_silent(engine, define):
    f = define(ADD, ["UInt64", "UInt64"], "UInt64", pool=False, stderr_reaction="throw")
    assert engine.rows(f"SELECT {f}(1, 2)") == [[3]]


@pytest.mark.parametrize("format", [TYPED, "Native"])
def test_a_slow_block_trips_no_timeout(engine, define, format):
    source = "import time\ndef f(s):\n time.sleep(0.1)\n return len(s)"
    f = define(
        source,
        ["String"],
        "UInt64",
        format=format,
        command_read_timeout=2000,
        command_write_timeout=2000,
    )
    # The first rows are small, so that one read holds many seconds of work; the rest fill the pipe.
    query = f"SELECT sum({f}(repeat('x', if(number < 30, 1, 400000)))) FROM numbers(33)"
    assert engine.rows(query) == [[30 + 3 * 400000]]


@pytest.mark.parametrize("format", BINARY_FORMATS)
@pytest.mark.each_engine
def test_a_function_without_arguments(engine, define, format):
    f = define("def f(): return 42", [], "UInt8", format=format, pool=False)
    assert engine.rows(f"SELECT {f}()") == [[42]]


def test_a_pool_without_arguments_is_refused(tmp_path):
    result = chudf("run", write_function(tmp_path, "def f(): return 1", [], "UInt8"))
    assert result.returncode == 2
    assert "dummy argument" in last_line(result)


@pytest.mark.each_engine
def test_a_bare_empty_tuple_needs_native(engine, define, tmp_path):
    source = "def f(x): return repr(x)"
    assert (
        engine.text(f"SELECT {define(source, ['Tuple()'], 'String', format='Native')}(tuple())")
        == "()"
    )
    result = chudf("run", write_function(tmp_path, source, ["Tuple()"], "String"))
    assert result.returncode == 2
    assert "use the format Native" in last_line(result)


@pytest.mark.each_engine
def test_native_takes_the_zone_from_the_descriptor(engine, define):
    f = define("def f(t): return t.hour", ["DateTime('Asia/Tokyo')"], "UInt8", format="Native")
    assert engine.rows(f"SELECT {f}(toDateTime(0, 'Asia/Tokyo'))") == [[9]]


@pytest.mark.each_engine
def test_a_failure_on_a_dictionarys_default_is_explained(engine, define):
    f = define("def f(s): return s[0]", ["String"], "String")
    column = "toLowCardinality(toString(number))"
    if engine.version < (26, 11):  # Newer engines leave unused keys out.
        with pytest.raises(EngineError, match=r"LowCardinality.*x::String"):
            engine.query(f"SELECT {f}({column}) FROM numbers(2)")
    assert engine.rows(f"SELECT {f}({column}::String) FROM numbers(2)") == [["0"], ["1"]]


@pytest.mark.each_engine
def test_binary_type_names_are_refused_by_their_setting(engine, define):
    f = define(ADD, ["UInt64", "UInt64"], "UInt64")
    setting = "output_format_binary_encode_types_in_binary_format"
    with pytest.raises(EngineError, match=f"SETTINGS {setting} = 0"):
        engine.query(f"SELECT {f}(number, number) FROM numbers(1) SETTINGS {setting} = 1")


@pytest.mark.parametrize(("format", "family"), [("Native", "native"), (TYPED, "binary")])
@pytest.mark.parametrize("type", ["UInt64", "String"])
@pytest.mark.each_engine
def test_reading_our_types_as_binary_fails_at_once(engine, define, format, family, type):
    f = define(
        f"def f(n): return {'n' if type == 'UInt64' else repr('x' * 31)}",
        ["UInt64"],
        type,
        format=format,
    )
    setting = f"input_format_{family}_decode_types_in_binary_format"
    with pytest.raises(EngineError, match="Unknown type code"):
        engine.query(f"SELECT {f}(number) FROM numbers(3) SETTINGS {setting} = 1")
    assert engine.rows(f"SELECT count({f}(number)) FROM numbers(3)") == [[3]]


def test_on_null_and_on_error(engine, define):
    source = "def f(n): return 10 // n * 20"
    column = "arrayJoin([1, NULL, 0, 5, -1])::Nullable(Int8)"
    nulls = define(
        source,
        ["Nullable(Int8)"],
        "Nullable(UInt8)",
        python={"on_null": "null", "on_error": "null"},
    )
    assert engine.rows(f"SELECT groupArray([{nulls}({column})])") == [
        [[[200], [None], [None], [40], [None]]]
    ]
    defaults = define(source, ["Nullable(Int8)"], "UInt8", python={"on_error": "default"})
    assert engine.rows(f"SELECT groupArray({defaults}({column}))") == [[[200, 0, 0, 40, 0]]]


def test_every_chunk_is_answered_with_a_header(oracle, tmp_path):
    path = write_function(tmp_path, "def f(n): return n", ["UInt8"], "UInt8")
    empty, one = (oracle.query(f"SELECT 7 AS result WHERE {rows}", format=TYPED) for rows in (0, 1))
    result = chudf("run", path, input=b"0\n%b1\n%b0\n%b" % (empty, one, empty))
    assert (result.returncode, result.stdout) == (0, empty + one + empty)


@pytest.mark.parametrize("format", BINARY_FORMATS)
@pytest.mark.parametrize("pool", [False, True])
@pytest.mark.each_engine
def test_a_broken_descriptor_shows_its_error(engine, define, format, pool):
    f = define(ADD, ["UInt8"], "UInt8", format=format, pool=pool, python={"mdoe": "row"})
    with pytest.raises(EngineError, match="did you mean <mode>"):
        engine.query(f"SELECT {f}(1)")


@pytest.mark.parametrize("format", BINARY_FORMATS)
@pytest.mark.each_engine
def test_a_scalar_file_that_fails_to_load_shows_its_error(engine, define, format):
    path = engine.folder / "unloadable.py"
    path.write_text("import no_such_module")
    # With no descriptor to be found, only the flag tells this from a table function, whose failure
    # must break the stream. These two formats cannot carry a message in the break.
    flag = "--exit-status-checked" if format in ("RowBinary", "RowBinaryWithNames") else ""
    command = f"exec {BINARY} {path} --format {format} {flag}"
    f = define(
        "",
        ["UInt8"],
        "UInt64",
        format=format,
        pool=False,
        command=f"CHUDF_DESCRIPTORS=/dev/null {command}",
    )
    with pytest.raises(EngineError, match="No module named"):
        engine.query(f"SELECT {f}(1)")


@pytest.mark.parametrize("python", [{"mode": "batch"}, {"concurrency": 4}])
@pytest.mark.parametrize(
    ("format", "type", "value"),
    [
        ("RowBinary", "String", "'abc'"),
        ("RowBinary", "Dynamic", "[[7::Int64]]::Dynamic"),
        ("TSV", "String", "'abc'"),
    ],
)
def test_held_rows_are_answered_when_input_pauses_inside_a_row(
    oracle, tmp_path, python, format, type, value
):
    source = "def f(x): return x"
    path = write_function(
        tmp_path, source, [type], type, format=format, chunk_header=False, python=python
    )
    row = oracle.query(f"SELECT {value}", format=format)
    with subprocess.Popen([BINARY, "run", path], stdin=PIPE, stdout=PIPE, bufsize=0) as worker:
        rest = b""
        for cut in range(1, len(row)):
            worker.stdin.write(rest + row + row[:cut])
            owed = row * (2 if rest else 1)
            assert b"".join(worker.stdout.read(1) for _ in owed) == owed
            rest = row[cut:]
        assert worker.communicate(rest)[0] == row
    assert worker.returncode == 0


@pytest.mark.parametrize("later", ["0", "1 // 0"])
def test_rows_before_a_date_without_text_are_written(tmp_path, later):
    source = f"def f(n): return {later} if n == 3 else n"
    path = write_function(tmp_path, source, ["Int32"], "Date32", format="TSV", pool=False)
    result = chudf("run", path, input=b"0\n1\n9000000\n3\n")
    assert (result.returncode, result.stdout) == (1, b"1970-01-01\n1970-01-02\n")
    assert result.stderr.startswith("chudf: f: row 3: result: a Date32 outside the years")
