"""`#!` scripts whose surroundings are missing, or change under them."""

import itertools
import shutil
import textwrap

import pytest
from engine import EngineError
from harness import BINARY, ECHO, TYPED

numbers = itertools.count()
DIVIDES = "from chudf import udf\n@udf\ndef f(n: int) -> int: return 1 // n"


@pytest.fixture
def lone(engine, define):
    """Defines a function whose script lies where it cannot find the descriptor."""

    def lone(source, words="", **options):
        script = engine.folder / f"lone/s{next(numbers)}.py"
        script.parent.mkdir(exist_ok=True)
        script.write_text(f"#!{BINARY}\n{source}")
        script.chmod(0o755)
        command = f"lone/{script.name} {words}"
        return define("", ["Int64"], "Int64", execute_direct=1, command=command, **options)

    return lone


@pytest.mark.each_engine
@pytest.mark.parametrize("pool", [False, True])
@pytest.mark.parametrize("format", ["RowBinary", TYPED])
def test_a_missing_import_shows_its_traceback(engine, lone, format, pool):
    for words in ("", f"--format {format}"):
        f = lone("import absent_module", words, format=format, pool=pool)
        with pytest.raises(EngineError, match=r"(?s)import absent_module.*ModuleNotFoundError"):
            engine.query(f"SELECT {f}(1::Int64)")


@pytest.mark.parametrize("pool", [False, True])
def test_a_failed_row_shows_its_traceback(engine, lone, pool):
    f = lone(DIVIDES, format="RowBinary", pool=pool, chunk_header=False)
    assert engine.text(f"SELECT {f}(1::Int64)") == "1"
    with pytest.raises(EngineError, match=r"(?s)return 1 // n.*ZeroDivisionError"):
        engine.query(f"SELECT {f}(0::Int64)")


@pytest.mark.parametrize(
    ("source", "reaction"),
    [("import absent_module", "none"), ("import absent\nmode = 'table'", None), (DIVIDES, "none")],
)
def test_a_pool_never_takes_a_break_for_a_row(engine, lone, source, reaction):
    options = {"stderr_reaction": reaction, "command_read_timeout": 1000, "chunk_header": False}
    f = lone(source, format="RowBinary", **options)
    with pytest.raises(EngineError):
        engine.query(f"SELECT {f}(0)")


def test_a_missing_descriptor_is_named(engine, define):
    f = define(ECHO, ["UInt8"], "UInt8", command=f"exec {BINARY} run -- /absent/descriptor.xml f")
    with pytest.raises(EngineError, match=r"/absent/descriptor\.xml"):
        engine.query(f"SELECT {f}(1)")


def test_a_warm_worker_follows_a_config_map(engine, define):
    source = """
        import os
        from pathlib import Path
        def f(n):
            late = __import__("late").WORD if n else ""
            return os.getpid(), (Path(__file__).parent / "data.txt").read_text() + late
    """
    mount = engine.folder / "config_map"

    def update(version):
        """As the kubelet does."""
        folder = mount / f"..{version}"
        folder.mkdir(parents=True)
        (folder / "mapped.py").write_text(f"#!{BINARY}\n{textwrap.dedent(source)}")
        (folder / "mapped.py").chmod(0o755)
        (folder / "data.txt").write_text(version)
        (folder / "late.py").write_text(f"WORD = ' {version}'")
        (mount / "..data_tmp").symlink_to(folder.name)
        (mount / "..data_tmp").rename(mount / "..data")

    update("old")
    for name in ("mapped.py", "data.txt", "late.py"):
        (mount / name).symlink_to(f"..data/{name}")
    (engine.folder / "mapped.py").symlink_to("config_map/mapped.py")
    options = {"execute_direct": 1, "command": "mapped.py", "python": {"file": None}}
    f = define("", ["UInt8"], "Tuple(UInt32, String)", pool_size=1, **options)
    [[[pid, before]]] = engine.rows(f"SELECT {f}(0)")
    update("new")
    shutil.rmtree(mount / "..old")
    assert (before, engine.rows(f"SELECT {f}(1)")) == ("old", [[[pid, "new new"]]])


@pytest.mark.parametrize("word", ["{:UInt64}", "{a-b:UInt64}", '{"a":1}', "{é:Nothing}"])
def test_braces_that_hold_no_parameter_are_plain_text(engine, define, word):
    script = engine.folder / f"braces{next(numbers)}.py"
    script.write_text(f"#!{BINARY}\nimport sys\ndef f(n): return sys.argv[1]")
    script.chmod(0o755)
    options = {"execute_direct": 1, "python": {"file": None}}
    braced = define("", ["UInt8"], "String", command=f"{script.name} {word}", **options)
    plain = define("", ["UInt8"], "String", command=f"{script.name} 7", **options)
    assert engine.rows(f"SELECT {braced}(1), {plain}(1)") == [[word, "7"]]
