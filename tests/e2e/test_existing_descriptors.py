"""Descriptors of hand-written scripts, which work once the script's first line names chudf."""

import subprocess

import pytest
from engine import EngineError
from harness import BINARY, chudf, elements, output

TWICE = "def twice(n): return 2 * n"


def function(name, command, *, argument="UInt64", argument_name=None, python=None, **more):
    head = {"name": name, "type": "executable", "return_type": "String", "format": "TabSeparated"}
    return (
        f"<function>{elements({**head, 'command': command, **more})}"
        f"<argument>{elements({'type': argument, 'name': argument_name})}</argument>"
        f"{f'<python>{elements(python)}</python>' if python else ''}</function>\n"
    )


def write(folder, script, source, *functions):
    (folder / script).write_text(f"#!{BINARY}\n{source}\n")
    (folder / script).chmod(0o755)
    path = folder / "existing_function.xml"
    path.write_text(f"<functions>\n{''.join(functions)}</functions>")
    return path


@pytest.fixture
def serve(engine):
    def serve(script, source, *functions):
        path = write(engine.folder, script, source, *functions)
        engine.reload()
        return path

    yield serve
    (engine.folder / "existing_function.xml").unlink()
    engine.reload()


def test_functions_that_share_a_command_all_work(engine, serve):
    path = serve(
        "shared.py",
        "def label(n): return f'key {n}'",
        function("plain", "shared.py"),
        function("pooled", "shared.py", type="executable_pool", argument_name="n", return_name="r"),
        function("by_shell", f"exec {engine.folder}/shared.py 2>/dev/null", execute_direct=0),
    )
    assert engine.rows("SELECT plain(1), pooled(2), by_shell(3)") == [["key 1", "key 2", "key 3"]]
    assert output(chudf("check", path)) == b"3 functions checked: 0 errors, 0 warnings\n"


@pytest.mark.parametrize(
    ("source", "first", "second", "difference"),
    [
        (TWICE, {}, {"argument": "Int8"}, "types"),
        (TWICE, {}, {"format": "CSV"}, "format"),
        (TWICE, {}, {"send_chunk_header": 1}, "chunk header"),
        (
            TWICE,
            {"format": "NDJSON"},
            {"format": "JSONEachRow", "return_name": "r"},
            "column names",
        ),
        (TWICE, {}, {"python": {"on_error": "default"}}, "<python> elements"),
        ("def a(n): pass\ndef b(n): pass", {}, {}, "Python function"),
    ],
)
def test_those_that_differ_are_refused(tmp_path, source, first, second, difference):
    path = write(
        tmp_path, "s.py", source, function("a", "s.py", **first), function("b", "s.py", **second)
    )
    worker = subprocess.run([tmp_path / "s.py"], input="1\n", capture_output=True, text=True)
    message = f"differ in their {difference}; end each command with its function's name"
    assert (worker.returncode, worker.stdout) == (2, "") and message in worker.stderr
    assert chudf("check", path).stdout.decode().count(message) == 2


def test_a_copied_run_command_must_keep_its_types(engine, serve):
    command = f"exec {BINARY} run {engine.folder}/existing_function.xml original"
    original = function("original", command, execute_direct=0, python={"file": "copied.py"})
    source = "def original(n): return str(n)\ndef other(): pass"
    serve("copied.py", source, original, function("copy", command, execute_direct=0))
    assert engine.text("SELECT copy(7)") == "7"
    serve(
        "copied.py", source, original, function("copy", command, execute_direct=0, argument="Date")
    )
    with pytest.raises(EngineError, match="copy has the same command as original"):
        engine.query("SELECT copy(today())")


def test_a_script_without_a_suffix_gets_its_own_words(engine, serve):
    words = "--mode=up --format json shown --k={k:UInt8} --format TSV -v"
    path = serve(
        "tool",
        "import sys\nWORDS = sys.argv[1:]\ndef show(n, k): return ' '.join([*WORDS, str(k)])",
        function("shown", f"tool {words}"),
        function("other", "tool --format CSV --help {k:UInt8}"),
    )
    assert engine.rows("SELECT shown(5)(1), other(6)(1)") == [
        ["--mode=up --format json -v 5", "--format CSV --help 6"]
    ]
    called = chudf("call", path, "shown", "--param", "k=5", "--", "1")
    assert output(called) == b"'--mode=up --format json -v 5'\n"
    assert b"0 errors" in output(chudf("check", path))


def test_a_script_without_a_suffix_is_a_target(tmp_path):
    write(tmp_path, "tool", "def twice(n: int) -> int: return 2 * n")
    assert output(chudf("call", "tool", "--", "4", cwd=tmp_path)) == b"8\n"
    assert b"<name>twice</name>" in output(chudf("describe", "tool", cwd=tmp_path))
    assert b"1 function checked: 0 errors" in output(chudf("check", "tool", cwd=tmp_path))
