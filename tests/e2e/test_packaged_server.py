"""Workers on a packaged server: under its seccomp filter, and beside it in memory."""

import errno
import re
import signal
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
import seccomp
from examples import copy_examples
from harness import VENV, wait_until
from sites import Site, table_sql

# mbind is not on the filter's list. With these arguments it would succeed.
CALLS = """
import ctypes, platform
libc = ctypes.CDLL(None, use_errno=True)
MBIND = {"x86_64": 237, "aarch64": 235}[platform.machine()]

def refused(*_):
    return libc.syscall(MBIND, *[ctypes.c_long(0)] * 6) and ctypes.get_errno()
"""

SOURCE = """
    import multiprocessing, os, signal, subprocess, sys, threading
    from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
    from pathlib import Path
    from chudf import udf

    def with_signals_blocked():
        signal.pthread_sigmask(signal.SIG_SETMASK, signal.valid_signals())
        libc.sigprocmask(signal.SIG_BLOCK, bytes([255]) * 128, None)
        return refused()

    def in_child(method):
        with ProcessPoolExecutor(1, multiprocessing.get_context(method)) as pool:
            return pool.submit(refused).result()

    @udf
    def refusal_in(place: str) -> int:
        if place == "thread":
            with ThreadPoolExecutor(1) as pool:
                return pool.submit(with_signals_blocked).result()
        if place == "grandchild":
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
                return pool.submit(in_child, "spawn").result()
        if place == "joblib":
            from joblib import Parallel, delayed
            return Parallel(2)([delayed(eval)(f"exec({CODE!r}, globals()) or refused()", {})])[0]
        if place == "posix_spawn":
            words = [sys.executable, "-c", f"{CODE}raise SystemExit(refused())"]
            return os.waitstatus_to_exitcode(os.waitpid(os.posix_spawn(words[0], words, {}), 0)[1])
        return refused() if place == "worker" else in_child(place)

    @udf(idle=0.05, pool_size=1)
    def refusal_after_rest(n: int) -> tuple[int, int]:
        return os.getpid(), refused()

    @udf
    def oom_score_adj(n: int) -> int:
        return int(Path("/proc/self/oom_score_adj").read_text())

    @udf
    def seeded(text: str) -> tuple[int, int]:
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            return hash(text), pool.submit(hash, text).result()
"""

MODES = """
    import asyncio
    from collections.abc import Iterator
    import numpy as np
    import pandas as pd
    import pyarrow as pa
    from chudf import udf

    def norm(*xs): return float(np.linalg.norm(np.array(xs, float) @ np.eye(len(xs))))

    @udf
    def np_row(x: float) -> float: return norm(x, 4)

    @udf(concurrency=2)
    def np_threads(x: float) -> float: return norm(x, 4)

    @udf
    async def np_async(x: float) -> float: return await asyncio.to_thread(norm, x, 4)

    @udf(mode="batch")
    def np_batch(xs: list[float]) -> list[float]:
        return pa.array(pd.Series(xs)).to_pandas().map(lambda x: norm(x, 4))

    @udf(mode="aggregate")
    def np_group(xs: list[float]) -> float: return norm(*xs)

    @udf(mode="table")
    def np_table(x: float) -> Iterator[float]: yield norm(x, 4)
"""


@pytest.fixture(scope="module")
def site(server, tmp_path_factory):
    return Site(tmp_path_factory.mktemp("packaged"), server.scripts, server.config)


@pytest.fixture(scope="module")
def rows(site, server):
    site.write("confined.py", f"{CALLS}CODE = {CALLS!r}\n{textwrap.dedent(SOURCE)}")
    site.install("confined.py", "--venv", VENV)
    server.reload()
    with server.connect_client() as client:
        yield lambda sql: client.query(sql).result_rows


def test_the_filter_ends_a_plain_python():
    def status(*launcher):
        code = f"{CALLS}raise SystemExit(refused())"
        return subprocess.run([*launcher, sys.executable, "-c", code]).returncode

    assert status(sys.executable, seccomp.__file__) == -signal.SIGSYS
    assert status() >= 0


def test_a_refused_call_fails_with_enosys_everywhere(rows):
    places = [
        "worker",
        "thread",
        "fork",
        "spawn",
        "forkserver",
        "grandchild",
        "joblib",
        "posix_spawn",
    ]
    answers = rows(f"SELECT arrayJoin({places}) AS place, refusal_in(place)")
    assert dict(answers) == dict.fromkeys(places, errno.ENOSYS)


def test_also_after_the_idle_restart(rows):
    [[(pid, first)]] = rows("SELECT refusal_after_rest(1)")
    wait_until(lambda: "_ctypes" not in Path(f"/proc/{pid}/maps").read_text())
    assert (first, rows("SELECT refusal_after_rest(2)")) == (errno.ENOSYS, [((pid, errno.ENOSYS),)])


def test_every_mode_runs_numpy_pandas_and_pyarrow(site, server):
    site.write("confined_modes.py", MODES)
    printed = site.install("confined_modes.py", "--venv", VENV).stdout.decode()
    server.reload()
    with server.connect_client() as client:
        client.command(re.search("CREATE OR REPLACE .*", printed)[0])
        scalars = (
            "SELECT np_row(3), np_threads(3), np_async(3), np_batch(3), np_group(arrayJoin([3, 4]))"
        )
        assert client.query(scalars).result_rows == [(5,) * 5]
        table = table_sql(printed, "np_table", "SELECT 3.0 AS x")
        assert client.query(table).result_rows == [(5,)]


def test_a_worker_is_the_oom_killers_first_choice(rows):
    assert rows("SELECT oom_score_adj(1)") == [(1000,)]


def test_workers_and_their_children_share_one_hash_seed(rows):
    words = [sys.executable, "-c", "print(hash('text'))"]
    expected = int(subprocess.check_output(words, env={"PYTHONHASHSEED": "0"}))
    assert rows("SELECT seeded('text')") == [((expected, expected),)]


def test_the_numpy_examples(site, server):
    copy_examples(site.project, "cosine", "iris", "drawdown")
    subprocess.run([VENV / "bin/python", site.project / "train_iris.py"], check=True)
    model = next(site.project.glob("*.joblib"))
    site.install("cosine.py", "drawdown.py", "iris.py", "--include", model, "--venv", VENV)
    server.reload()
    with server.connect_client() as client:
        assert client.query(
            "SELECT round(cosine_similarity([3, 4], [4, 3]), 5), max_drawdown([8, 4, 6, 2]), "
            "iris_species(5.1, 3.5, 1.4, 0.2)"
        ).result_rows == [(pytest.approx(0.96), 0.75, "setosa")]
