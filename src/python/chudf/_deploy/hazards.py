"""What works on some servers or data and goes wrong on others."""

from __future__ import annotations

import filecmp
import os
import re
from collections.abc import Iterator
from pathlib import Path

from _chudf import Type, parse_type
from chudf._deploy.declaration import DEFAULT_FORMAT, Declaration, takes_no_bytes
from chudf._deploy.probe import this_binary
from chudf._values.nulls import without_null

_TYPED = f"use {DEFAULT_FORMAT}"


def _kinds(type: Type) -> set[str]:
    return {type.kind}.union(*map(_kinds, type.children))


def format_hazards(function: Declaration) -> Iterator[str]:
    format = function.format
    types = [parse_type(type) for _, type in (*function.arguments, *function.results)]
    kinds = set().union(*map(_kinds, types))
    if format in ("RowBinary", "RowBinaryWithNames") and function.arguments:
        yield (
            f"{format} names no types, and servers up to 26.5 do not cast arguments, so "
            f"one of another type is misread without a sign; {_TYPED}, or CAST each argument"
        )
    if format == "Native" and function.arguments:
        fix = "avoid the type Tuple()" if any(map(takes_no_bytes, types)) else _TYPED
        yield (
            "Native fails from HTTP clients that send client_protocol_version, such as "
            f"clickhouse-connect and clickhouse-go; for those, {fix}"
        )
    if format == "Native" or format.startswith("RowBinary"):
        return
    if "datetime" in kinds and not format.endswith("AndTypes"):
        yield (
            f"{format} writes times without their zone, so a column or session in "
            f"another zone shifts them; {_TYPED}"
        )
    if "float" in kinds and format.startswith("JSON"):
        yield f"{format} writes NaN and infinity as null; {_TYPED}"
    sent = {without_null(parse_type(type)).kind for _, type in function.arguments}
    if format.startswith("TabSeparatedRaw") and sent & {"string", "fixed_string"}:
        yield f"{format} splits an argument that holds a tab or a newline; use TabSeparated"


def restart_hazard(function: Declaration) -> Iterator[str]:
    if function.is_table or function.is_pool:
        return
    if function.parameters:
        reason, fix = "parameters", f"make {function.parameters[0][0]} an ordinary argument"
    else:
        reason, fix = "no arguments", "add a dummy argument"
    yield (
        f"ClickHouse has no pool for a function with {reason}, so Python restarts for each block; "
        f"to avoid that, {fix}"
    )


def is_chudf(program: Path) -> bool:
    """By its name or its content, so that other versions and renamed copies count."""
    if not program.is_file():
        return False
    if re.fullmatch(r"chudf(-3\.\d+|-driver)?", program.resolve().name):
        return True
    return os.access(program, os.R_OK) and filecmp.cmp(program, this_binary(), shallow=False)


def general_links(scripts: Path) -> Iterator[str]:
    for folder, folders, names in os.walk(scripts):
        linked = [
            Path(folder, name, "chudf") for name in folders if Path(folder, name).is_symlink()
        ]
        for path in [*(Path(folder, name) for name in names), *linked]:
            if os.access(path, os.X_OK) and is_chudf(path):
                yield (
                    f"{path} is the chudf binary, so anyone who may call executable() can run any "
                    "program; remove it, and use `chudf install` or a #! line"
                )
