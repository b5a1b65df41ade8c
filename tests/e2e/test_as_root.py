"""Under sudo, code that the server's user could have changed runs as that user."""

import os
import pwd
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
from harness import VENV, chudf, last_line, write_function

pytestmark = [
    pytest.mark.skipif(os.geteuid() != 0, reason="only root can become another user"),
    pytest.mark.skipif(
        not all(each.stat().st_mode & 0o001 for each in (VENV / "bin/python").resolve().parents),
        reason="another user cannot reach this Python",
    ),
]

SERVER = pwd.getpwnam("nobody").pw_uid
AS_SERVER = {"CHUDF_USER": "nobody"}
WHO = "import os\nWHO = os.getresuid()\n"


@pytest.fixture
def folder():
    # Not tmp_path, whose parents are private.
    with tempfile.TemporaryDirectory() as name:
        os.chmod(name, 0o755)
        yield Path(name)


def own(path):
    shutil.chown(path, "nobody")


def link_through_own_folder(folder):
    (folder / "theirs").mkdir()
    own(folder / "theirs")
    (folder / "helper.py").rename(folder / "real.py")
    (folder / "theirs/link").symlink_to("../real.py")
    (folder / "helper.py").symlink_to("theirs/link")


def own_venv_hook(folder):
    subprocess.run([VENV / "bin/python", "-m", "venv", "--without-pip", folder / "v"], check=True)
    hook = next(folder.glob("v/lib/*/site-packages")) / "hook.pth"
    hook.write_text("import os; os.getuid() or os._exit(9)\n")
    own(hook)
    return {"CHUDF_VENV": str(folder / "v")}


CHANGES = {
    "nothing": lambda folder: None,
    "folder": own,
    "descriptor": lambda folder: own(folder / "f_function.xml"),
    "code": lambda folder: own(folder / "f.py"),
    "import": lambda folder: (folder / "helper.py").chmod(0o666),
    "data": lambda folder: own(folder / "model"),
    "link": link_through_own_folder,
    "venv": own_venv_hook,
}


@pytest.mark.parametrize("changeable", CHANGES)
def test_a_replay_runs_as_whoever_could_change_it(folder, changeable):
    (folder / "helper.py").write_text(f"open({str(folder / 'model')!r}).read()\n{WHO}")
    (folder / "model").touch()
    source = "from helper import WHO\ndef f(x): return WHO"
    path = write_function(folder, source, ["UInt8"], "Array(UInt32)")
    environment = CHANGES[changeable](folder) or {}
    result = chudf("call", path, "--", 1, env={**AS_SERVER, **environment})
    user = 0 if changeable == "nothing" else SERVER
    assert result.stdout.decode() == f"[{user},{user},{user}]\n", result.stderr


def test_check_reads_private_folders_and_imports_as_their_owner(folder):
    private = folder / "config"
    private.mkdir(0o700)
    source = f"{WHO}open({str(private / 'imports')!r}, 'a').write(str(WHO[0]) + ' ')\ndef f(x): ..."
    path = write_function(private, source, ["UInt8"], "UInt8")
    own(private)
    result = chudf("check", path, "--user", "nobody")
    assert b"1 function checked" in result.stdout
    assert set((private / "imports").read_text().split()) == {str(SERVER)}


def test_root_installs_no_dependency_that_the_server_could_have_named(folder):
    path = folder / "f.py"
    path.write_text('# /// script\n# dependencies = ["absent"]\n# ///\nimport absent\n')
    own(path)
    offline = {"PIP_NO_INDEX": "1", "XDG_CACHE_HOME": str(folder / "cache")}
    result = chudf("call", path, env={**AS_SERVER, **offline})
    assert "root will not install its dependencies" in last_line(result)
