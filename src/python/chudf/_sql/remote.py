"""Keeps a server from running its own function in the place of the session's.

The engine sends a server as much of a query as it can, and functions go by name. So once a session
may reach one, each function moves to a name that no server has, and its own name becomes a SQL
function that the engine expands before it sends anything.
"""

from __future__ import annotations

import re
from collections.abc import Collection

from _chudf import quote_identifier
from chudf._deploy.descriptor import element
from chudf._sql.registry import Entry
from chudf._sql.tokens import name_of, tokens

SUFFIX = "__of_this_session"
# The table functions and engines that send queries. A false match costs only the warm workers.
_SOURCES = r"(?i)\b(remote\w*|cluster\w*|\w+cluster|distributed)[`\"]?\s*(\(|/[*/]|--|#)"
ADVICE = (
    "a session's functions cannot run on a server; read its rows in a subquery, as in "
    "SELECT f(x) FROM (SELECT x FROM remote(...))"
)
# Otherwise a WHERE around such a subquery goes to the server too.
SETTING = "SET allow_push_predicate_ast_for_distributed_subqueries = 0"


def may_reach_server(sql: str) -> bool:
    """A kept table may hold a name that an earlier session gave a function."""
    return SUFFIX in sql or re.search(_SOURCES, sql) is not None


def with_local_calls(sql: str, names: Collection[str]) -> str:
    """For the functions with parameters, which no SQL function can stand for."""
    each = tokens(sql) if names else []
    for token, following in reversed([*zip(each, each[1:])]):
        if following[0] == "(" and name_of(token) in names:
            local = quote_identifier(name_of(token) + SUFFIX)
            sql = sql[: token.start()] + local + sql[token.end() :]
    return sql


def renamed(entry: Entry) -> Entry:
    name, local = quote_identifier(entry.name), quote_identifier(entry.name + SUFFIX)
    descriptor = entry.descriptor.replace(
        element("name", entry.name), element("name", entry.name + SUFFIX), 1
    )
    # The first statement reloads the function, and any other makes an aggregate's.
    reload, others = f"SYSTEM RELOAD FUNCTION {local}", entry.creation[1:]
    removal = [*entry.removal[:-1], reload]
    if entry.has_parameters:
        others = [with_local_calls(statement, [entry.name]) for statement in others]
    else:
        arguments = ", ".join(f"argument{index}" for index in range(entry.argument_count))
        alias = f"CREATE OR REPLACE FUNCTION {name} AS ({arguments}) -> {local}({arguments})"
        others, removal = [alias, *others], [f"DROP FUNCTION IF EXISTS {name}", *removal]
    return entry._replace(descriptor=descriptor, creation=[reload, *others], removal=removal)
