"""chudf describe: the descriptor or the SQL that a Python file's hints come to."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from _chudf import UsageError, is_python_script, parse_format
from chudf._deploy import aggregates, dependencies, probe
from chudf._deploy.declaration import Declaration, name_word, parameter_words, plain_word
from chudf._deploy.descriptor import descriptor
from chudf._deploy.queries import cast_query, table_query
from chudf._deploy.target import root_of, script_name


def main(args: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="chudf describe",
        description="Print the descriptor of a file's functions, or a table function's SQL.",
    )
    parser.add_argument("file", type=Path, metavar="TARGET", help="a .py file or a project")
    parser.add_argument("name", nargs="?", metavar="NAME", help="only this function")
    parser.add_argument("--venv", metavar="D", help="the environment to import the file in")
    parser.add_argument("--format", metavar="F", help="in the place of the functions' own")
    options = parser.parse_intermixed_args(args)
    format = options.format and parse_format(options.format)
    is_project = options.file.is_dir()
    if not is_project and not is_python_script(options.file):
        raise UsageError(f"{options.file} is not a .py file")
    script = plain_word(script_name(options.file), "the file name")
    declared = dependencies.load_file(options.file, options.venv, probe.BY_OPTION).functions

    functions = [
        function
        for function in declared
        if options.name in (None, function.name, function.sql_name)
    ]
    if not functions:
        names = ", ".join(function.sql_name for function in declared)
        raise UsageError(f"{options.file} has no function {options.name}; name one of: {names}")
    if format:
        functions = [function._replace(format=format) for function in functions]
    tables = [table_query(f, script) for f in functions if f.is_table]
    if len(tables) == len(functions):
        print(";\n\n".join(tables))
        return 0

    def command(function: Declaration) -> str:
        words = parameter_words(function)
        return " ".join([script, name_word(function), *words])

    casts = [cast_query(f) for f in functions if not f.is_table]
    python = {"venv": str(Path(options.venv).resolve())} if options.venv else {}
    creations = [aggregates.creation(f) for f in functions if f.group]
    comments = [*filter(None, casts), *creations, *(f"\n{sql}\n  " for sql in tables)]
    if is_project:
        python["file"] = str(root_of(options.file))
        comments.append(
            f"In user_scripts, {script} is executable and holds only #!{probe.this_binary()}"
        )
    sys.stdout.write(descriptor(functions, command, python, comments))
    return 0
