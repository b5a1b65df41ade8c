"""Builds the control flow of a program, and carries Python's variables along it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from typing import Any, NamedTuple, NoReturn, Optional

from chudf._compiler.ir import Block, Dead, Op, Place, Program, Routine, Unsupported, Value
from chudf._compiler.types import BOOL, NEVER, NONE, UNBOUND, Facts, Type, join_all

Action = Callable[[], Optional[Value]]
Variables = dict[tuple[int, str], Value]  # By the frame's number and the name.

RAISES = "raises an exception"
_MOST_OPS, _MOST_OPEN_LOOPS = 20_000, 16  # The C compiler takes long beyond these.
# The runtime's functions whose time does not grow with their arguments.
_QUICK_CALLS = frozenset(
    f"rt_{name}"
    for names in (
        "add subtract require narrow number to_float divide floor_divide modulo compare",
        "wide_add wide_subtract wide_multiply wide_modulo shift_right range_next lost_in_sum",
        "list_push next_char char_is take_signed take_unsigned float_from_bits put_integer",
        "put_float64",
    )
    for name in names.split()
)


def _may_take_long(template: str) -> bool:
    return not _QUICK_CALLS.issuperset(re.findall(r"\b(?:rt_|recur)\w+", template))


class TooLarge(Exception):
    pass


class Raises(Unsupported):
    """CPython would raise here, as for None + 1, so there is nothing to tell the user."""


class Label:
    """A place further on. It is placed after every jump to it has been made."""

    def __init__(self) -> None:
        self.edges: list[tuple[Block, Variables, Value | None]] = []


class Note:
    """A line at which rows hand back."""

    def __init__(self, place: Place, reason: str, is_listed: bool = True) -> None:
        self.place = place
        self.reason = reason
        self.is_listed = is_listed
        self.is_fatal = False  # Ordinary rows get here.

    @property
    def is_obstacle(self) -> bool:
        """Whether it is code that does not compile, and not an error of the function's own."""
        return self.is_listed and self.reason != RAISES


class Scope(NamedTuple):
    """What surrounds the code that is being lowered."""

    frame: Any = None
    callers: tuple[Any, ...] = ()
    depth: Value | None = None  # Of the recursion so far.
    on_return: Callable[[Value], None] | None = None
    on_yield: Callable[[Value], None] | None = None
    on_break: Callable[[], None] | None = None
    on_continue: Callable[[], None] | None = None
    catcher: Callable[[type], Label | None] | None = None
    is_conditional: bool = False
    # The code runs for each item of a set, in an order that is not CPython's.
    is_unordered: bool = False
    # Frames and iterators made before this step are read-only.
    sealed_before: int = 0

    def inside_iterator(self) -> Scope:
        """A StopIteration that leaves such code ends an iteration, or becomes a RuntimeError."""
        catcher = self.catcher
        if not catcher:
            return self
        return self._replace(
            catcher=lambda error: None if error is StopIteration else catcher(error)
        )


class Flow:
    def __init__(self, facts: Facts, place: Place) -> None:
        self.facts = facts
        self.program = Program()
        self.routine = Routine("")
        self.block = self.routine.blocks[0]
        self.variables: Variables = {}
        self.scope = Scope()
        self.place = place
        self.node: Any = None
        self.notes: list[Note] = []
        self.steps = 0
        self.open_loops = 0
        self.returns = 0  # How many have been lowered to their end.
        self._long_steps = 0  # The loops and the calls so far that may take a while.
        self._sites: Counter[Hashable] = Counter()

    def coerce(self, value: Value, type: Type) -> Value:
        raise NotImplementedError

    def site(self, purpose: Hashable) -> Hashable:
        """A key for what is being lowered, which is the same in the next pass."""
        key = (self.scope.frame and self.scope.frame.number, self.node, purpose)
        self._sites[key] += 1
        return key, self._sites[key]

    def step(self) -> int:
        self.steps += 1
        if self.steps > _MOST_OPS:
            raise TooLarge
        return self.steps

    def add(self, result: Value | None, template: str, operands: Sequence[Value], pure: bool) -> Op:
        self.step()
        self._long_steps += _may_take_long(template)
        op = Op(result, template, operands, pure, self.place)
        op.node = self.node
        self.block.ops.append(op)
        return op

    def call(self, type: Type, template: str, *operands: Value, pure: bool = False) -> Value:
        """The value of a C expression. A pure one has no effect, and CPython cannot raise in it."""
        if type == NEVER:
            raise Dead
        result = Value(type)
        result.origin = self.add(result, template, operands, pure)
        return result

    def pure(self, type: Type, template: str, *operands: Value) -> Value:
        return self.call(type, template, *operands, pure=True)

    def do(self, template: str, *operands: Value) -> None:
        self.add(None, template, operands, False)

    def variable(self, type: Type, first: Value | None = None) -> Value:
        """A C variable for `assign`. Read it with `copy` if the value must outlast a change."""
        variable = Value(type)
        if first:
            self.assign(variable, first)
        return variable

    def assign(self, variable: Value, value: Value) -> None:
        self.add(variable, "{0}", [self.coerce(value, variable.type)], True)

    def copy(self, value: Value, type: Type | None = None) -> Value:
        return self.pure(type or value.type, "{0}", value)

    def new_block(self) -> Block:
        self.routine.blocks.append(block := Block())
        return block

    def jump(self, label: Label, value: Value | None = None) -> NoReturn:
        label.edges.append((self.block, self.variables, value))
        raise Dead

    def leave_if(self, condition: Value, label: Label, is_true: bool = True) -> None:
        """Jumps if the condition is as given, and otherwise goes on."""
        if condition.is_constant:
            if condition.constant == is_true:
                self.jump(label)
            return
        taken, other = self.new_block(), self.new_block()
        self.block.value = condition
        self.block.targets = [taken, other] if is_true else [other, taken]
        label.edges.append((taken, dict(self.variables), None))
        self.block = other

    def finish(self, value: Value | None = None) -> NoReturn:
        """Returns from the C function."""
        self.block.value, self.block.returns = value, True
        raise Dead

    def attempt(self, action: Callable[[], object]) -> None:
        """Lowers one path to its end. A block that is left open hands back."""
        scope, node = self.scope, self.node
        try:
            action()
        except Unsupported as error:
            self.notes.append(Note(self.place, str(error), not isinstance(error, Raises)))
        except Dead:
            pass
        self.scope, self.node = scope, node

    def arm(self, start: Label | None, action: Action, end: Label) -> None:
        """Lowers a path from `start`, or from here, and takes its value to `end`."""

        def path() -> None:
            if start:
                self.enter(start)
            self.jump(end, action())

        self.attempt(path)

    def enter(self, label: Label) -> Value:
        """Goes on at the label, and returns the value that the jumps brought."""
        edges, label.edges = label.edges, []
        if not edges:
            raise Dead
        nothing = Value(NONE, "0", None)
        if len(edges) == 1:
            self.block, self.variables, value = edges[0]
            return value or nothing
        tails = [block for block, _, _ in edges]
        variables = {}
        for key in dict.fromkeys(key for _, known, _ in edges for key in known):
            values = [known.get(key) for _, known, _ in edges]
            if all(values) or self._may_be_unbound(key):
                variables[key] = self._meet([v or Value(UNBOUND, "0") for v in values], tails)
        values = [value for _, _, value in edges]
        result = self._meet([v or nothing for v in values], tails) if any(values) else nothing
        self.block, self.variables = self.new_block(), variables
        for tail in tails:
            tail.targets = [self.block]
        return result

    def _may_be_unbound(self, key: tuple[int, str]) -> bool:
        """A variable that some path lacks is dropped, until a pass finds that it is read."""
        return ("unbound", key[1]) in self.facts.marks

    def _meet(self, values: list[Value], tails: list[Block]) -> Value:
        if all(value is values[0] for value in values):
            return values[0]
        variable = Value(join_all(value.type for value in values))
        for i, value in enumerate(values):
            self.block = tails[i]
            self.assign(variable, value)
            tails[i] = self.block
        return variable

    def when(self, condition: Value, then: Action, otherwise: Action = lambda: None) -> Value:
        if condition.is_constant:
            return (then() if condition.constant else otherwise()) or Value(NONE, "0", None)
        other, done = Label(), Label()
        self.leave_if(condition, other, False)
        self.arm(None, then, done)
        self.arm(other, otherwise, done)
        return self.enter(done)

    def loop(
        self, body: Callable[[Label], object], is_bounded: bool = False, is_search: bool = False
    ) -> Value:
        """Repeats `body` until it jumps to the label that it is given.

        A bounded loop walks a container once. If it holds no other loop it ends soon, and so need
        not look out for the worker's other duties. A search is part of another loop's step.
        """
        if self.open_loops >= _MOST_OPEN_LOOPS:
            raise TooLarge
        known = self.facts.loops.setdefault(self.site("loop"), {})
        before, unbound = self.variables, Value(UNBOUND, "0")
        self.variables = dict(before)
        for key in known:
            first = before.get(key, unbound)
            type = self.facts.widen(known, key, first.type)
            self.variables[key] = self.variable(type, first)
        head, at_head = self.new_block(), dict(self.variables)
        self.block.targets = [head]
        self.block = head

        def repeat() -> None:
            body(done)
            for key, value in self.variables.items():
                if value is not at_head.get(key) and (key in at_head or self._may_be_unbound(key)):
                    self.facts.widen(
                        known, key, join_all([at_head.get(key, unbound).type, value.type])
                    )
            # Every value is read before any variable is set, as in `a, b = b, a`.
            carried = [(at_head[key], self.variables.get(key, unbound)) for key in carried_keys]
            values = [self.copy(self.coerce(value, variable.type)) for variable, value in carried]
            for (variable, _), value in zip(carried, values):
                self.add(variable, "{0}", [value], True)
            if not is_bounded or self._long_steps > long_steps:
                self.do("rt_poll()")
            self.block.targets = [head]

        done, carried_keys = Label(), list(known)
        long_steps = self._long_steps
        self.open_loops += 1
        self.attempt(repeat)
        self.open_loops -= 1
        self._long_steps += not is_search
        return self.enter(done)

    def require(self, condition: Value, error: type | None = None) -> None:
        """Hands back unless the condition holds. With `error`, CPython would raise just that."""
        handler = self.scope.catcher(error) if error and self.scope.catcher else None
        if handler:
            self.leave_if(condition, handler, False)
        elif not condition.is_constant:
            self.do("rt_require({0})", condition)
        elif not condition.constant:
            raise Raises(f"this always raises {error.__name__ if error else 'an exception'}")

    def test(self, template: str, *operands: Value) -> Value:
        return self.pure(BOOL, template, *operands)

    def within(self, routine: Routine, start: Block, scope: Scope, action: Action) -> Block | None:
        """Lowers code into another C function, and returns its last block if that is open."""
        saved = self.routine, self.block, self.variables, self.scope
        self.routine, self.block, self.variables, self.scope = routine, start, {}, scope
        end = Label()
        self.arm(None, action, end)
        self.routine, self.block, self.variables, self.scope = saved
        return end.edges[0][0] if end.edges else None
