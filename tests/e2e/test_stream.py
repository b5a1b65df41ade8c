"""`chudf stream`, in the shell and in the engine."""

import os
import shlex
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from engine import ROOT, EngineError
from harness import BINARY, BINARY_FORMATS, CHECKED, chudf, last_line, wait_until

NUMBERS = "SELECT toString(number) FROM numbers(300000)"


def rows(*values):
    return b"".join(bytes([len(value)]) + value for value in values)


def shell(script):
    return ["--inline", f"#!/bin/sh\n{script}"]


def stream_table(engine, words, query=NUMBERS, format="Native", settings=""):
    """Installs the operator's one-line script, and returns the table function that calls it."""
    script = engine.folder / "stream.sh"
    script.write_text(f"#!/bin/sh\nexec {BINARY} stream --format {format} {shlex.join(words)}\n")
    script.chmod(0o755)
    source = f", ({query})" if query else ""
    return f"executable('stream.sh', {format}, 'Data String'{source}{settings})"


def living(pid_file):
    return [pid for pid in pid_file.read_text().split() if Path("/proc", pid).exists()]


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (["--", "cat"], [b"b", b"", b"a\xff\0\r"]),
        (["--", "cat", "-n"], [b"     1\tb", b"     2\t", b"     3\ta\xff\0\r"]),
        (["--", "sort"], [b"", b"a\xff\0\r", b"b"]),
        (["--", "head", "-n1"], [b"b"]),
        (["--", "true"], []),
        (["--", "printf", "%s\\n\\n%s", "$HOME; a", "last"], [b"$HOME; a", b"", b"last"]),
        (["--inline", '#!/usr/bin/awk -f\nNR == 1 { print $0 "!" }'], [b"b!"]),
        (["--inline", "\ufeff\r\n  #! /bin/sh  -e \r\necho one\r\nwc -l\r\n"], [b"one", b"3"]),
        ([*shell('grep -a "$1"; echo "$2"'), "--", "b", "-x $HOME"], [b"b", b"-x $HOME"]),
        (["--inline", "#!/usr/bin/awk -f\nNR == 1 { print x }", "--", "x=7"], [b"7"]),
        (shell("(sleep 0.2; echo late) & echo early"), [b"early", b"late"]),
    ],
)
def test_rows_become_lines_and_lines_rows(words, expected):
    result = chudf("stream", *words, input=rows(b"b", b"", b"a\xff\0\r"), env={"LC_ALL": "C"})
    assert (result.returncode, result.stdout, result.stderr) == (0, rows(*expected), "")


@pytest.mark.parametrize(
    ("words", "input", "status", "message"),
    [
        (["--", "no-such-program"], b"", 2, "cannot start no-such-program: No such file"),
        (["--inline", "echo"], b"", 2, "the script must start with a line such as #!/bin/sh"),
        (["--inline", "#!/no/such\n"], b"", 2, "cannot start /no/such"),
        (["--inline", "#! \n"], b"", 2, "the script's #! line names no interpreter"),
        (["--", "false"], b"", 1, "false exited with status 1"),
        (shell("kill -9 $$"), b"", 1, "the script was killed by signal 9"),
        (["--", "sort"], rows(b"a", b"b\nc"), 3, "row 2: the value holds a newline"),
        (["--", "sort"], rows(b"a") + b"\5ab", 3, "row 2, byte 5: input ends"),
        (["--", "sort"], b"\xff\xff\xff\xff\x7f", 3, "row 1: a length of"),
    ],
)
def test_a_failure_is_named_and_tears_a_row(words, input, status, message):
    result = chudf("stream", *words, input=input)
    assert (result.returncode, result.stdout) == (status, b"\1")
    assert last_line(result).startswith(f"chudf: stream: {message}")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "either a script or a program"),
        (["--formt", "Native"], "--formt is not an option"),
        (["--inline"], "--inline needs a value"),
        (["--format", "TSV", "--", "cat"], "use Native or RowBinary"),
    ],
)
def test_usage(words, message):
    result = chudf("stream", *words)
    assert (result.returncode, result.stdout) == (2, b"")
    assert message in last_line(result)


def test_every_length_and_every_place_of_a_newline():
    values = [b"\x0b\x8a"[size % 2 :][:1] * size for size in [*range(40), *range(40, -1, -1)]]
    assert chudf("stream", "--", "cat", input=rows(*values)).stdout == rows(*values)
    for place in range(18):
        input = rows(b"a" * place + b"\n", b"b" * 20)
        assert "row 1: the value holds" in chudf("stream", "--", "cat", input=input).stderr


def test_help():
    assert b"--inline SCRIPT" in chudf("stream", "--help").stdout


def test_a_failure_keeps_its_whole_lines_and_the_end_of_stderr():
    result = chudf("stream", *shell("seq 500000 >&2; printf 'whole\\nhalf'; exit 3"))
    assert result.stdout == rows(b"whole") + b"\1"
    assert result.stderr.endswith("\n500000\nchudf: stream: the script exited with status 3\n")
    assert len(result.stderr) < 4096


def test_a_row_is_answered_before_the_input_ends():
    with subprocess.Popen(
        [BINARY, "stream", "--", "cat"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0
    ) as process:
        process.stdin.write(rows(b"a"))
        assert process.stdout.read(2) == rows(b"a")


@pytest.mark.parametrize("ending", ["success", "failure", "closed", "killed", "group killed"])
def test_nothing_outlives_it(tmp_path, ending):
    pids, scratch = tmp_path / "pids", tmp_path / "scratch"
    scratch.mkdir()
    script = f"""
        trap 'rm "$own"' EXIT; trap exit TERM; own=$(mktemp)
        sleep 600 >&- & echo $$ $PPID $! >>{pids}
        setsid sh -c 'trap "" TERM; sleep 600 >&- &
            echo $$ $! >>{pids}; echo up; exec >&-; wait' &
        read status || wait; exit $status"""
    with subprocess.Popen(
        [BINARY, "stream", *shell(script)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env={**os.environ, "TMPDIR": str(scratch)},
        start_new_session=True,
    ) as process:
        assert process.stdout.read(3) == rows(b"up")
        assert len(living(pids)) == 5
        if ending == "closed":
            process.stdout.close()
        elif "killed" in ending:
            (os.killpg if "group" in ending else os.kill)(process.pid, signal.SIGKILL)
            wait_until(lambda: set(living(pids)) <= {pids.read_text().split()[1]})
        else:
            process.stdin.write(rows(b"0" if ending == "success" else b"1"))
            process.stdin.close()
        status = process.wait(20)
    if "killed" not in ending:
        assert (status, living(pids)) == (int(ending == "failure"), [])
    assert not list(scratch.iterdir())


@pytest.mark.parametrize("format", BINARY_FORMATS)
def test_every_format_in_the_engine(engine, format):
    query = "SELECT repeat(toString(number), number % 50) AS Data FROM numbers(50000)"
    table = stream_table(engine, ["--", "cat"], query, format)
    digest = "SELECT count(), cityHash64(groupArray(Data)) FROM "
    assert engine.rows(digest + table) == engine.rows(f"{digest}({query})")


@pytest.mark.parametrize(
    ("words", "query", "expected"),
    [
        (["--", "cat", "-n"], "SELECT toLowCardinality('a')", [1, "     1\ta"]),
        (["--", "cat"], "SELECT 'a' WHERE 0", [0, ""]),
        (["--inline", "#!/usr/bin/awk -f\n$1 % 1000 == 7"], NUMBERS, [300, "7"]),
        (["--", "sort", "-nr"], NUMBERS, [300000, "299999"]),
        (["--", "head", "-n2"], NUMBERS, [2, "0"]),
        (["--", "seq", "5", "7"], None, [3, "5"]),
        (shell("seq 1000000 >&2; cat"), NUMBERS, [300000, "0"]),
    ],
)
def test_programs_in_the_engine(engine, words, query, expected):
    table = stream_table(engine, words, query)
    assert engine.rows(f"SELECT count(), groupArray(Data)[1] FROM {table}") == [expected]


@pytest.mark.parametrize("settings", ["", CHECKED])
@pytest.mark.parametrize(
    ("words", "query", "message"),
    [
        (["--", "no-such-program"], NUMBERS, "cannot start no-such-program"),
        (["--wrong"], NUMBERS, "--wrong is not an option"),
        (shell('echo "it\'s bad" >&2; exit 3'), NUMBERS, "exited with status 3: it's bad"),
        (shell("head -n100000; exit 4"), NUMBERS, "exited with status 4"),
        (shell("cat; seq 500000 >&2; exit 5"), NUMBERS, "(?s)exited with status 5.*500000"),
        (["--", "cat"], "SELECT 'a\\nb'", "row 1: the value holds a newline"),
        (["--", "cat"], "SELECT number FROM numbers(300000)", "is UInt64, not String"),
        (["--", "cat"], "SELECT 'a', 'b'", "has 2 columns"),
    ],
)
@pytest.mark.each_engine
def test_a_failure_fails_the_query_with_its_message(engine, words, query, message, settings):
    with pytest.raises(EngineError, match=message):
        engine.query(f"SELECT count() FROM {stream_table(engine, words, query, settings=settings)}")


@pytest.mark.parametrize("format", BINARY_FORMATS[:3])
@pytest.mark.each_engine
def test_a_failure_is_no_short_result_in_row_binary(engine, format):
    with pytest.raises(EngineError):
        engine.query(f"SELECT * FROM {stream_table(engine, shell('cat; exit 1'), format=format)}")


def test_a_silent_program_trips_no_timeout(engine):
    table = stream_table(
        engine,
        shell("sleep 2; wc -l"),
        "SELECT toString(number) FROM numbers(1000000)",
        settings=", SETTINGS command_read_timeout = 1200, command_write_timeout = 1200",
    )
    assert engine.text(f"SELECT * FROM {table}") == "1000000"


def test_a_silent_program_can_be_cancelled(engine, tmp_path):
    pids = tmp_path / "pids"
    table = stream_table(engine, shell(f"echo $$ >{pids}; exec sleep 600"))
    with pytest.raises(EngineError, match="TIMEOUT_EXCEEDED"):
        engine.query(f"SELECT * FROM {table} SETTINGS max_execution_time = 0.5", timeout=30)
    wait_until(lambda: not living(pids))


def test_a_limit_ends_it(engine, tmp_path):
    pids = tmp_path / "pids"
    table = stream_table(engine, shell(f"echo $$ >{pids}; exec yes"), "SELECT 'a'")
    assert engine.rows(f"SELECT * FROM {table} LIMIT 2") == [["y"], ["y"]]
    wait_until(lambda: not living(pids))


def test_the_example(engine):
    folder = ROOT / "functions/stream"
    shutil.copy(folder / "sessions.sh", engine.folder)
    assert engine.rows((folder / "sessions.sql").read_text()) == [
        ["ada", 1, 2],
        ["ada", 2, 1],
        ["bob", 1, 1],
    ]


def test_a_killed_chudf_fails_the_query_by_default(engine):
    # The program's parent is the watcher, whose parent is chudf.
    words = shell("cat; sleep 0.2; kill -9 $(cut -d' ' -f4 /proc/$PPID/stat)")
    with pytest.raises(EngineError):
        engine.query(f"SELECT * FROM {stream_table(engine, words)}")
