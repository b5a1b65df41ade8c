"""A bundle's functions, in a root that holds nothing else, called through the networked engine."""

import shutil
import ssl
import subprocess
import textwrap
from datetime import datetime, timezone
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest
import sandbox
from engine import EngineError
from harness import VENV, chudf, wait_until
from server import Server
from sites import table_sql

TEXT = r"""
    import ctypes, multiprocessing, os, re, socket, ssl, sys, time
    from collections.abc import Iterator
    from concurrent.futures import ProcessPoolExecutor
    from datetime import datetime
    from pathlib import Path
    from typing import Annotated
    from zoneinfo import ZoneInfo
    from chudf import udf
    from helper import exclaim

    ANSWER = ctypes.CDLL("libanswer.so.1").answer()

    @udf(compile="require")
    def numerals(text: str) -> list[str]:
        return re.findall(r"\d+", text)

    @udf
    def mapped_files(n: int) -> list[str]:
        return sorted(set(re.findall(r" (/.*)", Path("/proc/self/maps").read_text())))

    @udf(name="odd name%é")
    def labelled(n: int, *, unit: str) -> str:
        return exclaim(f"{n * ANSWER} {unit} {(Path(__file__).parent / 'data.txt').read_text()}")

    @udf
    def in_lima(at: Annotated[datetime, "DateTime('Asia/Tokyo')"]) -> str:
        return f"{at} {at.astimezone(ZoneInfo('America/Lima'))}"

    @udf
    def network(host: str) -> tuple[int, str]:
        authorities = ssl.create_default_context().cert_store_stats()["x509"]
        return authorities, socket.gethostbyname(host)

    @udf(idle=0.05, pool_size=1)
    def rested(n: int) -> tuple[int, int]:
        return os.getpid(), LOADED

    LOADED = time.monotonic_ns()

    @udf(rate_limit="20/s")
    def paced(n: int) -> int:
        return time.monotonic_ns()

    def zone_and_hash(text):
        return str(ZoneInfo("Asia/Tokyo")), hash(text)

    @udf
    def from_child(method: str) -> bool:
        with ProcessPoolExecutor(1, multiprocessing.get_context(method)) as pool:
            return pool.submit(zone_and_hash, method).result() == zone_and_hash(method)

    @udf(mode="aggregate")
    def longest(texts: list[str]) -> str:
        return max(texts, key=len)

    @udf(mode="table")
    def letters(body: str) -> Iterator[str]:
        yield from body

    @udf
    def inverse(n: int) -> float:
        return 1 / n
"""

ARRAYS = """
    from typing import Annotated
    import numpy as np
    import pyarrow as pa
    import pyarrow.compute as pc
    from chudf import udf

    @udf
    def norm(xs: Annotated[np.ndarray, "Array(Float64)"]) -> float:
        return float(np.linalg.norm(xs @ np.eye(len(xs))))

    @udf(mode="batch")
    def shouted(texts: Annotated[pa.Array, "String"]) -> Annotated[pa.Array, "String"]:
        return pc.utf8_upper(texts)
"""


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """The bundle, and what the command printed. Nothing that it was made from is left."""
    home, bundle = tmp_path_factory.mktemp("sources"), tmp_path_factory.mktemp("bundles") / "udfs"
    (home / "text.py").write_text(textwrap.dedent(TEXT))
    (home / "arrays.py").write_text(textwrap.dedent(ARRAYS))
    (home / "helper.py").write_text("def exclaim(text): return text + '!'")
    (home / "data.txt").write_text("of tea")
    (home / "answer.c").write_text("int answer(void) { return 42; }")
    subprocess.run(["cc", "-shared", "answer.c", "-o", "libanswer.so.1"], cwd=home, check=True)
    subprocess.run([VENV / "bin/python", "-m", "venv", "--without-pip", home / "venv"], check=True)
    [packages] = home.glob("venv/lib/*/site-packages")
    for name in ("numpy", "pyarrow"):
        for path in VENV.glob(f"lib/*/site-packages/{name}*"):
            (packages / path.name).symlink_to(path)
    printed = ""
    for words in (["text.py", "--include", "data.txt"], ["arrays.py", "--venv", "venv"]):
        environment = {"LD_LIBRARY_PATH": str(home)}
        result = chudf("bundle", *words, "--output", bundle, cwd=home, env=environment, timeout=300)
        assert result.returncode == 0, result.stderr
        printed += result.stdout.decode()
    shutil.rmtree(home)
    return bundle, printed


@pytest.fixture(scope="module")
def host(built, tmp_path_factory):
    """bubblewrap needs calls that the filter refuses, so here only the workers are under it."""
    folder = tmp_path_factory.mktemp("host")
    server = Server(folder, is_confined=False)
    for descriptor in built[0].glob("*_function.xml"):
        (server.config / descriptor.name).symlink_to(descriptor)
    sandbox.write_wrappers(built[0], server.scripts)
    server.reload()
    for statement in (built[0] / "setup.sql").read_text().split(";\n")[:-1]:
        server.http(statement)
    yield server
    server.close()


@pytest.fixture
def rows(host):
    with host.connect_client() as client:
        yield lambda sql: client.query(sql).result_rows


@pytest.fixture
def mount(built, host):
    """Adds to the root of the workers that start from now on."""

    def mount(*options):
        sandbox.write_wrappers(built[0], host.scripts, *options)
        host.reload()

    yield mount
    mount()


def test_a_kernel_runs_with_the_bundles_pcre2(rows):
    assert rows("SELECT numerals('a1 b22')") == [(["1", "22"],)]
    [pid] = subprocess.check_output(["pgrep", "-nf", r"^/mnt/my udfs.* numerals$"]).split()
    mapped = Path(f"/proc/{int(pid)}/maps").read_text()
    assert "/__chudf__/text.numerals." in mapped and "/python/lib/libpcre2-8.so" in mapped


def test_code_data_parameters_and_a_library_that_was_opened_by_name(rows):
    assert rows("SELECT `odd name%é`('k g')(2)") == [("84 k g of tea!",)]


def test_numpy_and_pyarrow(rows):
    assert rows("SELECT norm([3, 4]), shouted('é')") == [(5, "É")]


def test_time_zones(rows):
    at = datetime.fromtimestamp(10**9, timezone.utc)
    expected = " ".join(str(at.astimezone(ZoneInfo(z))) for z in ("Asia/Tokyo", "America/Lima"))
    assert rows("SELECT in_lima(toDateTime(1000000000))") == [(expected,)]


@pytest.mark.parametrize("place", ["/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/cert.pem"])
def test_certificates_and_names_come_from_the_host(rows, mount, tmp_path, place):
    import certifi

    (tmp_path / "hosts").write_text("127.0.0.7 only.here\n")
    mount("--ro-bind", certifi.where(), place, "--ro-bind", tmp_path / "hosts", "/etc/hosts")
    count = ssl.create_default_context(cafile=certifi.where()).cert_store_stats()["x509"]
    assert rows("SELECT network('only.here')") == [((count, "127.0.0.7"),)]


def test_the_idle_restart(rows):
    [[(pid, first)]] = rows("SELECT rested(1)")
    wait_until(lambda: "_ssl" not in Path(f"/proc/{pid}/maps").read_text())
    [[(same_pid, second)]] = rows("SELECT rested(2)")
    assert same_pid == pid and second > first


def test_workers_share_a_rate_limit_without_dev_shm(rows):
    sql = "SELECT paced(number) FROM numbers(6) UNION ALL SELECT paced(number) FROM numbers(6)"
    starts = [start for [start] in rows(f"{sql} SETTINGS max_threads = 2")]
    assert max(starts) - min(starts) > 10 * 50e6


def test_multiprocessing_where_there_is_a_dev_shm(rows, mount):
    mount("--tmpfs", "/dev/shm")
    assert rows("SELECT from_child(arrayJoin(['fork', 'spawn', 'forkserver']))") == [(True,)] * 3


def test_aggregates_and_table_functions(rows, built):
    assert rows("SELECT longest(arrayJoin(['a', 'ccc', 'bb']))") == [("ccc",)]
    sql = table_sql(built[1].replace("\nbundled", "\ninstalled"), "letters", "SELECT 'hi' AS body")
    assert rows(sql) == [("h",), ("i",)]


def test_a_failure_shows_its_traceback(host):
    with pytest.raises(EngineError, match=r"(?s)return 1 / n.*inverse: row 1: ZeroDivisionError"):
        host.rows("SELECT inverse(0)")


@pytest.mark.parametrize(
    "words",
    [
        "",
        "-c pass",
        "norm",
        "run /tmp/evil.py",
        "inverse --signature x",
        "letters @../../tmp",
        "letters --arguments x",
        "letters /tmp/evil.py --format TSV",
    ],
)
def test_sql_users_can_start_nothing_else(host, words):
    (host.scripts / ".tmp/evil.py").write_text("open('/tmp/ran', 'w')")
    with pytest.raises(EngineError):
        host.rows(f"SELECT * FROM executable('text.py {words}', RowBinary, 's String', (SELECT 1))")
    assert not (host.scripts / ".tmp/ran").exists()


def test_any_user_can_read_it_and_only_launchers_are_scripts(built):
    bundle = built[0]
    assert sorted(path.name for path in (bundle / "scripts").iterdir()) == ["arrays.py", "text.py"]
    for path in [bundle, *bundle.rglob("*")]:
        wanted = 0o5 if path.is_dir() else 0o4
        assert (
            path.resolve().is_relative_to(bundle) and path.stat().st_mode & 0o7 & wanted == wanted
        )


def test_on_a_full_host_it_maps_none_of_the_hosts_files(built, server):
    """Through links, as on a server that has other functions."""
    (server.config / "text_function.xml").symlink_to(built[0] / "text_function.xml")
    (server.scripts / "text.py").symlink_to(built[0] / "scripts/text.py")
    try:
        server.reload()
        [[mapped]] = server.rows("SELECT mapped_files(1)")
    finally:
        (server.config / "text_function.xml").unlink()
        server.reload()
    assert mapped and all(Path(path).is_relative_to(built[0]) for path in mapped)
