"""chudf bundle, and the commands that take a bundle."""

import json
import os
import shutil
import socket
import subprocess
import sys

import pytest
import sandbox
from engine import EngineError
from harness import BINARY, VENV, chudf, last_line
from server import Server

VERSIONED = "from chudf import udf\n@udf\ndef {name}(n: int) -> int: return n + {step}\n"
AGGREGATE = "@udf(mode='aggregate')\ndef spread(xs: list[int]) -> int: return max(xs) - min(xs)\n"


def bundle(folder, *words, **options):
    return chudf("bundle", *words, cwd=folder, **{"timeout": 300, **options})


def succeed(result):
    assert result.returncode == 0, result.stderr
    return result.stdout.decode()


def listed(folder, *words):
    return json.loads(succeed(chudf("list", folder, "--json", *words)))


def snapshot(folder):
    return {path: path.lstat().st_mtime_ns for path in folder.rglob("*") if not path.is_dir()}


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    folder = tmp_path_factory.mktemp("first")
    (folder / "step.py").write_text(VERSIONED.format(name="step", step=1))
    printed = succeed(bundle(folder, "step.py", "--output", "udfs", umask=0o077))
    return folder, printed


@pytest.fixture
def udfs(first, tmp_path):
    """A copy of the first bundle, in another place."""
    shutil.copy(first[0] / "step.py", tmp_path)
    subprocess.run(["cp", "-al", first[0] / "udfs", tmp_path / "udfs"], check=True)
    return tmp_path / "udfs"


def test_the_layout_and_the_size(first):
    folder, printed = first[0] / "udfs", first[1]
    names = sorted(path.name for path in folder.iterdir())
    assert names == ["clickhouse.xml", "releases", "scripts", "step_function.xml"]
    config = (folder / "clickhouse.xml").read_text()
    assert "replaces the server's user_scripts_path" in config.partition("-->")[0]
    assert "replaces the server's user_scripts_path" in printed and "/opt/udfs/scripts/" in config
    assert all(path.stat().st_mode & 0o4 for path in [folder, *folder.rglob("*")])
    # The limit is for the distribution's Python. Other builds bring larger libraries of their own.
    if sys.base_prefix == "/usr":
        assert sum(path.lstat().st_size for path in folder.rglob("*")) < 64 << 20


def test_the_same_input_gives_the_same_release_anywhere(udfs, tmp_path):
    before = snapshot(udfs)
    succeed(bundle(tmp_path, "step.py", "--output", udfs))
    assert snapshot(udfs) == before


def test_a_running_server_keeps_its_release_through_a_bundles_life(udfs, tmp_path):
    old = listed(udfs)[0]["release"]
    (tmp_path / "other.py").write_text(VERSIONED.format(name="other", step=100) + AGGREGATE)
    succeed(bundle(tmp_path, "other.py", "--output", udfs, "--prefix", udfs))
    (tmp_path / "server/config.d").mkdir(parents=True)
    shutil.copy(udfs / "clickhouse.xml", tmp_path / "server/config.d")
    server = Server(tmp_path / "server")
    try:
        server.http((udfs / "setup.sql").read_text())
        assert server.rows("SELECT other(1), spread(arrayJoin([2, 9]))") == [[101, 7]]
        (tmp_path / "step.py").write_text(VERSIONED.format(name="step", step=2))
        succeed(bundle(tmp_path, "step.py", "--output", udfs))
        assert f"{udfs}/scripts/" in (udfs / "clickhouse.xml").read_text()
        assert server.rows("SELECT step(1)") == [[2]]
        server.reload()
        assert server.rows("SELECT step(1)") == [[3]]
        assert len({path.stat().st_ino for path in udfs.glob("releases/*/python/bin/chudf")}) == 1

        succeed(chudf("rollback", udfs, "step.py"))
        server.reload()
        assert [row["release"] for row in listed(udfs) if row["name"] == "step"] == [old]
        succeed(chudf("rollback", udfs, "step.py", "--to", listed(udfs, "--all")[2]["release"]))
        assert f"deleted release {old}" in succeed(chudf("prune", udfs, "--keep=1", "--unchecked"))
        with pytest.raises(EngineError, match="release is no longer in the bundle"):
            server.rows("SELECT step(1)")
        server.reload()
        assert server.rows("SELECT step(1), other(1)") == [[3, 101]]
        assert "3 functions checked: 0 errors" in succeed(chudf("check", udfs))

        succeed(chudf("uninstall", udfs, "other.py"))
        assert len(list(udfs.glob("releases/*"))) == 1 and not (udfs / "setup.sql").exists()
        server.reload()
        shutil.rmtree(udfs / "releases")
        with pytest.raises(EngineError, match=r"cannot start .*ld\.so: No such file"):
            server.rows("SELECT step(1)")
    finally:
        server.close()


def test_check_finds_a_damaged_bundle(udfs):
    next(udfs.glob("releases/*/python/lib/libyaml*")).unlink()
    for target in (udfs, udfs / "step_function.xml"):
        result = chudf("check", target)
        assert result.returncode == 1 and b"libyaml" in result.stdout


def test_only_the_packages_own_files_and_no_secrets_go_in(udfs, tmp_path):
    subprocess.run([VENV / "bin/python", "-m", "venv", "--without-pip", tmp_path / "v"], check=True)
    [packages] = tmp_path.glob("v/lib/*/site-packages")
    texts = {
        "data/table.csv": "1",
        "data/.env": "TOKEN=hunter2",
        "data/.git/config": "hunter2",
        ".env": "TOKEN=hunter2",
        "uses.py": "import shown, loose\ndef uses(n: int) -> int: return n",
        packages / "loose.py": "",
        packages / ".env": "TOKEN=hunter2",
        packages / "shown/__init__.py": "",
        packages / "shown-1.dist-info/RECORD": "shown/__init__.py,,\n",
        packages / "shown-1.dist-info/direct_url.json": '{"url": "https://me:hunter2@host/"}',
        packages / "chdb/__init__.py": "hunter2",
        packages / "chdb-4.dist-info/RECORD": "chdb/__init__.py,,\n",
    }
    for name, text in texts.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    succeed(bundle(tmp_path, "uses.py", "--venv", "v", "--include", "data", "--output", udfs))
    assert list(udfs.glob("releases/*/code/data/table.csv"))
    assert subprocess.run(["grep", "-rl", "hunter2", udfs]).returncode == 1


def broken_library(folder):
    (folder / "gone.c").write_text("int gone;")
    link = "cc -shared gone.c -o libgone.so && cc -shared -Wl,--no-as-needed -L. -lgone -o late.so"
    subprocess.run(f"{link} && rm libgone.so", shell=True, cwd=folder, check=True)
    return ["--include", "late.so"], "late.so needs libgone.so, which this machine lacks"


def absent_package(folder):
    block = "# /// script\n# dependencies = ['absent @ file:///absent.whl']\n# ///\n"
    (folder / "step.py").write_text(block + VERSIONED.format(name="step", step=3))
    return [], "cannot install the dependencies"


def import_from_outside(folder):
    (folder / "elsewhere").mkdir()
    (folder / "elsewhere/far.py").touch()
    prelude = f"import sys\nsys.path.append({str(folder / 'elsewhere')!r})\nimport far\n"
    (folder / "step.py").write_text(prelude + VERSIONED.format(name="step", step=3))
    return [], "far.py, which lies outside the bundle"


def removed_function(folder):
    (folder / "step.py").write_text(VERSIONED.format(name="renamed", step=1))
    return [], "--force step"


def relative_prefix(folder):
    return ["--prefix", "udfs"], "--prefix takes an absolute path"


@pytest.mark.parametrize(
    "fault",
    [broken_library, absent_package, import_from_outside, removed_function, relative_prefix],
)
def test_bad_input_changes_nothing(udfs, tmp_path, fault):
    before = snapshot(udfs)
    words, message = fault(tmp_path)
    result = bundle(tmp_path, "step.py", *words, "--output", udfs)
    assert result.returncode == 2 and message in last_line(result), result.stderr
    assert snapshot(udfs) == before


def test_a_server_that_cannot_be_reached_changes_nothing(first, tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        words = ["--output", tmp_path / "udfs", "--server", f"127.0.0.1:{closed.getsockname()[1]}"]
        result = bundle(first[0], "step.py", *words, env={"CHUDF_VENV": str(VENV)})
    assert result.returncode == 2 and "cannot use the server" in last_line(result)
    assert not os.listdir(tmp_path)


def test_a_project_runs_from_a_bundle(udfs, tmp_path):
    texts = {
        "pyproject.toml": "[project]\nname = 'shop'\n[tool.chudf]\nfunctions = ['shop.text']\n",
        "src/shop/__init__.py": "MARK = '!'",
        "src/shop/text.py": (
            "from collections.abc import Iterator\nfrom chudf import udf\nfrom . import MARK\n"
            "@udf(format='TSV', compile='require')\ndef loud(s: str) -> str: return s + MARK\n"
            "@udf(mode='table')\ndef twice(s: str) -> Iterator[str]: yield from (s, s)\n"
        ),
    }
    for name, text in texts.items():
        (tmp_path / "shop" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "shop" / name).write_text(text)
    succeed(bundle(tmp_path, "shop", "--output", udfs))
    shutil.rmtree(tmp_path / "shop")
    sandbox.write_wrappers(udfs, tmp_path / "bare")
    launcher = tmp_path / "bare/shop.py"
    assert subprocess.check_output([launcher, "loud"], input=b"1\na\n") == b"a!\n"
    assert subprocess.check_output([launcher, "twice", "--format=TSV"], input=b"a\n") == b"a\na\n"


def test_a_folder_that_is_not_ours(udfs, tmp_path):
    (tmp_path / "theirs").mkdir()
    (tmp_path / "theirs/clickhouse.xml").write_text("<clickhouse/>")
    for output in ("theirs", ".", "step.py"):
        result = bundle(tmp_path, "step.py", "--output", output)
        assert result.returncode == 2 and "is not a bundle" in last_line(result)
    assert os.listdir(tmp_path / "theirs") == ["clickhouse.xml"]
    folders = ["--config-dir", udfs, "--scripts-dir", udfs / "scripts"]
    assert "use `chudf bundle`" in last_line(chudf("install", tmp_path / "step.py", *folders))


def test_a_full_disk_leaves_nothing(first, tmp_path):
    small = ["bwrap", "--dev-bind", "/", "/", "--size", str(8 << 20), "--tmpfs", tmp_path]
    script = f"{BINARY} bundle step.py --output {tmp_path}/new/udfs; echo $?; ls -A {tmp_path}"
    result = subprocess.run([*small, "sh", "-c", script], cwd=first[0], capture_output=True)
    assert result.stdout == b"2\n" and b"No space left on device; free some" in result.stderr
