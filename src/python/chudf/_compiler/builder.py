"""What lowering and the primitives build a program with: constants, tuples, unions and calls."""

from __future__ import annotations

import struct
import sys
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NoReturn

from chudf._compiler import table
from chudf._compiler.flow import Action, Flow, Label, Scope
from chudf._compiler.ir import Block, Dead, Place, Routine, Unsupported, Value
from chudf._compiler.types import (
    BOOL,
    BYTES,
    CHAR,
    FLOAT,
    INT,
    NONE,
    STR,
    UNUSABLE,
    WIDE_MAX,
    WIDE_MIN,
    Facts,
    Type,
    integer,
    is_wide,
    members,
    shape,
)

if TYPE_CHECKING:
    from chudf._compiler.outside import Known, Outside


class Builder(Flow):
    def __init__(self, facts: Facts, outside: Outside, place: Place) -> None:
        super().__init__(facts, place)
        self.outside = outside
        self.setup = Routine("static COLD void set_up(void)")
        self.setup_end = self.setup.blocks[0]
        self.program.routines.append(self.setup)
        self.memo: dict[Any, Any] = {}  # For what a family makes once in a pass.
        self.callee: Known  # The function whose entry is being lowered.
        self.is_roomy = False  # The sum that is being lowered is about to be reduced.
        self.dividend: Any = None  # The syntax on the left of the latest %.

    def c_type(self, type: Type) -> str:
        return self.program.c_type(type)

    def include(self, header: str, library: str | None = None) -> None:
        """Makes this kernel include a header of include/chudf/kernel, and link a library."""
        self.program.headers.add(header)
        self.program.libraries.update([library] if library else [])

    def has_python(self, *version: int) -> bool:
        return sys.version_info >= version

    def constant(self, value: object) -> Value:
        if value is None:
            return Value(NONE, "0", None)
        if isinstance(value, bool):
            return Value(BOOL, str(value).lower(), value)
        if isinstance(value, int):
            return _integer(value)
        if isinstance(value, float):
            [bits] = struct.unpack("<Q", struct.pack("<d", value))
            text = f"({value.hex()})" if value - value == 0 else f"rt_float_from_bits({bits:#x})"
            return Value(FLOAT, text, value)
        if isinstance(value, bytes):
            return self._text(BYTES, value, value)
        if isinstance(value, str):
            if any(0xD800 <= ord(c) <= 0xDFFF for c in value):
                raise Unsupported("a str with a lone surrogate does not compile")
            if len(value) == 1:
                return Value(CHAR, str(ord(value)), value)
            return self._text(STR, value.encode(), value)
        if isinstance(value, tuple):
            return self.pack([self.constant(item) for item in value])
        raise Unsupported(f"{type(value).__name__} values do not compile")

    def _text(self, type: Type, data: bytes, value: str | bytes) -> Value:
        return Value(
            type, f"((Str){{{self.program.blob(data)}, {len(data)}, {len(value)}}})", value
        )

    def unit(self, kind: str, meaning: object) -> Value:
        """A value that only the compiler holds."""
        return Value(Type(kind, (), meaning), "0")

    def pack(self, fields: Sequence[Value], kind: str = "tuple", detail: Any = None) -> Value:
        type = Type(kind, tuple(field.type for field in fields), detail)
        slots = ", ".join(f"{{{i}}}" for i in range(len(fields))) or "0"
        packed = self.pure(type, f"({self.c_type(type)}){{{{{slots}}}}}", *fields)
        assert packed.origin
        packed.origin.name = "pack"
        return packed

    def field(self, value: Value, index: int) -> Value:
        if value.origin and value.origin.name == "pack":
            return value.origin.operands[index]
        type = value.type.parts[index]
        if self.c_type(type) == "Unit":
            return self.constant(None) if type == NONE else Value(type, "0")
        return self.pure(type, f"{{0}}.f{index}", value)

    def fields(self, value: Value) -> list[Value]:
        return [self.field(value, i) for i in range(len(value.type.parts))]

    def has_member(self, value: Value, wanted: Callable[[Type], bool]) -> Value:
        """Whether the value's type, of those that it may have, is a wanted one."""
        tags = [i for i, member in enumerate(members(value.type)) if wanted(member)]
        if len(tags) in (0, len(members(value.type))):
            return self.constant(bool(tags))
        return self.test(" || ".join(f"{{0}}.tag == {tag}" for tag in tags), value)

    def split(self, value: Value, action: Callable[[Value], Value | None]) -> Value:
        """Lowers the action for each type that the value may have."""
        if value.kind != "union":
            return action(value) or self.constant(None)
        starts, done = [Label() for _ in value.type.parts], Label()
        for tag, start in enumerate(starts[:-1]):
            self.leave_if(self.test(f"{{0}}.tag == {tag}", value), start)
        self.attempt(lambda: self.jump(starts[-1]))
        for tag, start in enumerate(starts):
            self.arm(start, lambda: action(self.field(value, tag)), done)  # noqa: B023
        return self.enter(done)

    def without(self, value: Value, kind: str, error: type | None = None) -> Value:
        """The value, unless it is of this kind. Then CPython raises the error, if one is given."""

        def keep(member: Value) -> Value:
            if member.kind == kind:
                self.fail(error)
            return member

        return self.split(value, keep)

    def coerce(self, value: Value, type: Type) -> Value:
        """The value as C holds `type`. That is a wider type, except in a pass that is dropped."""
        if _is_held_alike(value.type, type):
            return value
        if type.kind == "unusable":
            return Value(UNUSABLE, "0")
        if value.kind == "union":
            result = Value(type)
            self.split(value, lambda member: self.assign(result, member))
            return result
        if type.kind == "union":
            for tag, member in enumerate(type.parts):
                if shape(member) == shape(value.type):
                    field = "" if self.c_type(member) == "Unit" else f", .f{tag} = {{0}}"
                    template = f"({self.c_type(type)}){{{{.tag = {tag}{field}}}}}"
                    return self.pure(type, template, self.coerce(value, member))
        elif value.kind == type.kind == "int":
            return self.copy(value, type)
        elif (value.kind, type.kind) == ("char", "str"):
            if value.is_constant:
                return self._text(STR, value.constant.encode(), value.constant)
            return self.pure(STR, "rt_char_to_str({0})", value)
        elif value.type.parts and shape(value.type) == shape(type):
            fields = list(map(self.coerce, self.fields(value), type.parts))
            return self.pack(fields, type.kind, type.detail)
        self.facts.changed = True
        return Value(type, "0")

    def as_integer(self, value: Value) -> Value:
        """A bool as an int."""
        if value.kind == "int":
            return value
        if value.is_constant:
            return self.constant(int(value.constant))
        return self.copy(value, integer(0, 1))

    def as_int64(self, value: Value) -> Value:
        value = self.as_integer(value)
        if not is_wide(value.type):
            return value
        (least, most), (floor, ceiling) = value.type.detail, INT.detail
        bounds = min(max(least, floor), ceiling), max(min(most, ceiling), floor)
        return self.pure(integer(*bounds), "rt_narrow({0})", value)

    def as_float(self, value: Value) -> Value:
        if value.kind == "float":
            return value
        if value.is_constant:
            return self.constant(float(value.constant))
        value = self.as_integer(value)
        return self.pure(FLOAT, "rt_to_float({0})" if is_wide(value.type) else "(double){0}", value)

    def apply(self, name: str, /, *arguments: Value, **keywords: Value) -> Value:
        """Lowers an operator, a function or a method by its entry in the table of primitives."""
        return table.apply(self, name, list(arguments), keywords)

    def function(self, lower: Callable[..., Value | None]) -> Value:
        """A function as a value, whose calls `lower` lowers."""
        return self.unit("closure", lower)

    def invoke(self, function: Value, /, *arguments: Value, **keywords: Value) -> Value:
        """A call that a builtin makes, which in CPython deepens the stack."""
        scope = self.scope
        self.scope = scope.inside_iterator()._replace(callers=(*scope.callers, None))
        result = self.apply("call", function, *arguments, **keywords)
        self.scope = scope
        return result

    def fail(self, error: type | None) -> NoReturn:
        """CPython raises this here."""
        self.require(self.constant(False), error)
        raise Dead

    def truth(self, value: Value) -> Value:
        if value.is_constant:
            return self.constant(bool(value.constant))
        return value if value.kind == "bool" else self.apply("truth", value)

    def negate(self, truth: Value) -> Value:
        return self.constant(not truth.constant) if truth.is_constant else self.test("!{0}", truth)

    def once(self, action: Callable[[], Value]) -> Value:
        """A value that is made when the kernel is bound, from constants alone."""
        made: list[Value] = []

        def make() -> None:
            value = action()
            made.append(self.program.static(value.type))
            self.assign(made[0], value)

        scope = Scope(self.scope.frame, self.scope.callers)
        self.setup.blocks.append(start := Block())
        end = self.within(self.setup, start, scope, make)
        if not end:
            raise Dead
        self.setup_end.targets, self.setup_end = [start], end
        return made[0]

    def helper(self, head: str, parameters: Sequence[Value], scope: Scope, action: Action) -> None:
        """Adds a C function whose code is what the action lowers."""
        self.program.routines.append(routine := Routine(head, parameters))
        self.within(routine, routine.blocks[0], scope, action)


def _integer(value: int) -> Value:
    if not WIDE_MIN <= value <= WIDE_MAX:
        raise Unsupported("an int of more than 127 bits does not compile")
    type = integer(value, value)
    if is_wide(type) or value == INT.detail[0]:
        high, low = divmod(value % 2**128, 2**64)
        cast = "" if is_wide(type) else "(int64_t)"
        return Value(type, f"({cast}WIDE({high:#x}, {low:#x}))", value)
    return Value(type, f"{value}L" if value >= 0 else f"({value}L)", value)


def _is_held_alike(a: Type, b: Type) -> bool:
    if a == b:
        return True
    if a.kind != b.kind or shape(a) != shape(b):
        return False
    if a.kind == "int":
        return is_wide(a) == is_wide(b)
    return all(map(_is_held_alike, a.parts, b.parts))
