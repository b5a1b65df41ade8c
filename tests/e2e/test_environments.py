"""Which Python and which packages a function gets."""

import shutil
import subprocess

import pytest
from harness import BINARY, VENV, chudf, last_line, write_function

WHERE = "import sys, marker\ndef f(x): return marker.TEXT"


@pytest.fixture
def venv(tmp_path):
    folder = tmp_path / "my venv"
    subprocess.run([VENV / "bin/python", "-m", "venv", "--without-pip", folder], check=True)
    (next(folder.glob("lib/*/site-packages")) / "marker.py").write_text("TEXT = 'ok'")
    return folder


def function(folder, **python):
    return write_function(folder, WHERE, ["UInt8"], "String", format="RowBinary", python=python)


def run(binary, path):
    return subprocess.run([binary, "run", path], input=b"1\n\0", capture_output=True, env={})


def test_the_descriptors_venv(tmp_path, venv):
    assert run(BINARY, function(tmp_path, venv=venv.name)).stdout == b"\2ok"


def test_the_venv_that_holds_the_binary(tmp_path, venv):
    assert run(shutil.copy(BINARY, venv / "bin"), function(tmp_path)).stdout == b"\2ok"
    assert b"No module named 'marker'" in run(BINARY, function(tmp_path)).stderr


def test_another_version_goes_to_its_binary(tmp_path, venv):
    binary = shutil.copy(BINARY, tmp_path)
    (venv / "pyvenv.cfg").write_text("home = /absent\r\nversion_info = 3.99.1\r\n")
    path = function(tmp_path, venv=venv)
    assert b"make install-versioned PYTHON=python3.99" in run(binary, path).stderr
    other = tmp_path / "chudf-3.99"
    other.symlink_to(binary)
    assert b"it is this binary" in run(binary, path).stderr
    other.unlink()
    other.write_text('#!/bin/sh\necho "$@"')
    other.chmod(0o755)
    assert run(binary, path).stdout == f"run {path}\n".encode()


def test_wrong_venvs(tmp_path, venv):
    def refusal(**python):
        result = chudf("run", function(tmp_path, **python))
        assert result.returncode == 2
        return last_line(result)

    assert "no pyvenv.cfg; create one" in refusal(venv=tmp_path)
    assert "drop the version" in refusal(venv=venv, version="3.99")
    (venv / "bin/python").unlink()
    assert "create the venv again" in refusal(venv=venv)


def test_a_copied_python_counts_as_its_home(tmp_path, venv):
    python = venv / "bin/python"
    original = python.resolve()
    python.unlink()
    shutil.copy(original, python)
    assert run(BINARY, function(tmp_path, venv=venv)).stdout == b"\2ok"
    with (venv / "pyvenv.cfg").open("a") as settings:
        settings.write("home = /other/bin\n")
    assert b"is of the Python in /other/bin" in run(BINARY, function(tmp_path, venv=venv)).stderr
