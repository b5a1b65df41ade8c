"""Prints C source that holds the bytecode of all the Python, and of two modules that it makes.

Given the path of the launcher of bundles, it prints that instead.
"""

import __future__

import ast
import hashlib
import marshal
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).parent.parent
PYTHON = ROOT / "src/python"
COMPILER = ROOT / "src/compiler"


def bytecode(source: str, name: str) -> bytes:
    # The compiler flag does the work of the statement, which would import a file at start-up.
    tree = ast.parse(source)
    tree.body = [
        node
        for node in tree.body
        if not (isinstance(node, ast.ImportFrom) and node.module == "__future__")
    ]
    flags = __future__.annotations.compiler_flag
    return marshal.dumps(compile(tree, f"<frozen {name}>", "exec", flags, dont_inherit=True))


def texts(folder: Path, *patterns: str) -> dict[str, str]:
    paths = sorted(path for pattern in patterns for path in folder.glob(pattern))
    return {str(path.relative_to(folder)): path.read_text("utf-8") for path in paths}


def modules() -> Iterator[tuple[str, str, bool]]:
    """The name and the source of each, and whether it is a package."""
    # A frozen module hides any other of its name, and a user may have a compiler.py.
    compiler = {
        f"_chudf_compiler/{path}": text for path, text in texts(COMPILER, "**/*.py").items()
    }
    for path, source in {**texts(PYTHON, "**/*.py"), **compiler}.items():
        name = path.removesuffix(".py").replace("/", ".")
        yield name.removesuffix(".__init__"), source, name.endswith(".__init__")
    headers = texts(ROOT / "include", "chudf/base/*.h", "chudf/kernel/*.h")
    library = texts(COMPILER / "library", "*.py")
    yield "_chudf_files", f"HEADERS = {headers!r}\nLIBRARY = {library!r}", False
    runtime = repr(
        [headers, compiler, texts(ROOT / "src", "kernel/**/*.c", "python/chudf/_regex/*.py")]
    )
    yield "_chudf_build", f"RUNTIME = {hashlib.sha256(runtime.encode()).hexdigest()!r}", False


def literal(content: bytes) -> str:
    """A C compiler reads one string many times faster than a list of numbers."""
    return '"' + "".join(f"\\{byte:o}" for byte in content) + '"'


def print_launcher(path: Path) -> None:
    print(f"const char FROZEN_LAUNCHER[] = {literal(path.read_bytes())};")
    print("const size_t FROZEN_LAUNCHER_SIZE = sizeof FROZEN_LAUNCHER - 1;")


def print_modules() -> None:
    entries = []
    for index, (name, source, is_package) in enumerate(modules()):
        print(f"static const unsigned char code{index}[] = {literal(bytecode(source, name))};")
        entries.append(f'{{"{name}", code{index}, sizeof code{index} - 1, {int(is_package)}}}')
    print(f"const FrozenModule FROZEN_MODULES[] = {{{', '.join(entries)}}};")
    print(f"const size_t FROZEN_MODULE_COUNT = {len(entries)};")


if __name__ == "__main__":
    print('#include "chudf/runtime/frozen.h"')
    if sys.argv[1:]:
        print_launcher(Path(sys.argv[1]))
    else:
        print_modules()
