"""--server and status, on two engines that form a cluster."""

import json
import socket

import pytest
from harness import VENV, chudf, last_line
from server import HOST, Server
from sites import Site

PASSWORD = "s3/cr@t"
IN_URL = "s3%2Fcr%40t"
USERS = f"""<clickhouse><profiles><default/></profiles><users>
  <default><password/><profile>default</profile></default>
  <admin><password>{PASSWORD}</password><profile>default</profile></admin>
  <narrow><password/><profile>default</profile><grants>
    <query>GRANT SELECT ON default.*</query><query>GRANT SYSTEM RELOAD FUNCTION ON *.*</query>
  </grants></narrow>
</users></clickhouse>"""
SOURCE = """
    from chudf import udf

    @udf(deterministic=True)
    def {name}(n: int) -> int:
        return n % {number}
"""
AGGREGATE = """
    @udf(mode="aggregate", compile="off")
    def spread(x: list[int]) -> int:
        return max(x) - min(x)
"""


def url(server, user=f"admin:{IN_URL}"):
    return f"http://{user}@{HOST}:{server.http_port}"


@pytest.fixture(scope="module")
def closed_port():
    """It is ours while the tests run, and nothing listens on it."""
    with socket.socket() as held:
        held.bind((HOST, 0))
        yield held.getsockname()[1]


@pytest.fixture(scope="module")
def nodes(tmp_path_factory, closed_port):
    users = tmp_path_factory.mktemp("users") / "users.xml"
    users.write_text(USERS)
    second = Server(tmp_path_factory.mktemp("second"))
    with socket.socket() as free:
        free.bind((HOST, 0))
        port = free.getsockname()[1]
    one, two, down = (
        f"<replica><host>{HOST}</host><port>{each}</port></replica>"
        for each in (port, second.tcp_port, closed_port)
    )
    clusters = (
        f"<remote_servers><pair><shard>{one}{two}</shard></pair>"
        f"<broken><shard>{down}{two}</shard><shard>{two}{one}</shard></broken></remote_servers>"
    )
    first = Server(tmp_path_factory.mktemp("first"), clusters, tcp_port=port, users_config=users)
    yield first, second
    first.close()
    second.close()


@pytest.fixture(autouse=True)
def with_client(monkeypatch):
    monkeypatch.setenv("CHUDF_VENV", str(VENV))


def site_of(node, folder):
    folder.mkdir(exist_ok=True)
    return Site(folder, node.scripts, node.config)


def test_a_cluster_reports_back(nodes, tmp_path, closed_port):
    def status(cluster="pair"):
        result = chudf("status", "--server", url(nodes[0]), "--cluster", cluster, "--json")
        rows = json.loads(result.stdout)
        found = {(row["name"], int(row["node"].split(":")[1])): row for row in rows}
        return result.returncode, {
            key: row["release"] or row["state"] for key, row in found.items()
        }

    sites = [site_of(node, tmp_path / str(node.tcp_port)) for node in nodes]
    urls = [url(nodes[0]), f"{HOST}:{nodes[1].http_port}"]
    one, two = (node.tcp_port for node in nodes)

    def install(index, number):
        sites[index].write("shared.py", SOURCE.format(name="bucket", number=number) + AGGREGATE)
        printed = sites[index].install("shared.py", "--server", urls[index])
        assert printed.stderr == "" and b"CREATE" not in printed.stdout
        return sites[index].listed()["bucket"]["release"]

    old = install(0, 3)
    assert nodes[0].rows("SELECT spread(bucket(number)) FROM numbers(9)") == [[2]]
    code, found = status()
    assert (code, found["bucket", one], found["bucket", two]) == (1, old, "missing")
    new = install(1, 4)
    code, found = status()
    assert (code, found["spread", one], found["spread", two]) == (1, old, new)
    assert install(0, 4) == new and status()[0] == 0
    code, found = status("broken")
    assert (code, found[None, closed_port], found["bucket", one]) == (1, "unreachable", new)

    assert sites[0].run("rollback", "shared.py", "--server", urls[0]).returncode == 0
    assert nodes[0].rows("SELECT bucket(7)") == [[1]]
    result = chudf("status", "--server", urls[0])
    assert result.returncode == 0
    assert result.stdout.decode().startswith(f"bucket  {HOST}:{nodes[0].http_port}  {old}\n")
    nodes[0].http("DROP FUNCTION spread")
    assert b"CREATE FUNCTION was not run" in chudf("status", "--server", urls[0]).stdout

    for site, address in zip(sites, urls):
        assert site.run("uninstall", "shared.py", "--server", address).returncode == 0
    assert status() == (0, {})
    assert nodes[1].rows("SELECT name FROM system.functions WHERE origin != 'System'") == []


def test_a_server_tells_of_its_tables_and_its_failures(nodes, tmp_path):
    node, site = nodes[0], site_of(nodes[0], tmp_path)
    server = ["--server", url(node)]
    site.write("keys.py", SOURCE.format(name="keyed", number=2))
    site.install("keys.py", *server, env={"CC": "absent"})
    node.http("CREATE DATABASE shop")
    for table, rest in (
        ("a", ") ENGINE = MergeTree ORDER BY n PARTITION BY keyed(n)"),
        ("b", ", INDEX i keyed(n) TYPE minmax) ENGINE = MergeTree ORDER BY n"),
    ):
        node.http(f"CREATE TABLE shop.{table} (n Int64{rest}")
    node.http("DETACH TABLE shop.a")
    site.write("keys.py", SOURCE.format(name="keyed", number=3))
    before = site.snapshot()
    line = last_line(site.run("install", "keys.py", *server, env={"CC": "absent"}))
    assert "the partition key of shop.a, the skip index of shop.b. Nothing" in line
    line = last_line(site.run("uninstall", "keys.py", "--server", url(node, "narrow")))
    assert "needs the grant SHOW COLUMNS" in line and site.snapshot() == before

    node.http("ATTACH TABLE shop.a")
    node.http("DROP DATABASE shop SYNC")
    site.install("keys.py", env={"CC": "absent"})
    assert site.run("prune", "--keep", 1, *server).stdout == b"there is no release to delete\n"

    broken = node.config / "broken_function.xml"
    broken.write_text(
        (node.config / "keys_function.xml")
        .read_text()
        .replace("keyed", "odd")
        .replace("Int64", "Nope")
    )
    node.reload()
    result = chudf("status", *server)
    assert result.returncode == 1 and b"failed: " in result.stdout and b"Nope" in result.stdout
    broken.unlink()
    assert site.run("prune", "--keep", 1, *server).stdout.startswith(b"deleted")
    assert site.run("uninstall", "keys.py", *server).returncode == 0

    site.config = tmp_path / "unread"
    result = site.run("install", "keys.py", *server, env={"CC": "absent"})
    assert result.returncode == 1 and "keyed did not load: the server" in last_line(result)
    site.run("uninstall", "keys.py")


def test_a_server_that_cannot_be_used_changes_nothing(nodes, tmp_path, closed_port):
    site = Site(tmp_path)
    site.write("f.py", SOURCE.format(name="f", number=2))
    here = f"{HOST}:{nodes[0].http_port}"
    for words, message in (
        (["--server", f"http://admin:{IN_URL}@{HOST}:{closed_port}"], "cannot use the server"),
        (["--server", f"http://admin:{IN_URL}x@{here}"], "Authentication failed"),
        (
            ["--server", f"http://admin:{IN_URL}@{HOST}:{nodes[0].tcp_port}"],
            "cannot use the server",
        ),
        (["--server", f"http://admin:{PASSWORD}@{here}"], "write / as %2F"),
        (["--server", ""], "write --server as"),
        ([f"--sever=http://admin:{IN_URL}@{here}"], "unrecognized arguments"),
    ):
        result = site.run("install", "f.py", *words)
        assert result.returncode == 2 and message in last_line(result), result.stderr
        assert "s3" not in result.stderr and not site.config.exists()
    for address, password in (
        (f"admin@{here}", PASSWORD),
        (f"{here}?user=admin&password={IN_URL}", ""),
    ):
        result = chudf(
            "status", "--server", address, "--cluster", "'", env={"CLICKHOUSE_PASSWORD": password}
        )
        assert last_line(result).endswith("has no cluster '; it has broken, pair")
