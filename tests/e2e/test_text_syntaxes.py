"""CSV, TabSeparatedRaw, JSONCompactEachRow, and the headers of the text formats."""

import ast

import pytest
from engine import EngineError
from harness import BINARY, ECHO, chudf, last_line, write_function
from text_cases import EVERY_BYTE

SYNTAXES = ("TabSeparated", "TabSeparatedRaw", "CSV", "JSONCompactEachRow")
HEADERS = ("", "WithNames", "WithNamesAndTypes")
FORMATS = ("JSONEachRow", *(syntax + header for syntax in SYNTAXES for header in HEADERS))


@pytest.fixture
def read(tmp_path):
    """The rows as Python values, and then any error."""

    def read(format, structure, text, from_file=True):
        data = text if isinstance(text, bytes) else text.encode()
        (tmp_path / "f.py").write_text("def f(*values): return ascii(values)")
        (tmp_path / "input").write_bytes(data)
        words = ["--arguments", structure, "--returns", "String", "--input-format", format]
        with open(tmp_path / "input") as file:
            input = {"input": None, "stdin": file} if from_file else {"input": data}
            result = chudf("run", tmp_path / "f.py", *words, "--output-format", "Raw", **input)
        rows = f"[{', '.join(result.stdout.decode().splitlines())}]"
        assert result.returncode in (0, 3), result.stderr
        return f"{rows} {last_line(result)}" if result.returncode else rows

    return read


PEOPLE = "n UInt8, s String"


@pytest.mark.parametrize(
    ("format", "text"),
    [
        ("CSV", '1,"a"\n2,"b c"\n3,"d"\n'),
        ("CSV", '\ufeff"1",a\r\n\r\n 2 , b c \r\n,\r\n3, "d"'),
        ("CSV", "1,a,\n2,b c,,\n , ,\n3,d,\n"),
        ("CSVWithNames", "\ufeff\r\nn,s\r\n1,a\r\n2,b c\r\n3,d\r\n"),
        ("CSVWithNames", "c1,c2,\n1,a,\n2,b c,\n3,d\n"),
        ("CSVWithNames", '"id", S ,N\n7,a,1\n8,b c,2\n9,d,3\n'),
        ("CSVWithNamesAndTypes", "s,n\nString,UInt64\na,1\nb c,2\nd,3\n"),
        ("TabSeparated", "1\ta\t\n\t\n2\tb c\n3\td\n"),
        ("TabSeparatedWithNames", "\ufeffs\tn\r\na\t1\r\n\t\r\nb c\t2\r\nd\t3"),
        ("TabSeparatedRaw", "\ufeff1\ta\t\r\n\r\n2\tb c\r\n3\td\r\n"),
        ("JSONCompactEachRow", '\ufeff[1, "a"],\r\n\r\n [ "2","b c" ]\n[3,"d"]'),
        ("JSONCompactEachRowWithNames", '["s","n"]\n["a",1]\n["b c",2]\n["d",3]\n'),
    ],
)
def test_files_as_people_save_them(read, format, text):
    assert read(format, PEOPLE, text) == "[(1, 'a'), (2, 'b c'), (3, 'd')]"


@pytest.mark.parametrize(
    ("format", "text", "rows", "message"),
    [
        ("CSV", "n,s\n1,a\n", 0, "use the format CSVWithNames"),
        ("CSV", "1;a\n", 0, "not semicolons"),
        ("CSV", '"1";"a"\n', 0, "put commas between fields"),
        (
            "CSV",
            "1,a\n1,a\n2,b,c\n",
            2,
            "expected 2 comma-separated fields (n, s), but the line has 3",
        ),
        ("CSV", '1,a\n2,"b\n3,c\n', 1, "input ends inside quotes"),
        ("CSV", '1,a\n2,"b"c\n', 1, "text follows a closing quote"),
        ("CSV", '1,\t"a"\n', 0, "a tab stands before a quote"),
        ("CSV", "1,a\r2,b\r", 0, "carriage return"),
        ("CSV", "1,a\n,b\n", 1, "argument n: '' is not a UInt8"),
        ("CSV", "1,a\n1,a\n300,b\n", 2, "out of range"),
        ("CSV", "1,a\n2,\\N\n", 1, "NULL is not a String"),
        ("CSV", "1,a\n".encode("utf-16"), 0, "UTF-16"),
        ("CSV", "1,a\n".encode("utf-16-le"), 0, "UTF-16"),
        ("CSVWithNames", "1,a\n2,b\n", 0, "holds values, not names; use the format CSV"),
        ("CSVWithNames", "Report\nn,s\n1,a\n", 0, "it names Report, but the function takes n, s"),
        ("CSVWithNames", "n,s\nn,s\n1,a\n", 0, "the names must be in the first line"),
        ("CSVWithNames", "s,m\na,1\n", 0, "it names s, m, but the function takes n, s"),
        ("CSVWithNames", "n;s\n1;a\n", 0, "not semicolons"),
        ("CSVWithNamesAndTypes", "n,s\n1,a\n", 0, "its second line must name the types"),
        ("TabSeparated", "1,a\n", 0, "use the format CSV"),
        ("TabSeparatedRaw", "1\ta\tb\n", 0, "if a value holds a tab or a newline"),
        ("JSONCompactEachRow", '[1,"a"]\n[2]\n', 1, "expected 2 values (n, s)"),
        ("JSONCompactEachRow", '{"n":1,"s":"a"}\n', 0, "must be one array"),
    ],
)
def test_a_bad_line_names_its_cause_after_the_rows_before_it(read, format, text, rows, message):
    answer = read(format, PEOPLE, text)
    assert answer.startswith(f"{[(1, 'a')] * rows} ") and message in answer


@pytest.mark.parametrize(
    ("format", "structure", "text", "rows"),
    [
        ("CSV", "a Nullable(Int8), b Nullable(Int8)", "1,2\n,\n\n3,4\n", "1,2;,;3,4"),
        ("TSV", "a Nullable(Int8), b Nullable(Int8)", "1\t\n\t\n\n3\t4\n", "1,;,;3,4"),
        ("Raw", "a Nullable(Int8), b Nullable(Int8)", "1\t2\n\t\n3\t4\n", "1,2;,;3,4"),
        ("CSV", "a String, b Nullable(Int8)", "x,2\r\n,\r\ny,4\r\n", "x,2;,;y,4"),
        ("CSVWithNames", "a String, b String", ",,\nb,z,a\n2,,1\n,,\n", "1,2;,"),
        ("TSVWithNames", "a String, b String", "b\tz\ta\n2\t\t1\n\t\t\n", "1,2;,"),
        ("CSVWithNames", "a Nullable(Int8)", "\na,z\n1,x\n\n,\n3,y\n", "1;;3"),
        ("CSV", "a Nullable(Int8)", "1\n\\N\n3\n\n\n", "1;;3"),
    ],
)
def test_a_row_of_empty_fields_is_a_row(read, format, structure, text, rows):
    found = ast.literal_eval(read(format, structure, text))
    assert ";".join(",".join(str(value or "") for value in row) for row in found) == rows


def test_a_blank_line_in_a_lone_column_is_not_guessed(read):
    for format, type in (
        ("CSV", "String"),
        ("CSV", "Nullable(Int8)"),
        (SYNTAXES[0], "Nullable(Int8)"),
    ):
        assert "a blank line may or may not be a row" in read(format, f"a {type}", "1\n2\n\n3\n")


@pytest.mark.parametrize(
    ("format", "template"),
    [
        ("CSVWithNames", "A,B\n10,50\n"),
        ("CSVWithNamesAndTypes", '"A","B"\nString,String\n10,50\n'),
        ("TSVWithNames", "A\tB\n10\t50\n"),
        ("RawWithNames", "A\tB\n10\t50\n"),
        ("JSONCompactEachRowWithNames", '["A","B"]\n["10","50"]\n'),
        ("JSONEachRow", '{"A":"10","B":"50"}\n'),
    ],
)
def test_only_clickhouse_may_use_other_names(engine, tmp_path, format, template):
    script = engine.folder / "place.py"
    script.write_text(
        f"#!{BINARY}\nfrom typing import Iterator\nfrom chudf import udf\n"
        "@udf(mode='table')\n"
        "def place(lat: str, lon: str) -> Iterator[str]: yield f'lat={lat}'"
    )
    script.chmod(0o755)

    def run(first, second):
        text = template.replace("A", first).replace("B", second)
        return chudf("run", script, "--format", format, input=text.encode())

    assert b"lat=50" in run("LON", "Lat").stdout
    for refused in run("longitude", "latitude"), run("Ann", "Lee"):
        assert refused.returncode == 3 and "lat" in last_line(refused)
        assert b"lat=" not in refused.stdout
    command = f"place.py --format {format}"
    source = f"executable('{command}', {format}, 'result String', (SELECT '10' AS x, '50' AS y))"
    assert engine.text(f"SELECT * FROM {source}") == "lat=10"


def test_names_are_not_taken_for_a_row_of_text(read):
    assert "use the format CSVWithNames" in read("CSV", "a String", "a\nb\n", from_file=False)
    assert "TabSeparatedWithNames" in read("TabSeparated", "a String", "a\nb\n")
    assert read("CSV", "a String", '"a"\n"b"\n', from_file=False) == "[('a',), ('b',)]"


def test_quotes_decide_as_in_the_engine(read, oracle):
    structure = "a Nullable(String), b Nullable(UInt8), c Dynamic"
    text = b'\\N,\\N,\\N\n"\\N",,"\\N"\n,"1",1\n"",2,"1"\n" a ", 3 ,5" disk\n"a\r\n""b"",\0",4,""\n'
    theirs = oracle.rows(f"SELECT * FROM format(CSV, '{structure}', unhex('{text.hex()}'))")
    assert read("CSV", structure, text) == str(list(map(tuple, theirs)))


def test_either_header_of_a_tuple_in_csv(read):
    for header in ("n,t.a,t.b\nInt8,Int8,String", 'n,t\nInt8,"Tuple(a Int8, b String)"'):
        answer = read(
            "CSVWithNamesAndTypes", "t Tuple(a Int8, b String), n Int8", f"{header}\n1,2,c"
        )
        assert answer == "[({'a': 2, 'b': 'c'}, 1)]"


@pytest.mark.parametrize("format", [f for f in FORMATS[2:] if "JSON" not in f])
def test_blocks_in_a_pool(engine, define, format):
    name = define(
        "def f(n, s, t): return f'{n}{s}{t}', n",
        ["UInt64", "Nullable(String)", "Tuple(Int8, String)"],
        "Tuple(text String, n UInt64)",
        format=format,
        chunk_header="With" in format,
        pool_size=1,
    )
    sql = f"""
        SELECT countIf({name}(number, s, (1, 'x')) =
                       (concat(number, ifNull(s, 'None'), '(1, \\'x\\')'), number))
        FROM (SELECT number, if(number % 7, concat('\\\\,"é', number), NULL) AS s FROM numbers(30))
        SETTINGS max_block_size = 10"""
    assert engine.text(sql) == "30"


def test_compact_json_works_only_outside_a_pool(engine, define):
    options = {"format": "JSONCompactEachRowWithNamesAndTypes", "chunk_header": True}
    plain = define("def f(n): return [n]", ["UInt8"], "Array(UInt8)", pool=False, **options)
    assert engine.text(f"SELECT {plain}(7)") == "[7]"
    with pytest.raises(EngineError, match="a pool would never answer"):
        engine.query(f"SELECT {define(ECHO, ['UInt8'], 'UInt8', **options)}(7)")


@pytest.mark.parametrize("format", ["CSV", "CSVWithNames"])
def test_values_of_several_lines_cross_every_boundary(engine, define, format):
    name = define("def f(s, n): return s * 2", ["String", "UInt64"], "String", format=format)
    text = f"concat(repeat('1,2\\n\"', number % 4), if(number % 999 > 0, '', {EVERY_BYTE}))"
    sql = f"SELECT countIf({name}({text} AS s, number) = s || s) FROM numbers(20000)"
    assert engine.text(f"{sql} SETTINGS max_block_size = 12000") == "20000"


@pytest.mark.each_engine
def test_the_header_tells_the_zone_and_keeps_no_dictionary(engine, define):
    source = "def f(ts): return str(int(ts[0].timestamp()))"
    name = define(
        source, ["Array(DateTime)"], "LowCardinality(String)", format="CSVWithNamesAndTypes"
    )
    assert engine.text(f"SELECT {name}([toDateTime(86400, 'Asia/Tokyo')])") == "86400"


def test_raw_keeps_every_byte_or_refuses(engine, define):
    name = define("def f(s): return s.replace('t', '\\t')", ["String"], "String", format="Raw")
    assert engine.rows(rf"SELECT {name}(arrayJoin(['\0', 'a\\b\r', '']))") == [
        ["\0"],
        ["a\\b\r"],
        [""],
    ]
    with pytest.raises(EngineError, match="row 4: result: TabSeparatedRaw cannot hold a tab"):
        engine.query(f"SELECT {name}('t')")


def test_the_rows_before_a_bad_line_follow_the_header(tmp_path):
    path = write_function(
        tmp_path, ECHO, {"n": "UInt8"}, "UInt8", format="csvwithnames", pool=False
    )
    result = chudf("run", path, input=b"n\n1\n2\nx\n")
    assert (result.returncode, result.stdout) == (3, b'"result"\n1\n2\n')
    assert last_line(result) == "chudf: f: row 3: argument n: 'x' is not a UInt8"


@pytest.mark.parametrize("format", ["TSVWithNames", "CSVWithNamesAndTypes"])
def test_a_scalar_function_that_does_not_load_says_why(engine, define, format):
    name = define("import absent_module", ["UInt8"], "UInt8", format=format)
    with pytest.raises(EngineError, match="No module named 'absent_module'"):
        engine.query(f"SELECT {name}(1)")


@pytest.mark.parametrize("format", FORMATS)
def test_a_table_script_that_does_not_load_fails_the_query(engine, format):
    script = engine.folder / "unloadable.py"
    script.write_text(f"#!{BINARY}\nimport absent_module\n")
    script.chmod(0o755)
    for structure in ("v String", "v Nullable(String), w String"):
        source = (
            f"executable('unloadable.py --format {format}', {format}, '{structure}', (SELECT 1))"
        )
        with pytest.raises(EngineError, match="absent_module"):
            engine.query(f"SELECT * FROM {source} LIMIT 1")
