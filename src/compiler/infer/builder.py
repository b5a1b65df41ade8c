"""What the primitives build a routine with: constants, calls of the runtime, tuples and unions."""

from __future__ import annotations

import sys
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, NoReturn

from ..ir.facts import Facts
from ..ir.graph import Branch, Jump, Routine
from ..ir.operations import (
    AddressOf,
    Arithmetic,
    Array,
    Box,
    Effect,
    Field,
    Holds,
    Load,
    Member,
    Operator,
    Pack,
    Primitive,
    Require,
    Select,
    Store,
    Unbox,
    Wrap,
)
from ..ir.places import Raises, Site, Unsupported
from ..ir.types import (
    ADDRESS,
    BOOL,
    BYTES,
    CHAR,
    DYNAMIC,
    FLOAT,
    INT,
    NONE,
    STR,
    WIDE,
    Instance,
    Static,
    Struct,
    Transient,
    Tuple,
    Type,
    Union,
    Virtual,
    integer,
    is_held_alike,
    is_wide,
    is_within,
    members,
)
from ..ir.values import Constant, Narrowing, Nothing, Storage, Value
from . import table
from .flow import RAISES, Dead, Flow, Label, Use
from .routines import Body, Routines

if TYPE_CHECKING:
    from ..model.outside import Outside

_OTHER_TYPE = "a value has a type for which this does not compile"
_BEYOND = "a value is beyond what a kernel computes"


class Callback(Virtual):
    """A function that a rule passes to another, whose calls `lower` lowers."""

    def __init__(self, lower: Callable[..., Value | None]) -> None:
        self.lower = lower

    def escape(self) -> None:
        raise Unsupported("keeping this function in a variable or a container does not compile")


class Builder(Flow):
    def __init__(self, facts: Facts, outside: Outside, where: Site) -> None:
        super().__init__(facts, where)
        self.outside = outside
        self.routines = Routines(self)
        self.headers: set[str] = set()
        self._storage: dict[Hashable, Value] = {}
        self.row: Routine  # The one that the worker calls.
        self.write_result: Callable[[Value], None]
        self.callee = outside.known(None)  # The function whose entry is being lowered.

    @property
    def is_at_top(self) -> bool:
        return self.progress.routine is self.row

    def include(self, header: str) -> None:
        """Makes this kernel include a header of include/chudf/kernel."""
        self.headers.add(header)

    def has_python(self, *version: int) -> bool:
        return sys.version_info >= version

    # Calls of the runtime, from the fewest effects to the most.

    def primitive(self, type: Type, function: str, effects: Effect, *operands: Value) -> Value:
        return self.add(Primitive(function, effects), type, *operands)

    def quick(self, type: Type, function: str, *operands: Value) -> Value:
        """It takes a few instructions, has no effect, and CPython cannot raise in it."""
        return self.primitive(type, function, table.QUICK, *operands)

    def pure(self, type: Type, function: str, *operands: Value) -> Value:
        """The same, but it may take long. It hands back only at the kernel's own limits."""
        return self.primitive(type, function, table.PURE, *operands)

    def call(self, type: Type, function: str, *operands: Value) -> Value:
        """It hands back where CPython would raise, or it changes something."""
        return self.primitive(type, function, table.CHECKED, *operands)

    def do(self, function: str, *operands: Value, is_quick: bool = False) -> None:
        """The same, for a function that has no result."""
        effects = Effect.WRITES if is_quick else table.CHECKED
        self.effect(Primitive(function, effects), *operands)

    # What C does by itself.

    def operate(self, type: Type, symbol: str, *operands: Value) -> Value:
        return self.add(Operator(symbol), type, *operands)

    def test(self, x: Value, symbol: str, y: Value | int) -> Value:
        """Compares two scalars, or joins two bools with && or ||."""
        return self.operate(BOOL, symbol, x, y if isinstance(y, Value) else self.constant(y))

    def select(self, type: Type, condition: Value, then: Value, otherwise: Value) -> Value:
        return self.add(Select(), type, condition, then, otherwise)

    def member(self, type: Type, struct: Value, name: str) -> Value:
        return self.add(Member(name), type, struct)

    def load(self, type: Type, address: Value, index: Value) -> Value:
        return self.add(Load(), type, address, index)

    def store(self, type: Type, address: Value, index: Value, value: Value) -> None:
        self.effect(Store(type), address, index, value)

    def address_of(self, variable: Value) -> Value:
        return self.add(AddressOf(), ADDRESS, variable)

    def array(self, items: Sequence[Value]) -> Value:
        return self.add(Array(), ADDRESS, *items)

    # Values.

    def constant(self, value: object) -> Value:
        if value is None:
            return Constant(NONE, None)
        if type(value) is bool:
            return Constant(BOOL, value)
        if type(value) is int:
            if not is_within(integer(value, value), WIDE):
                return self.apply("long_int", Constant(STR, hex(value)))
            return Constant(integer(value, value), value)
        if type(value) is float:
            return Constant(FLOAT, value)
        if type(value) is bytes:
            return Constant(BYTES, value)
        if type(value) is str:
            if not value.isascii() and any(0xD800 <= ord(c) <= 0xDFFF for c in value):
                raise Unsupported("a str with a lone surrogate does not compile")
            return Constant(CHAR if len(value) == 1 else STR, value)
        if type(value) is tuple:
            return self.pack([self.constant(item) for item in value])
        raise Unsupported(f"{type(value).__name__} values do not compile")

    def static(self, value: object) -> Value:
        """A builtin, or a function of the compiler's own library."""
        return Nothing(Static("static", self.outside.known(value)))

    def storage(self, key: Hashable, c_type: str, type: Type = ADDRESS) -> Value:
        """The address of memory that begins as zeros, and outlasts every binding."""
        return self._storage.setdefault((key, c_type), Storage(type, c_type))

    def function(self, lower: Callable[..., Value | None]) -> Value:
        return Nothing(Transient("closure", Callback(lower)))

    def pack(self, fields: Sequence[Value], like: Struct | str = "tuple") -> Value:
        """A tuple, a Struct of the named kind, or one like the given type."""
        if isinstance(like, str):
            like = Tuple(like, ()) if like == "tuple" else Struct(like, ())
        return self.add(Pack(), like.holding(field.type for field in fields), *fields)

    def field(self, value: Value, index: int) -> Value:
        if isinstance(value.origin, Pack):
            return value.origin.operands[index]
        type = value.type.parts[index]
        return self.only_value(type) if type.is_unit else self.add(Field(index), type, value)

    def fields(self, value: Value) -> list[Value]:
        return [self.field(value, i) for i in range(len(value.type.parts))]

    def only_value(self, type: Type) -> Value:
        return self.constant(None) if type is NONE else Nothing(type)

    # Values that may have several types.

    def members(self, type: Type) -> Sequence[Type]:
        return list(self.facts.dynamic) if type is DYNAMIC else members(type)

    def holds(self, value: Value, wanted: Callable[[Type], bool]) -> Value:
        """Whether the value's type, of those that it may have, is a wanted one."""
        every = self.members(value.type)
        found = tuple(filter(wanted, every))
        if len(found) in (0, len(every)):
            return self.constant(bool(found))
        test = self.add(Holds(found), BOOL, value)
        test.narrowing = Narrowing(value, found.__contains__, lambda member: member not in found)
        return test

    def _held(self, value: Value, member: Type) -> Value:
        if member.is_unit:
            return self.only_value(member)
        if value.type is DYNAMIC:
            return self.add(Unbox(), member, value)
        return self.field(value, value.type.parts.index(member))

    def split(
        self,
        value: Value,
        action: Callable[[Value], Value | None],
        among: Callable[[Type], bool] | None = None,
    ) -> Value:
        """Lowers the action for each type that the value may have, or is known to be `among`."""
        if value.type is not DYNAMIC and not isinstance(value.type, Union):
            return action(value) or self.constant(None)
        every = list(filter(among, self.members(value.type)))
        head, variables, notes = self.block, self.variables, self.progress.notes
        done, first, arms = Label(), len(notes), []
        scope = self.scope._replace(is_conditional=self.scope.is_conditional or len(every) > 1)
        for member in every:
            self.block, self.variables = self.new_block(), dict(variables)
            arms.append((member, self.block))
            with self.within(scope):
                self.arm(None, lambda: action(self._held(value, member)), done)  # noqa: B023
        self.block, self.variables = head, variables
        live = arms
        if value.type is DYNAMIC:
            # Most types fail in any one place, and no row has them there.
            failed = {block for _, block in arms if self.hands_back(block)}
            live = [(member, block) for member, block in arms if block not in failed]
            reasons = [note for note in notes[first:] if note.block in failed and note.is_listed]
            notes[first:] = [note for note in notes[first:] if note.block not in failed]
            if not live and reasons:
                raise Unsupported(reasons[0].site.reason)
        if not live:
            raise Raises(RAISES)
        for i, (member, block) in enumerate(live, 1):
            if i == len(every):
                self.close(Jump(), (), block)
            else:
                other = self.new_block()
                self.close(Branch(), [self.add(Holds((member,)), BOOL, value)], block, other)
                self.block = other
        if len(live) < len(every):
            self.block.end.site = self.where._replace(reason=_OTHER_TYPE)
        return self.enter(done)

    def narrowed(self, value: Value, wanted: Callable[[Type], bool]) -> Value:
        """The value, which is known to have one of the wanted types."""
        return self.split(value, lambda member: member, wanted)

    def excluding(self, value: Value, type: Type) -> Value:
        """The value, which is known not to have this type."""
        return (
            self.narrowed(value, lambda one: one != type) if value.type.kind == "union" else value
        )

    def without(self, value: Value, kind: str, error: type | None = None) -> Value:
        """The value, unless it is of this kind. Then CPython raises the error, if one is given."""
        self.require(self.holds(value, lambda member: member.kind != kind), error)
        if not isinstance(value.type, Union):
            return value
        return self.narrowed(value, lambda member: member.kind != kind)

    def coerce(self, value: Value, type: Type) -> Value:
        """The value as a kernel holds `type`. That is wider, unless this routine is stale."""
        if is_held_alike(value.type, type):
            return value
        if isinstance(value.type, Union):
            result = Value(type)
            self.split(value, lambda member: self.assign(result, member))
            return result
        if type is DYNAMIC:
            member = self.facts.dynamic.member_for(value.type)
            if isinstance(value.type, Tuple) and not value.type.cls:
                value = self.apply("dynamic_tuple", value)
            return self.add(Box(member), DYNAMIC, self.coerce(value, member))
        if isinstance(type, Union):
            for index, member in enumerate(type.members):
                if member.shape == value.type.shape or member == value.type.widest:
                    return self.add(Wrap(index), type, self.coerce(value, member))
        elif value.kind == type.kind == "int":
            return self.copy(value, type)
        elif value.type is CHAR and type is STR:
            if value.is_constant:
                return Constant(STR, value.constant)
            return self.quick(STR, "rt_char_to_str", value)
        elif value.type.widest == type:
            return self.apply("widened", value)
        elif isinstance(type, Struct) and value.type.shape == type.shape:
            return self.pack(list(map(self.coerce, self.fields(value), type.fields)), type)
        self.facts.reader.is_stale = True
        return Nothing(type)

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
        bounds = (min(max(bound, INT.least), INT.most) for bound in value.bounds)
        return self.add(Arithmetic("narrow", is_checked=True), integer(*bounds), value)

    def as_float(self, value: Value) -> Value:
        if value.kind == "float":
            return value
        if value.is_constant:
            return self.constant(float(value.constant))
        value = self.as_integer(value)
        if is_wide(value.type):
            return self.quick(FLOAT, "rt_to_float", value)
        return self.copy(value, FLOAT)

    def truth(self, value: Value) -> Value:
        if value.is_constant:
            return self.constant(bool(value.constant))
        if value.type is BOOL:
            return value
        truth = self.apply("truth", value)
        if isinstance(value.type, Union) and not truth.is_constant:
            truth = self.copy(truth)
            truth.narrowing = Narrowing(value, lambda member: member is not NONE, None)
        return truth

    def negate(self, truth: Value) -> Value:
        if truth.is_constant:
            return self.constant(not truth.constant)
        result = self.operate(BOOL, "!", truth)
        if told := truth.narrowing:
            result.narrowing = Narrowing(told.subject, told.if_false, told.if_true)
        return result

    # Python's operations.

    def apply(self, name: str, /, *arguments: Value, **keywords: Value) -> Value:
        """Lowers an operator, a function or a method by its entry in the table of primitives."""
        return table.apply(self, name, list(arguments), keywords)

    def invoke(self, function: Value, /, *arguments: Value, **keywords: Value) -> Value:
        """A call that a builtin makes, which in CPython deepens the stack."""
        with self.within(self.scope.inside_iterator()), self.as_builtin():
            return self.apply("call", function, *arguments, **keywords)

    @contextmanager
    def as_builtin(self) -> Iterator[None]:
        """For the calls that a rule makes, whose results are not those of the user's syntax."""
        use, self.use = self.use, Use()
        with self.within(self.scope._replace(callers=(*self.scope.callers, None))):
            yield
        self.use = use

    def outline(self, key: Hashable, body: Body, *operands: Value) -> Value:
        """Calls a routine whose code is what `body` lowers for its parameters. There is one for
        each key and each signature. The body may be lowered again at any time, and so must use no
        other values than those, and fixed ones."""
        return self.routines.call(key, body, operands)

    def once(self, key: Hashable, action: Callable[[], Value]) -> Value:
        """A value that is made when the kernel is bound, from fixed values alone."""
        return self.routines.once(key, action)

    # Exceptions.

    def caught_classes(self) -> list[type]:
        return self.scope.catcher.all_classes() if self.scope.catcher else []

    def catcher_of(self, error: type) -> Label | None:
        catcher = self.scope.catcher
        while catcher and not issubclass(error, tuple(catcher.classes())):
            catcher = catcher.outer
        return catcher.label if catcher else None

    def require(self, condition: Value, error: type | None = None, reason: str = _BEYOND) -> None:
        """Hands back unless the condition holds. With `error`, CPython would raise just that."""
        if condition.is_constant and condition.constant:
            return
        if error and self.catcher_of(error):
            self.when(condition, lambda: None, lambda: self.fail(error))
            return
        reason = f"raises {error.__name__}" if error else reason
        if condition.is_constant:
            raise Raises(reason)
        self.effect(Require(), condition).site = self.where._replace(reason=reason)

    def fail(self, error: type | None) -> NoReturn:
        """CPython raises this here. Reading its message hands the row back."""
        if error and self.catcher_of(error):
            self.throw(self.apply("builtin_error", self.static(error)), False)
        raise Raises(f"raises {error.__name__}" if error else RAISES)

    def throw(self, exception: Value, is_listed: bool = True) -> NoReturn:
        def throw_one(one: Value) -> None:
            cls = one.type.layout.cls.value if isinstance(one.type, Instance) else object
            if not issubclass(cls, BaseException):
                raise Raises("this is no exception")
            if label := self.catcher_of(cls):
                self.jump(label, one)
            self.note(RAISES, is_listed)
            raise Dead

        self.split(exception, throw_one)
        raise Dead
