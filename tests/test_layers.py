"""The source keeps the order of layers that docs/architecture.md gives."""

import ast
import re

from engine import ROOT

PAGE = (ROOT / "docs/architecture.md").read_text()
PYTHON = ("python", "compiler")
PACKAGE = ROOT / "src/python/chudf"


def first_column(heading):
    section = PAGE.partition(f"{heading}\n")[2].partition("\n#")[0]
    return [re.findall(r"`(.*?)`", cell) for cell in re.findall(r"^\| (`.*?) \|", section, re.M)]


def ranks(heading):
    return {name: rank for rank, names in enumerate(first_column(heading)) for name in names}


def test_c_includes_only_the_layers_above():
    rank = ranks("## Layers")
    assert set(rank) == {path.name for path in (ROOT / "src").iterdir() if path.name not in PYTHON}
    for top in (ROOT / "src", ROOT / "include/chudf"):
        for path in top.rglob("*.[ch]"):
            own = rank[path.relative_to(top).parts[0]]
            for layer in re.findall(r'#include "chudf/(\w+)/', path.read_text()):
                assert rank[layer] <= own, f"{path} includes {layer}"


def imported_parts(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, (ast.Import, ast.ImportFrom)):
            for alias in node.names:
                name = f"{node.module}.{alias.name}" if hasattr(node, "module") else alias.name
                yield from re.findall(r"^chudf\.(\w+)", name)


def test_python_imports_only_the_parts_above():
    rank = ranks("### The Python package")
    assert set(rank) == {path.relative_to(PACKAGE).parts[0] for path in PACKAGE.rglob("*.py")}
    for path in PACKAGE.rglob("*.py"):
        own = rank[path.relative_to(PACKAGE).parts[0]]
        for part in imported_parts(path):
            assert rank.get(part, 0) <= own, f"{path} imports {part}"
