"""Fills a folder for each fuzz target from the project's own fixtures and examples."""

from __future__ import annotations

import hashlib
import json
import re
import sys
from collections.abc import Iterable
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FIXTURES = ROOT / "tests/fixtures"
SEEDS = ROOT / "tests/fuzz/seeds"


def files(folder: Path, pattern: str) -> list[bytes]:
    return [path.read_bytes() for path in folder.rglob(pattern)]


def quoted_in(pattern: str) -> list[bytes]:
    """The string literals of the unit tests whose names match, with adjacent ones joined."""
    source = re.sub(rb'"\s*\n\s*"', b"", b"\n".join(files(ROOT / "tests/unit", pattern)))
    return [
        text.replace(b"\\n", b"\n").replace(b'\\"', b'"').replace(b"\\\\", b"\\")
        for text in re.findall(rb'"((?:[^"\\\n]|\\.)*)"', source)
    ]


def seeds() -> dict[str, Iterable[bytes]]:
    cases = json.loads((FIXTURES / "index.json").read_text()).values()
    types = [case["type"].encode() for case in cases] + quoted_in("test_type*.c")
    signatures = quoted_in("test_signature*.c")
    return {
        "type_text": types,
        # The target reads a type name too, and goes on from its encoding.
        "type_binary": types + files(FIXTURES, "dynamic*.rowbinary"),
        "literal": quoted_in("test_literal.c"),
        "row_binary": files(FIXTURES, "*.typed"),
        "native": files(FIXTURES, "*.native"),
        # A byte of traits, then the two types: Dynamic is 0, and JSON is 1.
        "converters": [b"\0\0\0" + values for values in files(FIXTURES, "dynamic*.rowbinary")]
        + [b"\0\1\0" + values for values in files(FIXTURES, "json*.rowbinary")],
        "json_values": quoted_in("test_json.c") + quoted_in("test_counterparts.c"),
        "signature": signatures + [b"Callable<()->%s>" % text for text in signatures],
        "xml": files(ROOT / "functions", "*.xml") + files(SEEDS, "*.xml"),
        "yaml": files(ROOT / "functions", "*.yaml") + files(SEEDS, "*.yaml"),
    }


def main() -> None:
    for target, inputs in seeds().items():
        folder = Path(sys.argv[1], target)
        folder.mkdir(parents=True, exist_ok=True)
        for content in inputs:
            (folder / hashlib.sha1(content).hexdigest()).write_bytes(content)


if __name__ == "__main__":
    main()
