"""chudf-driver, called as the server calls it. The embedded engine loads no drivers."""

import subprocess
from xml.etree import ElementTree

import pytest
from harness import BINARY

DRIVER = BINARY.with_name("chudf-driver")


def create(folder, body, *options):
    declared = ["--name", "made", "--return", "Nullable(UInt64)", "--args", "a UInt8, b String"]
    command = ["/usr/bin/env", "-C", folder, DRIVER, *declared, *options]
    return subprocess.run(command, input=body.encode(), capture_output=True)


def test_the_printed_descriptor_runs(engine, tmp_path):
    body = "\r\n    print('loading')\r\n    def any_name(a, b):\r\n        return a // len(b)\r\n"
    result = create(tmp_path, body, "--on_error", "NULL", "--deterministic", "true", "--cache", "9")
    assert result.returncode == 0, result.stderr
    # The server resolves the command in the work folder; this engine has only user_scripts.
    program = ElementTree.fromstring(result.stdout).findtext("function/command").split()[0]
    (engine.folder / program).symlink_to(tmp_path / program)
    descriptor = engine.folder / "made_function.xml"
    descriptor.write_bytes(result.stdout)
    try:
        engine.reload("made")
        assert engine.rows("SELECT made(200, arrayJoin(['ab', '']))") == [[100], [None]]
    finally:
        descriptor.unlink()
        (engine.folder / program).unlink()
        engine.reload()


@pytest.mark.parametrize(
    ("body", "options", "message"),
    [
        ("\ndef made(a, b:", [], "line 2"),
        ("def made(a): ...", [], "takes 1 argument (a), but 2 are declared"),
        ("", [], "defines no function"),
        ("def made(a, b): ...", ["--mode", "fast"], "mode must be"),
        ("def made(a, b): ...", ["--file", "other.py"], "has no option file"),
        ("def made(a, b): ...", ["--cache", "5"], "cache needs a deterministic"),
        ("def made(a, b): ...", ["--format", "CSV"], "unsupported format"),
    ],
)
def test_mistakes_fail_at_create(tmp_path, body, options, message):
    result = create(tmp_path, body, *options)
    assert result.returncode != 0 and result.stdout == b""
    assert message in result.stderr.decode()


def test_the_driver_file_names_this_driver():
    driver = ElementTree.fromstring(subprocess.check_output([DRIVER, "--driver-file"]))[0]
    assert driver.findtext("name") == "Python"
    assert DRIVER.samefile(driver.findtext("create_command"))
    assert driver.find("engine_arguments/venv") is not None
