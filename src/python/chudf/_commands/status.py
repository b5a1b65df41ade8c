"""chudf status: the release of each function that each node has loaded."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterator
from typing import NamedTuple

from chudf._deploy import remote
from chudf._deploy.arguments import Parser
from chudf._function.definition import GROUP_SUFFIX


class Row(NamedTuple):
    name: str | None  # None where a node does not answer.
    node: str
    state: str
    release: str | None = None
    command: str | None = None
    error: str | None = None

    @property
    def text(self) -> str:
        if self.state == "loaded":
            return self.release or f"no release: {self.command}"
        return f"{self.state}: {self.error}" if self.error else self.state


def _row(name: str, node: remote.Node) -> Row:
    sql_name = name.removesuffix(GROUP_SUFFIX)
    if name not in node.functions:
        return Row(sql_name, node.address, "missing")
    loaded = node.functions[name]
    row = Row(sql_name, node.address, "loaded", loaded.release, loaded.command)
    if not loaded.is_loaded:
        return row._replace(state="failed", error=" ".join(loaded.error.split()))
    if loaded.release and sql_name != name and sql_name not in node.sql_functions:
        return row._replace(state="missing", error="the aggregate's CREATE FUNCTION was not run")
    return row


def _problems(rows: list[Row]) -> Iterator[str]:
    commands: dict[str | None, set[str | None]] = {}
    for row in rows:
        if row.state == "loaded":
            commands.setdefault(row.name, set()).add(row.command)
        else:
            yield (
                f"{row.name} on {row.node}: {row.state}"
                if row.name
                else f"{row.node} is {row.state}"
            )
    yield from (
        f"{name} differs between nodes" for name, found in commands.items() if len(found) > 1
    )


def main(args: list[str]) -> int:
    parser = Parser(
        prog="chudf status", description="Show the release of each function on each node."
    )
    remote.add_option(parser, "the server to ask", required=True)
    parser.add_argument("--cluster", metavar="NAME", help="ask every replica of this cluster")
    parser.add_argument("--json", action="store_true", help="print an object for each line")
    options = parser.parse_args(args)

    nodes = remote.Server(options.server).nodes(options.cluster)
    names = sorted({name for node in nodes for name in node.functions})
    rows = [_row(name, node) for name in names for node in nodes if node.answers]
    rows += [Row(None, node.address, "unreachable") for node in nodes if not node.answers]
    if options.json:
        print(json.dumps([row._asdict() for row in rows], indent=2))
    elif not rows:
        print("no executable functions are loaded")
    else:
        name_width = max(len(row.name or "") for row in rows)
        node_width = max(len(row.node) for row in rows)
        for row in rows:
            print(f"{row.name or '':{name_width}}  {row.node:{node_width}}  {row.text}")
    sys.stdout.flush()
    problems = list(_problems(rows))
    for problem in problems:
        print(f"chudf: {problem}", file=sys.stderr)
    return 1 if problems else 0
