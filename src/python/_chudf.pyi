"""The module that the binary gives its Python side. It does not exist in plain Python."""

from collections.abc import Callable, Iterator
from os import PathLike
from types import CodeType
from typing import Any, TypedDict, final

from chudf._values.forms import Form
from chudf._yql.nodes import Node

VERSION: str
MAX_NESTING: int
FORM_KINDS: dict[str, int]  # The enums of values/form.h and values/classes.h, by name.
CLASS_KINDS: dict[str, int]

class UsageError(Exception):
    """Ends the process with its message and exit status 2."""

class InputError(Exception):
    """Ends the process with its message and exit status 3."""

class ConversionError(ValueError):
    """A value does not fit its type. Ends the process with its message and exit status 1."""

@final
class Type:
    """A ClickHouse type. Equal types are the same object."""

    kind: str  # A TypeKind of types/type.h, in lower case and without its prefix.
    name: str
    width: int
    signed: bool
    holds_null: bool
    precision: int
    scale: int
    zone: str | None
    dimension: int
    children: tuple[Type, ...]
    names: tuple[str, ...] | None  # Of a named Tuple's elements, or of JSON's typed paths.
    labels: dict[str, int]  # In the order of their numbers.

def parse_type(text: str, /) -> Type: ...
def parse_fields(text: str, /) -> list[tuple[str | None, Type]]: ...
def quote_identifier(name: str, /) -> str: ...
def quote_string(text: str, /) -> str: ...
def compile_source(source: bytes | str, path: str, /) -> CodeType: ...
def hash_bytes(data: bytes, /) -> int: ...
def is_small(container: object, /) -> bool: ...
def memory_file() -> int:
    """The descriptor of a new file that lies in memory."""

def export_arrow(type: Type, form: Form, data: memoryview, /) -> tuple[object, object, int]:
    """The Arrow capsules of a schema and of an array for the first RowBinary values of `data`, and
    the size of those. Its strings may not be UTF-8."""

def frozen_modules() -> dict[str, tuple[bytes, bool]]:
    """The marshalled code of each module in the binary, and whether it is a package."""

class Spec(TypedDict):
    """A FunctionSpec of descriptor/spec.h. `python` holds only the elements that are set."""

    path: str
    line: int
    name: str
    command: str
    execute_direct: bool
    is_pool: bool
    chunk_header: bool
    deterministic: bool
    format: str
    arguments: list[tuple[str | None, Type]]
    results: list[tuple[str | None, Type]]
    parameters: list[tuple[str | None, Type]]
    python: dict[str, Any]
    script_line: int
    command_words: list[str]
    words: list[str]
    sharers: list[Spec]

def static_launcher() -> bytes: ...
def follow_links(path: str) -> str: ...
def is_python_script(path: str | PathLike[str], /) -> bool:
    """By its suffix, or its #! line."""

def read_descriptor(path: str, name: str | None = None, /) -> Spec: ...
def read_outline(path: str, name: str | None = None, /) -> Spec:
    """Without `python`, `words` and `sharers`."""

def finds_descriptor(script: bytes, /, *words: bytes) -> bool:
    """Whether a #! script with these words finds its descriptor, or a fault in one."""

def callers_of(script: str | PathLike[str], /) -> list[tuple[str, int]]:
    """The descriptor and the line of each function whose command names a #! script."""

def list_functions(path: str, /) -> list[tuple[int, dict[str, str]]]:
    """The line of each function, and the unchecked text of its plain elements."""

def parse_format(name: str, /) -> str:
    """The canonical name."""

@final
class Codec:
    """Converts between Python values and RowBinary, with the worker's own converters."""

    def __init__(self, type: Type, form: Form | None = None, /) -> None: ...
    def encode(self, value: object, /) -> bytes: ...
    def decode(self, data: bytes, /) -> Any: ...
    def encode_into(self, values: list[Any], out: bytearray, /) -> None:
        """Appends each value. After a failure, `out` holds the values before the bad one."""
    def decode_all(self, data: bytes, count: int, /) -> list[Any]: ...

@final
class Kernel:
    """A compiled function. `resolve` gives what chudf._function.links.resolve does."""

    def __init__(self, path: str, identity: int, resolve: Callable[[], object], /) -> None: ...
    def refresh(self) -> bool:
        """Copies the globals again if they have changed. False if they no longer suit it."""
    def answer(self, *arguments: bytes) -> bytes | None:
        """The result for these valid RowBinary values, or None if it hands them back."""

def read_literal(text: str, type: Type, /) -> bytes:
    """The RowBinary value. Text that is the whole literal needs no quotes. Raises InputError."""

def write_literal(type: Type, data: bytes, /) -> str:
    """One line that read_literal reads back as the same value."""

def literal_type(text: str, /) -> Type: ...
def cast_text(text: str, type: Type, /) -> bytes:
    """The RowBinary value of a scalar's text, as in a literal. Raises InputError."""

def split_moment(text: str, /) -> tuple[int, int, int | None]:
    """ISO text as the clock's seconds since 1970, nanoseconds and any offset. Raises ValueError."""

def split_span(text: str, /) -> tuple[int, int]:
    """Seconds, rounded down, and nanoseconds. Raises ValueError."""

def default_value(type: Type, /) -> bytes: ...
def count_values(type: Type, data: bytes, /) -> int: ...
def parse_signature(text: str, node: type[Node], /) -> list[Node]:
    """The arguments, then the result."""

def summarize(value: object, /) -> str:
    """A short repr for a message, or only the class where values are hidden."""

@final
class TList:
    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[Any]: ...
    def __getitem__(self, index: int | slice, /) -> Any: ...
    def reversed(self) -> TList: ...
    def skip(self, count: int, /) -> TList: ...
    def take(self, count: int, /) -> TList: ...
    def has_fast_len(self) -> bool: ...
    def has_items(self) -> bool: ...
    def to_index_dict(self) -> TDict: ...

@final
class TDict:
    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[Any]: ...
    def __contains__(self, key: object, /) -> bool: ...
    def __getitem__(self, key: object, /) -> Any: ...
    def get(self, key: object, default: object = None, /) -> Any: ...
    def keys(self) -> Iterator[Any]: ...
    def values(self) -> Iterator[Any]: ...
    def items(self) -> Iterator[tuple[Any, Any]]: ...
    iterkeys = keys
    itervalues = values
    iteritems = items

@final
class TSet:
    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[Any]: ...
    def __contains__(self, key: object, /) -> bool: ...

@final
class TStream:
    def __init__(self, source: object, /) -> None: ...
    def __iter__(self) -> TStream: ...
    def __next__(self) -> Any: ...

class TYieldIteration(Exception):
    """Says that a stream has no item yet."""
