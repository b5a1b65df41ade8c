"""chudf sql: a query on embedded ClickHouse, with Python functions."""

from __future__ import annotations

import argparse
import os
import shutil
import signal
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

from _chudf import UsageError
from chudf._deploy.probe import this_binary
from chudf._sql import result
from chudf._sql.engine import FAILURES, Engine, describe_failure, stop_workers
from chudf._sql.progress import Progress
from chudf._values import json_text


def _parse(args: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="chudf sql",
        description="Run SQL on embedded ClickHouse (chDB), with Python functions.",
        epilog="example: chudf sql -f host.py \"SELECT host(url) FROM file('visits.csv')\"",
    )
    parser.add_argument("query", metavar="QUERY", help="SQL, or - to read it from stdin")
    parser.add_argument(
        "-f",
        "--functions",
        action="append",
        type=Path,
        default=[],
        metavar="TARGET",
        help="a .py file, a project or a descriptor; may be repeated",
    )
    parser.add_argument("--venv", metavar="D", help="the environment that the functions run in")
    output = parser.add_mutually_exclusive_group()
    output.add_argument(
        "--format",
        metavar="F",
        help="any of ClickHouse's formats (a table on a terminal, else TabSeparated)",
    )
    output.add_argument("--json", action="store_true", help='print {"rows": ..., "columns": ...}')
    # For chudf.connect and chudf.query: a socket, the caller's process, and a scratch folder.
    output.add_argument("--serve", nargs=3, help=argparse.SUPPRESS)
    options = parser.parse_args(args)
    if options.serve:
        return options
    if options.venv:
        _use_venv(options.venv, args)
    if options.query == "-":
        try:
            options.query = sys.stdin.buffer.read().decode("utf-8-sig")
        except UnicodeDecodeError:
            raise UsageError("the query is not UTF-8 text; save it as UTF-8") from None
    result.statements(options.query)
    return options


def _use_venv(venv: str, args: list[str]) -> None:
    """Probes and workers inherit it. The engine moves there too, unless we have one here."""
    is_there = os.environ.get("CHUDF_VENV") == os.path.abspath(venv)
    os.environ["CHUDF_VENV"] = os.path.abspath(venv)
    if not is_there and not find_spec("chdb"):
        os.execv(this_binary(), [this_binary(), "sql", *args])


def _answer(engine: Engine, options: argparse.Namespace) -> bytes:
    if options.json:
        table = result.Table(result.fetch(engine, options.query))
        text = json_text.write(table.plain(is_for_json=True))
        return f"{text}\n".encode(errors="backslashreplace")
    default = "PrettyCompact" if sys.stdout.isatty() else "TabSeparated"
    return engine.query(options.query, options.format or default)


def _run(options: argparse.Namespace, folder: Path) -> None:
    if options.serve:
        from chudf._sql.server import Server

        Server(int(options.serve[0]), int(options.serve[1]), folder).serve()
        return
    with Progress() as progress:
        engine = Engine(folder, progress)
        for target in {target.resolve(): target for target in options.functions}.values():
            engine.add(target, venv=options.venv)
        answer = _answer(engine, options)
        progress.printed(engine.close())
    sys.stdout.buffer.write(answer)
    sys.stdout.flush()


def _status(options: argparse.Namespace, folder: Path) -> int:
    try:
        _run(options, folder)
    except FAILURES as error:
        report, status = describe_failure(error)
        print(report, file=sys.stderr)
        return status
    except BrokenPipeError:
        pass
    return 0


def _interrupt(number: int, frame: object) -> None:
    raise KeyboardInterrupt(number)


def main(args: list[str]) -> int:
    options = _parse(args)
    signal.signal(signal.SIGPIPE, signal.SIG_IGN)
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, _interrupt)
    folder = options.serve[2] if options.serve else tempfile.mkdtemp(prefix="chudf-")
    try:
        status = _status(options, Path(folder))
    except KeyboardInterrupt as interrupt:
        print("chudf: the query was cancelled", file=sys.stderr)
        status = 128 + interrupt.args[0]
    finally:
        stop_workers()
        shutil.rmtree(folder, ignore_errors=True)
    sys.stderr.flush()
    # chDB can crash in a normal exit while a connection is open, and cannot close a busy one.
    os._exit(status)
