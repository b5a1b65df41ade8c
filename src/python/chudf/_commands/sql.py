"""chudf sql: a query on embedded ClickHouse, with Python functions."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from _chudf import UsageError
from chudf._sql import command, result
from chudf._sql.engine import Engine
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
        command.use_venv(options.venv, ["sql", *args])
    if options.query == "-":
        try:
            options.query = sys.stdin.buffer.read().decode("utf-8-sig")
        except UnicodeDecodeError:
            raise UsageError("the query is not UTF-8 text; save it as UTF-8") from None
    result.statements(options.query)
    return options


def _answer(engine: Engine, options: argparse.Namespace) -> bytes:
    if options.json:
        table = result.Table(result.fetch(engine, options.query))
        text = json_text.write(table.plain(is_for_json=True))
        return f"{text}\n".encode(errors="backslashreplace")
    default = "PrettyCompact" if sys.stdout.isatty() else "TabSeparated"
    return engine.query(options.query, options.format or default)


def _run(options: argparse.Namespace, folder: Path) -> int:
    if options.serve:
        from chudf._sql.server import Server

        Server(int(options.serve[0]), int(options.serve[1]), folder).serve()
        return 0
    with Progress() as progress:
        engine = Engine(folder, progress)
        for target in {target.resolve(): target for target in options.functions}.values():
            engine.add(target, venv=options.venv)
        answer = _answer(engine, options)
        progress.printed(engine.close())
    sys.stdout.buffer.write(answer)
    sys.stdout.flush()
    return 0


def main(args: list[str]) -> int:
    options = _parse(args)
    return command.run(lambda folder: _run(options, folder), options.serve and options.serve[2])
