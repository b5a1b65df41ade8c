"""make install and pip install, used from outside the checkout."""

import os
import subprocess
import sys

import pytest
from engine import ROOT
from harness import BINARY, SERVER_USER, VENV

TOTAL = """\
from chudf import UInt64, udf

@udf
def total(xs: list[UInt64]) -> UInt64:
    return sum(xs)
"""

SESSION = """\
import chudf

def twice(n: int) -> int:
    return 2 * n

with chudf.connect(["packaged.py", twice]) as db:
    print(db.sql("SELECT twice(total([1, 2]))").rows())
"""

# What a function's file may import at its top.
IMPORTS = """\
from chudf import *
import packaged, yql
from yql.typing import Int32, Struct
print(packaged.total([1, 2]), Struct["it's": Int32], Tagged("Int8", 1).value, yql.TList)
"""
IMPORTED = b"3 Struct<'it\\'s':Int32> 1 <class 'list'>\n"

# Unoptimised, for the suite's time, and free of the variables of the make that runs the suite.
BUILD_ENVIRONMENT = {"PATH": os.environ["PATH"], "CFLAGS": "-O0"}


def run(*command, **options):
    result = subprocess.run(command, capture_output=True, **options)
    assert result.returncode == 0, (result.stdout + result.stderr).decode()
    return result.stdout


def assert_serves_the_engine(programs, oracle, folder):
    (folder / "packaged.py").write_text(TOTAL)
    place = ["packaged.py", "--config-dir", oracle.folder, "--scripts-dir", oracle.folder]
    rows = oracle.query("SELECT [1, 2, 3]::Array(UInt64)", "RowBinary")
    answer = run(programs / "chudf", "run", folder / "packaged.py", input=rows, env={}, cwd="/")
    assert answer == oracle.query("SELECT 6::UInt64", "RowBinary")
    run(programs / "chudf", "install", *place, "--user", SERVER_USER, env={}, cwd=folder)
    try:
        oracle.reload()
        assert oracle.text("SELECT total([4, 5])") == "9"
    finally:
        run(programs / "chudf", "uninstall", *place)
        oracle.reload()
    assert f"{programs}/chudf-driver".encode() in run(programs / "chudf-driver", "--driver-file")


def test_make_install(oracle, tmp_path):
    # -o: install what the suite is testing, and rebuild nothing under it.
    build = BINARY.parent
    make = ["make", "-C", ROOT, f"BUILD={build}", "-o", BINARY, "-o", build / "python.mk"]
    make += [f"DESTDIR={tmp_path}", "PREFIX=/opt/x"]
    run(*make, "install", env=BUILD_ENVIRONMENT)
    prefix = tmp_path / "opt/x"
    assert ">/opt/x/bin/chudf-driver<" in (prefix / "share/chudf/python_driver.xml").read_text()
    assert_serves_the_engine(prefix / "bin", oracle, tmp_path)
    [packages] = prefix.glob("lib/*/site-packages")
    plain = {"PYTHONPATH": str(packages)}
    assert run(VENV / "bin/python", "-c", IMPORTS, cwd=tmp_path, env=plain) == IMPORTED
    run(*make, "uninstall", env=BUILD_ENVIRONMENT)
    assert not [path for path in prefix.rglob("*") if not path.is_dir()]


@pytest.mark.long
def test_pip_install_from_an_sdist(oracle, tmp_path):
    run(sys.executable, "-m", "build", "--sdist", "--no-isolation", "--outdir", tmp_path, ROOT)
    venv = tmp_path / "venv"
    run(VENV / "bin/python", "-m", "venv", "--without-pip", venv)
    pip = [VENV / "bin/python", "-m", "pip", "--python", venv / "bin/python", "install"]
    kept = {name: value for name, value in os.environ.items() if not name.startswith("MAKE")}
    run(*pip, "--no-cache-dir", *tmp_path.glob("*.tar.gz"), env={**kept, **BUILD_ENVIRONMENT})
    assert_serves_the_engine(venv / "bin", oracle, tmp_path)

    assert run(venv / "bin/chudf", "compile", "packaged.py", cwd=tmp_path) == b"total: compiled\n"

    assert run(venv / "bin/python", "-c", IMPORTS, cwd=tmp_path) == IMPORTED
    [marker] = venv.glob("lib/*/site-packages/chudf/py.typed")

    # This stands in for the `sql` extra, which is large.
    [packages] = VENV.glob("lib/*/site-packages")
    (marker.parent.parent / "extra.pth").write_text(str(packages))
    assert run(venv / "bin/python", "-c", SESSION, cwd=tmp_path, env={}) == b"[(6,)]\n"
