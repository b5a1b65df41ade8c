"""A worker whose resident memory passes memory_limit fails its query."""

import pytest
from engine import EngineError
from harness import ECHO, TYPED, chudf, last_line, output, write_function

GREEDY = """
    import time
    kept = []
    def f(n):
        while n == 2 and len(kept) < 400:
            kept.append(bytes([1]) * 2**20)
            time.sleep(0.002)
        return n
"""
PASSED = "the worker's memory passed its memory_limit of 100 MiB"


@pytest.mark.each_engine
@pytest.mark.parametrize("python", [{}, {"on_error": "default"}, {"concurrency": 2}])
def test_the_query_fails_with_the_row_and_a_traceback(engine, define, python):
    f = define(GREEDY, ["UInt64"], "UInt64", python={"memory_limit": "100MiB", **python})
    with pytest.raises(
        EngineError, match=rf"(?s){f}\.py\", line \d in f.*{f}: rows? .*3: {PASSED}"
    ):
        engine.query(f"SELECT {f}(number) FROM numbers(3)")
    assert engine.rows(f"SELECT {f}(number) FROM numbers(2)") == [[0], [1]]


@pytest.mark.parametrize(("format", "mode"), [(TYPED, "row"), ("Native", "batch"), ("TSV", "row")])
def test_a_short_peak_fails_its_own_query(engine, define, format, mode):
    source = """
        def f(n):
            status = open("/proc/self/status").read()
            resident = int(status.partition("VmRSS:")[2].split()[0]) * 1024
            len(bytes([1]) * (101 * 2**20 - resident))
            return n
    """
    f = define(
        source, ["UInt64"], "UInt64", format=format, python={"memory_limit": "100MiB", "mode": mode}
    )
    with pytest.raises(EngineError, match=PASSED):
        engine.query(f"SELECT {f}(number) FROM numbers({300 if mode == 'batch' else 1})")


def test_only_resident_memory_counts_and_imports_do(tmp_path):
    def run(statement):
        source = f"import chudf, mmap\n{statement}\n@chudf.udf(memory_limit='100MiB')\n"
        (tmp_path / "f.py").write_text(f"{source}def f(n: int) -> int: return n")
        return chudf("run", tmp_path / "f.py", "--format", "TSV", input=b"7\n")

    assert output(run("unused = mmap.mmap(-1, 2**30)")) == b"7\n"
    result = run("model = bytes([1]) * 2**27")
    assert (result.returncode, result.stdout, last_line(result)) == (1, b"", f"chudf: f: {PASSED}")


def test_the_driver_takes_it(server):
    server.http(
        "CREATE FUNCTION greedy ARGUMENTS (n UInt8) RETURNS UInt64 "
        "ENGINE = Python(memory_limit = '100 Mi') AS 'def f(n): return len(bytes([1]) * 2**n)'"
    )
    assert server.rows("SELECT greedy(3)") == [[8]]
    with pytest.raises(EngineError, match=PASSED):
        server.rows("SELECT greedy(27)")


def test_sizes(tmp_path):
    def run(size):
        options = {"format": "TSV", "pool": False, "python": {"memory_limit": size}}
        return last_line(
            chudf("run", write_function(tmp_path, ECHO, ["UInt8"], "UInt8", **options))
        )

    for size, mib in [("1.5mib", "1.5"), ("2 MB", "1.90735"), ("2048Ki", "2"), (2**21, "2")]:
        assert run(size).endswith(f"memory_limit of {mib} MiB")
    for size in ["512", "lots", "-1GiB", "2iB", "nanGB", "2GiBs"]:
        assert "<memory_limit> must be a size of at least 1 MiB" in run(size)
