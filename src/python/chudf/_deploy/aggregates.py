"""The SQL function in front of an aggregate's executable function, which gathers each group."""

from __future__ import annotations

from collections.abc import Iterable

from _chudf import quote_identifier
from chudf._deploy.declaration import Declaration
from chudf._function.definition import GROUP_SUFFIX


def creation(function: Declaration) -> str:
    """One groupArray of tuples keeps the rows aligned. One for each column would drop its NULLs.

    A SQL function has no parameters, so the aggregate's follow its arguments.
    """
    columns, parameters = (
        ", ".join(quote_identifier(name) for name, _ in fields)
        for fields in (function.group, function.parameters)
    )
    callee = quote_identifier(function.name) + (parameters and f"({parameters})")
    return (
        f"CREATE OR REPLACE FUNCTION {quote_identifier(function.sql_name)} "
        f"AS ({columns}{parameters and f', {parameters}'}) "
        f"-> {callee}(groupArray(tuple({columns})))"
    )


def removals(executable_names: Iterable[str]) -> list[str]:
    """A statement for each of these that is an aggregate's."""
    return [
        f"DROP FUNCTION IF EXISTS {quote_identifier(name.removesuffix(GROUP_SUFFIX))}"
        for name in executable_names
        if name.endswith(GROUP_SUFFIX)
    ]


def print_to_run(statements: list[str]) -> None:
    if statements:
        print("-- Run once in ClickHouse:", *(f"{sql};" for sql in statements), sep="\n")
