"""The engine under measurement, with its tables, functions and scripts."""

from __future__ import annotations

import itertools
import os
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from fnmatch import fnmatch
from pathlib import Path
from xml.sax.saxutils import escape

from engine import BUILD, Engine

from bench.race import CannotRun, Entry, Group, Run, race
from bench.targets import Targets
from bench.workloads import Workload

BINARY = BUILD / "chudf"
BASELINES = Path(__file__).parent / "baselines"
# The interpreter behind this venv. main() checks that it is the binary's.
PYTHON = os.path.realpath(sys.executable)
QUICK_DIVISOR = 100
DEFAULT_FORMAT = "RowBinaryWithNamesAndTypes"
FORMATS = {"native": "Native", "default": DEFAULT_FORMAT}
PER_ROW = "ns per row"
# How far apart the best times of one program fall, on shared cores.
NOISE = 1.1


def elements(**values: object) -> str:
    return "".join(f"<{tag}>{escape(str(value))}</{tag}>" for tag, value in values.items())


def command(*words: object) -> str:
    return "exec " + shlex.join(map(str, words))


class Lab:
    def __init__(
        self, folder: Path, only: list[str], rounds: int | None, quick: bool, earlier: Path | None
    ) -> None:
        # Only the kernels that the benchmark asks for may run, and none from an earlier run.
        os.environ["XDG_CACHE_HOME"] = str(folder / "cache")
        self._start_engine(folder)
        self.only, self.rounds, self.quick = only, rounds, quick
        self.functions: list[str] = []  # The only ones that a folder's section measures, if any.
        self.groups: dict[str, Group] = {}
        self.targets = Targets(self.groups)
        self.binary, self.earlier = BINARY, earlier
        # Kernels are left beside the code, so compiled functions run from a copy of their own.
        self.subjects = Path(__file__).parent / "subjects"
        self.compiled_subjects = Path(shutil.copytree(self.subjects, folder / "subjects"))
        self._tables: set[str] = set()
        self._expected: dict[tuple[str, str], int] = {}
        self._numbers = itertools.count()

    def _start_engine(self, folder: Path) -> None:
        self.engine = Engine(folder)
        self.engine.query("SET max_threads = 1")

    def scaled(self, rows: int) -> int:
        return max(rows // QUICK_DIVISOR, min(rows, 5)) if self.quick else rows

    def selects(self, contender: str) -> bool:
        return not self.only or any(fnmatch(contender, f"{start}*") for start in self.only)

    def race(
        self,
        title: str,
        unit: str,
        reference: str,
        entries: dict[str, Entry],
        rounds: int | None = None,
    ) -> None:
        self.groups[title] = self.measure(unit, reference, entries, rounds)

    def measure(
        self, unit: str, reference: str, entries: dict[str, Entry], rounds: int | None
    ) -> Group:
        group = Group(unit, reference)
        selected = {name: entry for name, entry in entries.items() if self.selects(name)}
        race(group, selected, self.rounds or rounds)
        return group

    @contextmanager
    def running(self, binary: Path) -> Iterator[None]:
        """The functions that are defined meanwhile run on that binary."""
        self.binary = binary
        try:
            yield
        finally:
            self.binary = BINARY

    def race_with_earlier(
        self, title: str, unit: str, reference: str, entries: dict[str, Entry]
    ) -> None:
        """A race in which the binary of --baseline also runs each contender named chudf*."""

        def on_earlier(entry: Entry, binary: Path) -> Entry:
            def prepare() -> Run:
                with self.running(binary):
                    return entry()

            return prepare

        both, twins = {}, {}
        for name, entry in entries.items():
            both[name] = entry
            if self.earlier and name.startswith("chudf"):
                twins[name] = name.replace("chudf", "baseline", 1)
                both[twins[name]] = on_earlier(entry, self.earlier)
        self.race(title, unit, reference, both)
        self.targets.slowest_multiple(title, twins, NOISE)

    def copy(self, file: Path) -> Path:
        """The kernels of other runs are not beside this copy of the code."""
        folder = self.engine.folder / f"copy{next(self._numbers)}"
        folder.mkdir()
        return Path(shutil.copy(file, folder))

    def creation(self, work: Workload) -> str:
        return (
            f"CREATE TABLE IF NOT EXISTS {work.table} ENGINE = Memory AS "
            f"{work.select(self.scaled(work.rows))} SETTINGS max_block_size = {work.block_rows}"
        )

    def load(self, work: Workload) -> None:
        if work.table not in self._tables:
            self.engine.query(self.creation(work))
            self._tables.add(work.table)

    def expected(self, work: Workload) -> int:
        self.load(work)
        key = (work.table, work.in_sql)
        if key not in self._expected:
            call = work.in_sql or f"{self.define_chudf(work, 'Native', 'loops')}({work.arguments})"
            self._expected[key] = int(self.engine.text(work.checksum(call)))
        return self._expected[key]

    def clear(self) -> None:
        """Frees the tables and ends the pools of the last section."""
        for path in self.engine.folder.glob("*_function.xml"):
            path.unlink()
        # A query that times out ends the engine.
        if self.engine.host.poll() is not None:
            self._start_engine(self.engine.folder)
        while self._tables:
            self.engine.query(f"DROP TABLE IF EXISTS {self._tables.pop()}")
        self.engine.reload()

    def descriptor(self, name: str) -> Path:
        return self.engine.folder / f"{name}_function.xml"

    def define(
        self, work: Workload, format: str, program: str | None, python: str = "", **options: object
    ) -> str:
        """Registers a pool function that runs `program`, or else chudf. Returns its name."""
        name = f"udf{next(self._numbers)}"
        path = self.descriptor(name)
        settings = {
            "type": "executable_pool",
            "name": name,
            "return_type": work.returns,
            "format": format,
            "send_chunk_header": int(format not in ("Native", "Buffers")),
            "pool_size": 1,
            "deterministic": 1,
            "execute_direct": 0,
            "command": self._noting_pid(name, program or command(self.binary, "run", path)),
            **options,
        }
        arguments = "".join(
            f"<argument>{elements(type=type, name=column)}</argument>"
            for column, (type, _) in work.columns.items()
        )
        path.write_text(
            f"<functions><function>{elements(**settings)}{arguments}"
            f"<python>{python}</python></function></functions>"
        )
        self.engine.reload(name)
        return name

    def define_chudf(
        self, work: Workload, format: str, file: str = "plain", pool_size: int = 1, **python: object
    ) -> str:
        if file.startswith("with_"):
            python.update(mode="batch", venv=sys.prefix)
        source = elements(file=self.subjects / f"{file}.py", entry=work.function, **python)
        return self.define(work, format, None, source, pool_size=pool_size)

    def define_compiled(self, work: Workload, format: str, file: str) -> str:
        path = self.compiled_subjects / f"{file}.py"
        path = path if self.binary == BINARY else self.copy(path)
        name = self.define(work, format, None, elements(file=path, entry=work.function))
        self.compile(self.descriptor(name), name, self.binary)
        return name

    def compile(self, target: Path, name: str, binary: Path = BINARY) -> None:
        printed = subprocess.check_output([binary, "compile", target, name], text=True)
        if not printed.startswith(f"{name}: compiled"):
            reason = printed.partition(": ")[2]
            raise CannotRun(re.sub(rf"{re.escape(str(self.engine.folder))}/\w+/", "", reason))

    def script(self, *words: object) -> str:
        """Makes a program for executable(), and returns its name."""
        name = f"script{next(self._numbers)}"
        path = self.engine.folder / name
        path.write_text(f"#!/bin/sh\n{self._noting_pid(name, command(*words))}\n")
        path.chmod(0o755)
        return name

    def pid_file(self, name: str) -> Path:
        return self.engine.folder / f"{name}.pid"

    def _noting_pid(self, name: str, program: str) -> str:
        return f"echo $$ >{shlex.quote(str(self.pid_file(name)))}; {program}"

    def timed(self, sql: str, rows: int, expected: int) -> Run:
        def run() -> tuple[float, bool]:
            answer = int(self.engine.text(sql))
            return self.engine.seconds * 1e9 / rows, answer == expected

        return run

    def calling(self, work: Workload, name: str, settings: str = "") -> Run:
        expected = self.expected(work)
        sql = work.checksum(f"{name}({work.arguments})") + settings
        return self.timed(sql, self.scaled(work.rows), expected)

    def chudf(self, work: Workload, format: str, file: str = "plain", **python: object) -> Entry:
        return lambda: self.calling(work, self.define_chudf(work, format, file, 1, **python))

    def compiled(self, work: Workload, format: str, file: str) -> Entry:
        return lambda: self.calling(work, self.define_compiled(work, format, file))

    def baseline(self, work: Workload, format: str, file: str, **options: object) -> Entry:
        python = sys.executable if "numpy" in file else PYTHON
        program = command(python, BASELINES / f"{file}.py", work.function)
        return lambda: self.calling(work, self.define(work, format, program, "", **options))

    def built_in(self, work: Workload) -> Entry:
        sql = work.checksum(work.in_sql)
        return lambda: self.timed(sql, self.scaled(work.rows), self.expected(work))
