"""Compiled functions as users reach them: through commands, and inside ClickHouse."""

import os
import re
import shutil
import subprocess
import textwrap
from pathlib import Path

import pytest
from harness import BINARY, BINARY_FORMATS, VENV, chudf, last_line, output, write_function
from sites import Site, table_sql

# A kernel calls no Python function, so the profiler tells which rows CPython ran.
TELLING = """
import sys

def tell(frame, event, _):
    if event == "call" and frame.f_code.co_name == "f":
        print("interpreted", file=sys.stderr)

sys.setprofile(tell)
"""
TRIPLE = "from chudf import udf\n@udf({})\ndef triple(x: int) -> int:\n    return x * 3\n"


def written(folder, source, name="f.py"):
    (folder / name).write_text(textwrap.dedent(source))
    return folder / name


def marked(folder, source, options=""):
    text = f"from chudf import udf\n{textwrap.dedent(source)}\nf = udf({options})(f)\n{TELLING}"
    return written(folder, text)


def compiled(target, *words):
    printed = output(chudf("compile", target, *words)).decode()
    assert printed.split("\n")[0].endswith(": compiled"), printed
    return printed


def both_ways(path, rows, *words):
    """The lines that both ways give, and how many rows the kernel left to CPython."""
    words = ("run", path, "f", "--format", "TabSeparated", *words)
    data = "".join(f"{row}\n" for row in rows).encode()
    plain = chudf(*words, input=data, env={"CHUDF_COMPILE": "off"})
    fast = chudf(*words, input=data)
    reports = [
        re.sub("(?m)^(interpreted|.* its kernel rests, .*)\n", "", run.stderr)
        for run in (plain, fast)
    ]
    assert (fast.returncode, fast.stdout, reports[1]) == (
        plain.returncode,
        plain.stdout,
        reports[0],
    )
    return fast.stdout.decode().split(), fast.stderr.count("interpreted\n")


def test_the_report_names_lines_and_reasons(tmp_path):
    source = """\
        import os
        from chudf import udf
        @udf
        def fine(x: int) -> int:
            if x < 0:
                print("rare")
            return x
        @udf
        def process(s: str) -> int:
            return os.getpid()
        @udf(compile="off")
        def left(x: int) -> int:
            return x
    """
    written(tmp_path, source)
    lines = output(chudf("compile", "f.py", cwd=tmp_path)).decode().splitlines()
    assert lines[0] == "fine: compiled"
    assert lines[1].startswith("  hands back at f.py:6: print(str) does not compile")
    assert lines[2].startswith("process: interpreted: f.py:10: os.getpid() does not compile")
    assert lines[3:] == ["left: interpreted: f.py:11: compile is off"]


def test_no_name_or_string_reaches_the_c(tmp_path):
    source = 'def f(secret: str) -> str:\n    return secret + "*/ hidden {0} \\" \\\\"'
    c = compiled(written(tmp_path, source), "--show")
    assert "kernel_row" in c and "secret" not in c and "hidden" not in c
    assert b"a*/ hidden {0}" in output(chudf("call", tmp_path / "f.py", "--", "'a'"))


STATEFUL = {
    "an overflow": ("def f(x: int) -> str:\n return str(x ** 9)", [2, 10**9], 1),
    "an exception": ("def f(x: int) -> int:\n return 6 // x", [2, 0, 3], 1),
    "a rebound global": (
        "N = int('1')\ndef f(x: int) -> int:\n global N\n if x == 0:\n  N += 5\n return x + N",
        [1, 0, 1],
        1,
    ),
    "a changed dict": (
        "D = {1: 2}\ndef f(x: int) -> int:\n if x == 0:\n  D[1] = 7\n return D[1]",
        [1, 0, 1],
        1,
    ),
    "a global of a new type": (
        "K = [1]\ndef f(x: int) -> str:\n if x == 0:\n  K[0] = 0.5\n return str(K[0] * x)",
        [1, 0, 1],
        1,
    ),
    "a global of a type that the code does not show": (
        "K = [1]\ndef f(x: int) -> str:\n if x == 0:\n  exec('K[0] = 0.5')\n return str(K[0] * x)",
        [1, 0, 1],
        2,
    ),
    "a global that is filled when first needed": (
        "T = None\ndef f(x: int) -> int:\n global T\n if T is None:\n  T = {1: 5}\n return T[x]",
        [1, 1, 1],
        1,
    ),
    "an object that only set-up makes": (
        "class A:\n def twice(self, x): return 2 * x\nO = None\ndef f(x: int) -> int:\n global O\n"
        " if O is None:\n  print(end='')\n  O = A()\n return O.twice(x)",
        [1, 2, 3],
        1,
    ),
    "an object with a __getattr__, which only set-up makes": (
        "class A:\n def __getattr__(self, name): return 7\nO = None\ndef f(x: int) -> int:\n"
        " global O\n if O is None:\n  exec('O = A(); O.a = 1', globals())\n"
        " return O.a if x else O.b",
        [1, 1, 0, 1],
        2,
    ),
    "an import in the function": (
        "def f(x: int) -> str:\n import colorsys\n return str(colorsys.rgb_to_yiq(x, 0, 0)[0])",
        [1, 2, 3],
        1,
    ),
    "a patched class": (
        "class A:\n def m(self): return 1\ndef f(x: int) -> int:\n"
        " if x == 0:\n  A.m = lambda self: 2\n return A().m() + x",
        [1, 0, 1],
        2,
    ),
    "a method that an object gains": (
        "class A:\n def m(self): return 1\nO = A()\ndef f(x: int) -> int:\n"
        " if x == 0:\n  exec('O.m = lambda: 2')\n return O.m() + x",
        [1, 0, 1],
        2,
    ),
    "an object that counts the rows": (
        "class A:\n n = 0\nO = A()\ndef f(x: int) -> int:\n if x:\n  O.n += x\n return O.n",
        [0, 2, 0, 3, 0],
        0,
    ),
    "a cache that outlasts what it read": (
        "from functools import cache\nD = {0: 1}\n@cache\ndef g(x):\n return x + D[0]\n"
        "def f(x: int) -> int:\n if x == 0:\n  D[0] = 9\n return g(x)",
        [1, 0, 1, 2],
        1,
    ),
    "a cache that outlasts a global of the module's first lines": (
        "from functools import cache\nN = 1\n@cache\ndef g(x):\n return x * N\ng(1)\nN = 10\n"
        "def f(x: int) -> int:\n return g(x)",
        [1, 2],
        0,
    ),
    "a cache that outlasts a function": (
        "from functools import cache\ndef h(x): return 1\n@cache\ndef g(x):\n return h(x)\ng(1)\n"
        "def h(x): return 2\ndef f(x: int) -> int:\n return g(x)",
        [1, 2],
        0,
    ),
    "a cache that holds an equal key of another type": (
        "from functools import cache\n@cache\ndef g(x, y):\n return str(x)\ng(1.0, 0)\n"
        "def f(x: int) -> str:\n return g(x, 0)",
        [1, 2],
        0,
    ),
    "an object whose attributes are a dict's items too": (
        "class A: pass\nO = A()\nO.n = 0\nD = vars(O)\n"
        "def f(x: int) -> int:\n O.n = x\n return D['n']",
        [1, 2],
        2,
    ),
    "an object that is written, and read by way of another": (
        "from types import SimpleNamespace\nclass A: pass\nO = A()\nO.n = 0\n"
        "S = SimpleNamespace(o=O)\ndef f(x: int) -> int:\n O.n = x\n return S.o.n",
        [1, 2],
        2,
    ),
    "a global of which only the type is used": (
        "G = int('1')\ndef f(x: int) -> int:\n global G\n if x == 0:\n  G = 'a'\n"
        " return x + isinstance(G, int)",
        [1, 0, 1],
        2,
    ),
    "a shadowed builtin": (
        "def f(x: int) -> int:\n if x == 0:\n  globals()['abs'] = hash\n return abs(x)",
        [-5, 0, -5],
        2,
    ),
    "a patched module": (
        "import math\ndef f(x: int) -> float:\n if x == 0:\n  math.exp = abs\n return math.exp(x)",
        [4, 0, 4],
        2,
    ),
    "an effect happens once": (
        "def f(x: int) -> int:\n if x == 0:\n  print('once')\n return x * 2",
        [1, 0, 1],
        1,
    ),
}


@pytest.mark.parametrize("name", STATEFUL)
def test_rows_that_hand_back(tmp_path, name):
    source, rows, handed_back = STATEFUL[name]
    compiled(path := marked(tmp_path, source))
    assert both_ways(path, rows)[1] == handed_back


def test_a_packages_cache_takes_equal_numbers_for_one_key(tmp_path):
    (packages := tmp_path / "site-packages").mkdir()
    (project := tmp_path / "project").mkdir()
    written(packages, "import functools\n@functools.cache\ndef show(x, y): return repr(x)", "p.py")
    source = (
        f"import sys\nsys.path.append({str(packages)!r})\nfrom p import show\n"
        "def f(x: int) -> str:\n return show(x / 2, 0) + show(x // 2, 0)"
    )
    compiled(path := marked(project, source))
    assert both_ways(path, [3, 4]) == (["1.51", "2.02.0"], 1)


def test_a_cache_may_gain_a_key_of_a_new_type(tmp_path):
    source = "C = {'a': 1}\ndef f(x: int) -> int:\n if x not in C:\n  C[x] = x * 2\n return C[x]"
    compiled(path := marked(tmp_path, source))
    assert 2 <= both_ways(path, [1, 2] * 1000)[1] < 200


def test_globals_and_parameters_are_the_workers_own(tmp_path, monkeypatch):
    source = """
        import os
        RATE = int(os.environ["RATE"])
        def f(x: int, *, more: list[int]) -> int:
            return x * RATE + sum(more)
    """
    monkeypatch.setenv("RATE", "2")
    compiled(path := marked(tmp_path, source))
    monkeypatch.setenv("RATE", "10")
    assert both_ways(path, [1, 2], "--param", "more=[3, 4]") == (["17", "27"], 0)


def test_a_global_that_its_type_describes_is_checked_too(tmp_path, monkeypatch):
    source = """
        import os, struct
        HEADER = struct.Struct(os.environ["FORMAT"])
        def f(x: bytes) -> int:
            return HEADER.unpack(x)[0]
    """
    monkeypatch.setenv("FORMAT", "<h")
    compiled(path := marked(tmp_path, source))
    assert both_ways(path, ["ab"]) == (["25185"], 0)
    monkeypatch.setenv("FORMAT", ">h")
    assert both_ways(path, ["ab"]) == (["24930"], 1)


def test_a_thread_that_changes_a_global_is_seen(tmp_path):
    source = """
        import threading
        GO = [0]
        def f(x: int) -> int:
            if x == 0:
                threading.Timer(0.05, GO.append, [1]).start()
            while x and len(GO) == 1:
                pass
            return len(GO) * x
    """
    compiled(path := marked(tmp_path, source))
    assert both_ways(path, [0, 1])[0] == ["0", "2"]


def test_a_timeout_ends_a_compiled_loop(tmp_path):
    source = "def f(x: int) -> int:\n    while x:\n        x = x % 7 + 1\n    return x"
    compiled(path := marked(tmp_path, source, "timeout=0.3"))
    result = chudf("run", path, "--format", "RowBinary", input=bytes(8) + bytes([1] * 8))
    assert result.returncode == 1 and result.stdout.startswith(bytes(8))
    assert "row 2" in last_line(result)


def test_a_long_generator_hands_back_and_loses_nothing(tmp_path):
    source = """
        from typing import Iterator
        def f(n: int) -> Iterator[int]:
            yield from range(n)
    """
    compiled(path := marked(tmp_path, source, "mode='table'"))
    rows, handed_back = both_ways(path, [2, 140_000, 1])
    assert (len(rows), handed_back > 0) == (140_003, True)
    assert both_ways(path, [2, 0, 1]) == (["0", "1", "0"], 0)


def test_a_kernel_that_does_not_match_is_ignored(tmp_path):
    source = (
        "STEP = 1\ndef helper(x):\n    return x + STEP\ndef f(x: int) -> int:\n    return helper(x)"
    )
    for old, new, answer in (("= 1", "= 2", "7"), ("x +", "x -", "4"), ("-> int", "-> float", "6")):
        compiled(path := marked(tmp_path, source))
        marked(tmp_path, source.replace(old, new))
        assert both_ways(path, [5]) == ([answer], 1)
        assert "runs interpreted" in chudf("check", path).stdout.decode()
    compiled(marked(tmp_path, source))
    for kernel in (tmp_path / "__chudf__").iterdir():
        kernel.write_bytes(kernel.read_bytes()[:-100])
    assert both_ways(path, [5]) == (["6"], 1)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("b: int", "b: ClassVar[int]"),
        ("is_meta = True", "def __instancecheck__(cls, value): return True"),
        ("is_enum = property()", "def __deepcopy__(self, seen): return 1"),
    ],
)
def test_a_kernel_belongs_to_what_its_classes_declare(tmp_path, old, new):
    source = """
        import copy, dataclasses, enum
        from typing import ClassVar
        @dataclasses.dataclass
        class Record:
            b: int = 1
        class Meta(type):
            is_meta = True
        class Marker(metaclass=Meta): pass
        class Kind(enum.Enum):
            ONE = "one"
            is_enum = property()
        RECORD = Record()
        def f(x: int) -> str:
            is_changed = copy.deepcopy([Kind.ONE]) == [1]
            return str((dataclasses.asdict(RECORD), isinstance(x, Marker), is_changed))
    """
    compiled(path := marked(tmp_path, source))
    before, handed_back = both_ways(path, [1])
    marked(tmp_path, source.replace(old, new))
    assert handed_back == 0 and both_ways(path, [1])[0] != before


def test_a_cached_kernel_needs_no_compiler_and_without_one_all_runs(tmp_path):
    without = {"CC": "absent-cc"}
    path = written(tmp_path, TRIPLE.format("") + "@udf\ndef g(x: int) -> int:\n    return x\n")
    result = chudf("compile", path, env=without)
    assert result.returncode == 0 and result.stderr.count("no C compiler") == 1
    assert result.stdout.count(b": interpreted: ") == 2
    site = Site(tmp_path)
    assert site.install(path, env=without).stderr.count("no C compiler") == 1
    assert not site.listed()["triple"]["compiled"]
    compiled(path)
    assert output(chudf("compile", path, env=without)) == b"triple: compiled\ng: compiled\n"
    site.install(path)
    before = site.listed()
    assert site.install(path, env=without).stderr == "" and site.listed() == before
    assert before["triple"]["compiled"]


def test_compile_repeats_its_list_until_a_module_changes(tmp_path):
    helper = written(tmp_path, "def rare(x):\n return id(x)", "helper.py")
    source = "from helper import rare\ndef f(x: int) -> int:\n return rare(x) if x < 0 else x"
    spy = f"""
import os, sys
def spy(event, arguments):
    if event == "import" and arguments[0].endswith("compiler.translation"):
        os.mkdir({str(tmp_path / "translated")!r})
sys.addaudithook(spy)
"""
    path = marked(tmp_path, spy + source)
    printed = compiled(path)
    assert f"hands back at {helper}:2: id" in printed
    (tmp_path / "translated").rmdir()
    assert compiled(path) == printed and not (tmp_path / "translated").exists()
    helper.write_text("def rare(x):\n return -x * 100")
    assert compiled(path) == "f: compiled\n"
    assert both_ways(path, [-1, 2]) == (["100", "2"], 0)


def test_require(tmp_path):
    site = Site(tmp_path)
    path = site.write("f.py", TRIPLE.format("compile='require'").replace("x * 3", "id(x)"))
    for result in (chudf("compile", path), site.run("install", path)):
        assert result.returncode == 2 and f"{path}:4: triple requires compiling" in result.stderr
    assert chudf("check", path).returncode == 1
    site.write("f.py", TRIPLE.format("compile='require'"))
    assert "chudf compile" in last_line(chudf("run", path))
    assert output(chudf("call", path, "--", "2")) == b"6\n"
    compiled(path)
    assert output(chudf("run", path, "--format", "TabSeparated", input=b"2\n")) == b"6\n"


def test_a_script_compiles_with_its_descriptors_types(tmp_path):
    path = write_function(tmp_path, "", ["UInt8"], "UInt8", format="TabSeparated", pool=False)
    script = written(tmp_path, f"#!{BINARY}\ndef f(x):\n    return x + 1\n{TELLING}")
    script.chmod(0o755)
    text = path.read_text().replace(f"exec {BINARY} run {path}", "f.py")
    path.write_text(text.replace(">0</execute_direct", ">1</execute_direct"))
    compiled(script)
    assert output(chudf(script, input=b"1\n")) == b"2\n"


REQUIRED = {"compile": "require"}


@pytest.mark.each_engine
@pytest.mark.parametrize("format", [*BINARY_FORMATS, "JSONEachRow"])
def test_in_the_engine(engine, define, format):
    """The blocks are large enough for Native's last column to be taken in pieces."""
    types, source = ["String", "Array(Int64)"], "def f(s, xs): return f'{s}:{sum(xs)}'"
    if format == "RowBinary":
        types, source = types[::-1], source.replace("s, xs", "xs, s")
    f = define(source, types, "String", format=format, python=REQUIRED)
    compiled(engine.folder / f"{f}_function.xml")
    given = {"String": "s", "Array(Int64)": "xs"}
    call = f"{f}({', '.join(map(given.get, types))})"
    columns = (
        "toString(number) || 'é' AS s, arrayMap(i -> toInt64(i - 9), range(number % 40)) AS xs"
    )
    rows = 1000 if format == "JSONEachRow" else 150_000
    query = f"SELECT count(), countIf({call} = s || ':' || toString(arraySum(xs)))"
    assert engine.rows(f"{query} FROM (SELECT {columns} FROM numbers({rows}))") == [[rows, rows]]


@pytest.mark.parametrize("last", ["toUInt16(number)", "repeat('ab', number % 90)"])
def test_native_pieces_keep_rows_together(engine, define, last):
    type = engine.text(f"SELECT toTypeName({last}) FROM numbers(1)")
    source = "def f(s, x): return s + str(x) if len(s) != 3 else id(s) and s + str(x)"
    f = define(source, ["String", type], "String", format="Native", python=REQUIRED, pool_size=1)
    compiled(engine.folder / f"{f}_function.xml")
    wrong = f"{f}(toString(number), {last}) != toString(number) || toString({last})"
    assert engine.rows(f"SELECT count(), countIf({wrong}) FROM numbers(150000)") == [[150000, 0]]


@pytest.mark.parametrize(
    ("options", "returns", "expected"),
    [
        ({"on_null": "null", "on_error": "null", "cache": 8}, "Nullable(Int8)", [3, None, None, 3]),
        ({"on_null": "default", "on_error": "default"}, "Int8", [3, 0, 0, 3]),
    ],
)
def test_options(engine, define, options, returns, expected):
    python = {**options, **REQUIRED}
    f = define(
        "def f(x): return 6 // x", ["Nullable(Int8)"], returns, python=python, deterministic=1
    )
    compiled(engine.folder / f"{f}_function.xml")
    assert [x for [x] in engine.rows(f"SELECT {f}(arrayJoin([2, 0, NULL, 2]))")] == expected


def test_installed_functions_of_each_kind(server, tmp_path):
    source = """
        from typing import Iterator, NamedTuple, Optional
        from chudf import udf

        class Word(NamedTuple):
            word: str
            at: int

        @udf(compile="require", on_error="capture")
        def c_ratio(x: int, *, of: int) -> int:
            return of // x

        @udf(compile="require", mode="aggregate", on_null="null")
        def c_span(xs: list[Optional[int]]) -> int:
            return max(xs) - min(xs)

        @udf(compile="require", mode="table")
        def c_words(text: str) -> Iterator[Word]:
            for at, word in enumerate(text.split()):
                yield Word(word, at)
    """
    site = Site(tmp_path, server.scripts, server.config)
    printed = site.install(site.write("compiled.py", source)).stdout.decode()
    server.reload()
    server.http(next(line for line in printed.split("\n") if line.startswith("CREATE")))
    assert all(site.listed()[name]["compiled"] for name in ("c_ratio", "c_span", "c_words"))
    ratios = server.rows("SELECT c_ratio(6)(arrayJoin([2, 0])) AS r, r.1, r.2 IS NULL OR r.2 = ''")
    assert [row[1:] for row in ratios] == [[3, 1], [0, 0]]
    assert server.rows("SELECT c_span(arrayJoin([2, NULL, 9]))") == [[7]]
    words = table_sql(printed, "c_words", "SELECT 'a é' AS text")
    assert server.rows(words) == [["a", 0], ["é", 1]]


def test_sql_compiles_into_the_users_cache(tmp_path):
    path = written(tmp_path, TRIPLE.format("compile='require'"))
    env = {"CHUDF_VENV": str(VENV), "XDG_CACHE_HOME": str(tmp_path / "cache")}
    for compiler in (shutil.which("cc"), "absent-cc"):
        result = chudf("sql", "-f", path, "SELECT triple(2)", env={**env, "CC": compiler})
        assert output(result) == b"6\n"
    assert sorted(os.listdir(tmp_path)) == ["cache", "f.py"]


def test_sql_waits_only_once_for_a_slow_c_compiler(tmp_path):
    impatient = "from _chudf_compiler.back import cc\ncc._PATIENCE = 0.3\n"
    path = written(tmp_path, impatient + TRIPLE.format(""))
    slow = written(tmp_path, f"#!/bin/sh\necho >>{tmp_path}/calls\nsleep 20\n", "slow-cc")
    slow.chmod(0o755)
    env = {"CHUDF_VENV": str(VENV), "XDG_CACHE_HOME": str(tmp_path / "cache"), "CC": str(slow)}
    for _ in range(2):
        assert output(chudf("sql", "-f", path, "SELECT triple(2)", env=env)) == b"6\n"
    assert (tmp_path / "calls").read_text() == "\n"
    assert b"took over 0.3 seconds" in output(chudf("compile", path, env=env))
    assert (tmp_path / "calls").read_text() == "\n\n"


def test_sql_does_not_repeat_a_long_attempt(tmp_path):
    impatient = f"""
from _chudf_compiler import building, translation
building._LONG_ATTEMPT_SECONDS, translate = -1, translation.translate
def counted(*given):
    print(file=open("{tmp_path}/calls", "a"), flush=True)
    return translate(*given)
translation.translate = counted
"""
    path = written(tmp_path, impatient + TRIPLE.format("").replace("x * 3", "id(x) and 6"))
    env = {"CHUDF_VENV": str(VENV), "XDG_CACHE_HOME": str(tmp_path / "cache")}
    for _ in range(2):
        assert output(chudf("sql", "-f", path, "SELECT triple(2)", env=env)) == b"6\n"
    assert (tmp_path / "calls").read_text() == "\n"
    assert b"id(int) does not compile" in output(chudf("compile", path, env=env))


def test_a_terminal_shows_that_compiling_goes_on(tmp_path):
    path = written(tmp_path, "import time\ntime.sleep(1.5)\n" + TRIPLE.format(""))
    reader, terminal = os.openpty()
    result = subprocess.run([BINARY, "compile", path], stdout=subprocess.PIPE, stderr=terminal)
    shown = os.read(reader, 4096)
    os.close(reader), os.close(terminal)
    assert result.stdout == b"triple: compiled\n"
    assert shown.startswith(b"\rchudf: loading and compiling, 1 s") and shown.endswith(b"\r\033[K")


def with_noexec(folder, *words):
    """What the binary prints while, for it alone, the folder is a noexec mount."""
    script = 'mount --bind "$0" "$0" && mount -o remount,bind,noexec "$0" && exec "$@"'
    command = ["unshare", "-rm", "sh", "-c", script, folder]
    if subprocess.run([*command, "true"], capture_output=True).returncode:
        pytest.skip("this machine gives a process no mounts of its own")
    result = subprocess.run([*command, BINARY, *words], capture_output=True, text=True)
    return result.stdout + result.stderr


def test_no_kernel_on_a_noexec_mount_is_called_compiled(tmp_path):
    site = Site(tmp_path)
    path = site.write("f.py", TRIPLE.format(""))
    folders = ["--config-dir", site.config, "--scripts-dir", site.scripts]
    assert "which is mounted noexec" in with_noexec(site.project, "compile", path)
    compiled(path)
    assert "is on a noexec mount" in with_noexec(site.project, "check", path)
    assert "triple: compiled" in with_noexec(site.project, "install", path, *folders)
    assert "is on a noexec mount" in with_noexec(site.config, "list", *folders)
    assert "which is mounted noexec" in with_noexec(site.config, "install", path, *folders)


def resident_kib(worker):
    return int(re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{worker.pid}/status").read_text())[1])


def test_a_large_row_leaves_no_memory_behind(tmp_path):
    source = "def f(n: int) -> int:\n    return len([str(i) for i in range(n)][-1])"
    compiled(path := marked(tmp_path, source))
    words = [BINARY, "run", path, "f", "--format", "TabSeparated"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(words, bufsize=0, **pipes) as worker:

        def mib_after(row):
            worker.stdin.write(b"%d\n" % row)
            assert worker.stdout.readline() == b"%d\n" % len(str(row - 1))
            return resident_kib(worker) / 1024

        before, after = mib_after(5), mib_after(900_000)
        assert b"interpreted" not in worker.communicate()[1]
    assert after - before < 16 or b"__asan_init" in BINARY.read_bytes()  # ASan keeps freed memory.


def test_a_large_table_is_read_where_it_lies(tmp_path):
    source = """
        TABLE = {str(i): i for i in range(300_000)}
        def f(key: str) -> int:
            return TABLE.get(key, -1)
    """
    compiled(path := marked(tmp_path, source))
    assert both_ways(path, [7, "x", 299_999]) == (["7", "-1", "299999"], 0)
    words = [BINARY, "run", path, "f", "--format", "TabSeparated"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)

    def kib(compile):
        env = {**os.environ, "CHUDF_COMPILE": compile}
        with subprocess.Popen(words, bufsize=0, env=env, **pipes) as worker:
            worker.stdin.write(b"7\n")
            assert worker.stdout.readline() == b"7\n"
            return resident_kib(worker)

    assert kib("auto") < 1.1 * kib("off")
