"""The sections on scalar functions."""

from __future__ import annotations

from dataclasses import replace
from statistics import median
from subprocess import check_output
from time import perf_counter

from bench import workloads
from bench.lab import DEFAULT_FORMAT, PER_ROW, Lab
from bench.race import Entry, Run
from bench.rivals import bare_call, in_chdb, in_duckdb, looped
from bench.subjects import plain, wide, with_arrow
from bench.workloads import ADD, Workload

QUERIES_PER_ROUND = 50


def docs_style(lab: Lab, work: Workload) -> Entry:
    few = work.shortened()
    return lab.baseline(few, "TabSeparated", "docs_style", type="executable", send_chunk_header=0)


def rows(lab: Lab, title: str, work: Workload, default_over_native: float | None = None) -> None:
    function, vectorised = getattr(plain, work.function), getattr(with_arrow, work.function)
    by_call = replace(work, function=f"{work.function}_by_call")
    entries = {
        "docs-style": docs_style(lab, work),
        "tuned-tsv": lab.baseline(work, "TabSeparated", "tuned_text"),
        "tuned-rowbinary": lab.baseline(work, "RowBinary", "tuned_binary"),
        "tuned-calling": lab.baseline(by_call, "RowBinary", "tuned_binary"),
        "chudf-rowbinary": lab.chudf(work, "RowBinary"),
        "chudf-native": lab.chudf(work, "Native"),
        "chudf-default": lab.chudf(work, DEFAULT_FORMAT),
        "chudf-tsv": lab.chudf(work, "TabSeparated"),
        "chdb-native": in_chdb(lab, work, function, "native"),
        "chdb-loop": in_chdb(lab, work, looped(function), "arrow"),
        "duckdb-native": in_duckdb(lab, work, function, "native"),
        "duckdb-loop": in_duckdb(lab, work, looped(function), "arrow"),
        "chudf-batch-arrow": lab.chudf(work, "Native", "with_arrow"),
        "chudf-batch-arrow-default": lab.chudf(work, DEFAULT_FORMAT, "with_arrow"),
        "chdb-arrow": in_chdb(lab, work, vectorised, "arrow"),
        "duckdb-arrow": in_duckdb(lab, work, vectorised, "arrow"),
    }
    if work is ADD:
        entries["chudf-batch-numpy"] = lab.chudf(work, "Native", "with_numpy")
        entries["chudf-batch-numpy-default"] = lab.chudf(work, DEFAULT_FORMAT, "with_numpy")
        entries["tuned-numpy"] = lab.baseline(work, "Buffers", "numpy_add")
    entries["bare-call"] = bare_call(lab, work, function)
    entries["sql"] = lab.built_in(work)
    lab.race_with_earlier(title, PER_ROW, "tuned-rowbinary", entries)
    lab.targets.multiple(title, "chudf-default", "chudf-native", default_over_native)
    for batch in ("chudf-batch-arrow", "chudf-batch-numpy"):
        lab.targets.multiple(title, f"{batch}-default", batch, None)


def nullable_batch(lab: Lab) -> None:
    title, work = "a + b with NULLs", workloads.NULLABLE_ADD
    entries = {
        "chudf-batch-numpy": lab.chudf(work, "Native", "with_masks"),
        "chudf-batch-numpy-default": lab.chudf(work, DEFAULT_FORMAT, "with_masks"),
    }
    lab.race_with_earlier(title, PER_ROW, "baseline-batch-numpy", entries)
    lab.targets.faster(title, "chudf-batch-numpy", "baseline-batch-numpy", 2)


def wide_row(lab: Lab) -> None:
    work = workloads.WIDE
    entries = {
        "docs-style": docs_style(lab, work),
        "chudf-rowbinary": lab.chudf(work, "RowBinary", "wide"),
        "chudf-native": lab.chudf(work, "Native", "wide"),
        "chdb-native": in_chdb(lab, work, wide.wide, "native"),
        "duckdb-native": in_duckdb(lab, work, wide.wide, "native"),
    }
    lab.race_with_earlier("wide row", PER_ROW, "docs-style", entries)


def latency(lab: Lab) -> None:
    def typical(entry: Entry) -> Entry:
        def prepare() -> Run:
            once = entry()

            def run() -> tuple[float, bool]:
                times, checks = zip(*(once() for _ in range(lab.scaled(QUERIES_PER_ROUND))))
                return median(times) / 1000, all(checks)

            return run

        return prepare

    work = workloads.ONE_ROW
    entries = {
        "docs-style": docs_style(lab, work),
        "tuned-rowbinary": lab.baseline(work, "RowBinary", "tuned_binary"),
        "chudf-rowbinary": lab.chudf(work, "RowBinary"),
        "chudf-native": lab.chudf(work, "Native"),
        "chdb-native": in_chdb(lab, work, plain.add, "native"),
        "duckdb-native": in_duckdb(lab, work, plain.add, "native"),
        "sql": lab.built_in(work),
    }
    entries = {name: typical(entry) for name, entry in entries.items()}
    lab.race_with_earlier("one-row query", "µs per query", "tuned-rowbinary", entries)


def cache(lab: Lab) -> None:
    for title, work in (("1,000 URLs", workloads.REPEATED_HOST), ("unique URLs", workloads.HOST)):
        entries = {
            "chudf-uncached": lab.chudf(work, "Native"),
            "chudf-cached": lab.chudf(work, "Native", cache=10_000),
        }
        lab.race_with_earlier(f"cache, {title}", PER_ROW, "chudf-uncached", entries)


def sleeping(lab: Lab) -> None:
    entries = {
        "chudf-1-at-a-time": lab.chudf(
            workloads.FEW_NAPS, DEFAULT_FORMAT, "waiting", concurrency=1
        ),
        "chudf-64-at-a-time": lab.chudf(workloads.NAPS, DEFAULT_FORMAT, "waiting", concurrency=64),
    }
    lab.race_with_earlier("10 ms sleep", PER_ROW, "chudf-1-at-a-time", entries)


def threads(lab: Lab) -> None:
    def using(count: int) -> Entry:
        work, settings = workloads.SQUARES, f" SETTINGS max_threads = {count}"
        return lambda: lab.calling(work, lab.define_chudf(work, "Native", "plain", count), settings)

    entries = {"chudf-1-thread": using(1), "chudf-2-threads": using(2)}
    lab.race_with_earlier("CPU-heavy function", PER_ROW, "chudf-1-thread", entries)


def yql_lists(lab: Lab) -> None:
    """Moving 8 kB a row hides the difference in the engine, so the worker also runs alone."""
    signature = "Callable<(List<Uint64>)->Uint64>"

    def alone(work: Workload) -> Entry:
        def prepare() -> Run:
            expected, path = lab.expected(work), lab.engine.folder / "lists.bin"
            path.write_bytes(lab.engine.query(f"SELECT xs FROM {work.table}", "RowBinary"))
            words = [str(lab.binary), "run", str(lab.subjects / "yql_lists.py"), work.function]

            def run() -> tuple[float, bool]:
                with path.open("rb") as rows:
                    start = perf_counter()
                    output = check_output([*words, "--signature", signature], stdin=rows)
                    seconds = perf_counter() - start
                answers = memoryview(output).cast("Q")
                return seconds * 1e9 / len(answers), sum(answers) == expected

            return run

        return prepare

    for title, name, in_sql in (("len(xs)", "len", "length(xs)"), ("xs[0]", "first", "xs[1]")):
        entries = {}
        for kind in ("eager", "lazy"):
            work = replace(workloads.LONG_LISTS, function=f"{kind}_{name}", in_sql=in_sql)
            entries[f"chudf-{kind}"] = lab.chudf(work, "Native", "yql_lists", signature=signature)
            entries[f"chudf-{kind}-alone"] = alone(work)
        lab.race_with_earlier(f"YQL {title}", PER_ROW, "chudf-eager", entries)
