"""Which of a server's tables use a function."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from _chudf import UsageError, quote_identifier
from chudf._deploy.definitions import Callee, calls_of_function, calls_of_table

# The CREATE statements, by database and name. Views and dictionaries count as tables.
Tables = dict[tuple[str, str], str]


class Use(NamedTuple):
    table: str
    part: str


def uses_in(tables: Tables, sql_functions: dict[str, str]) -> dict[Callee, set[Use]]:
    """A table that calls a SQL function uses all that this calls."""
    bodies = {Callee(name): calls_of_function(sql) for name, sql in sql_functions.items()}
    uses: defaultdict[Callee, set[Use]] = defaultdict(set)
    for names, sql in tables.items():
        table = ".".join(map(quote_identifier, names))
        pending = [(callee, Use(table, part)) for callee, part in calls_of_table(sql)]
        while pending:
            callee, use = pending.pop()
            if use not in uses[callee]:
                uses[callee].add(use)
                pending += [(inner, use) for inner in bodies.get(callee, ())]
    return uses


def _statements(folder: Path) -> Iterator[tuple[str, str]]:
    """Not glob, to which a folder that may not be read is empty."""
    for path in folder.iterdir():
        if path.suffix == ".sql":
            with suppress(FileNotFoundError):  # It was dropped just now.
                yield unquote(path.stem), path.read_text("utf-8", "replace")


def _databases(metadata: Path) -> dict[str, Path]:
    entries = (path for path in metadata.iterdir() if path.is_dir() or path.is_symlink())
    folders = {unquote(path.name): path for path in entries}
    # The link into store can be absolute, and then leads nowhere from outside a container.
    for name, sql in _statements(metadata):
        for uuid in re.findall(r"\AATTACH DATABASE \S+ UUID '([\w-]+)'", sql):
            stored = metadata.parent / "store" / uuid[:3] / uuid
            if stored.is_dir():
                folders[name] = stored
    return folders


def read_tables(metadata: Path) -> Tables:
    """From the folder of that name among a server's data. It holds detached tables too."""
    tables = {}
    for database, folder in _databases(metadata).items():
        if not folder.is_dir():
            raise UsageError(
                f"cannot check the tables of {database}, as the link {folder} leads nowhere; "
                "run this where the server's whole data folder is"
            )
        tables.update({(database, name): sql for name, sql in _statements(folder)})
    return tables


def read_sql_functions(metadata: Path) -> dict[str, str]:
    """The CREATE FUNCTION of each, by name."""
    stored = metadata.parent / "user_defined"
    functions = _statements(stored) if stored.is_dir() else ()
    return {name.removeprefix("function_"): sql for name, sql in functions}
