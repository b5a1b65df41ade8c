"""describe, install and uninstall, with the real engine as the server."""

import os
import shutil
import subprocess
import textwrap
from pathlib import Path
from xml.etree import ElementTree

import pytest
from engine import EngineError
from harness import BINARY, VENV, chudf, last_line
from make_fixtures import BUILT_IN, built_in_module
from sites import Site

TOTAL = """
    from chudf import UInt64, udf

    @udf
    def total(xs: list[UInt64]) -> UInt64:
        return sum(xs)
"""

MANY = """
    from typing import Iterator, NamedTuple
    from chudf import udf

    print("loading")

    @udf(name="<a & 'b'> $(c) {d:UInt8}", timeout=2.5, pool_size=3)
    def odd(text: str) -> str:
        return text.upper()

    @udf
    def repeated(text: str, *, times: int, glue: str) -> str:
        return glue.join([text] * times)

    @udf
    def answer() -> int:
        return 42

    @udf
    def ratio(a: int) -> float:
        return 1 / a

    class Word(NamedTuple):
        word: str
        at: int

    @udf(mode="table")
    def words(body: str) -> Iterator[Word]:
        for at, word in enumerate(body.split()):
            yield Word(word, at)

    def hidden() -> str:
        return "hidden"
"""


@pytest.fixture
def site(tmp_path):
    return Site(tmp_path)


@pytest.fixture
def served(tmp_path, engine):
    """A site whose udfs.py the engine serves."""
    site = Site(tmp_path, engine.folder)
    link = engine.folder / "udfs_function.xml"
    link.symlink_to(site.config / link.name)
    yield site
    link.unlink()
    (engine.folder / "udfs.py").unlink(missing_ok=True)
    engine.reload()


@pytest.mark.each_engine
def test_installed_functions_run_without_their_source(served, engine):
    served.write("udfs.py", TOTAL + MANY)
    result = served.install("udfs.py")
    assert "installed total(xs Array(UInt64)) -> UInt64" in result.stdout.decode()
    assert result.stderr.count("Python restarts for each block") == 2
    query = chudf("describe", served.project / "udfs.py", "words").stdout.decode()
    shutil.rmtree(served.project)
    engine.reload()

    # Uncast, these arrive as Array(UInt8).
    assert engine.rows("SELECT total([1, 2, 3]), answer()") == [[6, 42]]
    assert engine.text("SELECT `<a & 'b'> $(c) {d:UInt8}`('x')") == "X"
    assert engine.text("SELECT repeated(2, ' \"$0` ')('a')") == 'a "$0` a'
    rows = engine.rows(query.replace("source", "(SELECT 'to be' AS body)"))
    assert rows == [["to", 0], ["be", 1]]
    with pytest.raises(EngineError, match=r"(?s)return 1 / a.*ratio: row 1: ZeroDivisionError"):
        engine.query("SELECT ratio(0)")


def test_executable_reaches_nothing_else(served, engine, tmp_path):
    trace = tmp_path / "trace"
    other = served.write("other.py", f"open({str(trace)!r}, 'w')\n" + textwrap.dedent(TOTAL))
    served.write("tool.sh", f"#!/bin/sh\ntouch {trace}\n").chmod(0o755)
    served.write("udfs.py", TOTAL + MANY)
    served.install("udfs.py", "--include", "tool.sh")
    other = shutil.copy(other, tmp_path)
    command = ElementTree.parse(served.config / "udfs_function.xml").findtext("function/command")
    for words in (
        f"udfs.py run {other}",
        f"udfs.py {other}",
        f"udfs.py stream -- touch {trace}",
        "udfs.py hidden",
        "udfs.py --help",
        f"udfs.py words {other}",
        f"udfs.py words --param body={other} --venv {tmp_path}",
        f"udfs.py words --signature x --returns String -- {other}",
        f"{command} {other}",
    ):
        with pytest.raises(EngineError, match="chudf: "):
            engine.query(
                f"SELECT * FROM executable('{words}', LineAsString, 'line String', "
                "SETTINGS check_exit_code = 1, stderr_reaction = 'log_last')"
            )
    assert not trace.exists()
    assert not list(engine.folder.rglob("tool.sh"))


@pytest.mark.each_engine
def test_a_name_that_is_not_installed_is_no_empty_table(served, engine):
    served.write("udfs.py", MANY)
    served.install("udfs.py")
    with pytest.raises(EngineError):
        engine.query("SELECT * FROM executable('udfs.py wrods --format Native', Native, 'a UInt8')")


def test_a_reinstall_reloads_and_is_never_misread(served, engine):
    source = """
        from pathlib import Path
        from lib.helper import OFFSET
        FACTOR = int((Path(__file__).parent / "model.txt").read_text())
        def scaled(x: int, *, extra: int) -> {}:
            return x * FACTOR + OFFSET + extra
    """
    served.write("udfs.py", source.format("int"))
    served.write("lib/helper.py", "OFFSET = 1")
    descriptors, times = [], set()
    for factor in (2, 2, 3, 4):
        served.write("model.txt", str(factor))
        served.install("udfs.py", "--include", "lib", "--include", "model.txt")
        descriptors.append((served.config / "udfs_function.xml").read_text())
        times.add(int((served.config / "udfs_function.xml").stat().st_mtime))
    assert len(times) == 3
    assert descriptors[0] == descriptors[1] != descriptors[2] != descriptors[3]
    assert len(list((served.config / "chudf/udfs").iterdir())) == 3
    engine.reload()
    assert engine.text("SELECT scaled(0)(10)") == "41"

    served.write("udfs.py", source.format("float"))
    served.install("udfs.py", "--include", ".")
    assert engine.rows("SELECT scaled(0)(10) AS x, toTypeName(x)") == [[41, "Int64"]]
    engine.reload()
    assert engine.text("SELECT toTypeName(scaled(0)(10))") == "Float64"


def test_an_included_program_cannot_be_started_from_user_scripts(site):
    site.config = site.scripts
    site.write("total.py", TOTAL)
    site.write("tool.sh", "#!/bin/sh\n").chmod(0o755)
    site.install("total.py", "--include", "tool.sh")
    programs = [p.name for p in site.scripts.rglob("*") if p.is_file() and p.stat().st_mode & 0o111]
    assert programs == ["total.py"]


def test_bad_input_changes_nothing(site):
    site.write("total.py", TOTAL)
    site.install("total.py")
    site.write("total.py", TOTAL.replace("sum", "len"))
    site.write("model.txt", "")
    before = site.snapshot()
    function = "from chudf import udf\n@udf({})\ndef g(x: int) -> int: return x\n"
    for source, words, message in (
        ("def f(:", [], "SyntaxError"),
        ("open(__file__[:-6] + 'model.txt')", [], f"add --include {site.project}/model.txt"),
        ("import absent_module", [], "No module named 'absent_module'"),
        ("open('model.txt')", ["--include", "model.txt"], "Path(__file__).parent"),
        ("import os; os._exit(7)", [], "ended with status 7"),
        ("def f(x): return x", [], "hint"),
        ("def f(): ...\ndef g(): ...", [], "mark those for SQL with @udf"),
        (function.format("format='Avro'"), [], "unsupported format Avro"),
        (function.format("name='total'"), [], "also defines total"),
        (function.format("name='a\\0'"), [], "XML cannot hold"),
        (function.format("name='length'"), [], "already has a function length"),
        (function.format(""), ["--include", "absent"], "absent does not exist"),
        (function.format(""), ["--include", ".."], "holds what is installed"),
        (function.format(""), ["--venv", "."], "not a virtual environment"),
        (function.format(""), ["model.txt"], "not a .py file"),
    ):
        site.write("bad.py", source)
        result = site.run("install", "total.py", "bad.py", *words)
        assert result.returncode in (1, 2) and message in last_line(result), result.stderr
        assert site.snapshot() == before


def test_the_built_in_names_are_the_engines(oracle):
    assert BUILT_IN.read_text() == built_in_module(oracle)


def test_a_failed_write_leaves_the_old_release(site):
    site.write("total.py", TOTAL)
    site.install("total.py")
    site.write("total.py", TOTAL.replace("sum", "len"))
    (site.config / ".total_function.xml.new").mkdir()
    before = site.snapshot()
    assert site.run("install", "total.py").returncode == 2
    assert site.snapshot() == before


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("Written by", "Made by", "was not written by chudf install"),
        ("exit 2", "exit 3", "was edited"),
        ("Layout 3", "Layout 4", "a newer chudf wrote"),
    ],
)
def test_other_peoples_files_stay(site, old, new, message):
    site.write("total.py", TOTAL)
    site.install("total.py")
    script = site.scripts / "total.py"
    script.write_text(script.read_text().replace(old, new))
    before = site.snapshot()
    for command in ("install", "uninstall"):
        assert message in last_line(site.run(command, "total.py"))
        assert site.snapshot() == before


def test_uninstall_removes_all(site):
    site.write("sums.py", TOTAL)
    site.install("sums.py")
    assert "total is a function of sums.py" in last_line(site.run("uninstall", "total"))
    assert site.run("uninstall", "sums.py").returncode == 0
    assert site.snapshot() == {}
    assert "is not installed" in last_line(site.run("uninstall", "sums.py"))


def test_files_are_readable_whatever_the_umask(site):
    site.write("total.py", TOTAL).chmod(0o600)
    umask = os.umask(0o077)
    try:
        site.install("total.py")
    finally:
        os.umask(umask)
    for path in site.snapshot():
        assert path.stat().st_mode & 0o777 in (0o644, 0o755), path


def test_a_venv_is_recorded(site):
    site.write("roots.py", "import numpy\ndef isqrt(x: int) -> int: return int(numpy.sqrt(x))")
    site.install("roots.py", "--venv", VENV)
    function = ElementTree.parse(site.config / "roots_function.xml").find("function")
    assert Path(function.findtext("python/venv")) == VENV.resolve()
    script, *words = function.findtext("command").split()
    started = subprocess.run([site.scripts / script, *words], input=b"", env={}, cwd="/")
    assert started.returncode == 0


@pytest.mark.each_engine
def test_describe_prints_the_cast_that_a_yql_optional_needs(served, engine):
    source = """
        from chudf import udf
        @udf(signature="Callable<(List<Int64>?)->Int64>")
        def size(xs): return -1 if xs is None else len(xs)
    """
    text = chudf("describe", served.write("udfs.py", source)).stdout
    query = ElementTree.fromstring(text).findtext("comment")
    assert "CAST(xs AS Array(Int64))" in query
    served.install("udfs.py")
    engine.reload()
    assert engine.text(query.replace("source", "(SELECT [1, 2] AS xs)")) == "2"


def test_the_described_descriptor_runs_a_script(engine):
    script = engine.folder / "described.py"
    script.write_text(f"#!{BINARY}\n{textwrap.dedent(TOTAL + MANY)}")
    script.chmod(0o755)
    text = chudf("describe", script).stdout
    odd = ElementTree.fromstring(text).findall("function")[1]
    assert [odd.findtext(tag) for tag in ("pool_size", "command_read_timeout")] == ["3", "7500"]
    assert "executable('described.py words" in ElementTree.fromstring(text).findtext("comment")
    descriptor = engine.folder / "described_function.xml"
    descriptor.write_bytes(text)
    try:
        engine.reload()
        assert engine.rows("SELECT total([4, 5]), repeated(2, '-')('a')") == [[9, "a-a"]]
    finally:
        descriptor.unlink()
        engine.reload()
