"""The sections on compiled functions."""

from __future__ import annotations

import functools
import itertools
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path
from time import perf_counter

from bench.lab import BASELINES, FORMATS, PER_ROW, Lab, command, elements
from bench.loop_data import EIGHT, FUNNEL, HANDED_BACK, REQUEST, WORDS
from bench.race import CannotRun, Entry, Run
from bench.rivals import in_chdb, in_duckdb
from bench.subjects import loops
from bench.suite import Sheet, ratio
from bench.tables import executable
from bench.workloads import Workload

# These take over a microsecond a row unless they are compiled.
SLOW = {"luhn", "drawdown", "distance", "funnel", "request"}
NUMBA_LACKS = dict.fromkeys(("luhn", "price"), "Numba has no int() of a str")
RIVALS = ("chdb", "duckdb", "numba", "cython")


def build_c_worker(program: Path) -> None:
    subprocess.run(["cc", "-O2", BASELINES / "worker.c", "-lm", "-o", program], check=True)


@functools.cache
def c_worker(lab: Lab) -> Path:
    build_c_worker(lab.engine.folder / "worker")
    return lab.engine.folder / "worker"


@functools.cache
def cython_module(lab: Lab) -> Path:
    """A file that offers the functions of loops.py, as Cython compiles them from their hints."""
    folder = lab.engine.folder
    source = shutil.copy(lab.subjects / "loops.py", folder / "cython_loops.pyx")
    subprocess.run([sys.executable, "-m", "cython", "-3", source], check=True)
    flags = ["-O2", "-shared", "-fPIC", "-DNDEBUG", f"-I{sysconfig.get_path('include')}"]
    subprocess.run(
        ["cc", *flags, "cython_loops.c", "-o", "cython_loops.so"], cwd=folder, check=True
    )
    (folder / "by_cython.py").write_text("from cython_loops import *\n")
    return folder / "by_cython.py"


def for_slow_contenders(work: Workload) -> Workload:
    return work.shortened() if work.function in SLOW else work


def both_ways(lab: Lab, work: Workload, file: str = "loops") -> dict[str, Entry]:
    entries = {}
    for label, format in FORMATS.items():
        entries[f"interpreted-{label}"] = lab.chudf(
            for_slow_contenders(work), format, file, compile="off"
        )
        entries[f"compiled-{label}"] = lab.compiled(work, format, file)
    return entries


def on_baseline(lab: Lab, work: Workload) -> dict[str, Entry]:
    def prepare(binary: Path, format: str) -> Run:
        with lab.running(binary):
            return lab.compiled(work, format, "loops")()

    return {
        f"baseline-{label}": functools.partial(prepare, lab.earlier, format)
        for label, format in FORMATS.items()
        if lab.earlier
    }


def rivals(lab: Lab, work: Workload) -> dict[str, Entry]:
    def in_c(format: str) -> Run:
        program = command(c_worker(lab), work.function, format)
        return lab.calling(work, lab.define(work, format, program))

    def called_by_chudf(file: Path, work: Workload) -> Run:
        python = elements(file=file, entry=work.function, venv=sys.prefix)
        name = lab.define(work, "Native", None, python, command_read_timeout=120_000)
        run = lab.calling(work, name)
        run()  # Numba compiles in the first call.
        return run

    def numba() -> Run:
        if work.function in NUMBA_LACKS:
            raise CannotRun(NUMBA_LACKS[work.function])
        few = work.shortened() if work.function == "host" else slow
        return called_by_chudf(lab.subjects / "numba_loops.py", few)

    slow, function = for_slow_contenders(work), getattr(loops, work.function)
    return {
        **{f"c-{label}": functools.partial(in_c, format) for label, format in FORMATS.items()},
        "chdb": in_chdb(lab, slow, function, "native"),
        "duckdb": in_duckdb(lab, slow, function, "native"),
        "numba": numba,
        "cython": lambda: called_by_chudf(cython_module(lab), slow),
    }


def against_rivals(lab: Lab) -> None:
    for work in EIGHT:
        entries = {**both_ways(lab, work), **on_baseline(lab, work), **rivals(lab, work)}
        lab.race(work.function, PER_ROW, "interpreted-native", entries)
        lab.clear()
    titles = [work.function for work in EIGHT]
    for label, goal in (("native", 8), ("default", 5.5)):
        ours, other = f"compiled-{label}", f"interpreted-{label}"
        lab.targets.mean_faster("the eight loops", titles, ours, other, goal)
    sheet = Sheet(lab, "the eight loops", {title: lab.groups[title].figures for title in titles})
    for label in FORMATS:
        ours, in_c = f"compiled-{label}", f"c-{label}"
        sheet.no_loss(ours, f"baseline-{label}")
        sheet.target(
            f"{ours}, as a multiple of {in_c}, geometric mean", ratio(ours, in_c), most=1.15
        )
        for title in titles:
            lab.targets.multiple(title, ours, in_c, 1.6 if title == "distance" else None)
    for title in titles:
        figures = lab.groups[title].figures
        if ran := [rival for rival in RIVALS if rival in figures]:
            lab.targets.faster(title, "compiled-native", min(ran, key=figures.__getitem__), 1)


def word_table(lab: Lab) -> dict[str, Entry]:
    columns, checksum = "c1 String, c2 Int64", "sum(length(c1) * c2)"
    answer = (
        f"SELECT c1, toInt64(position) AS c2 FROM {WORDS.table} ARRAY JOIN splitByChar(' ', ad) "
        "AS c1, arrayEnumerate(splitByChar(' ', ad)) AS position"
    )

    def timed(source: str) -> Run:
        ((count, expected),) = lab.engine.rows(f"SELECT count(), {checksum} FROM ({answer})")
        return lab.timed(f"SELECT {checksum} FROM {source}", count, expected)

    def from_file(format: str) -> Run:
        """What the engine takes only to read the answer."""
        lab.load(WORDS)
        path = lab.engine.folder / f"words.{format}"
        path.write_bytes(lab.engine.query(answer, format))
        return timed(f"executable('{lab.script('cat', path)}', {format}, '{columns}')")

    def prepare(format: str, folder: Path) -> Run:
        lab.load(WORDS)
        if folder == lab.compiled_subjects:
            lab.compile(folder / "loops.py", "words")
        script = lab.script(lab.binary, "run", folder / "loops.py", "words", "--format", format)
        return timed(executable(script, format, columns, f"SELECT ad AS text FROM {WORDS.table}"))

    floors = {f"cat-{label}": functools.partial(from_file, f) for label, f in FORMATS.items()}
    return floors | {
        f"{way}-{label}": functools.partial(prepare, format, folder)
        for label, format in FORMATS.items()
        for way, folder in (("interpreted", lab.subjects), ("compiled", lab.compiled_subjects))
    }


def richer(lab: Lab) -> None:
    """Sorting with a dict, a regular expression with a record, and a table function."""
    for work in (FUNNEL, REQUEST):
        lab.race(work.function, PER_ROW, "interpreted-native", both_ways(lab, work))
    lab.race("words", "ns per word", "interpreted-native", word_table(lab))
    for title, label in itertools.product(("funnel", "request", "words"), FORMATS):
        lab.targets.faster(title, f"compiled-{label}", f"interpreted-{label}", 3)


def handing_back(lab: Lab) -> None:
    for when, work in HANDED_BACK.items():
        title = f"every row handed back {when}"
        lab.race(title, PER_ROW, "interpreted-native", both_ways(lab, work, "handing_back"))
        for label in FORMATS:
            lab.targets.multiple(title, f"compiled-{label}", f"interpreted-{label}", 1.15)


def compile_time(lab: Lab) -> None:
    """The whole of `chudf compile`, with Python's start and the import of the user's file."""

    def new_function(work: Workload) -> str:
        file = lab.copy(lab.subjects / "loops.py")
        shutil.rmtree(lab.engine.folder / "cache", ignore_errors=True)
        return lab.define(work, "Native", None, elements(file=file, entry=work.function))

    def compiling(name: str) -> tuple[float, bool]:
        start = perf_counter()
        lab.compile(lab.descriptor(name), name)
        return (perf_counter() - start) * 1000, True

    def by_cc() -> tuple[float, bool]:
        start = perf_counter()
        build_c_worker(lab.engine.folder / "timed_worker")
        return (perf_counter() - start) * 1000, True

    def afresh(work: Workload) -> Entry:
        return lambda: lambda: compiling(new_function(work))

    def cached() -> Run:
        name = new_function(EIGHT[0])
        compiling(name)
        return lambda: compiling(name)

    fresh = {f"compile-{work.function}": afresh(work) for work in (*EIGHT, FUNNEL, REQUEST)}
    entries = {"cc-worker": lambda: by_cc, **fresh, "compile-cached": cached}
    lab.race("compiling", "ms", "cc-worker", entries, 2)
    lab.targets.at_most("compiling", list(fresh), 1000)
    lab.targets.multiple("compiling", "compile-cached", "cc-worker", None)
