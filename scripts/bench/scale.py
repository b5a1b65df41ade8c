"""What a large global and a deep tree of calls cost a compiled function."""

from __future__ import annotations

from time import perf_counter

from bench.lab import DEFAULT_FORMAT, PER_ROW, Lab, elements
from bench.memory import mebibytes
from bench.race import Entry, Run
from bench.workloads import Workload

LAYERS = 20
_KEYS = {"a": ("Int64", "intHash64(number) % 1100000")}
LOOK_UP = Workload("keys", "look_up", 200_000, _KEYS, "Int64", "if(a < 1e6, a * 7 % 1000003, -1)")
# Each layer calls the next on both halves of its range, unless that is empty.
LAYERED = Workload("ends", "layer0", 1000, {"a": ("Int64", "number % 100")}, "Int64", "a")


def large_global(lab: Lab) -> None:
    title, names = "a dict of a million entries", dict[str, str]()

    def calling(contender: str, name: str) -> Run:
        names[contender] = name
        return lab.calling(LOOK_UP, name)

    def peak(name: str) -> Entry:
        figure = mebibytes(lab.pid_file(name).read_text().strip(), "VmHWM")
        return lambda: lambda: (figure, True)

    arguments = LOOK_UP, DEFAULT_FORMAT, "large_table"
    entries: dict[str, Entry] = {
        "interpreted": lambda: calling("interpreted", lab.define_chudf(*arguments, compile="off")),
        "compiled": lambda: calling("compiled", lab.define_compiled(*arguments)),
    }
    lab.race(title, PER_ROW, "interpreted", entries)
    lab.targets.faster(title, "compiled", "interpreted", None)
    lab.race(f"{title}, memory", "MiB", "", {way: peak(name) for way, name in names.items()}, 1)
    lab.targets.multiple(f"{title}, memory", "compiled", "interpreted", 1.1)


def layers(lab: Lab) -> None:
    def layer(number: int) -> str:
        inner = f"layer{number + 1}"
        result = f"{inner}(a // 2) + {inner}(a - a // 2) if a > 1 else a"
        body = f"return {result if number < LAYERS else 'a'}"
        return f"def layer{number}(a: int) -> int:\n    {body}\n"

    def compiling() -> tuple[float, bool]:
        python = elements(file=lab.copy(file), entry=LAYERED.function)
        name, start = lab.define(LAYERED, DEFAULT_FORMAT, None, python), perf_counter()
        lab.compile(lab.descriptor(name), name)
        return (perf_counter() - start) * 1000, lab.calling(LAYERED, name)()[1]

    file, title = lab.engine.folder / "layers.py", f"{LAYERS} layers of helpers"
    file.write_text("".join(map(layer, range(LAYERS + 1))))
    lab.race(title, "ms", "", {"compile": lambda: compiling}, 1)
    lab.targets.at_most(title, ["compile"], 5000)
