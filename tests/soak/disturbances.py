"""What goes wrong on a real server. None of it may give a wrong row or leave a process behind.

Each disturbance takes an engine that serves nothing else, and a number of repetitions.
"""

import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from engine import EngineError
from harness import BINARY_FORMATS, Functions, chudf

ROWS = 30000


def processes_of(engine):
    """The living processes in the engine's session, which every worker and its children share."""
    found = []
    for folder in Path("/proc").glob("[0-9]*"):
        try:
            state, _, _, session = (folder / "stat").read_text().rpartition(") ")[2].split()[:4]
            if int(session) == engine.host.pid != int(folder.name) and state != "Z":
                found.append((folder / "cmdline").read_text().replace("\0", " "))
        except OSError:
            continue
    return found


def assert_nothing_is_left(engine):
    deadline = time.monotonic() + 30
    while processes_of(engine) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert processes_of(engine) == []


def check_rows(engine, f, start, rows=ROWS, settings="max_threads = 1"):
    """The function must triple each number. A wrong row ends the query, whatever else would."""
    check = f"throwIf({f}(number) != number * 3, 'wrong' || ' row')"
    sql = f"SELECT count(), sum({check}) FROM numbers({start}, {rows}) SETTINGS {settings}"
    assert engine.rows(sql) == [[rows, 0]]


def check_failure(engine, f, start, **options):
    with pytest.raises(EngineError) as failure:
        check_rows(engine, f, start, **options)
    assert "FUNCTION_THROW_IF_VALUE_IS_NON_ZERO" not in str(failure.value)
    return str(failure.value)


def each_pool(engine, source, formats=BINARY_FORMATS, **options):
    functions = Functions(engine)
    for format in formats:
        yield functions.define(source, ["UInt64"], "UInt64", format=format, pool_size=1, **options)
    functions.clear()
    assert_nothing_is_left(engine)


def killed_worker(engine, repetitions):
    source = """
        import os, signal, time
        def f(n):
            if n % 10**6 == 20000:
                time.sleep(0.15)  # So that the rows before it are written.
            if n % 10**6 == 20002:
                os.kill(os.getpid(), signal.SIGKILL)
            return n * 3
    """
    for f in each_pool(engine, source):
        for i in range(repetitions):
            check_failure(engine, f, i * 10**6 + i)
            check_rows(engine, f, i * 10**6 + 50000)


def cancelled_query(engine, repetitions):
    source = """
        import time
        def f(n):
            if n >= 10**9 and n % 100 == 0:
                time.sleep(0.001)
            return n * 3
    """
    for f in each_pool(engine, source):
        for i in range(repetitions):
            settings = "max_threads = 1, max_execution_time = 0.1, max_block_size = 20000"
            assert "TIMEOUT" in check_failure(engine, f, 10**9, rows=10**7, settings=settings)
            check_rows(engine, f, i)


def forks_and_threads(engine, repetitions):
    source = """
        import os, subprocess, threading, time
        def f(n):
            step = n % 30000
            if step == 1000 and os.fork() == 0:
                return 0  # A child that returns must not answer.
            if step == 2000 and os.fork() == 0:
                time.sleep(600)
            if step == 3000:
                subprocess.Popen(["sleep", "600"])
            if step == 4000:
                subprocess.Popen("sleep 600; true", shell=True)
            if step == 5000:
                threading.Thread(target=time.sleep, args=[600]).start()
            if step == 6000:
                threading.Thread(target=start_a_child_and_stay, daemon=True).start()
            return n * 3

        def start_a_child_and_stay():
            subprocess.Popen(["sleep", "600"])
            time.sleep(600)
    """
    for python in {}, {"concurrency": 2}:
        for f in each_pool(engine, source, formats=["Native"], python=python):
            for i in range(repetitions):
                check_rows(engine, f, i * 30000, rows=8000)


def reinstall_under_load(engine, repetitions):
    project = engine.folder / "project"
    project.mkdir()
    folders = ["--config-dir", engine.folder, "--scripts-dir", engine.folder]

    def install(version):
        """Code and data of different versions would give a wrong row."""
        (project / "offset.txt").write_text(str(version))
        (project / "triple.py").write_text(
            "from pathlib import Path\nfrom chudf import UInt64, udf\n"
            "OFFSET = int(Path(__file__).with_name('offset.txt').read_text())\n"
            "@udf\ndef triple(n: UInt64) -> UInt64:\n"
            f"    return n * 3 + OFFSET - {version} if n < 10**9 else {version}\n"
        )
        result = chudf("install", "triple.py", "--include", "offset.txt", *folders, cwd=project)
        assert result.returncode == 0, result.stderr

    install(0)
    last = 3 * repetitions
    with ThreadPoolExecutor(1) as installer:
        installing = installer.submit(lambda: [install(v) for v in range(1, last + 1)])
        while not installing.done():
            engine.reload("triple")
            check_rows(engine, "triple", 0)
        installing.result()
    engine.reload()
    assert engine.text("SELECT triple(toUInt64(1e9))") == str(last)
    assert chudf("uninstall", "triple.py", *folders, cwd=project).returncode == 0
    engine.reload()
    assert_nothing_is_left(engine)


DISTURBANCES = [killed_worker, cancelled_query, forks_and_threads, reinstall_under_load]
