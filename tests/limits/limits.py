"""Times each refusal, and the growth of time and memory with size. `make limits` starts it."""

import sys
import tempfile
from functools import partial
from pathlib import Path

from capped import run_capped
from engine import Engine
from harness import TYPED, write_function
from operation_times import compare_operations
from refusals import LARGE_RESULTS, REFUSALS

# ru_maxrss would count the parent's memory, so the worker reports its own peak.
ECHO = """
    import atexit, re
    @atexit.register
    def print_peak():
        print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
    def f(*values):
        return values
"""
FORMATS = (TYPED, "Native", "TabSeparated", "JSONEachRow")
# At ten times the size. Caches and hash tables cost some more than ten times.
MOST_GROWTH = 20
NOISE_SECONDS, NOISE_MIB = 0.05, 1


def echo(engine, format, types, select, in_pieces=None, other_functions=0):
    data = engine.query(select, format)
    returns = f"Tuple({', '.join(types)})"
    path = write_function(engine.folder, ECHO, types, returns, format=format, pool=False)
    function = path.read_text().removeprefix("<functions>").removesuffix("</functions>")
    others = (function.replace(">f</name>", f">f{i}</name>") for i in range(other_functions))
    path.write_text(f"<functions>{''.join(others)}{function}</functions>")
    outcomes = [run_capped(["run", path, "f"], data, 4096, in_pieces) for _ in range(2)]
    path.unlink()
    assert outcomes[0].status == 0, outcomes[0].last_line
    return min(o.cpu_seconds for o in outcomes), int(outcomes[0].last_line) / 1024


def long_string(engine, format, size, **options):
    text = f"arrayStringConcat(arrayMap(i -> 'seven\\té.', range({size // 10})), ',')"
    return echo(engine, format, ["String"], f"SELECT {text} AS c1", **options)


def long_array(engine, format, size, **options):
    select = f"SELECT arrayMap(i -> toString(i), range({size})) AS c1"
    return echo(engine, format, ["Array(String)"], select, **options)


def wide_row(engine, format, size):
    structure = ", ".join(f"c{i + 1} String" for i in range(size))
    select = f"SELECT * FROM generateRandom('{structure}', 1) LIMIT 20"
    return echo(engine, format, ["String"] * size, select)


def json_paths(engine, format, size):
    members = f"arrayMap(i -> concat('\"k', toString(i), '\":{{\"a\":1}}'), range({size}))"
    select = f"SELECT concat('{{', arrayStringConcat({members}, ','), '}}')::JSON AS c1"
    return echo(engine, format, ["JSON"], select)


def functions(engine, format, size):
    return echo(engine, format, ["UInt8"], "SELECT 1 AS c1", other_functions=size)


# What grows, its usual size, and the formats.
GROWTH = {
    "bytes in a String": (long_string, 3_000_000, FORMATS),
    "elements in an Array": (long_array, 100_000, FORMATS),
    "columns in a row": (wide_row, 1000, FORMATS),
    "JSON paths": (json_paths, 10_000, FORMATS),
    "functions in a descriptor": (functions, 2000, [TYPED]),
    "bytes in a String, one per read": (partial(long_string, in_pieces=1), 30_000, FORMATS),
    "elements, a byte per read": (partial(long_array, in_pieces=1), 5000, FORMATS),
}


def time_refusals(folder):
    for name, refusal in {**REFUSALS, **LARGE_RESULTS}.items():
        outcome = refusal.run(folder)
        refused = outcome.status == refusal.status and refusal.message in outcome.last_line
        passed = refused and (outcome.cpu_seconds < 1 or name in LARGE_RESULTS)
        print(f"{name:40}{outcome.cpu_seconds:6.2f} s{'' if passed else '  FAILED'}", flush=True)
        yield passed


def measure_growth(engine):
    engine.query("SET max_query_size = 10000000, max_threads = 1")
    for name, (measure, usual, formats) in GROWTH.items():
        for format in formats:
            least, small, large = (measure(engine, format, n) for n in (10, usual, 10 * usual))
            passed = all(
                large[i] - least[i] <= MOST_GROWTH * max(small[i] - least[i], noise)
                for i, noise in enumerate([NOISE_SECONDS, NOISE_MIB])
            )
            print(
                f"{usual:9,} {name:32}{format:27}{small[0]:6.2f} to{large[0]:6.2f} s"
                f"{small[1]:5.0f} to{large[1]:5.0f} MiB{'' if passed else '  FAILED'}",
                flush=True,
            )
            yield passed


def main():
    with tempfile.TemporaryDirectory() as one, tempfile.TemporaryDirectory() as other:
        print("CPU time to refuse")
        results = list(time_refusals(Path(one)))
        print("\nCPU time and peak memory, at the usual size and at ten times that")
        engine = Engine(Path(other))
        try:
            results += measure_growth(engine)
        finally:
            engine.close()
    print("\nCompiled time and its ratio to CPython's, on 10,000 and 100,000 items; * hands back")
    results += compare_operations()
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
