"""Calls in flight. A call that waits for others proves the overlap without a clock."""

import pytest
from harness import TYPED, chudf, last_line, write_function

TASKS = """
    import asyncio
    running = peak = 0
    async def f(n):
        global running, peak
        running += 1
        peak = max(peak, running)
        while peak < LIMIT:
            await asyncio.sleep(0)
        await asyncio.sleep(n % 3 / 1000)
        running -= 1
        return n, peak
"""

THREADS = """
    import threading, time
    barrier = threading.Barrier(LIMIT)
    def f(n):
        if n < LIMIT:
            barrier.wait(30)
        time.sleep(n % 3 / 1000)
        return n, threading.active_count() - 1
"""


@pytest.mark.parametrize("format", [TYPED, "Native"])
@pytest.mark.parametrize(
    ("source", "given", "limit"),
    [(TASKS, None, 64), (TASKS, 5, 5), (THREADS, 8, 8)],
    ids=["async", "async 5", "threads"],
)
def test_calls_overlap_up_to_the_limit_and_keep_their_order(
    engine, define, format, source, given, limit
):
    f = define(
        source.replace("LIMIT", str(limit)),
        ["UInt64"],
        "Tuple(UInt64, UInt8)",
        format=format,
        python={"concurrency": given},
    )
    assert engine.rows(f"SELECT countIf({f}(number) = (number, {limit})) FROM numbers(600)") == [
        [600]
    ]


def run(tmp_path, source, data, **python):
    path = write_function(
        tmp_path, source, ["UInt8"], "UInt8", format="RowBinary", pool=False, python=python
    )
    return chudf("run", path, input=data)


def test_the_first_error_cancels_later_tasks_and_waits_for_earlier_ones(tmp_path):
    source = """
        import asyncio
        cancelled = []
        async def f(n):
            if n == 1:
                await asyncio.sleep(0)
                raise ValueError("bad")
            try:
                while len(cancelled) < 2 or n > 1:
                    await asyncio.sleep(0.001)
            except asyncio.CancelledError:
                cancelled.append(n)
                raise
            return sum(cancelled)
    """
    result = run(tmp_path, source, bytes([0, 1, 2, 3]))
    assert (result.returncode, result.stdout) == (1, bytes([5]))
    assert "arguments: 1\n" in result.stderr
    assert last_line(result) == "chudf: f: row 2: ValueError: bad"


def test_a_thread_that_is_still_running_does_not_delay_a_failure(tmp_path):
    source = "import time\ndef f(n):\n time.sleep(600 if n == 2 else 0.01)\n return 1 // (1 - n)"
    result = run(tmp_path, source, bytes([0, 1, 2]), concurrency=4)
    assert (result.returncode, result.stdout) == (1, bytes([1]))
    assert "row 2: ZeroDivisionError" in last_line(result)


@pytest.mark.parametrize("keyword", ["", "async "])
def test_on_error_cancels_nothing(tmp_path, keyword):
    result = run(
        tmp_path,
        f"{keyword}def f(n): return 6 // n",
        bytes([1, 0, 2, 0, 3]),
        concurrency=4,
        on_error="default",
    )
    assert (result.stderr, list(result.stdout)) == ("", [6, 0, 3, 0, 2])


def test_sys_exit_in_a_task_is_a_failure(tmp_path):
    result = run(tmp_path, "async def f(n): raise SystemExit(0)", bytes(1), on_error="default")
    assert result.returncode == 1
    assert "row 1: SystemExit" in last_line(result)


def test_rows_in_flight_are_answered_before_an_input_error(tmp_path):
    path = write_function(
        tmp_path, "async def f(n): return n", ["UInt16"], "UInt8", format="RowBinary", pool=False
    )
    result = chudf("run", path, input=b"\1\0\2\0\3")
    assert (result.returncode, result.stdout) == (3, b"\1\2")
    assert "row 3, byte 5: input ends" in last_line(result)


def test_batches_in_flight(tmp_path):
    source = """
        import asyncio
        async def f(ns):
            await asyncio.sleep(0.01 / ns[0])
            return [sum(ns)] * len(ns)
    """
    assert list(
        run(tmp_path, source, bytes([1, 2, 3, 4, 5]), mode="batch", batch_size=2).stdout
    ) == [3, 3, 7, 7, 5]


def test_a_call_that_is_cancelled_before_it_starts_fails(tmp_path):
    source = """
        import asyncio
        async def f(n):
            for task in asyncio.all_tasks() - {asyncio.current_task()}:
                task.cancel()
            return n
    """
    result = run(tmp_path, source, bytes([1, 2, 3]))
    assert (result.returncode, result.stdout) == (1, bytes([1]))
    assert last_line(result) == "chudf: f: row 2: CancelledError"


def test_a_crash_names_the_rows_that_were_in_flight(tmp_path):
    source = "import ctypes\ndef f(ns): return ctypes.string_at(0) if 3 in ns else ns"
    result = run(tmp_path, source, bytes([1, 2, 3, 4, 5]), mode="batch", batch_size=2)
    assert result.stdout == bytes([1, 2])
    assert "f: rows 3 to 4: crashed" in last_line(result)


def test_a_global_process_pool_ends_silently(tmp_path):
    source = """
        import concurrent.futures
        pool = None
        def f(n):
            global pool
            pool = pool or concurrent.futures.ProcessPoolExecutor(1)
            return pool.submit(abs, n).result()
    """
    result = run(tmp_path, source, bytes([1, 2]))
    assert (result.returncode, result.stdout, result.stderr) == (0, bytes([1, 2]), "")


@pytest.mark.parametrize(
    "source",
    [
        """
        import threading, time
        local = threading.local()
        def f(n):
            items = local.__dict__.setdefault("items", [])
            items[:] = [n, n]
            time.sleep(0.0001)
            return items
        """,
        """
        import asyncio
        items = []
        async def f(n):
            await asyncio.sleep(0)
            items[:] = [n, n]
            return items
        """,
    ],
)
def test_a_result_is_read_before_the_next_call_reuses_it(engine, define, source):
    f = define(source, ["UInt64"], "Array(UInt64)", python={"concurrency": 4})
    query = f"SELECT countIf({f}(number) = [number, number]) FROM numbers(1000)"
    assert engine.rows(query) == [[1000]]
