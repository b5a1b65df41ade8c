"""chudf profile, and the worker's note when its kernel rests."""

import json
import textwrap

from harness import VENV, chudf, last_line, output, write_function

SOURCE = """\
import os
from collections.abc import Iterator

from chudf import udf


def noisy(x):
    os.getpid()


@udf
def mixed(x: int, s: str) -> int:
    if x % 4 == 0:
        noisy(x)
    if x % 100 == 1:
        os.getppid()
    return x + len(s)


@udf
def scaled(x: int, *, by: int) -> Iterator[int]:
    if x == 7:
        os.getpid()
    yield x * by


@udf(mode="batch")
def whole(xs: list[int]) -> list[int]:
    return xs


@udf
def pid(x: int) -> int:
    return os.getpid() if x == 3 else x
"""


def line_of(text):
    return next(n for n, line in enumerate(SOURCE.splitlines(), 1) if text in line)


def profile(folder, *words):
    (folder / "f.py").write_text(SOURCE)
    return chudf("profile", "f.py", *words, cwd=folder, env={"CHUDF_VENV": str(VENV)})


def test_lines_are_counted_with_the_commonest_first(tmp_path):
    rows = "SELECT number, toLowCardinality('a') FROM numbers(1000)"
    report = json.loads(output(profile(tmp_path, "mixed", "--rows", rows, "--json")))
    assert (report["rows"], report["compiled_rows"], report["difference"]) == (1000, 740, None)
    found = [(each["file"], each["line"], each["rows"]) for each in report["hand_backs"]]
    path = str(tmp_path / "f.py")
    assert found == [(path, line_of("os.getpid()"), 250), (path, line_of("getppid"), 10)]
    assert "getpid" in report["hand_backs"][0]["reason"]


def test_a_table_function_with_a_parameter(tmp_path):
    words = "scaled", "--rows", "SELECT number FROM numbers(10)", "--param", "by=2"
    lines = output(profile(tmp_path, *words)).decode().splitlines()
    assert lines[0] == "scaled: the kernel answered 9 of 10 rows (90%)"
    assert lines[3].startswith(f"  1 row handed back at f.py:{line_of('x == 7') + 1}: ")


def test_a_function_that_does_not_compile(tmp_path):
    report = json.loads(output(profile(tmp_path, "whole", "--rows", "SELECT 1", "--json")))
    assert report["compiled_rows"] == 0 and "batch" in report["hand_backs"][0]["reason"]


def test_the_first_row_that_differs(tmp_path):
    result = profile(tmp_path, "pid", "--rows", "SELECT number FROM numbers(10)")
    assert result.returncode == 1 and last_line(result).startswith("chudf: pid: row 4, (3), gave ")


def test_a_query_with_other_columns(tmp_path):
    result = profile(tmp_path, "mixed", "--rows", "SELECT 1")
    assert result.returncode == 2 and last_line(result).endswith("as many columns; it has 1")


def test_a_kernel_that_rests_says_so_once_where_stderr_is_logged(tmp_path):
    source = textwrap.dedent("""\
        import os
        def f(x):
            if x % 50:
                os.getpid()
            return x
    """)
    data = "".join(f"{i}\n" for i in range(5000)).encode()
    notes = {}
    for reaction in ("log_last", "throw"):
        (folder := tmp_path / reaction).mkdir()
        path = write_function(
            folder,
            source,
            ["Int64"],
            "Int64",
            format="TabSeparated",
            stderr_reaction=reaction,
            pool=False,
        )
        output(chudf("compile", path))
        result = chudf("run", path, input=data)
        assert result.stdout == data
        notes[reaction] = result.stderr.splitlines()
    [note] = notes["log_last"]
    assert note.startswith("chudf note: f: ") and f"{tmp_path}/log_last/f.py:4: " in note
    assert notes["throw"] == []
