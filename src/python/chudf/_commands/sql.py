"""chudf sql: a query on embedded ClickHouse, with Python functions."""

from __future__ import annotations

import argparse
import os
import pickle
import shutil
import signal
import sys
import tempfile
from pathlib import Path

from _chudf import UsageError
from chudf._deploy.probe import LoadError
from chudf._sql import result
from chudf._sql.registry import Registry
from chudf._sql.session import QueryFailed, Session, import_chdb, stop_workers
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
        help="a .py file or a descriptor; may be repeated",
    )
    output = parser.add_mutually_exclusive_group()
    output.add_argument(
        "--format",
        metavar="F",
        help="any of ClickHouse's formats (a table on a terminal, else TabSeparated)",
    )
    output.add_argument("--json", action="store_true", help='print {"rows": ..., "columns": ...}')
    output.add_argument("--pickle", action="store_true", help=argparse.SUPPRESS)  # chudf.query
    options = parser.parse_args(args)
    if options.query == "-":
        try:
            options.query = sys.stdin.buffer.read().decode("utf-8-sig")
        except UnicodeDecodeError:
            raise UsageError("the query is not UTF-8 text; save it as UTF-8") from None
    if not result.statements(options.query):
        raise UsageError("the query is empty")
    return options


def _answer(session: Session, options: argparse.Namespace) -> bytes:
    if options.pickle:
        return pickle.dumps(result.fetch(session, options.query), protocol=5)
    if options.json:
        text = json_text.write(result.fetch(session, options.query))
        return f"{text}\n".encode(errors="backslashreplace")
    default = "PrettyCompact" if sys.stdout.isatty() else "TabSeparated"
    return session.query(options.query, options.format or default)


def _run(options: argparse.Namespace, folder: Path) -> int:
    import_chdb()
    registry = Registry(folder)
    for target in {target.resolve(): target for target in options.functions}.values():
        registry.add(target)
    session = Session(registry)
    session.check_functions()
    answer = _answer(session, options)
    session.close()
    sys.stdout.buffer.write(answer)
    sys.stdout.flush()
    return 0


def _status(options: argparse.Namespace, folder: Path) -> int:
    try:
        return _run(options, folder)
    except LoadError as error:
        return error.report()
    except (QueryFailed, UsageError, ValueError) as error:
        if str(error):
            print(f"chudf: {error}", file=sys.stderr)
        return 2 if isinstance(error, UsageError) else 1
    except BrokenPipeError:
        return 0


def _interrupt(number: int, frame: object) -> None:
    raise KeyboardInterrupt(number)


def main(args: list[str]) -> int:
    options = _parse(args)
    signal.signal(signal.SIGPIPE, signal.SIG_IGN)
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, _interrupt)
    folder = tempfile.mkdtemp(prefix="chudf-")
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
