"""The typed program between Python and C: routines of blocks of operations.

An operation is one C expression over values. Each value is set once, except the variables that
carry values into a block with several ways in, and the state of iterators.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from chudf._compiler.types import C_TYPES, HEADERS, Type, is_wide

VARYING: Any = object()  # The `constant` of a value that is none.


class Place(NamedTuple):
    path: str
    line: int


class Interpreted(Exception):
    """The function as a whole does not compile."""

    def __init__(self, place: Place, reason: str) -> None:
        super().__init__(reason)
        self.place = place
        self.reason = reason


class Unsupported(Exception):
    """The code cannot be compiled from here on, so the rows that get here hand back."""


class Dead(Exception):
    """No row gets here."""


class Value:
    __slots__ = ("constant", "is_global", "origin", "text", "type")

    def __init__(self, type: Type, text: str = "", constant: Any = VARYING) -> None:
        self.type = type
        self.text = text  # Its C. A local variable gets a name only when it is emitted.
        self.constant = constant
        self.origin: Op | None = None
        self.is_global = False

    @property
    def kind(self) -> str:
        return self.type.kind

    @property
    def is_constant(self) -> bool:
        return self.constant is not VARYING


class Op:
    """`template` is C in which {0} stands for the first operand. A pure one may be dropped."""

    __slots__ = (
        "is_pure",
        "link",
        "name",
        "node",
        "operands",
        "place",
        "result",
        "template",
        "wrapping",
    )

    def __init__(
        self,
        result: Value | None,
        template: str,
        operands: Sequence[Value],
        is_pure: bool,
        place: Place | None,
    ) -> None:
        self.result = result
        self.template = template
        self.operands = operands
        self.is_pure = is_pure
        self.place = place
        self.name = ""  # For the few operations that a later step looks for.
        self.node: Any = None  # The syntax that it stands for.
        self.link: Any = None  # The Known whose guard the code from here on relies on.
        # A template that gives the result's low bits, and the operands whose low bits it needs.
        self.wrapping: tuple[str, Sequence[int]] | None = None


class Block:
    """Ends in a branch on `value`, a jump, a return of `value`, or else by handing back."""

    __slots__ = ("ops", "returns", "targets", "value")

    def __init__(self) -> None:
        self.ops: list[Op] = []
        self.targets: list[Block] = []
        self.value: Value | None = None
        self.returns = False


class Routine:
    """A C function. `head` is its declaration, with the parameters as {0} and so on."""

    def __init__(self, head: str, parameters: Sequence[Value] = ()) -> None:
        self.name = head.partition("(")[0].rpartition(" ")[2]
        self.head = head
        self.parameters = parameters
        self.blocks = [Block()]


class Program:
    def __init__(self) -> None:
        self.routines: list[Routine] = []
        self.statics: list[Value] = []
        self.blobs: dict[bytes, str] = {}
        self.structs: dict[str, str] = {}  # From the fields to the name.
        self.headers = {"chudf/kernel/kernel.h"}
        self.libraries: set[str] = set()

    def c_type(self, type: Type) -> str:
        if type.kind == "int":
            return "Wide" if is_wide(type) else "int64_t"
        if type.kind in HEADERS:
            self.headers.add(HEADERS[type.kind])
        if type.kind in C_TYPES:
            return C_TYPES[type.kind]
        fields = [f"{self.c_type(part)} f{i};" for i, part in enumerate(type.parts)]
        name = "Tuple"
        if type.kind == "union":
            fields = [field for field in fields if not field.startswith("Unit ")] + ["int tag;"]
            name = "Union"
        return self.structs.setdefault(" ".join(fields) or "Unit f0;", f"{name}{len(self.structs)}")

    def blob(self, data: bytes) -> str:
        """The name of a static array of these bytes."""
        return self.blobs.setdefault(data, f"bytes{len(self.blobs)}")

    def static(self, type: Type) -> Value:
        value = Value(type, f"global{len(self.statics)}")
        self.statics.append(value)
        return value
