"""One query runs one release, across installs, rollbacks and upgrades of the layout."""

import hashlib
import json
import os
import re
import resource
import shutil
import subprocess
from datetime import datetime, timezone

import pytest
from engine import ROOT, EngineError
from harness import BINARY, chudf, last_line
from sites import Site, table_sql

VERSIONED = """
    from collections.abc import Iterator
    from chudf import udf

    @udf
    def {name}_tag(number: int) -> str:
        return f"{version} {{number}}"

    @udf(mode="table")
    def {name}_letters(text: str) -> Iterator[str]:
        for letter in text:
            yield "{version}" + letter
"""
# Commits d3cd010 and 3455141 wrote these files, with their binary and both folders in HOME. The
# second had no C compiler, and installed its earlier.py over that of the first.
LAYOUT_1, LAYOUT_2 = (ROOT / f"tests/fixtures/layout_{number}" for number in (1, 2))
HOME = "/srv/example"


@pytest.fixture
def site(tmp_path):
    return Site(tmp_path)


@pytest.fixture
def served(tmp_path, server):
    return Site(tmp_path, server.scripts, server.config)


def install(site, name, version, more="", force=None):
    site.write(f"{name}.py", VERSIONED.format(name=name, version=version) + more)
    return site.install(f"{name}.py", *(["--force", force] if force else []))


def versions(server, name):
    """Those that answer one query, which needs more workers than are warm."""
    tags = f"splitByChar(' ', {name}_tag(number))[1]"
    sql = f"SELECT DISTINCT {tags} FROM numbers_mt(400)"
    return [version for [version] in server.rows(sql, max_block_size=10, max_threads=4)]


def letters(server, name):
    command = f"{name}.py {name}_letters --format Native"
    sql = f"SELECT * FROM executable('{command}', Native, 'result String', (SELECT 'a'))"
    return server.rows(sql)[0][0]


def test_a_server_runs_the_release_that_its_descriptor_names(served, server):
    install(served, "rolling", "one")
    first = served.listed()["rolling_tag"]
    server.reload()
    assert server.rows("SELECT rolling_tag(1)") == [["one 1"]]
    install(served, "rolling", "two")
    assert (versions(server, "rolling"), letters(server, "rolling")) == (["one"], "twoa")
    server.reload()
    assert server.rows("SELECT rolling_tag(1)") == [["two 1"]]
    assert served.listed()["rolling_tag"]["previous_release"] == first["release"]

    printed = served.run("rollback", "rolling.py").stdout.decode()
    assert printed.startswith(f"rolled rolling.py back to release {first['release']}\n")
    assert served.listed()["rolling_tag"] == first
    assert (versions(server, "rolling"), letters(server, "rolling")) == (["two"], "onea")
    assert "no earlier release" in last_line(served.run("rollback", "rolling.py"))
    server.reload()

    install(served, "rolling", "three")
    install(served, "rolling", "four")
    install(served, "rolling", "five")
    assert server.rows("SELECT rolling_tag(1)") == [["one 1"]]
    server.reload()
    install(served, "rolling", "four")
    assert served.run("prune", "rolling.py", "--keep", 0, "--unchecked").returncode == 0
    with pytest.raises(EngineError, match="no longer installed; run SYSTEM RELOAD FUNCTIONS"):
        server.rows("SELECT rolling_tag(1)")
    server.reload()
    assert versions(server, "rolling") == ["four"]


def test_a_command_without_a_release_runs_the_live_one(served, server):
    install(served, "bare", "one")
    install(served, "bare", "two")
    installed = (served.config / "bare_function.xml").read_text()
    copy = re.sub(r" @\w+", "", installed).replace("<name>bare_tag", "<name>bare_alias")
    (served.config / "alias_function.xml").write_text(copy)
    server.reload()
    assert server.rows("SELECT bare_alias(1)") == [["two 1"]]


def with_sum(text):
    first, second, rest = text.split("\n", 2)
    digest = hashlib.sha256(f"{first}\n{rest}".encode()).hexdigest()[:16]
    return "\n".join([first, re.sub(r"(?<=, sum )\w+", digest, second), rest])


def put(layout, site):
    """The files name their own paths, and their sums cover those, so both must change."""
    for name, folder in (("config", site.config), ("scripts", site.scripts)):
        shutil.copytree(layout / name, folder, dirs_exist_ok=True)
        for path in (layout / name).rglob("*"):
            if path.is_file() and HOME in (text := path.read_text()):
                seal = str if path.suffix == ".json" else with_sum
                assert seal(text) == text
                text = text.replace(f"{HOME}/config", str(site.config))
                text = text.replace(f"{HOME}/chudf", str(BINARY))
                (folder / path.relative_to(layout / name)).write_text(seal(text))


def test_what_layout_1_installed_runs_and_can_be_replaced(served, server):
    put(LAYOUT_1, served)
    server.reload()
    assert server.rows("SELECT earlier_tag(1), earlier_repeat(2)('x')") == [["one 1", "onexx"]]
    printed = re.findall(r"(?s)SELECT \*.*?conversion = 0", (LAYOUT_1 / "printed.txt").read_text())
    tables = [server.rows(sql.replace("source", "(SELECT 'a' AS text)")) for sql in printed]
    assert tables == [[["onea"]], [[0], [1]]]
    listed = served.listed()
    assert listed["earlier_repeat"]["parameters"] == [{"name": "times", "type": "Int64"}]
    assert [listed[name]["release"] for name in ("earlier_letters", "counted")] == [
        "a36b789f128ae2e2",
        "39587a17ef32d798",
    ]
    assert "no earlier release" in last_line(served.run("rollback", "earlier.py"))

    assert (
        b"removed earlier_repeat"
        in install(served, "earlier", "two", force="earlier_repeat").stdout
    )
    assert (versions(server, "earlier"), letters(server, "earlier")) == (["one"], "twoa")
    server.reload()
    assert server.rows("SELECT earlier_tag(1)") == [["two 1"]]
    assert served.run("rollback", "earlier.py").returncode == 0
    server.reload()
    assert server.rows("SELECT earlier_repeat(1)('x')") == [["onex"]]
    assert letters(server, "earlier") == "onea"

    assert served.run("uninstall", "earlier.py", "only_table.py").returncode == 0
    assert not [path for path in served.snapshot() if re.search("earlier|only_table", path.name)]


def test_what_layout_2_installed_runs_and_can_be_replaced(served, server):
    put(LAYOUT_2, served)
    server.reload()
    assert (versions(server, "second"), letters(server, "second")) == (["two"], "twoa")
    first = served.listed()["second_tag"]["previous_release"]
    [code] = [p for p in served.config.rglob("code/second.py") if "two" in p.read_text()]
    served.write("second.py", code.read_text())
    printed = served.install("second.py", "--dry-run").stdout
    assert printed == b"no function would be added, changed or removed\n"

    install(served, "second", "three")
    assert (versions(server, "second"), letters(server, "second")) == (["two"], "threea")
    assert served.run("rollback", "second.py", "--to", first).returncode == 0
    assert served.run("rollback", "earlier.py").returncode == 0
    server.reload()
    assert versions(server, "second") == ["one"]
    assert server.rows("SELECT earlier_tag(1), earlier_repeat(2)('x')") == [["one 1", "onexx"]]
    assert served.run("uninstall", "earlier.py", "second.py").returncode == 0
    assert not [path for path in served.snapshot() if re.search("earlier|second", path.name)]


@pytest.mark.parametrize("format", ["RowBinaryWithNamesAndTypes", "Native"])
def test_sql_tells_of_a_missing_release(served, server, format):
    source = VERSIONED.format(name="lost", version="one")
    served.write("lost.py", source.replace("@udf\n", f"@udf(format='{format}')\n"))
    printed = served.install("lost.py").stdout.decode()
    shutil.rmtree(served.config / "chudf/lost")
    server.reload()
    for sql in (
        "SELECT lost_tag(number) FROM numbers(100000)",
        table_sql(printed, "lost_letters", "SELECT 'a' AS text"),
    ):
        with pytest.raises(EngineError, match=r"is missing or unreadable; install its file again"):
            server.rows(sql)
    with pytest.raises(EngineError):
        letters(server, "lost")
    served.install("lost.py")
    assert versions(server, "lost") == ["one"]
    served.run("uninstall", "lost.py")


def kept(site, name):
    """The releases, oldest first, and the position of the live one."""
    rows = [
        row for row in json.loads(site.run("list", "--all", "--json").stdout) if row["name"] == name
    ]
    return [row["release"] for row in rows[::-1]], [row["is_live"] for row in rows[::-1]].index(
        True
    )


def test_releases_are_kept_until_they_are_pruned(site):
    model = site.project / "model.bin"
    model.write_bytes(bytes(100_000))

    def install(version):
        site.write("kept.py", f"def f(x: str) -> str: return '{version}'")
        site.install("kept.py", "--include", model, env={"CC": "absent"})

    def roll_back(*words):
        assert site.run("rollback", "kept.py", *words).returncode == 0
        return kept(site, "f")[1]

    for version in "abc":
        install(version)
    names, live = kept(site, "f")
    assert (len(names), live) == (3, 2)
    assert len({path.stat().st_ino for path in site.config.rglob("model.bin")}) == 1
    assert f"release {names[2]} (live), " in site.run("list", "--all").stdout.decode()
    assert [roll_back(), roll_back(), roll_back("--to", names[2]), roll_back()] == [1, 0, 2, 1]
    install("d")
    assert roll_back() == 1  # Not the release that a rollback withdrew.
    assert roll_back() == 0
    names, _ = kept(site, "f")

    before = site.snapshot()
    assert "has no release ../x" in last_line(site.run("rollback", "kept.py", "--to", "../x"))
    assert "tables were not checked" in last_line(site.run("prune"))
    assert "not -1" in last_line(site.run("prune", "--keep", -1, "--unchecked"))
    printed = site.run("prune", "--unchecked", "--dry-run").stdout.decode()
    assert printed == f"would delete release {names[1]} of kept.py\n"
    assert site.snapshot() == before
    site.run("prune", "--unchecked")
    assert kept(site, "f") == ([names[0], *names[2:]], 0)
    site.run("prune", "kept.py", "--keep", 0, "--unchecked")
    [folder] = (site.config / "chudf/kept").iterdir()
    assert folder.name == names[0] and (folder / "code/model.bin").read_bytes() == bytes(100_000)


# A call that outlasts the default timeout, which this shortens.
SLOW = """
import time, chudf._function.definition
from collections.abc import Iterator
from chudf import udf
chudf._function.definition.DEFAULT_TIMEOUT = 0.1

@udf
def earlier_tag(number: int) -> str:
    time.sleep(0.5)
    return "in time"

@udf(mode="table")
def earlier_letters(text: str) -> Iterator[str]:
    yield earlier_tag(1)
"""


def test_the_default_timeout_is_for_installed_functions_alone(tmp_path):
    def run(script, words, input=b""):
        return subprocess.run([script, *words.split()], input=input, capture_output=True)

    def times_out(*arguments):
        return b"longer than its timeout of 0.1 s" in run(*arguments).stderr

    site = Site(tmp_path)
    code = site.write("earlier.py", SLOW)
    site.install("earlier.py")
    script, table = site.scripts / "earlier.py", "earlier_letters --format TSV"
    block = b"1\n\1\6number\5Int64" + bytes(8)
    assert times_out(script, "earlier_tag", block) and times_out(script, table, b"a\n")
    assert (
        run(BINARY, f"call {shutil.copy(code, tmp_path)} earlier_tag -- 1").stdout == b"'in time'\n"
    )


def test_what_the_driver_created_in_layout_1_runs(tmp_path):
    created = shutil.copytree(LAYOUT_1 / "created", tmp_path / "created")
    for path in created.iterdir():
        text = path.read_text().replace(f"{HOME}/chudf", str(BINARY))
        path.write_text(text.replace(HOME, str(tmp_path)))
    words = [created / "run", "created", "f1e23608"]
    result = subprocess.run(words, input=b"1\n\1\1\1a\5UInt8\7", capture_output=True)
    assert result.returncode == 0 and result.stdout.endswith(b"\6result\5UInt8\10")


def test_list_imports_nothing_and_reports_a_killed_install(site, tmp_path):
    trace = tmp_path / "imported"
    install(site, "shown", "one")
    old_descriptor = (site.config / "shown_function.xml").read_bytes()
    install(site, "shown", "two", f"    open({str(trace)!r}, 'w')\n")
    trace.unlink()
    function = site.listed()["shown_tag"]
    assert function["arguments"] == [{"name": "number", "type": "Int64"}]
    when = datetime.strptime(function["installed"], "%Y-%m-%dT%H:%M:%S%z")
    assert abs(datetime.now(timezone.utc) - when).total_seconds() < 3600
    head, *lines = site.run("list").stdout.decode().splitlines()
    assert head.startswith(f"shown.py: release {function['release']}, installed ")
    assert lines[0].startswith("  shown_tag(number Int64) -> String  RowBinaryWithNamesAndTypes")
    assert lines[1].startswith("  shown_letters(text String) -> TABLE(result String)")
    assert not trace.exists()

    (site.config / "shown_function.xml").write_bytes(old_descriptor)
    result = site.run("list")
    assert result.returncode == 1 and "install shown.py again" in last_line(result)


def test_a_rollback_that_cannot_work_changes_nothing(site):
    install(site, "moved", "one")
    site.write("moved.py", "def other(x: int) -> int: return x")
    site.write("home.py", "def moved_tag(x: int) -> int: return x")
    site.install("moved.py", "home.py", "--force", "moved_letters")
    before = site.snapshot()
    assert "also defines moved_tag" in last_line(site.run("rollback", "moved.py"))
    assert "other is a function of moved.py" in last_line(site.run("rollback", "other"))
    assert site.snapshot() == before

    site.run("uninstall", "home.py")
    (site.config / ".moved_function.xml.new").mkdir()
    before = site.snapshot()
    assert site.run("rollback", "moved.py").returncode == 2
    assert site.snapshot() == before

    (site.config / ".moved_function.xml.new").rmdir()
    for record in site.config.rglob("release.json"):
        record.write_text("{")
    assert "is missing or damaged" in last_line(site.run("rollback", "moved.py"))
    site.install("moved.py")
    assert site.listed()["other"]["previous_release"] is None


def test_a_write_that_fails_midway_is_one_line_and_changes_nothing(site):
    install(site, "full", "one")
    source = site.write("full.py", VERSIONED.format(name="full", version="two"))
    before = site.snapshot()
    for room in (0, 100, 500, 1500):

        def fill_disk(room=room):
            resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

        result = site.run("install", "full.py", preexec_fn=fill_disk)
        assert result.returncode != 0 and re.fullmatch(r"chudf: .*\n", result.stderr), result.stderr
        assert site.snapshot() == before

    def fill_stdout():
        os.dup2(os.open("/dev/full", os.O_WRONLY), 1)

    result = chudf("describe", source, preexec_fn=fill_stdout)
    assert result.stderr == "chudf: No space left on device; free some space, and try again\n"
