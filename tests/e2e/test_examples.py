"""The scalar examples of functions/, as they are committed."""

import json
import os
import struct
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from engine import BUILD, TESTED, Engine, EngineError
from examples import EXAMPLES, copy_examples
from harness import VENV, chudf

NAMES = "my_function url_host access_log iris cosine user_agent ip_country drawdown"


class GeoService(BaseHTTPRequestHandler):
    # Addresses in 10.0.0.0/8 are answered only once four requests are waiting.
    together = threading.Barrier(4, timeout=20)

    def do_GET(self):
        address = self.path.removeprefix("/")
        if address.startswith("10."):
            self.together.wait()
        self.send_response({"192.0.2.1": 404, "192.0.2.2": 503}.get(address, 200))
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps({"country": f"country of {address}"}).encode())

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def environment():
    with ThreadingHTTPServer(("127.0.0.1", 0), GeoService) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield {"CHUDF_VENV": str(VENV), "GEOIP_URL": f"http://127.0.0.1:{server.server_port}"}
        server.shutdown()


@pytest.fixture(scope="module")
def scripts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("examples")
    copy_examples(folder, *NAMES.split())
    subprocess.run([VENV / "bin/python", folder / "train_iris.py"], check=True)
    return folder


@pytest.fixture(scope="module", params=TESTED)
def engine(request, scripts, environment):
    with pytest.MonkeyPatch.context() as patch:
        for name, value in environment.items():
            patch.setenv(name, value)
        running = Engine(scripts, request.param)
    yield running
    running.close()


def test_my_function_from_the_shell():
    result = subprocess.run(
        [EXAMPLES / "my_function/my_function.py"],
        input=b"\x03" + struct.pack("<3Q", 1, 2, 2**40) + b"\x00",
        capture_output=True,
        env={"PATH": f"{BUILD}{os.pathsep}{os.environ['PATH']}"},
    )
    assert (result.returncode, result.stderr) == (0, b"")
    assert struct.unpack("<2Q", result.stdout) == (2**40 + 3, 0)


@pytest.mark.each_engine
def test_my_function(engine):
    assert engine.rows("SELECT myFunc(range(number * 100)) FROM numbers(3)") == [
        [0],
        [4950],
        [19900],
    ]
    cast = "" if engine.casts_arguments else "::Array(UInt64)"
    assert engine.text(f"SELECT myFunc([1, 2, 3]{cast})") == "6"


def test_url_host(engine):
    urls = ["https://me@Example.COM:8443/a?b", "http://xn--bcher-kva.example/", "none", "http://["]
    assert engine.rows(f"SELECT url_host(arrayJoin({urls}))") == [
        ["example.com"],
        ["bücher.example"],
        [""],
        [""],
    ]


def test_access_log(engine):
    lines = [
        '192.0.2.7 - ada [10/Oct/2023:13:55:36 -0700] "GET /a?b=1 HTTP/1.1" 200 2326 "-" "curl"',
        '::1 - - [01/Jan/2024:00:00:00 +0000] "HEAD / HTTP/2.0" 304 -',
    ]
    parsed = f"SELECT parse_access_log(arrayJoin({lines})) AS r"
    fields = "r.client, r.time, r.method, r.path, r.status, r.size"
    assert engine.rows(f"SELECT {fields} FROM ({parsed})") == [
        ["192.0.2.7", "2023-10-10 20:55:36", "GET", "/a?b=1", 200, 2326],
        ["::1", "2024-01-01 00:00:00", "HEAD", "/", 304, None],
    ]
    with pytest.raises(EngineError, match="not a line of an access log"):
        engine.query("SELECT parse_access_log('hello')")


def test_iris(engine):
    flowers = "[(5.1, 3.5, 1.4, 0.2), (5.7, 2.8, 4.1, 1.3), (7.2, 3.6, 6.1, 2.5)][number % 3 + 1]"
    assert engine.rows(
        f"WITH {flowers} AS f SELECT number % 3 AS n, iris_species(f.1, f.2, f.3, f.4) AS species,"
        " count() FROM numbers(90000) GROUP BY n, species ORDER BY n"
    ) == [[0, "setosa", 30000], [1, "versicolor", 30000], [2, "virginica", 30000]]


def test_cosine(engine):
    assert engine.rows(
        "SELECT round(cosine_similarity([3, 4], arrayJoin([[4, 3], [-6, -8], [0, 0]])), 5)"
    ) == [[0.96], [-1], [None]]
    with pytest.raises(EngineError, match="ValueError"):
        engine.query("SELECT cosine_similarity([1, 2], [1, 2, 3])")


def test_user_agent(engine):
    headers = ["Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0", "?"]
    assert engine.rows(
        f"SELECT parse_user_agent({headers}[number % 2 + 1]) AS client, count() FROM numbers(20000)"
        " GROUP BY client ORDER BY min(number)"
    ) == [
        [{"browser": "Firefox", "version": "128", "os": "Linux"}, 10000],
        [{"browser": None, "version": None, "os": None}, 10000],
    ]


def test_ip_country(engine):
    addresses = ["10.0.0.1", "10.0.0.2", "192.0.2.1", "10.0.0.3", "10.0.0.4"]
    assert engine.rows(f"SELECT ip_country(toIPv4(arrayJoin({addresses})))") == [
        [None if address == "192.0.2.1" else f"country of {address}"] for address in addresses
    ]
    with pytest.raises(EngineError, match="503"):
        engine.query("SELECT ip_country(toIPv4('192.0.2.2'))")


def test_ip_country_ends_silently(environment):
    script = EXAMPLES / "ip_country/ip_country.py"
    result = chudf("run", script, "--format", "TSV", input=b"192.0.2.9\n", env=environment)
    assert (result.returncode, result.stdout, result.stderr) == (0, b"country of 192.0.2.9\n", "")


def test_drawdown(engine):
    series = [[100, 120, 90, 130, 117], [1, 2, 3], [], [8, 4, 6, 2]]
    assert engine.rows(f"SELECT max_drawdown(arrayJoin({series}))") == [[0.25], [0], [0], [0.75]]
