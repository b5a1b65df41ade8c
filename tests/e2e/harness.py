"""Writes descriptors, and runs the binary as a user's shell would."""

import itertools
import os
import pwd
import subprocess
import sys
import textwrap
import time
from pathlib import Path
from xml.etree import ElementTree
from xml.sax.saxutils import escape

from engine import BUILD, TESTED

BINARY = BUILD / "chudf"
# The tests' own venv has the binary's Python version, and NumPy and the other optional libraries.
VENV = Path(sys.prefix)
# The tests' engine runs as we do, even on a machine that has a clickhouse user.
SERVER_USER = os.environ["CHUDF_USER"] = pwd.getpwuid(os.getuid()).pw_name

TYPED = "RowBinaryWithNamesAndTypes"
BINARY_FORMATS = ("RowBinary", "RowBinaryWithNames", TYPED, "Native")
ECHO = "def f(x): return x"
# Inside executable(), which otherwise ignores a failure.
CHECKED = ", SETTINGS check_exit_code = 1, stderr_reaction = 'log_last'"

_numbers = itertools.count()


def engine_version(item):
    """The version among the parameters of a pytest item, or None if it takes no engine."""
    values = getattr(getattr(item, "callspec", None), "params", {}).values()
    return next((value for value in values if isinstance(value, str) and value in TESTED), None)


def elements(values):
    return "".join(
        f"<{tag}>{escape(str(value))}</{tag}>" for tag, value in values.items() if value is not None
    )


def with_imports(source, imports):
    """Starts `source` with each line of `imports` whose key it holds, as imports are slow."""
    return "\n".join([*(line for key, line in imports.items() if key in source), source])


def write_function(
    folder,
    source,
    arguments,
    returns,
    *,
    name="f",
    format=TYPED,
    pool=True,
    chunk_header=None,
    python=None,
    **extra,
):
    """Writes NAME.py and its descriptor, whose path it returns. `source` defines `f`.

    `arguments` is a list of types, or a dict from names to types. `python` holds the children of
    <python>, and `extra` further elements of the function. Pools get a chunk header by default.
    """
    (folder / f"{name}.py").write_text(textwrap.dedent(source))
    path = folder / f"{name}_function.xml"
    named = arguments.items() if isinstance(arguments, dict) else [(None, t) for t in arguments]
    head = {
        "type": "executable_pool" if pool else "executable",
        "name": name,
        "return_type": returns,
        "format": format,
        "send_chunk_header": int(pool if chunk_header is None else chunk_header),
        "execute_direct": 0,
        "command": f"exec {BINARY} run {path}",
        **extra,
    }
    path.write_text(
        f"<functions><function>{elements(head)}"
        + "".join(f"<argument>{elements({'type': t, 'name': n})}</argument>" for n, t in named)
        + f"<python>{elements({'file': f'{name}.py', 'entry': 'f', **(python or {})})}</python>"
        + "</function></functions>"
    )
    return path


def assert_check_agrees(path):
    """What `check` passes starts, and what starts `check` passes."""
    checked = chudf("check", path, "--scripts-dir", path.parent)
    command = ElementTree.parse(path).findtext("function/command")
    if command == f"exec {BINARY} run {path}":
        started = chudf("run", path)
        has_started = started.returncode == 0 or ": row " in last_line(started)
        assert (checked.returncode == 0) == has_started, (checked.stdout, started.stderr)


class Functions:
    """Registers functions in an engine, and removes them again."""

    def __init__(self, engine):
        self.engine = engine
        self.paths = []

    def define(self, source, arguments, returns, **options):
        """Takes the arguments of write_function, and returns the SQL name."""
        name = f"udf{next(_numbers)}"
        self.paths.append(
            write_function(self.engine.folder, source, arguments, returns, name=name, **options)
        )
        if "CHUDF_TEST_CHECK" in os.environ:
            assert_check_agrees(self.paths[-1])
        self.engine.reload(name)
        return name

    def clear(self):
        for path in self.paths:
            path.unlink()
        if self.paths and self.engine.host.poll() is None:
            self.engine.reload()
        self.paths = []


def chudf(*words, input=b"", timeout=60, env=None, **options):
    """Runs the binary. `env` adds to the environment. The result's stderr is text."""
    result = subprocess.run(
        [BINARY, *map(str, words)],
        input=input,
        capture_output=True,
        timeout=timeout,
        env={**os.environ, **(env or {})},
        **options,
    )
    result.stderr = result.stderr.decode(errors="replace")
    return result


def last_line(result):
    return result.stderr.rstrip("\n").rpartition("\n")[2]


def output(result):
    """The stdout of a run that must have succeeded in silence."""
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)
