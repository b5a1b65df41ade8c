"""rate_limit, as the server that is called sees it."""

import http.server
import subprocess
import threading
import time
import uuid

import pytest
from harness import BINARY, chudf, last_line, output, wait_until, write_function

REQUEST = """
    import asyncio, socket, time
    def request(n):
        started = time.monotonic()
        with socket.create_connection(("127.0.0.1", {port})) as connection:
            connection.sendall(b"GET /%r HTTP/1.0\\r\\n\\r\\n" % started)
            connection.recv(1000)
        return n
"""
WAYS = {
    "row": ("f = request", {}),
    "threads": ("f = request", {"concurrency": 4}),
    "async": ("async def f(n): return request(n)", {}),
    "batch": ("def f(ns): return [request(*ns)]", {"mode": "batch", "batch_size": 1}),
}


class Api(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.starts.append(float(self.path[1:]))
        self.send_response_only(200)
        self.end_headers()


@pytest.fixture
def api():
    server = http.server.HTTPServer(("127.0.0.1", 0), Api)
    server.starts = []
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


@pytest.fixture
def start_worker(tmp_path, api):
    """Every worker of a test runs the same function, whose name no other test has."""
    name = f"paid_{uuid.uuid4().hex}"
    workers = []

    def start(way, rate, input, deterministic=0, **python):
        folder = tmp_path / str(len(workers))
        folder.mkdir()
        source, options = WAYS[way]
        path = write_function(
            folder,
            f"{REQUEST.format(port=api.server_port)}    {source}",
            ["UInt8"],
            "UInt8",
            name=name,
            format="RowBinary",
            pool=False,
            deterministic=deterministic,
            python={"rate_limit": rate, **options, **python},
        )
        (folder / "input").write_bytes(input)
        with open(folder / "input") as file:
            workers.append(subprocess.Popen([BINARY, "run", path], stdin=file, stdout=-1))
        return workers[-1]

    yield start
    for worker in workers:
        worker.kill()
        worker.wait()
        worker.stdout.close()


def test_four_workers_of_every_kind_share_the_limit(start_worker, api):
    rows = bytes(range(15))
    before = time.monotonic()
    workers = [start_worker(way, "40/s", rows) for way in WAYS]
    assert [worker.communicate()[0] for worker in workers] == [rows] * 4
    # A busy machine delays calls, and so can bunch them, but none may come before its turn.
    assert len(api.starts) == 60
    assert all(start >= before + i / 40 - 0.01 for i, start in enumerate(sorted(api.starts)))


@pytest.mark.parametrize("way", WAYS)
def test_a_worker_that_is_killed_while_it_waits_blocks_nobody(start_worker, api, way):
    killed = start_worker(way, "5/s", bytes(250))
    wait_until(lambda: api.starts)
    killed.kill()
    assert start_worker(way, "5/s", b"\7").communicate(timeout=20)[0] == b"\7"


@pytest.mark.parametrize("way", WAYS)
def test_cache_hits_are_free(start_worker, api, way):
    worker = start_worker(way, "1/h", b"\7" * 100, deterministic=1, cache=10)
    assert (worker.communicate(timeout=20)[0], len(api.starts)) == (b"\7" * 100, 1)


@pytest.mark.parametrize("source", ["def f(n): return n", "async def f(n): return n"])
def test_waiting_trips_no_timeout(engine, define, source):
    f = define(
        source,
        ["UInt64"],
        "UInt64",
        stderr_reaction="log_last",
        command_read_timeout=2000,
        python={"rate_limit": "24/m", "timeout": 0.5},
    )
    assert engine.rows(f"SELECT toUInt8({f}(number)) FROM numbers(2)") == [[0], [1]]


def test_a_table_function_takes_a_turn_for_each_call(tmp_path):
    python = {"mode": "table", "rate_limit": "20/s"}
    source = "import time\ndef f(n): yield time.monotonic()"
    name = f"paid_{uuid.uuid4().hex}"
    path = write_function(
        tmp_path, source, ["UInt8"], "Float64", name=name, format="TSV", pool=False, python=python
    )
    before = time.monotonic()
    assert float(output(chudf("run", path, input=b"1\n" * 5)).split()[-1]) >= before + 0.19


@pytest.mark.parametrize("rate", ["50", "50/d", "0/s", "1.5/s"])
def test_a_wrong_rate_shows_the_form(tmp_path, rate):
    path = write_function(tmp_path, "f = abs", ["Int8"], "Int8", python={"rate_limit": rate})
    assert "such as '50/s'" in last_line(chudf("run", path))
