"""Tells the user which functions a release holds."""

from __future__ import annotations

import sys
from collections.abc import Sequence

from chudf._deploy import aggregates, hazards
from chudf._deploy.declaration import Declaration, Fields
from chudf._deploy.installation import Installation
from chudf._deploy.queries import table_query


def _listed(fields: Fields) -> str:
    return ", ".join(f"{name} {type}" for name, type in fields)


def result_of(function: Declaration) -> str:
    if not function.is_table:
        return function.results[0][1]
    return f"TABLE({_listed(function.results)})" if function.results else "TABLE"


def signature(function: Declaration) -> str:
    if not function.results:  # Its types were not recorded.
        return f"{function.name} -> {result_of(function)}"
    if function.group:
        arguments = _listed([*function.group, *function.parameters])
        return f"aggregate {function.sql_name}({arguments}) -> {result_of(function)}"
    parameters = f"({_listed(function.parameters)})" if function.parameters else ""
    return f"{function.name}{parameters}({_listed(function.arguments)}) -> {result_of(function)}"


def announce(verb: str, installations: Sequence[Installation], shows_creations: bool) -> None:
    """Prints what is now live, and which functions are gone."""
    names = set()
    for installation in installations:
        release = installation.live_release
        names.update(release.scalar_names)
        for function in release.functions:
            if function.is_table and function.results:
                query = table_query(function, installation.place.launcher.name)
                print(f"{verb} table function {function.name}:\n{query}")
            else:
                print(f"{verb} {signature(function)}")
            if function.group and shows_creations:
                aggregates.print_to_run([aggregates.creation(function)])
            for hazard in (*hazards.restart_hazard(function), *hazards.format_hazards(function)):
                print(f"chudf: warning: {function.name}: {hazard}", file=sys.stderr)
    gone = [name for each in installations for name in each.names_before if name not in names]
    for name in gone:
        print(f"removed {name}")
