"""Projects, files in packages, and the modules that install copies."""

import os
import shutil
import subprocess

import pytest
from engine import BUILD, ROOT
from examples import EXAMPLES
from harness import BINARY, VENV, chudf, last_line, output
from sites import Site, table_sql

SHOP_SQL = "SELECT product_slug('Café au lait'), gross_cents(100, 'FR')"
TOOLS = {
    "pyproject.toml": '\ufeff[project]\r\nname = "kit"\r\n'
    '[tool.chudf]\r\nfunctions = ["tools.text", "tools.deep.rows", "single"]\r\n',
    "tools/__init__.py": "",
    "tools/json.py": "raise ImportError('this is not the standard module')",
    "tools/data/greeting.txt": "hello",
    "tools/.env": "KEY=secret",
    "tools/data/server.key": "-----BEGIN PRIVATE KEY-----\n",
    "tools/.git/config": "",
    "tools/text.py": """
        import json
        from importlib.resources import files
        from chudf import udf
        from common import suffix

        @udf
        def greet(n: int) -> str:
            from . import late
            greeting = files(__package__).joinpath("data/greeting.txt").read_text()
            return f"{__name__} {greeting}{late.MARK}{suffix.TEXT}"

        @udf(compile="require")
        def twofold(n: int) -> int: return n * 2
    """,
    "tools/late.py": "MARK = '!'",
    "tools/deep/rows.py": """
        from collections.abc import Iterator
        from chudf import udf
        from ..text import twofold

        @udf(mode="table")
        def evens(n: int) -> Iterator[int]: yield from map(twofold, range(n))
    """,
    "single.py": "def tripled(n: int) -> int: return n * 3",
    "common/suffix.py": "TEXT = '?'",
    "notes/private.py": "",
}
GREETING = "tools.text hello!?"


def written(site, files, folder=""):
    for name, text in files.items():
        site.write(os.path.join(folder, name), text)
    return site.project / folder


def copied(site, name):
    [code] = site.config.glob(f"chudf/{name}/*/code")
    paths = (path.relative_to(code) for path in code.rglob("*") if path.is_file())
    return {str(path) for path in paths if not {"__pycache__", "__chudf__"} & {*path.parts}}


@pytest.fixture
def site(tmp_path, server):
    return Site(tmp_path, server.scripts, server.config)


def test_a_project_is_installed_under_its_name(site, server):
    folder = written(site, TOOLS, "any folder")
    result = site.install("any folder")
    assert result.stderr.count("which may hold secrets") == 2
    left_out = {"tools/.env", "tools/data/server.key", "tools/.git/config", "notes/private.py"}
    assert copied(site, "kit") == TOOLS.keys() - left_out
    assert site.listed()["twofold"]["compiled"]
    site.write("any folder/pyproject.toml", TOOLS["pyproject.toml"] + "[tool.other]\n")
    assert b"no function would be" in site.install(folder, "--dry-run").stdout

    shutil.move(folder, site.project / "moved")
    server.reload()
    assert server.rows("SELECT greet(0), twofold(2), tripled(2)") == [[GREETING, 4, 6]]
    assert server.rows(table_sql(result.stdout.decode(), "evens", "SELECT 2 AS n")) == [[0], [2]]
    assert site.run("uninstall", "moved").stdout == b"uninstalled kit.py\n"


def test_every_command_takes_a_project(site, server):
    folder = written(site, TOOLS)
    assert output(chudf("call", ".", "greet", "--", 0, cwd=folder)) == f"'{GREETING}'\n".encode()
    assert output(chudf("run", folder, "evens", "--format", "TSV", input=b"2\n")) == b"0\n2\n"
    assert "name one of: greet, twofold, evens, tripled" in last_line(chudf("call", folder))
    assert b"tripled: compiled" in output(chudf("compile", folder))
    assert (folder / "tools/deep/__chudf__").is_dir()
    assert output(chudf("check", folder)) == b"4 functions checked: 0 errors, 0 warnings\n"

    evens = output(chudf("describe", folder, "evens")).decode().replace("source", "(SELECT 2 n)")
    sql = f"SELECT greet(result), tripled(result) FROM ({evens}) LIMIT 1 OFFSET 1"
    assert output(chudf("sql", "-f", folder, "--venv", VENV, sql)) == f"{GREETING}\t6\n".encode()

    paths = [server.config / "described_function.xml", server.scripts / "kit.py"]
    paths[0].write_bytes(output(chudf("describe", folder, "greet")))
    paths[1].write_text(f"#!{BINARY}\n")
    paths[1].chmod(0o755)
    link = server.scripts / paths[0].name
    link.symlink_to(paths[0])
    server.reload()
    assert server.rows("SELECT greet(0)") == [[GREETING]]
    for path in (*paths, link):
        path.unlink()


def test_install_copies_what_a_file_imports(site, server):
    files = {
        "app/__init__.py": "",
        "app/main.py": """
            import importlib, neighbour
            from .parts import one
            try:
                from optional import TWO
            except ImportError:
                TWO = 0
            three = importlib.import_module("spaces.inner.three")
            def summed(n: int) -> str: return f"{__name__} {neighbour.X + one.X + TWO + three.X}"
        """,
        "app/neighbour.py": "X = 1000",
        "app/parts/__init__.py": "",
        "app/parts/one.py": "from ..base import X",
        "app/base.py": "X = 1",
        "optional.py": "TWO = 20",
        "spaces/inner/three.py": "X = 300",
    }
    written(site, {**files, "app/unused.py": "", "spaces/other.py": ""})
    assert output(chudf("call", site.project / "app/main.py", "--", 0)) == b"'app.main 1321'\n"
    site.install("app/main.py")
    assert copied(site, "main") == files.keys()
    shutil.rmtree(site.project)
    server.reload()
    assert server.rows("SELECT summed(0)") == [["app.main 1321"]]


def test_a_file_of_a_project_has_its_dotted_name(tmp_path):
    site = Site(tmp_path)
    files = {
        "pyproject.toml": "[project]\nname = 'p'\n[tool.chudf]\nfunctions = ['bare.a', 'bare.b']",
        "src/bare/a.py": "from .b import X\ndef named(n: int) -> str: return __name__",
        "src/bare/b.py": "X = 1",
    }
    written(site, files)
    site.install("src/bare/a.py")
    [copy] = site.config.rglob("a.py")
    for path in (site.project / "src/bare/a.py", copy):
        assert output(chudf("call", path, "--", 0)) == b"'bare.a'\n"


def test_a_bad_project_is_named_and_changes_nothing(tmp_path):
    site = Site(tmp_path)
    written(site, dict.fromkeys(["a.py", "b.py"], "def f(n: int) -> int: return n"))
    assert "has no pyproject.toml" in last_line(site.run("install", "."))
    head = "[project]\nname = 'p'\n[tool.chudf]\n"
    for text, message in (
        ("[project", "cannot read"),
        ("project = 1", "project must be a table"),
        ("[tool.chudf]\nfunctions = ['a']", "gives no name"),
        (head.replace("'p'", "'../p'") + "functions = ['a']", "may hold only letters"),
        (head, "lists no modules"),
        (head + "functions = 'a'", "lists no modules"),
        (head + "function = ['a']", "has no key function"),
        (head + "functions = ['../a']", "is no module's name"),
        (head + "functions = ['a', 'a.py']", "there is no module a.py"),
        (head + "functions = ['json.a']", "a standard module's name"),
        (head + "functions = ['a', 'b']", "both a.py and b.py define f"),
    ):
        site.write("pyproject.toml", text)
        result = site.run("install", ".")
        assert result.returncode == 2 and message in last_line(result), result.stderr
        assert not site.snapshot()


def test_the_example(tmp_path):
    shop = shutil.copytree(EXAMPLES / "shop", tmp_path / "shop")
    environment = {
        **os.environ,
        "PYTHONPATH": str(ROOT / "src/python"),
        "PATH": f"{BUILD}{os.pathsep}{os.environ['PATH']}",
    }
    session = f"import chudf; print(chudf.connect('.').sql({SHOP_SQL!r}).rows())"
    for words, expected in (
        (["-m", "pytest", "-q"], "3 passed"),
        (["-c", session], "[('cafe-au-lait', 120)]"),
    ):
        result = subprocess.run(
            [VENV / "bin/python", *words], cwd=shop, env=environment, capture_output=True, text=True
        )
        assert expected in result.stdout, result.stdout + result.stderr
