"""Measures a folder of users' functions one by one, compiled and interpreted."""

from __future__ import annotations

import functools
import os
import runpy
import subprocess
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from statistics import geometric_mean
from time import perf_counter
from xml.etree import ElementTree

from engine import ROOT

from bench.lab import BINARY, DEFAULT_FORMAT, PER_ROW, Lab, command, elements
from bench.race import CannotRun, Entry, Group, Run
from bench.report import figure
from bench.targets import Target
from bench.workloads import BLOCK_ROWS, Workload

FOLDER = ROOT / "tests/compiler"
SAMPLE_ROWS = 1000
# Long enough for the 1 to 2 ms that any query costs to be lost in it. A busy machine gets longer.
RUN_SECONDS = 0.04
ROUNDS = 3
# Functions are prepared so many at a time, on two cores, and then timed with nothing else running.
BATCH, CORES = 10, 2
GAIN, ANSWERED, COMPILING = "times faster", "% answered", "ms to compile"


@dataclass(frozen=True)
class Subject:
    file: Path
    work: Workload


def subjects(files: Sequence[Path], source: str, rows: int = BLOCK_ROWS) -> list[Subject]:
    """The functions of the files. Each argument is the column of its name in `source`."""

    def described(file: Path) -> list[Subject]:
        environment = {**os.environ, "CHUDF_VENV": sys.prefix}
        descriptor = subprocess.check_output([BINARY, "describe", file], env=environment)
        found = []
        for function in ElementTree.fromstring(descriptor).iter("function"):
            name, returns = function.findtext("name", ""), function.findtext("return_type", "")
            columns = {
                f"c{i}": (argument.findtext("type", ""), argument.findtext("name", ""))
                for i, argument in enumerate(function.iter("argument"))
            }
            work = Workload(f"{name}_rows", name, rows, columns, returns, "", source=source)
            found.append(Subject(file, work))
        return found

    with ThreadPoolExecutor(CORES) as pool:
        return [subject for found in pool.map(described, files) for subject in found]


@dataclass
class Trial:
    """One function, as each contender registers it, with its figures."""

    lab: Lab
    subject: Subject
    names: dict[str, str] = field(default_factory=dict)
    rivals: dict[str, Entry] = field(default_factory=dict)
    preparations: list[Callable[[], None]] = field(default_factory=list)
    group: Group = field(default_factory=lambda: Group(PER_ROW, ""))

    def __post_init__(self) -> None:
        self.work, self.sample_rows = self.subject.work, self.lab.scaled(SAMPLE_ROWS)
        self.names["interpreted"] = self.define(self.subject.file, compile="off")
        self.copy = self._add_compiled("compiled", BINARY)

    def python(self, file: Path, **options: object) -> str:
        return elements(file=file, entry=self.work.function, venv=sys.prefix, **options)

    def define(self, file: Path, **options: object) -> str:
        return self.lab.define(self.work, DEFAULT_FORMAT, None, self.python(file, **options))

    def add_baseline(self) -> None:
        if self.lab.earlier:
            self._add_compiled("baseline", self.lab.earlier)

    def _add_compiled(self, contender: str, binary: Path) -> Path:
        copy = self.lab.copy(self.subject.file)
        with self.lab.running(binary):
            name = self.names[contender] = self.define(copy)

        def compile() -> None:
            start = perf_counter()
            try:
                self.lab.compile(self.lab.descriptor(name), name, binary)
            except CannotRun as refusal:
                self.group.unsupported[contender] = str(refusal).strip()
            if contender == "compiled":
                self.group.figures[COMPILING] = (perf_counter() - start) * 1000

        if self.lab.selects(contender):
            self.preparations.append(compile)
        return copy

    def _call(self, name: str) -> str:
        return f"{name}({self.work.arguments})"

    def run(self, name: str, rows: int, offset: int = 0) -> float:
        source = f"SELECT * FROM {self.work.table} LIMIT {rows} OFFSET {offset}"
        self.lab.engine.query(f"SELECT sum(ignore({self._call(name)})) FROM ({source})")
        return self.lab.engine.seconds

    def _results(self, name: str) -> bytes:
        source = f"SELECT * FROM {self.work.table} LIMIT {self.sample_rows}"
        return self.lab.engine.query(f"SELECT {self._call(name)} FROM ({source})", "RowBinary")

    @functools.cached_property
    def _expected(self) -> bytes:
        return self._results(self.names["interpreted"])

    def timed(self, name: str, is_checked: bool = True) -> Run:
        """Hashing every result would cost as much as some kernels, so a sample is checked apart."""
        is_reference = name == self.names["interpreted"]
        results = self._expected if is_reference else self._results(name)
        is_right = not is_checked or results == self._expected
        rows, most = min(self.sample_rows, 200), self.lab.scaled(self.work.rows)
        overhead = min(self.run(name, 1) for _ in range(2))
        wanted = min(max(RUN_SECONDS, 20 * overhead), 10 * RUN_SECONDS)

        def run() -> tuple[float, bool]:
            """A pause of the machine can make a short run seem long, so each round looks again."""
            nonlocal rows
            while (seconds := self.run(name, rows)) < wanted / 2 and rows < most:
                rows = min(most, int(rows * wanted / seconds))
            return seconds * 1e9 / rows, is_right

        return run

    def race(self) -> None:
        entries: dict[str, Entry] = {
            contender: functools.partial(self.timed, name) for contender, name in self.names.items()
        }
        timed = self.lab.measure(PER_ROW, "", entries | self.rivals, ROUNDS)
        if timed.figures.keys() >= {"interpreted", "compiled"}:
            timed.figures[GAIN] = timed.figures["interpreted"] / timed.figures["compiled"]
        self.group.figures = timed.figures | self.group.figures
        self.group.failures.update(timed.failures)

    def count_answers(self) -> None:
        """As `chudf profile` counts them, without the start of an engine for each function."""
        answered = 0
        if "compiled" not in self.group.unsupported:
            counts = runpy.run_path(str(ROOT / "src/python/chudf/_function/hand_backs.py"))
            (folder := self.copy.parent / "counts").mkdir()
            descriptor = self.lab.descriptor(self.names["compiled"])
            setting = f"{counts['PROFILE_VARIABLE']}={folder}"
            program = command("env", setting, BINARY, "run", descriptor)
            self.run(self.lab.define(self.work, DEFAULT_FORMAT, program), self.sample_rows)
            answered = counts["load"](str(folder))[0]
        self.group.figures[ANSWERED] = 100 * answered / self.sample_rows


Step = Callable[[Trial], None]


def _attempt(trial: Trial, what: str, action: Callable[[], None]) -> None:
    try:
        action()
    except Exception as error:
        trial.group.fail(what, error)


def measure(
    lab: Lab, title: str, found: Sequence[Subject], set_up: Step, steps: Sequence[Step]
) -> Sheet:
    """`set_up` adds a trial's contenders, and `steps` take its figures."""
    group = lab.groups[title] = Group(PER_ROW, "")
    chosen = [each for each in found if not lab.functions or each.work.function in lab.functions]
    for start in range(0, len(chosen), BATCH):
        trials = [Trial(lab, subject) for subject in chosen[start : start + BATCH]]
        for trial in trials:
            lab.load(trial.work)
            set_up(trial)
        with ThreadPoolExecutor(CORES) as pool:
            for trial in trials:
                for preparation in trial.preparations:
                    pool.submit(_attempt, trial, "preparing", preparation)
        for trial in trials:
            for step in steps:
                _attempt(trial, step.__name__, functools.partial(step, trial))
            name, own = trial.work.function, trial.group
            group.by_function[name] = own.figures
            group.failures.update({f"{name}, {k}": v for k, v in own.failures.items()})
            group.unsupported.update({f"{name}, {k}": v for k, v in own.unsupported.items()})
            shown = ", ".join(f"{key} {figure(value)}" for key, value in own.figures.items())
            print(f"{name}: {shown}", flush=True)
        lab.clear()
    return Sheet(lab, title, group.by_function)


def ratio(top: str, bottom: str) -> Callable[[dict[str, float]], float]:
    return lambda figures: figures[top] / figures[bottom]


def share_above(limit: float) -> Callable[[list[float]], float]:
    return lambda values: 100 * sum(value > limit for value in values) / len(values)


@dataclass
class Sheet:
    """States targets on the figures of many functions."""

    lab: Lab
    label: str
    by_function: dict[str, dict[str, float]]

    def part(self, label: str, names: Sequence[str]) -> Sheet:
        return Sheet(self.lab, label, {k: v for k, v in self.by_function.items() if k in names})

    def target(
        self,
        text: str,
        value: Callable[[dict[str, float]], float],
        summary: Callable[[list[float]], float] = geometric_mean,
        *,
        least: float | None = None,
        most: float | None = None,
    ) -> None:
        """A function that lacks a figure fails the target, unless --only has left that out."""
        if not self.by_function:
            return
        try:
            values = {name: value(figures) for name, figures in self.by_function.items()}
        except KeyError:
            if self.lab.only:
                return
            measured = None
        else:
            measured = summary(list(values.values()))
            if summary in (min, max):
                text += f" ({next(name for name in values if values[name] == measured)})"
        goal = most if least is None else least
        self.lab.targets.found.append(Target(self.label, text, measured, goal, most is None))

    def no_loss(self, ours: str = "compiled", earlier: str = "baseline") -> None:
        if self.lab.earlier:
            text = f"{ours}, as a multiple of {earlier}"
            self.target(f"{text}, geometric mean", ratio(ours, earlier), most=1.03)
            self.target(f"{text}, at worst", ratio(ours, earlier), max, most=1.2)
