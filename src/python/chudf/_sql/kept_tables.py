"""The engine opens kept tables before it knows any function. One table with a function in a key, an
index or a TTL would keep their whole folder from opening again."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping

from _chudf import UsageError
from chudf._sql.tokens import name_of, tokens

_DEFINING = ("CREATE", "ALTER", "ATTACH", "REPLACE")
_KEYS = ("PARTITION BY", "ORDER BY", "SAMPLE BY", "PRIMARY KEY", "INDEX", "TTL")


def calls_in_keys(statement: str) -> Iterator[str]:
    each = tokens(statement)
    if not each or each[0][0].upper() not in _DEFINING:
        return
    depth = 0
    # The depth of parentheses at which the clause at hand began.
    key_depth: int | None = None
    query_depth: int | None = None
    for token, following in zip(each, each[1:]):
        word = token[0].upper()
        depth += (word == "(") - (word == ")")
        if key_depth is not None and (
            depth < key_depth or (word == "," and depth == key_depth > 0)
        ):
            key_depth = None
        if query_depth is not None:
            query_depth = query_depth if depth >= query_depth else None
        elif word in ("SELECT", "WITH"):
            query_depth = depth
        elif word in _KEYS or f"{word} {following[0].upper()}" in _KEYS:
            key_depth = depth if key_depth is None else key_depth
        elif key_depth is not None and following[0] == "(":
            yield name_of(token)


def refuse(called: list[str], functions: Collection[str], sql_functions: Mapping[str, str]) -> None:
    """`sql_functions` has the definition of each, which the engine would put in its place."""
    for name in called:
        if name in functions:
            raise UsageError(
                f"a key, an index or a TTL of a kept table cannot call {name}, as the folder would "
                f"not open again; add a column that is MATERIALIZED {name}(...), and use that"
            )
        called += {*map(name_of, tokens(sql_functions.get(name, "")))}.difference(called)
