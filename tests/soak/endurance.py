"""Keeps pools busy with mixed and failing rows, checks every row, and samples each worker."""

import json
import os
from pathlib import Path

from harness import TYPED, Functions
from mixed import PROBE

# The type, its value as SQL of the row number n, and the result's default.
COLUMNS = [
    ("String", "concat('row é ', toString(n))", "''"),
    ("Nullable(Float64)", "if(n % 3 = 0, NULL, n % 1000 / 8)", "NULL"),
    ("Array(UInt32)", "range(300, 300 + n % 4)", "[]"),
    ("Map(String, Bool)", "map('key', n % 2)", "map()"),
    ("DateTime64(3, 'UTC')", "fromUnixTimestamp64Milli(toInt64(n % 10000000000))", "0"),
    ("Decimal(18, 2)", "n % 100000", "0"),
    ("UUID", "reinterpretAsUUID(n)", "toUUID('00000000-0000-0000-0000-000000000000')"),
    ("Enum8('crimson' = 1, 'teal' = 2)", "toInt8(n % 2 + 1)", "1"),
    ("Tuple(height Int16, tag String)", "(n % 999, 'tag')", "(0, '')"),
    ("Dynamic", "toInt64(n % 1000000)", "''"),
]
# Each pool's share of the rows, its format, and its <python> element.
POOLS = {
    "row, RowBinary": (0.34, TYPED, {"entry": "row"}),
    "row, Native": (0.34, "Native", {"entry": "row"}),
    "cache": (0.15, TYPED, {"entry": "row", "cache": 2000}),
    "batch": (0.16, "Native", {"entry": "batch", "mode": "batch", "batch_size": 100}),
    "threads": (0.005, "Native", {"entry": "row", "concurrency": 4}),
    "async": (0.005, TYPED, {"entry": "task"}),
}
ROUNDS = 20
WARM_UP = 4
# How far a counter may drift. One leak for each failing row is past this after 10,000 rows.
SLACK = {"pid": 0, "descriptors": 0, "resident KiB": 8192}
USUAL_SLACK = 200


def cast(sql, type):
    return f"CAST({sql} AS {type})"


class Pool:
    def __init__(self, functions, format, python):
        self.engine, self.python = functions.engine, python
        types = [type for type, _, _ in COLUMNS]
        name = functions.define(
            Path(__file__).with_name("mixed.py").read_text(),
            ["UInt64", *types],
            f"Tuple({', '.join(types[:-1])}, String, UInt8)",
            format=format,
            python={**python, "on_error": "default"},
            pool_size=1,
            deterministic=1,
            command_read_timeout=120000,
            command_write_timeout=120000,
        )
        self.values = [cast(sql, type) for type, sql, _ in COLUMNS]
        self.call = f"{name}(n, {', '.join(self.values)})"
        self.rows = self.failed_rows = 0
        self.samples = []

    def work(self, rows):
        is_batch = self.python["entry"] == "batch"
        fault = "intDiv(n, 100)" if is_batch else "n"
        expected = [*self.values[:-1], "toString(n % 1000000)", "n % 4"]
        defaults = [cast(default, type) for type, _, default in COLUMNS[:-1]] + ["''", "0"]
        right = " AND ".join(
            f"if(fails, r.{i} <=> {default}, r.{i} <=> {value})"
            for i, (value, default) in enumerate(zip(expected, defaults), 1)
        )
        n = "if(number % 2, number, number % 1000)" if "cache" in self.python else "number"
        [[total, wrong, failed]] = self.engine.rows(
            f"SELECT count(), countIf(NOT ({right})), countIf(fails) FROM ("
            f"SELECT {n} AS n, {fault} % 97 = 0 OR {fault} % 101 = 0 AS fails, {self.call} AS r "
            f"FROM numbers({self.rows}, {rows})) SETTINGS max_threads = 1, max_block_size = 20000"
        )
        assert (total, wrong) == (rows, 0), f"{wrong} wrong rows among {total} of {rows}"
        self.rows += rows
        self.failed_rows += failed

    def sample(self):
        # The text makes each probe miss the cache.
        call = self.call.replace("'row é '", f"'probe {len(self.samples)}'")
        sample = json.loads(self.engine.text(f"SELECT {call}.1 FROM (SELECT {PROBE} AS n)"))
        process = Path("/proc", str(sample["pid"]))
        pages = int((process / "statm").read_text().split()[1])
        sample["resident KiB"] = pages * os.sysconf("SC_PAGE_SIZE") // 1024
        sample["descriptors"] = len(list((process / "fd").iterdir()))
        self.samples.append(sample)

    def drifts(self):
        """Of each counter, its highest sample early and late. An idle worker frees memory."""
        samples = self.samples[WARM_UP:]
        early, late = samples[: len(samples) // 4], samples[-(len(samples) // 4) :]
        return {key: [max(s[key] for s in part) for part in (early, late)] for key in samples[0]}

    def problems(self):
        return [
            f"{key} went from {early} to {late}"
            for key, (early, late) in self.drifts().items()
            if (late - early if key == "resident KiB" else abs(late - early))
            > SLACK.get(key, USUAL_SLACK)
        ]


def endure(engine, rows):
    functions = Functions(engine)
    pools = {name: Pool(functions, *setup) for name, (_, *setup) in POOLS.items()}
    try:
        for _ in range(ROUNDS):
            for name, pool in pools.items():
                # Whole hundreds keep the batches in step with the row numbers.
                pool.work(max(round(rows * POOLS[name][0] / ROUNDS / 100), 1) * 100)
                pool.sample()
    finally:
        functions.clear()
    return pools
