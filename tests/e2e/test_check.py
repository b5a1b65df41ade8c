"""chudf check names each fault and its fix."""

import re
import subprocess
import tempfile
from pathlib import Path

import pytest
from engine import Engine
from harness import BINARY, ECHO, VENV, chudf, write_function


def findings(*words, status):
    result = chudf("check", *words)
    assert result.returncode == status, result.stdout.decode() + result.stderr
    return result.stdout.decode()


def test_a_good_function_is_not_called(tmp_path):
    source = f"def f(): open({str(tmp_path / 'called')!r}, 'w')"
    paths = [
        write_function(tmp_path, source, [], "UInt8", pool=False),
        write_function(tmp_path, ECHO, ["UInt8"], "UInt8", name="g"),
        write_function(tmp_path, ECHO, ["String"], "LowCardinality(String)", name="h"),
    ]
    assert findings(*paths, status=0) == "3 functions checked: 0 errors, 0 warnings\n"
    assert not (tmp_path / "called").exists()


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        ("import absent_module", {}, "No module named 'absent_module'"),
        ("def f(a, b): ...", {}, "takes 2 arguments (a, b), but 1 is declared"),
        (ECHO, {"python": {"mdoe": "row"}}, "did you mean <mode>"),
        (ECHO, {"python": {"venv": "absent"}}, "-m venv"),
        (ECHO, {"python": {"version": "3.99"}}, "make install-versioned PYTHON=python3.99"),
        (
            "def f(x): yield x",
            {"python": {"mode": "table"}},
            ":1: f: a table function cannot run in a pool; use the type executable\n",
        ),
        (ECHO, {"chunk_header": False}, "send_chunk_header"),
        (ECHO, {"format": " Native "}, "white space around the text of <format>"),
        (ECHO, {"command": "absent-program run"}, "give its full path"),
        (ECHO, {"execute_direct": 1, "command": "chudf run x"}, "<execute_direct>0"),
        (ECHO, {"execute_direct": 1, "command": "f.py"}, "chmod +x"),
        (ECHO, {"name": "length", "python": {"venv": VENV}}, "already has a function"),
    ],
)
def test_errors(tmp_path, source, options, message):
    path = write_function(tmp_path, source, ["UInt8"], "UInt8", **options)
    assert message in findings(path, "--scripts-dir", tmp_path, status=1)


@pytest.mark.parametrize(
    ("type", "options", "message"),
    [
        ("UInt8", {"format": "RowBinary"}, "do not cast arguments"),
        ("Array(DateTime)", {"format": "tsv"}, "without their zone"),
        ("Nullable(Float32)", {"format": "JSONEachRow"}, "NaN"),
        ("UInt8", {"format": "Native"}, "clickhouse-connect and clickhouse-go; for those, use Row"),
        ("UInt8", {"stderr_reaction": "none"}, "set it to log_last"),
        ("UInt8", {"check_exit_code": "false"}, "set it to 1"),
    ],
)
def test_warnings(tmp_path, type, options, message):
    output = findings(write_function(tmp_path, ECHO, [type], type, **options), status=0)
    assert message in output and "0 errors, 1 warning\n" in output


@pytest.mark.parametrize(
    ("first_line", "message"),
    [
        ("", "has no #! line"),
        (f"#!{BINARY}\r", "CRLF"),
        (f"\ufeff#!{BINARY}", "byte order mark"),
        ("#!/usr/bin/env python3", "plain Python"),
        ("#!/absent/chudf", "cannot be found"),
    ],
)
def test_first_lines(tmp_path, first_line, message):
    path = write_function(tmp_path, "", ["UInt8"], "UInt8", execute_direct=1, command="f.py")
    (tmp_path / "f.py").write_bytes(f"{first_line}\n{ECHO}".encode())
    (tmp_path / "f.py").chmod(0o755)
    assert message in findings(path, "--scripts-dir", tmp_path, status=1)


def test_a_general_link_and_a_descriptor_out_of_reach(tmp_path):
    path = write_function(tmp_path, ECHO, ["UInt8"], "UInt8", execute_direct=1, command="f.py")
    scripts = tmp_path / "scripts"
    scripts.mkdir()
    (scripts / "f.py").write_text(f"#!{BINARY}\n")
    (scripts / "f.py").chmod(0o755)
    (scripts / "python").symlink_to(BINARY)
    output = findings(path, "--scripts-dir", scripts, status=0)
    assert f"{scripts}/python is the chudf binary" in output
    assert "will not find this descriptor" in output


def test_what_another_user_cannot_read(tmp_path):
    tmp_path.chmod(0o700)
    path = write_function(tmp_path, ECHO, ["UInt8"], "UInt8")
    assert f"user nobody cannot read {path}; move it out of" in findings(
        path, "--user=nobody", status=1
    )
    result = chudf("check", path, env={"CHUDF_USER": "nobody"})
    assert f"user nobody cannot read {path}".encode() in result.stdout


def test_every_target_is_reported(tmp_path):
    (tmp_path / "a_function.xml").write_text("<functions>\n<function>")
    (tmp_path / "b.py").write_text("def f(x: int, *, k: int) -> int: ...")
    write_function(tmp_path, ECHO, ["UInt8"], "UInt8")
    (tmp_path / "copy_function.xml").write_bytes((tmp_path / "f_function.xml").read_bytes())
    output = findings(tmp_path / "b.py", *tmp_path.glob("*.xml"), status=1)
    assert "a_function.xml:2: invalid XML" in output
    assert "Python restarts for each block" in output
    assert output.count("has the same name") == 1


def test_a_venv_that_another_user_cannot_read():
    # Not tmp_path, whose parents are private.
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder).resolve()
        venv = home / "venv"
        subprocess.run([VENV / "bin/python", "-m", "venv", "--without-pip", venv], check=True)
        (next(venv.glob("lib/*/site-packages")) / "dependency.py").touch(0o600)
        (home / "f.py").write_text("import dependency\ndef f(x: int) -> int: return x")
        words = [home / "f.py", "--venv", venv, "--user=nobody"]
        assert f"the venv {venv}; create one outside {home}," in findings(*words, status=1)
        home.chmod(0o755)
        assert f"run `chmod -R a+rX {venv}`" in findings(*words, status=1)


def test_check_refuses_the_elements_that_the_engine_refuses(tmp_path):
    numbers = ["1", "1 ", " 1", "many", "1.5", "-1", "", "0x10", str(2**64)]
    cases = [
        *(("pool_size", text) for text in numbers),
        *(("check_exit_code", text) for text in ["On", " true", "1\n", "maybe", "0x1", "-1"]),
        ("send_chunk_header", " 1 "),
        ("deterministic", "true "),
        ("max_command_execution_time", "1.5"),
        ("command_termination_timeout", "10s"),
        ("command_read_timeout", "\n  5000\n"),
        ("lifetime", "never"),
        ("stderr_reaction", " log"),
    ]
    paths = [
        write_function(tmp_path, ECHO, ["UInt8"], "UInt8", name=f"u{number}", **{tag: text})
        for number, (tag, text) in enumerate(cases)
    ]
    engine = Engine(tmp_path)
    try:
        statuses = dict(engine.rows("SELECT name, load_status FROM system.user_defined_functions"))
    finally:
        engine.close()
    refused = re.findall(r"(?m)^error: \S+/(u\d+)_function.xml", findings(*paths, status=1))
    assert set(refused) == {name for name, status in statuses.items() if status != "Success"}
