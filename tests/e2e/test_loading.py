"""How the worker finds the user's code, and what that code can count on."""

import os
import subprocess

import pytest
from harness import BINARY, chudf, last_line, write_function

TYPES = ("--arguments", "UInt8", "--returns", "UInt8")


def descriptor(folder, source="", **python):
    return write_function(
        folder, source, ["UInt8"], "UInt8", format="RowBinary", pool=False, python=python
    )


def test_an_inline_script_is_dedented(tmp_path):
    path = descriptor(tmp_path, file=None, script="\n    def f(n):\n        return 6 // n\n")
    result = chudf("run", path, input=b"\2\0")
    assert result.stdout == b"\3"
    assert 'f_function.xml", line 3, in f' in result.stderr


def test_a_module_and_its_entry(tmp_path):
    path = descriptor(tmp_path, file=None, module="math", entry="factorial")
    assert chudf("run", path, input=b"\4").stdout == bytes([24])


def test_the_only_public_function_imports_its_neighbour_and_is_not_main(tmp_path):
    (tmp_path / "neighbour.py").write_text("def twice(n): return 2 * n")
    source = """
        from neighbour import twice
        def _hidden(): pass
        def anything(n): return twice(n)
        if __name__ == "__main__":
            raise SystemExit("ran")
    """
    assert (
        chudf("run", descriptor(tmp_path, source, entry=None), input=b"\4", cwd="/").stdout
        == b"\x08"
    )


@pytest.mark.parametrize(
    "text", ["\ufeffdef f(n):\r\n    return n + len('é')\r\n", "\n\ndef f(n):\n\treturn n + 1"]
)
def test_source_as_editors_save_it(tmp_path, text):
    (tmp_path / "f.py").write_bytes(text.encode())
    assert chudf("run", tmp_path / "f.py", *TYPES, input=b"\1").stdout == b"\2"


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("def a(n): pass\ndef b(n): pass", "set <entry> to one of: a, b"),
        ("x = 1", "defines no function"),
        ("import sys\ndef g(n): return n\nfor line in sys.stdin: print(g(line))", "def f(value)"),
        (
            "import sys\ndef main():\n  sys.stdin.read()\nif __name__ == '__main__': main()",
            "reads stdin",
        ),
        ("from chudf import udf\n@udf(cache=5)\ndef f(n): pass", "cache needs a deterministic"),
        (
            "from chudf import udf\n@udf(on_null='null')\ndef f(n): pass",
            "needs a Nullable return type",
        ),
    ],
)
def test_code_that_cannot_serve(tmp_path, source, message):
    result = chudf("run", descriptor(tmp_path, source, entry=None))
    assert result.returncode == 2
    assert message in last_line(result)


def test_the_descriptor_wins_over_the_decorator(tmp_path):
    source = "from chudf import udf\n@udf(on_error='default')\ndef f(n): return 1 // n"
    assert chudf("run", descriptor(tmp_path, source), input=b"\0").stdout == b"\0"
    assert chudf("run", descriptor(tmp_path, source, on_error="raise"), input=b"\0").returncode == 1


def test_globals_last_and_unclosed_files_are_flushed(tmp_path):
    source = """
        import os, threading, time
        log = open(os.environ["LOG"], "w")
        threading.Thread(target=time.sleep, args=[600]).start()
        def f(n):
            return log.write(f"{n},")
    """
    result = chudf(
        "run", descriptor(tmp_path, source), input=b"\1\2", env={"LOG": str(tmp_path / "log")}
    )
    assert (result.returncode, result.stderr) == (0, "")
    assert (tmp_path / "log").read_text() == "1,2,"


def test_a_file_that_imports_nothing_is_flushed_too(tmp_path):
    source = "log = open(__file__ + '.log', 'w')\n"
    source += "def f(n): return print(n, end='') or log.write('x')"
    result = chudf("run", descriptor(tmp_path, source), input=b"\1\2")
    assert (result.returncode, result.stderr) == (0, "12")
    assert (tmp_path / "f.py.log").read_text() == "xx"


def test_a_script_runs_through_a_link_with_an_empty_environment(tmp_path):
    script = tmp_path / "real" / "double.py"
    script.parent.mkdir()
    script.write_text(
        f"#!{BINARY}\nfrom chudf import UInt8, udf\n"
        "@udf\ndef double(n: UInt8) -> UInt8: return 2 * n\ndef other(n: int) -> int: pass"
    )
    script.chmod(0o755)
    link = tmp_path / "link.py"
    link.symlink_to(script)

    def run(*words):
        return subprocess.run([link, *words], input=b"\4", capture_output=True, env={}, cwd="/")

    assert run().stdout == run("", "double", "", "--format", "rowbinary").stdout == b"\x08"
    for words in (["other"], ["os.system"], ["double", "--returns", "String"], ["--param", "x=1"]):
        assert run(*words).returncode == 2


def test_pythonpath_is_honoured_and_pythonhome_is_not(tmp_path):
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib/elsewhere.py").write_text("def f(n): return n + 1")
    path = descriptor(tmp_path, "from elsewhere import f")
    environment = {"PYTHONPATH": f"{os.pathsep}{tmp_path}/lib", "PYTHONHOME": "/nonexistent"}
    assert chudf("run", path, input=b"\1", env=environment).stdout == b"\2"


def test_help_version_and_a_mistyped_command():
    assert b"install FILE.py" in chudf("--help").stdout
    assert b"--input-format" in chudf("run", "--help").stdout
    assert b"CPython 3." in chudf("--version").stdout
    result = chudf("instal")
    assert (result.returncode, last_line(result)) == (
        2,
        "chudf: unknown command instal; did you mean install?",
    )


@pytest.mark.parametrize("python", [{}, {"concurrency": 2}])
def test_each_call_gets_its_parameters_unchanged(tmp_path, python):
    path = tmp_path / "grow.py"
    path.write_text(
        f"from chudf import udf\n@udf(**{python})\n"
        "def f(n: int, *, flat: list[int], deep: dict[str, list[int]]) -> str:\n"
        "    flat.append(n); deep['a'].append(n); return f'{flat} {deep[chr(97)]}'"
    )
    words = ["--format", "TSV", "--param", "flat=[0]", "--param", "deep={'a':[]}"]
    assert chudf("run", path, *words, input=b"1\n2\n").stdout == b"[0, 1] [1]\n[0, 2] [2]\n"
