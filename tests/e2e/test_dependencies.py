"""Files that declare their dependencies (PEP 723), installed from local wheels."""

import os
import subprocess
import zipfile
from pathlib import Path

import pytest
from engine import DEPS
from harness import VENV, chudf, last_line
from sites import Site


def write_wheel(folder, version):
    info = f"greeting-{version}.dist-info"
    files = {
        "greeting.py": f"TEXT = 'hello {version}'\ndef main(): print(TEXT)\n",
        f"{info}/METADATA": f"Metadata-Version: 2.1\nName: greeting\nVersion: {version}\n",
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        f"{info}/entry_points.txt": "[console_scripts]\ngreet = greeting:main\n",
        f"{info}/RECORD": "",
    }
    with zipfile.ZipFile(folder / f"greeting-{version}-py3-none-any.whl", "w") as wheel:
        for name, text in files.items():
            wheel.writestr(name, text)


@pytest.fixture(autouse=True)
def offline(tmp_path, monkeypatch):
    """Both installers see only our wheels. Most tests use uv, as it is faster."""
    wheels = tmp_path / "wheels"
    wheels.mkdir()
    for version in "123":
        write_wheel(wheels, version)
    (tmp_path / "uv.toml").write_text(f"no-index = true\nfind-links = ['{wheels}']\n")
    for name, value in {
        "PIP_NO_INDEX": "1",
        "PIP_FIND_LINKS": wheels,
        "UV_OFFLINE": "1",
        "UV_CONFIG_FILE": tmp_path / "uv.toml",
        "XDG_CACHE_HOME": tmp_path / "cache",
        "CHUDF_INSTALLER": "uv",
        "PATH": f"{os.environ['PATH']}{os.pathsep}{DEPS / 'venv/bin'}",
    }.items():
        monkeypatch.setenv(name, str(value))


def script(*lines, body="from greeting import TEXT"):
    block = "".join(f"# {line}\n" for line in ("/// script", *lines, "///"))
    return f"{block}{body}\ndef greet(x: int) -> str: return TEXT\n"


def needing(*requirements, **options):
    return script(f"dependencies = {list(requirements)}", **options)


@pytest.mark.long
def test_install_builds_reuses_and_removes_venvs(server, tmp_path):
    site = Site(tmp_path, server.scripts, server.config)

    def install(*words, **options):
        printed = site.install("greet.py", *words, **options).stderr
        return "building a venv" in printed, Path(site.listed()["greet"]["venv"])

    def answer():
        server.reload()
        return server.rows("SELECT greet(0)")[0][0]

    site.write("greet.py", needing("greeting==1", "chudf"))
    built, first = install(env={"CHUDF_INSTALLER": ""}, umask=0o077)
    assert built and answer() == "hello 1"
    assert subprocess.check_output([first / "bin/greet"]) == b"hello 1\n"
    assert all(path.stat().st_mode & 0o004 for path in first.rglob("*"))
    site.write("greet.py", needing("greeting == 1") + "# Edited.")
    assert install() == (False, first)

    before = site.snapshot()
    for source, message in (
        (needing("greeting==9"), "cannot install the dependencies"),
        (needing("greeting==2", body="import greeting, absent"), "No module named 'absent'"),
    ):
        site.write("greet.py", source)
        assert message in last_line(site.run("install", "greet.py"))
        assert site.snapshot() == before

    site.write("greet.py", needing("greeting==2"))
    printed = site.install("greet.py", "--dry-run").stdout
    assert printed == b"would change the code of greet\n" and site.snapshot() == before
    _, second = install()
    assert answer() == "hello 2" and first.exists()
    site.write("greet.py", needing("greeting==3"))
    _, third = install()
    assert set(first.parent.iterdir()) == {first, second, third}
    assert site.run("prune", "greet.py", "--unchecked").returncode == 0
    assert set(first.parent.iterdir()) == {second, third}
    site.run("rollback", "greet.py")
    assert answer() == "hello 2"
    site.run("uninstall", "greet.py")
    assert not first.parent.exists()


def test_a_file_that_imports_runs_where_it_is(tmp_path):
    site = Site(tmp_path, tmp_path / "both", tmp_path / "both")
    site.write("greet.py", needing("greeting", "idna<1", "pytest", "x; os_name=='nt'", body=""))
    warning = site.install("greet.py", env={"CHUDF_VENV": str(VENV)}).stderr
    assert "greet.py needs greeting, idna<1, which its environment lacks" in warning
    assert site.listed()["greet"]["venv"] == str(VENV.resolve())

    site.write("greet.py", needing("greeting"))
    result = site.run("install", "greet.py", "--venv", VENV)
    assert "needs greeting" in result.stderr and "No module named" in last_line(result)

    site.write("greet.py", needing("greeting", body=""))
    site.install("greet.py", "--isolated")
    venv = Path(site.listed()["greet"]["venv"])
    assert list(venv.rglob("greeting.py")) and site.scripts not in venv.parents


def test_call_and_sql_share_a_venv_in_the_cache(tmp_path):
    path = tmp_path / "greet.py"
    source = script('dependencies = ["greeting<3"]  ')
    path.write_bytes(b"\xef\xbb\xbf" + source.replace("\n", "\r\n").encode())
    called = chudf("call", "--json", path, "--", 0)
    assert called.stdout == b'{"result":"hello 2"}\n' and "building a venv" in called.stderr
    queried = chudf("call", path, "--", 0, env={"CHUDF_VENV": str(VENV)})
    assert (queried.stdout, queried.stderr) == (b"'hello 2'\n", "")
    assert len(list((tmp_path / "cache/chudf/venvs").iterdir())) == 1


def test_a_project_gets_the_versions_that_it_has_locked(tmp_path):
    site = Site(tmp_path)
    folder = site.write("greet.py", script(body="from greeting import TEXT")).parent

    def declare(*requirements):
        head = "[tool.chudf]\nfunctions = ['greet']\n[project]\nname = 'p'\nversion = '1'\n"
        site.write("pyproject.toml", f"{head}dependencies = {list(requirements)}")

    def uv(*words):
        subprocess.run([VENV / "bin/uv", *words, "-p", VENV / "bin/python"], cwd=folder, check=True)

    def call(*words, **variables):
        return chudf("call", folder, *words, "--", 0, env={"CHUDF_INSTALLER": "", **variables})

    declare("greeting")
    site.install(".")
    newest = site.listed()["greet"]["venv"]
    assert call("--venv", newest).stdout == b"'hello 3'\n"
    uv("lock", "--upgrade-package", "greeting==1")
    assert call(CHUDF_VENV=newest).stdout == b"'hello 1'\n"
    result = chudf("sql", "-f", folder, "SELECT greet(0)", env={"CHUDF_VENV": str(VENV)})
    assert (result.stdout, result.stderr) == (b"hello 1\n", "")

    uv("lock", "--upgrade-package", "greeting==2")
    uv("export", "--quiet", "--output-file", "pylock.toml")
    (folder / "uv.lock").unlink()
    assert call().stdout == b"'hello 2'\n"
    declare("greeting>2")
    assert "pylock.toml is out of date" in last_line(call())


def test_uv_follows_its_own_table(tmp_path):
    source = "greeting = { path = 'wheels/greeting-1-py3-none-any.whl' }"
    path = tmp_path / "greet.py"
    path.write_text(script('dependencies = ["greeting"]', "[tool.uv.sources]", source))
    assert chudf("call", path, "--", 0, env={"CHUDF_INSTALLER": ""}).stdout == b"'hello 1'\n"


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (script("dependencies = [greeting]"), "line 2"),
        (script('dependencies = "greeting"'), 'write dependencies = ["name>=1.0"]'),
        (needing("--index-url=elsewhere"), "cannot use the `# /// script` block"),
        (needing("greeting").replace("# ///\n", ""), "it has no end"),
        (script('requires-python = "<3"'), "needs Python <3, but this chudf embeds"),
    ],
    ids=["toml", "not a list", "an option", "no end", "python"],
)
def test_a_bad_block_is_named(tmp_path, source, message):
    (tmp_path / "greet.py").write_text(source)
    folders = ["--config-dir", "config", "--scripts-dir", "scripts"]
    result = chudf("install", "greet.py", "--isolated", *folders, cwd=tmp_path)
    assert result.returncode == 2 and message in last_line(result)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_two_blocks_are_an_error_even_where_the_file_would_run(tmp_path, newline):
    block = "# /// script\n# dependencies = []\n# ///\n"
    source = f"\ufeff{block}\n{block}def f(x: int) -> int: return x\n"
    (tmp_path / "f.py").write_bytes(source.replace("\n", newline).encode())
    folders = ["--config-dir", "config", "--scripts-dir", "scripts"]
    for words in (["install", *folders], ["install", "--isolated", *folders], ["describe"]):
        result = chudf(*words, "f.py", cwd=tmp_path)
        assert result.returncode == 2 and "f.py:5: a second `# /// script`" in last_line(result)
