"""Prints C source that holds the bytecode of every module under a folder."""

import __future__

import ast
import marshal
import sys
from pathlib import Path


def bytecode(path: Path, name: str) -> bytes:
    # The compiler flag does the work of the statement, which would import a file at start-up.
    tree = ast.parse(path.read_bytes())
    tree.body = [
        node
        for node in tree.body
        if not (isinstance(node, ast.ImportFrom) and node.module == "__future__")
    ]
    flags = __future__.annotations.compiler_flag
    return marshal.dumps(compile(tree, f"<frozen {name}>", "exec", flags, dont_inherit=True))


def main() -> None:
    root = Path(sys.argv[1])
    entries = []
    print('#include "chudf/runtime/frozen.h"')
    for index, path in enumerate(sorted(root.rglob("*.py"))):
        is_package = path.name == "__init__.py"
        name = ".".join(
            (path.parent if is_package else path.with_suffix("")).relative_to(root).parts
        )
        # A C compiler reads one string many times faster than a list of numbers.
        code = "".join(f"\\{byte:o}" for byte in bytecode(path, name))
        print(f'static const unsigned char code{index}[] = "{code}";')
        entries.append(f'{{"{name}", code{index}, sizeof code{index} - 1, {int(is_package)}}}')
    print(f"const FrozenModule FROZEN_MODULES[] = {{{', '.join(entries)}}};")
    print(f"const size_t FROZEN_MODULE_COUNT = {len(entries)};")


if __name__ == "__main__":
    main()
