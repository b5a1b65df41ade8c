"""Real ClickHouse for the tests, the fixtures and the benchmark.

chDB allows one engine in a process, so each Engine is a small host process that starts chDB
in-process and answers queries over a socket pair.
"""

from __future__ import annotations

import json
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from multiprocessing.connection import Connection, Pipe
from pathlib import Path
from typing import Any, Callable, Union
from xml.sax.saxutils import escape

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("CHUDF_BUILD", ROOT / "build")).absolute()
DEPS = Path(os.environ.get("CHUDF_DEPS", ROOT / ".deps")).absolute()
OLDER_PACKAGES = DEPS / "engines"

NEWEST = "26.11"
# The pip requirement of each engine. The newest is the one in the venv.
# Releases before 0.11 hold engine 22.12, and load no executable functions.
REQUIREMENTS = {
    "23.6": "chdb==0.11.5",
    "24.8": "chdb==3.2.0",
    "25.8": "chdb==3.7.2",
    "26.5": "chdb-core==26.5.0",
}
# One that casts arguments to their declared types, and one that does not.
DEFAULTS = (NEWEST, "26.5")
TESTED = os.environ.get("CHUDF_ENGINES", " ".join(DEFAULTS)).split()

# How an engine says that it has no such type, setting or syntax.
LACK = re.compile(
    r"UNKNOWN_TYPE|UNKNOWN_SETTING|SYNTAX_ERROR|FUNCTION_CANNOT_HAVE_PARAMETERS|Object type is not"
    r"|cannot be inside Nullable|Tuple cannot be empty|Type of Map key must be"
    r"|of argument of function concat|There is no supertype"
)

# Each is set where the engine knows it.
SETTINGS = (
    "allow_suspicious_low_cardinality_types",
    "allow_suspicious_variant_types",
    "allow_suspicious_fixed_string_types",
    "allow_experimental_nullable_tuple_type",
    "allow_experimental_variant_type",
    "allow_experimental_dynamic_type",
    "allow_experimental_json_type",
    "allow_experimental_qbit_type",
    "enable_time_time64_type",
)


# From SQL and a format to the result, or to the text of its error.
Answer = Callable[[str, str], Union[bytes, str]]


class EngineError(Exception):
    """A query failed. The text is what a SQL user sees."""


class EngineLacks(Exception):
    """An engine older than the defaults lacks what a query uses."""


class Engine:
    """`folder` is the user_scripts_path, and holds the descriptors, named *_function.xml."""

    def __init__(self, folder: Path, version: str = NEWEST) -> None:
        self.folder = folder
        self.version = tuple(int(part) for part in version.split("."))
        self.casts_arguments = self.version > (26, 5)
        self.is_old = version not in DEFAULTS
        self.last_error = ""  # Empty after a query that succeeded.
        self.seconds = 0.0  # Of the last query, measured inside the host.
        config = folder / "engine.xml"
        config.write_text(
            f"<clickhouse><user_scripts_path>{escape(str(folder))}/</user_scripts_path>"
            f"<user_defined_executable_functions_config>{escape(str(folder))}/*_function.xml"
            "</user_defined_executable_functions_config></clickhouse>"
        )
        self._connection, theirs = Pipe()
        self.host = subprocess.Popen(
            [DEPS / "venv/bin/python", __file__, "serve", version, config, str(theirs.fileno())],
            pass_fds=[theirs.fileno()],
            env={**os.environ, "PATH": f"{BUILD}{os.pathsep}{os.environ['PATH']}", "TZ": "UTC"},
            cwd=folder,
            start_new_session=True,
        )
        theirs.close()

    def query(self, sql: str, format: str = "TabSeparated", timeout: float = 120) -> bytes:
        self._connection.send((sql, format))
        if not self._connection.poll(timeout):
            self.close()
            raise TimeoutError(sql)
        answer, self.seconds = self._connection.recv()
        self.last_error = answer if isinstance(answer, str) else ""
        if isinstance(answer, str):
            raise (EngineLacks if self.is_old and LACK.search(answer) else EngineError)(answer)
        return bytes(answer)

    def text(self, sql: str) -> str:
        """The unescaped result, without its last newline."""
        return self.query(sql, "TabSeparatedRaw").decode(errors="replace").removesuffix("\n")

    def rows(self, sql: str) -> list[list[Any]]:
        return [json.loads(line) for line in self.query(sql, "JSONCompactEachRow").splitlines()]

    def reload(self, name: str | None = None) -> None:
        """chDB does not watch descriptors."""
        self.query(f"SYSTEM RELOAD FUNCTION `{name}`" if name else "SYSTEM RELOAD FUNCTIONS")

    def close(self) -> None:
        """Ends the host and every worker that it started."""
        if self.host.returncode is None:
            os.killpg(self.host.pid, signal.SIGKILL)
            self.host.wait()
        self._connection.close()


def install(version: str) -> None:
    target = OLDER_PACKAGES / version
    if version != NEWEST and not target.exists():
        partial = f"{target}.partial"
        pip = [str(DEPS / "venv/bin/pip"), "install", "--quiet", "--no-deps", "--upgrade"]
        subprocess.run([*pip, "--target", partial, REQUIREMENTS[version]], check=True)
        os.rename(partial, target)


def in_session(chdb: Any, config: str) -> Answer:
    session = chdb.connect(f":memory:?config-file={config}")

    def answer(sql: str, format: str) -> bytes | str:
        try:
            return bytes(session.query(sql, format).bytes())
        except Exception as error:
            # Rows of a failed query can lead chDB's next result.
            session.query("SELECT 1", "TabSeparated")
            return str(error)

    return answer


def without_session(chdb: Any, config: str) -> Answer:
    """Early chDB starts anew for each query, reads ./config.xml, and prints its errors."""
    Path("config.xml").write_bytes(Path(config).read_bytes())
    settings: list[str] = []

    def answer(sql: str, format: str) -> bytes | str:
        with tempfile.TemporaryFile() as printed:
            os.dup2(printed.fileno(), 2)
            result = chdb.query("; ".join([*settings, sql]), format)
            printed.seek(0)
            _, code, error = printed.read().decode(errors="replace").partition("Code: ")
        if code:
            return code + error
        if sql.startswith("SET "):
            settings.append(sql)
        return bytes(result.bytes())

    return answer


def serve(version: str, config: str, connection: Connection) -> None:
    if version != NEWEST:
        sys.path.insert(0, str(OLDER_PACKAGES / version))
    import chdb

    answer = (in_session if hasattr(chdb, "connect") else without_session)(chdb, config)
    found = answer("SELECT version()", "TabSeparated")
    if not isinstance(found, bytes) or not found.decode().startswith(f"{version}."):
        sys.exit(f"expected engine {version}, found {found!r}; run `make setup`")
    for setting in SETTINGS:
        answer(f"SET {setting} = 1", "TabSeparated")
    answer("SET output_format_json_quote_64bit_integers = 0", "TabSeparated")
    while True:
        try:
            request = connection.recv()
        except EOFError:
            os._exit(0)
        start = time.perf_counter()
        result = answer(*request)
        connection.send((result, time.perf_counter() - start))


if __name__ == "__main__":
    if sys.argv[1] == "install":
        for wanted in TESTED:
            install(wanted)
    else:
        serve(sys.argv[2], sys.argv[3], Connection(int(sys.argv[4])))
