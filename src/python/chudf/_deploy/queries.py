"""Writes the SQL that calls a function."""

from __future__ import annotations

from _chudf import parse_type, quote_identifier, quote_string
from chudf._deploy.declaration import Declaration, name_word


def table_query(function: Declaration, script: str) -> str:
    """The settings turn what would be a short or zero-filled result into an error."""
    words = [script, name_word(function), "--format", function.format]
    for name, type in function.parameters:
        words += ["--param", f"{name}=<{type.replace(' ', '')}>"]
    structure = ", ".join(f"{quote_identifier(name)} {type}" for name, type in function.results)
    columns = ", ".join(quote_identifier(name) for name, _ in function.arguments)
    rows = f"(SELECT {columns} FROM source), " if columns else ""
    start = "SELECT * FROM executable("
    return (
        f"{start}{quote_string(' '.join(words))}, {function.format}, {quote_string(structure)},\n"
        f"{' ' * len(start)}{rows}SETTINGS check_exit_code = 1, stderr_reaction = 'log_last')\n"
        "SETTINGS input_format_skip_unknown_fields = 0, "
        "input_format_native_allow_types_conversion = 0"
    )


def cast_query(function: Declaration) -> str | None:
    """A YQL Optional that cannot be Nullable is Variant(T), which accepts exactly T."""

    def argument(name: str, type_name: str) -> str:
        type = parse_type(type_name)
        if type.kind == "variant" and len(type.children) == 1:
            type_name = type.children[0].name
        elif "Variant(" not in type_name:
            return quote_identifier(name)
        return f"CAST({quote_identifier(name)} AS {type_name})"

    if not function.is_yql or not any("Variant(" in type for _, type in function.arguments):
        return None
    arguments = ", ".join(argument(name, type) for name, type in function.arguments)
    return f"SELECT {quote_identifier(function.name)}({arguments}) FROM source"
