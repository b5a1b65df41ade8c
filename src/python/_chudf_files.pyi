"""The text that the compiler needs, by path. scripts/freeze.py puts it into the binary."""

HEADERS: dict[str, str]
LIBRARY: dict[str, str]  # The source of src/compiler/library.
