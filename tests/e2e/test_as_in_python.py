"""Code that works under python works in a worker."""

import gzip
import subprocess
import sys
import textwrap

import pytest
from harness import VENV, chudf, last_line, output

TYPES = ("--arguments", "UInt8", "--returns", "UInt8")


@pytest.fixture
def run(tmp_path):
    def run(source, *words, file="job.py", **environment):
        (tmp_path / file).write_text(textwrap.dedent(source))
        return chudf("run", file, *words, *TYPES, input=b"\1\2", cwd=tmp_path, env=environment)

    return run


HOLDERS = """
import functools, gzip, tempfile, threading
def log(name): return open(name + ".log", "w")

def make(file): return lambda: file.write("x")
class Bound:
    def __init__(self): self.file = log("method")
    def write(self): self.file.write("x")
class Shared:
    file = log("class")
class Cycle:
    def __init__(self, file): self.file, self.me = file, self
@functools.cache
def cached(): return log("cache")
def suspended():
    with log("generator") as file:
        while True:
            yield file.write("x")
local = threading.local()

def outer(closure, method, cycle, zipped, steps, scratch):
    def write(n, default=log("default"), *, keyword=log("keyword")):
        closure(), method(), next(steps)
        local.file = getattr(local, "file", None) or log("local")
        for file in (default, keyword, Shared.file, cycle.file, zipped.file, cached(), local.file):
            file.write("x")
        scratch.name
        return 1 // (n != FAILING)
    return write

f = outer(make(log("closure")), Bound().write, Cycle(log("cycle")),
          Cycle(gzip.open("zipped.gz", "wt")), suspended(), tempfile.TemporaryDirectory(dir="."))
"""


@pytest.mark.parametrize(
    "options, status",
    [
        ("FAILING = 0", 0),
        ("FAILING = 2", 1),
        ("FAILING = 0; f = udf(concurrency=2)(locked(f))", 0),
        ("FAILING = 0; f = udf(mode='batch')(functools.partial(each, f))", 0),
    ],
)
def test_a_file_is_flushed_whatever_holds_it(run, tmp_path, options, status):
    helpers = """
from chudf import udf
def each(function, ns): return [function(n) for n in ns]
def locked(function, lock=threading.Lock()):
    def call(n):
        with lock: return function(n)
    return call
"""
    result = run(HOLDERS + helpers + options, "f")
    assert result.returncode == status, result.stderr
    written = {path.stem: path.read_text() for path in tmp_path.glob("*.log")}
    assert written.pop("local").startswith("x")  # Each thread opens it anew.
    names = ["closure", "method", "class", "default", "keyword", "cycle", "cache", "generator"]
    assert written == dict.fromkeys(names, "xx")
    if sys.version_info < (3, 14):  # There, python itself loses a gzip file that is in a cycle.
        assert gzip.decompress((tmp_path / "zipped.gz").read_bytes()) == b"xx"
    assert not list(tmp_path.glob("tmp*"))


@pytest.mark.parametrize(
    "source",
    [
        "def f(n, log=open('log', 'w')): return log.write('x')",
        "import gc\ndef f(n, log=open('log', 'w')): return log.write('x')\ngc.freeze()",
        "import sys\nsys.kept = open('log', 'w')\ndef f(n): return sys.kept.write('x')",
        "import os\nlog = os.open('log', os.O_CREAT | os.O_WRONLY)\nclass Counter:\n"
        "  def f(self, n): return 1\n  def __del__(self): os.write(log, b'xx')\nf = Counter().f",
    ],
)
def test_a_file_that_imports_nothing_gets_its_finalizers_too(run, tmp_path, source):
    assert output(run(source, "f")) == b"\1\1"
    assert (tmp_path / "log").read_text() == "xx"


def test_threads_get_a_moment_and_then_the_exit_goes_on(run, tmp_path):
    source = """
        import atexit, threading, time
        from concurrent.futures import ThreadPoolExecutor
        atexit.register(print, "handled")
        def make(log):
            threading.Thread(target=lambda: (time.sleep(600), log)).start()
            threading.Timer(0.1, log.write, ["!"]).start()
            return lambda n: log.write("x")
        f = make(open("log", "w"))
        pool = ThreadPoolExecutor()
        pool.submit(time.sleep, 600)
    """
    result = run(source, "f")
    assert (result.returncode, result.stderr) == (0, "handled\n")
    assert sorted((tmp_path / "log").read_text()) == ["!", "x", "x"]


WITH_A_PICKLE = """
import pickle
from chudf import UInt8, udf

def square(n: UInt8) -> UInt8: return n * n

# This is what pickle.dumps(square) gives when the file runs as a script.
loaded = pickle.loads(b"c__main__\\nsquare\\n.")
def work(n): return loaded(n)
"""


@pytest.mark.parametrize("file", ["job.py", "colorsys.v2.py"])
def test_spawned_children_have_chudf_the_file_and_its_pickles(run, file):
    source = """
        import multiprocessing
        from concurrent.futures import ProcessPoolExecutor
        def nested(n, method):
            with ProcessPoolExecutor(1, multiprocessing.get_context(method)) as pool:
                return pool.submit(work, n).result()
        @udf
        def f(n):
            if n == 2:
                return nested(n, "forkserver")
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
                return pool.submit(nested, n + 2, "spawn").result()
    """
    assert output(run(WITH_A_PICKLE + textwrap.dedent(source), file=file)) == b"\x09\x04"


def test_joblib_in_a_venv_that_lacks_chudf(run):
    lacks = subprocess.run([VENV / "bin/python", "-I", "-c", "import chudf"], capture_output=True)
    assert lacks.returncode
    source = """
        from joblib import Parallel, delayed
        @udf
        def f(n): return sum(Parallel(2)(delayed(work)(k) for k in range(n + 2)))
    """
    assert output(run(WITH_A_PICKLE + textwrap.dedent(source), CHUDF_VENV=str(VENV))) == b"\5\x0e"


def test_main_has_the_file_and_pythons_variables_count(run):
    source = """
        import __main__, os, sys
        assert __main__.__file__ == __file__ and sys.path[0] == os.path.dirname(__file__)
        def f(n): return hash("text" * n) % 256
    """
    variables = {"PYTHONHASHSEED": "7"}
    code = "print(hash('text') % 256, hash('text' * 2) % 256)"
    hashes = subprocess.check_output([sys.executable, "-c", code], env=variables).split()
    assert output(run(source, CHUDF_VENV=sys.prefix, **variables)) == bytes(map(int, hashes))


def test_any_callable_can_be_marked(tmp_path):
    source = """
        import dataclasses, math
        from chudf import udf
        @dataclasses.dataclass(frozen=True)
        class Model:
            weight: int
            @udf(on_error="default")
            def predict(self, n: int) -> int: return self.weight // n
            def __call__(self, n: "int") -> int: return self.weight * n
        predict, times = udf(Model(6).predict), udf(Model(7))
        def negate(n: int) -> int: return -n
        first, second = udf(name="flipped")(negate), udf(name="opposite")(negate)
        assert predict(2) == 3 and udf(math.sqrt)(4) == 2
    """
    (tmp_path / "job.py").write_text(textwrap.dedent(source))
    query = "SELECT predict(2), predict(0), times(2), flipped(1), opposite(2)"
    result = chudf("sql", "-f", tmp_path / "job.py", query, env={"CHUDF_VENV": str(VENV)})
    assert (result.returncode, result.stdout) == (0, b"3\t0\t14\t-1\t-2\n")


def test_what_only_looks_like_reading_stdin(run):
    source = """
        import fileinput, io, os, subprocess, sys
        sys.stdin = io.TextIOWrapper(sys.stdin.buffer, encoding="latin-1")
        if sys.stdin.isatty() or os.environ.get("ASK"):
            sys.stdin.readline()
        input = len
        lines = input(list(fileinput.input([__file__])))
        def f(n):
            child = subprocess.Popen(["cat"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
            stdin = child.stdin
            stdin.write(b"x" * n)
            stdin.close()
            return input(child.communicate()[0] if sys.stdin.isatty() else child.stdout.read())
    """
    assert output(run(source)) == b"\1\2"


@pytest.mark.parametrize(
    "loop",
    [
        "import sys as s\nfor line in s.stdin.buffer: pass",
        "import json, sys\ndef main(): json.load(sys.stdin)\nmain()",
        "while True:\n  try: input()\n  except Exception: pass",
        "import fileinput\nlist(fileinput.input())",
        "from sys import stdin as rows\ndef main(): return [*map(f, rows)]\n"
        "if __name__ == '__main__': main()",
    ],
)
def test_a_loop_over_stdin_is_refused(run, loop):
    result = run(f"def f(n): return n\n{loop}")
    assert result.returncode == 2 and ": this script reads stdin itself" in last_line(result)
    assert "job.py:3" in last_line(result) or "job.py:2" in last_line(result)


@pytest.mark.parametrize(
    ("around", "advice"),
    [
        ("def test_it():", "job.py:4: the @udf f is inside test_it; move it to the top level"),
        ("if __name__ == '__main__':", "f is in a block that does not run"),
        ("class Model:", "write `f = udf(Model().f)`"),
    ],
)
def test_a_mark_that_loading_does_not_reach(tmp_path, around, advice):
    source = f"from chudf import udf\n{around}\n  @udf\n  def f(n: int) -> int: return n"
    (tmp_path / "job.py").write_text(source)
    assert advice in last_line(chudf("describe", tmp_path / "job.py"))
