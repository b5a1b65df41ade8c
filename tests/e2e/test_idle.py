"""An idle pool worker gives back what the function loaded, and answers the next query."""

import re
from pathlib import Path

import pytest
from harness import TYPED, wait_until

MODEL = """
    import atexit, os, pathlib, threading, time
    journal = pathlib.Path(__file__).with_suffix(".journal")
    def note(event):
        with journal.open("a") as file:
            print(event, file=file)
    note(f"load {os.environ.get('LEFT_OVER')}")
    atexit.register(note, "exit")
    os.environ["LEFT_OVER"] = "1"
    os.chdir("/")
    model = bytes([3]) * SIZE
    def f(n): return os.getpid(), model[n] + n
"""


def resident_mib(pid):
    return int(re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1024


def define_model(define, size, source=MODEL, **options):
    source = source.replace("SIZE", size)
    return define(source, ["UInt64"], "Tuple(UInt32, UInt8)", pool_size=1, **options)


@pytest.mark.each_engine
def test_a_large_model_is_given_back(engine, define):
    f = define_model(define, "300_000_000", python={"idle": 0.3})
    journal = engine.folder / f"{f}.journal"
    journal.write_text("")  # `make test-check` has loaded the file already.
    [[[pid, answer]]] = engine.rows(f"SELECT {f}(1::UInt64)")
    wait_until(lambda: resident_mib(pid) < 20)
    assert (answer, engine.rows(f"SELECT {f}(2::UInt64)")) == (4, [[[pid, 5]]])
    assert journal.read_text().startswith("load None\nexit\nload None\n")


@pytest.mark.parametrize(
    ("format", "chunk_header", "python"),
    [
        (TYPED, True, {"concurrency": 2}),
        ("Native", True, {}),
        ("RowBinary", False, {}),
        ("TSV", False, {}),
    ],
)
def test_every_format_goes_on_after_each_rest(engine, define, format, chunk_header, python):
    python = {"idle": 0.05, **python}
    f = define_model(define, "10", format=format, chunk_header=chunk_header, python=python)
    journal = engine.folder / f"{f}.journal"
    for rests in (1, 2):
        assert engine.rows(f"SELECT {f}(number).2 FROM numbers(3)") == [[3], [4], [5]]
        wait_until(lambda: journal.read_text().count("exit") >= rests)  # noqa: B023
