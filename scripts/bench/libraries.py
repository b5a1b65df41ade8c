"""Functions that use JSON, classes, the standard library and packages from PyPI."""

from __future__ import annotations

import functools
import os
import pickle
import runpy
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from operator import itemgetter
from time import perf_counter

import pyarrow.ipc
from engine import ROOT

from bench import suite
from bench.lab import BASELINES, BINARY, DEFAULT_FORMAT, NOISE, Lab
from bench.memory import mebibytes
from bench.race import Run
from bench.suite import ANSWERED, COMPILING, GAIN, Sheet, Step, Subject, Trial, ratio, share_above
from bench.workloads import BLOCK_ROWS

MORE_MEMORY, GROWTH = "MiB more", "MiB at 10x"
START_UP, CACHED = "start-up multiple", "ms if cached"
MEAN_GAIN = "times faster than interpreted, geometric mean"
PYPY_ROWS, PYPY_WARMING_SECONDS = 10_000, 1.5
STARTS = 3


@contextmanager
def folder(lab: Lab, name: str) -> Iterator[list[Subject]]:
    """The functions of a folder, on the rows of its rows.sql."""
    rows, select = lab.scaled(BLOCK_ROWS), (suite.FOLDER / name / "rows.sql").read_text()
    lab.engine.query(f"CREATE TABLE {name} ENGINE = Memory AS {select} FROM numbers({rows})")
    try:
        yield suite.subjects(sorted(suite.FOLDER.glob(f"{name}/*.py")), name)
    finally:
        lab.engine.query(f"DROP TABLE {name}")


def add_orjson(trial: Trial) -> None:
    """Its text differs from json's in spaces and escapes, so its results are not checked."""
    file = trial.lab.copy(trial.subject.file)
    shutil.copy(BASELINES / "orjson_as_json.py", file.parent)
    file.write_text(file.read_text().replace("import json", "import orjson_as_json as json"))
    name = trial.define(file, compile="off")
    trial.rivals["orjson"] = lambda: trial.timed(name, is_checked=False)


def arguments(trial: Trial, rows: int) -> list[tuple[object, ...]]:
    """As the function gets them."""
    select = f"SELECT * FROM {trial.work.table} LIMIT {rows}"
    table = pyarrow.ipc.open_stream(trial.lab.engine.query(select, "ArrowStream")).read_all()
    function = runpy.run_path(str(trial.subject.file))[trial.work.function]
    columns = (
        column.cast("binary") if hint is bytes else column
        for column, hint in zip(table.columns, function.__annotations__.values())
    )
    return list(zip(*(column.to_pylist() for column in columns)))


def add_pypy(trial: Trial, processes: ExitStack) -> None:
    lab, work = trial.lab, trial.work
    path = trial.copy.with_name("rows.pickle")
    path.write_bytes(pickle.dumps(arguments(trial, lab.scaled(PYPY_ROWS)), protocol=4))
    seconds = 0 if lab.quick else PYPY_WARMING_SECONDS
    words = [str(BASELINES / "in_process.py"), str(trial.subject.file), work.function, str(path)]
    paths = os.pathsep.join([str(ROOT / "src/python"), sysconfig.get_path("purelib")])
    environment = {**os.environ, "PYTHONPATH": paths, "PYTHONDONTWRITEBYTECODE": "1"}

    def warm_up() -> None:
        expected = subprocess.check_output(
            [sys.executable, *words, "0"], input="", env=environment, text=True
        )
        pipe = subprocess.PIPE
        pypy = subprocess.Popen(
            ["pypy3", *words, str(seconds)], stdin=pipe, stdout=pipe, env=environment, text=True
        )
        processes.enter_context(pypy)
        assert pypy.stdin and pypy.stdout
        requests, answers = pypy.stdin, pypy.stdout
        is_right = answers.readline() == expected

        def run() -> tuple[float, bool]:
            print(0 if lab.quick else suite.RUN_SECONDS, file=requests, flush=True)
            return float(answers.readline()), is_right

        trial.rivals["pypy"] = lambda: run

    trial.preparations.append(warm_up)


def memory(trial: Trial) -> None:
    """It comes first, while the workers have seen no other rows."""

    def peak(contender: str, samples: range) -> float:
        name = trial.names[contender]
        for number in samples:
            trial.run(name, trial.sample_rows, number * trial.sample_rows)
        return mebibytes(trial.lab.pid_file(name).read_text().strip(), "VmHWM")

    interpreted, compiled = peak("interpreted", range(1)), peak("compiled", range(1))
    trial.group.figures[MORE_MEMORY] = compiled - interpreted
    trial.group.figures[GROWTH] = peak("compiled", range(1, 10)) - compiled


def start_up(trial: Trial) -> None:
    lab = trial.lab
    row = b"1\n" + lab.engine.query(f"SELECT * FROM {trial.work.table} LIMIT 1", DEFAULT_FORMAT)

    def starting(contender: str) -> Run:
        def run() -> tuple[float, bool]:
            words = [str(BINARY), "run", str(lab.descriptor(trial.names[contender]))]
            start = perf_counter()
            result = subprocess.run(words, input=row, stdout=subprocess.PIPE, check=True)
            return perf_counter() - start, bool(result.stdout)

        return run

    entries = {way: functools.partial(starting, way) for way in ("interpreted", "compiled")}
    times = lab.measure("s", "", dict(entries), STARTS).figures
    trial.group.figures[START_UP] = times["compiled"] / times["interpreted"]


def cached(trial: Trial) -> None:
    if "compiled" not in trial.group.unsupported:
        start, name = perf_counter(), trial.names["compiled"]
        trial.lab.compile(trial.lab.descriptor(name), name)
        trial.group.figures[CACHED] = (perf_counter() - start) * 1000


def _answered_targets(sheet: Sheet, least: float | None) -> None:
    text = "functions whose kernel answers 90% of the rows"
    sheet.target(text, lambda figures: figures[ANSWERED] >= 90, sum, least=least)


def thirty(lab: Lab) -> None:
    with folder(lab, "workloads") as found, ExitStack() as processes:

        def set_up(trial: Trial) -> None:
            if trial.subject.file.stem == "style_cases":
                trial.add_baseline()
            if trial.subject.file.stem == "json_cases" and lab.selects("orjson"):
                add_orjson(trial)
            if lab.selects("pypy"):
                add_pypy(trial, processes)

        steps: list[Step] = [Trial.race, Trial.count_answers]
        steps = steps if lab.only else [memory, *steps, start_up, cached]
        sheet = suite.measure(lab, "the thirty workloads", found, set_up, steps)

    def part(label: str, file: str) -> Sheet:
        return sheet.part(label, [each.work.function for each in found if each.file.stem == file])

    style, json = part("the six with classes", "style_cases"), part("the six on JSON", "json_cases")
    style.target("per cent answered, at worst", itemgetter(ANSWERED), min, least=90)
    style.target(MEAN_GAIN, itemgetter(GAIN), least=5)
    if lab.earlier:
        style.target("times faster than baseline, geometric mean", ratio("baseline", "compiled"))
    json.target(MEAN_GAIN, itemgetter(GAIN), least=5)
    json.target("times faster than orjson, geometric mean", ratio("orjson", "compiled"), least=1)
    json.target("times faster than orjson, at worst", ratio("orjson", "compiled"), min, least=1)
    _answered_targets(sheet, 27)
    sheet.target(MEAN_GAIN, itemgetter(GAIN), least=5)
    sheet.target("times faster than interpreted, at worst", itemgetter(GAIN), min, least=0.9)
    sheet.target("times faster than PyPy, geometric mean", ratio("pypy", "compiled"), least=1)
    sheet.target("ms to compile, at worst", itemgetter(COMPILING), max, most=20_000)
    text = "start-up, as a multiple of interpreted"
    sheet.target(f"{text}, geometric mean", itemgetter(START_UP), most=1.15)
    sheet.target(f"{text}, at worst", itemgetter(START_UP), max)
    sheet.target("MiB above interpreted, at worst", itemgetter(MORE_MEMORY), max, most=10)
    sheet.target("MiB more at ten times the rows, at worst", itemgetter(GROWTH), max, most=1)


def fresh(lab: Lab) -> None:
    """Functions that were chosen without regard to what compiles."""
    with folder(lab, "fresh") as found:
        steps: list[Step] = [Trial.race, Trial.count_answers]
        sheet = suite.measure(lab, "twenty fresh functions", found, lambda _: None, steps)
    _answered_targets(sheet, None)
    text = f"per cent that get over {NOISE} times faster"
    sheet.target(text, itemgetter(GAIN), share_above(NOISE), least=75)
    sheet.target(MEAN_GAIN, itemgetter(GAIN), least=3)
