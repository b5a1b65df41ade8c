"""Functions that use libraries, compiled and interpreted in the engine, row by row."""

import ast
import json
from pathlib import Path

import pytest
from harness import VENV, chudf

FOLDER = Path(__file__).parent / "workloads"
FUNCTIONS = {
    node.name: (file, node)
    for file in sorted(FOLDER.glob("*.py"))
    for node in ast.parse(file.read_text()).body
    if isinstance(node, ast.FunctionDef) and "udf" in map(ast.unparse, node.decorator_list)
}
SAMPLE = ["order_total", "canonical_url", "booked_minutes"]
INTERPRETED = set()


def alone(name, folder):
    """A copy of the function's file without its other functions, which would be compiled too."""
    file, _ = FUNCTIONS[name]
    module = ast.parse(file.read_text())
    others = FUNCTIONS.keys() - {name}
    module.body = [node for node in module.body if getattr(node, "name", "") not in others]
    # Python 3.9 cannot evaluate a hint such as `str | None`.
    (path := folder / file.name).write_text(
        f"from __future__ import annotations\n{ast.unparse(module)}"
    )
    return path


def profile(name, folder, rows):
    columns = ", ".join(argument.arg for argument in FUNCTIONS[name][1].args.args)
    select = f"SELECT {columns} FROM ({(FOLDER / 'rows.sql').read_text()} FROM numbers({rows}))"
    words = ["profile", alone(name, folder), "--rows", select, "--venv", VENV, "--json"]
    result = chudf(*words, timeout=300)
    assert result.returncode == 0, result.stderr
    found = json.loads(result.stdout)
    assert (found["rows"], found["difference"]) == (rows, None)
    return found


@pytest.mark.parametrize(
    ("name", "rows"),
    [(name, 500) for name in SAMPLE]
    + [pytest.param(name, 5000, marks=pytest.mark.long) for name in FUNCTIONS],
)
def test_kernel_answers_as_cpython_does(name, rows, tmp_path):
    found = profile(name, tmp_path, rows)
    is_answered = found["compiled_rows"] >= 0.9 * rows
    assert is_answered == (name not in INTERPRETED), found["hand_backs"][:3]
