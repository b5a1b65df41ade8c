"""Writes the SQL that calls a function."""

from __future__ import annotations

from collections.abc import Mapping

from _chudf import parse_type, quote_identifier, quote_string
from chudf._deploy.declaration import Declaration, name_word


def _executable(function: Declaration, command: list[str], values: Mapping[str, str] | None) -> str:
    """The settings turn what would be a short or zero-filled result into an error."""
    for name, type in function.parameters:
        value = values[name] if values else f"<{type.replace(' ', '')}>"
        command = [*command, "--param", f"{name}={value}"]
    structure = ", ".join(f"{quote_identifier(name)} {type}" for name, type in function.results)
    columns = ", ".join(quote_identifier(name) for name, _ in function.arguments)
    rows = f"(SELECT {columns} FROM source), " if columns else ""
    start = "SELECT * FROM executable("
    program, shape = (
        quote_string(" ".join(command)),
        f"{function.format}, {quote_string(structure)}",
    )
    lines = [f"{program}, {shape}"] if function.format == "Native" else [program, shape]
    lines.append(f"{rows}SETTINGS check_exit_code = 1, stderr_reaction = 'log_last'")
    limit = function.engine_timeout_ms
    lines.append(f"command_read_timeout = {limit}, command_write_timeout = {limit}")
    settings = ["input_format_skip_unknown_fields = 0"]
    if function.format == "Native":
        settings.append("input_format_native_allow_types_conversion = 0")
    separator = ",\n" + " " * len(start)
    return f"{start}{separator.join(lines)})\nSETTINGS {', '.join(settings)}"


def table_query(function: Declaration, script: str, values: Mapping[str, str] | None = None) -> str:
    """Without `values`, each parameter is a placeholder."""
    command = [script, name_word(function), "--mode", "table", "--format", function.format]
    # Only Native can fail its stream with a message. Elsewhere the exit status must carry it.
    if function.format != "Native":
        command.append("--exit-status-checked")
    return _executable(function, command, values)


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
