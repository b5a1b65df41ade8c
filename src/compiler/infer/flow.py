"""Builds the control flow of a routine, and carries Python's variables along it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, NoReturn, Optional

from ..ir.facts import Facts, Flag
from ..ir.graph import Block, Branch, End, HandBack, Jump, Return, Routine
from ..ir.operations import Copy, Effect, Op, Primitive
from ..ir.places import Raises, Site, Unsupported
from ..ir.types import DYNAMIC, NEVER, NONE, UNBOUND, Type, Union, join_all, virtuals
from ..ir.values import Constant, Nothing, Value

if TYPE_CHECKING:
    from .frames import Frame

Action = Callable[[], Optional[Value]]
Key = tuple[int, str]  # A frame's number, and a name.
Variables = dict[Key, Value]

RAISES = "raises an exception"
SET_ORDER = "the order of this set is CPython's own; iterate over sorted() of it"
UNCOUNTED = "a __hash__, an __eq__ or a __bool__ has an effect"
_MOST_STEPS, _MOST_OPEN_LOOPS = 30_000, 16  # The C compiler takes long beyond these.


class Dead(Exception):
    """No row gets here."""


class Restart(Exception):
    """A fact has changed so much that the rest of this routine is not worth lowering."""


class TooLarge(Exception):
    pass


class Label:
    """A place further on. It is entered after every jump to it has been made."""

    def __init__(self) -> None:
        self.edges: list[tuple[Block, Variables, Value | None]] = []


class Note:
    """Rows hand back here, in `block`."""

    def __init__(self, site: Site, block: Block, is_listed: bool = True) -> None:
        self.site = site
        self.block = block
        self.is_listed = is_listed
        self.is_fatal = False  # Ordinary rows get here.

    @property
    def is_obstacle(self) -> bool:
        """Whether it is code that does not compile, and not an error of the function's own."""
        return self.is_listed and self.site.reason != RAISES


class Catcher(NamedTuple):
    """Where exceptions of some classes go. Without a label, they hand the row back."""

    classes: Callable[[], Sequence[type]]
    label: Label | None
    outer: Catcher | None

    def all_classes(self) -> list[type]:
        """Those that it or an outer one has a label for."""
        outer = self.outer.all_classes() if self.outer else []
        return [*self.classes(), *outer] if self.label else outer


class Use(NamedTuple):
    """What becomes of the result of the operation that is being lowered. See ir/untyped.py."""

    is_reduced: bool = False
    is_dividend: bool = False
    wanted_items: int = 0
    is_called: bool = False


@dataclass(eq=False)
class Unordered:
    """A walk of a set in the kernel's own order, which lasts until some code shows the order."""

    is_order_needed: Flag
    loops: tuple[object, ...]  # Those that were open at its start.
    is_overrun: bool = False  # It has gone on past the item at which CPython stops.

    def refusal(self) -> Unsupported:
        self.is_order_needed.set()
        return Unsupported(SET_ORDER)


class Scope(NamedTuple):
    """What surrounds the code that is being lowered."""

    frame: Frame | None = None
    callers: tuple[Hashable, ...] = ()  # The functions that are lowered in place, in this routine.
    catcher: Catcher | None = None
    is_conditional: bool = False
    is_hashing: bool = False  # A __hash__ is running for one of the kernel's own tables.
    # CPython may run the code more or fewer times, as it does __hash__, __eq__ and __bool__.
    is_uncounted: bool = False
    unordered: Unordered | None = None  # The code runs for each item of a set.
    sealed_before: int = 0  # Frames and iterators made before this step are read-only.

    def effect_refusal(self) -> Unsupported:
        return self.unordered.refusal() if self.unordered else Unsupported(UNCOUNTED)

    def allows_change(self, value: Value) -> bool:
        """Sealed code may change only what it has made itself."""
        is_sealed = self.unordered or self.is_uncounted
        return not is_sealed or (value.is_new and value.born >= self.sealed_before)

    def inside_iterator(self) -> Scope:
        """A StopIteration that leaves such code ends an iteration, or becomes a RuntimeError."""
        if not self.catcher:
            return self
        return self._replace(catcher=Catcher(lambda: [StopIteration], None, self.catcher))


class Progress:
    """How far the lowering of one routine has come."""

    def __init__(self, routine: Routine) -> None:
        self.routine = routine
        self.notes: list[Note] = []
        self.steps = 0
        self.long_steps = 0  # The loops and the calls so far that may take a while.
        self.loops: tuple[object, ...] = ()  # Those that are open.
        self.jumps: set[Block] = (
            set()
        )  # Those that have jumped to a label, and end when it is entered.
        self.sites: Counter[Hashable] = Counter()


class Flow:
    def __init__(self, facts: Facts, where: Site) -> None:
        self.facts = facts
        self.progress = Progress(Routine(""))
        self.block = Block()
        self.variables: Variables = {}
        self.scope = Scope()
        self.where = where
        self.use = Use()
        self.cause: object = None  # The untyped operation that is being lowered.
        self.escaped: set[Hashable] = set()  # The closures, iterators and names that must be real.
        self._frames: dict[Hashable, int] = {}

    def coerce(self, value: Value, type: Type) -> Value:
        raise NotImplementedError

    def site(self, purpose: Hashable) -> Hashable:
        """A key for what is being lowered, which is the same when that is done again."""
        frame, progress = self.scope.frame, self.progress
        key = (frame.number if frame else progress.routine, self.cause, purpose)
        progress.sites[key] += 1
        return key, progress.sites[key]

    @contextmanager
    def within(self, scope: Scope) -> Iterator[None]:
        outer, self.scope = self.scope, scope
        try:
            yield
        finally:
            self.scope = outer

    def uncounted(self) -> AbstractContextManager[None]:
        return self.within(self.scope._replace(is_uncounted=True, sealed_before=self.step()))

    def frame_number(self, site: Hashable) -> int:
        return self._frames.setdefault(site, len(self._frames) + 1)

    def step(self) -> int:
        self.progress.steps += 1
        if self.progress.steps > _MOST_STEPS:
            raise TooLarge
        return self.progress.steps

    def effect(self, op: Op, *operands: Value) -> Op:
        """Adds an operation that has no result."""
        self.step()
        self.progress.long_steps += Effect.LOOPS in op.effects
        op.operands, op.site = list(operands), self.where
        self.block.ops.append(op)
        return op

    def add(self, op: Op, type: Type, *operands: Value) -> Value:
        if type is NEVER:
            raise Dead
        op.result = result = Value(type)
        result.origin, result.born = self.effect(op, *operands), self.progress.steps
        return result

    def variable(self, type: Type, first: Value | None = None) -> Value:
        """A local for `assign`. Read it with `copy` if the value must outlast a change."""
        variable = Value(type)
        if first:
            self.assign(variable, first)
        return variable

    def assign(self, variable: Value, value: Value) -> None:
        self.effect(Copy(), self.coerce(value, variable.type)).result = variable

    def copy(self, value: Value, type: Type | None = None) -> Value:
        """With a type, the value is converted as C converts one scalar to another."""
        return self.add(Copy(), type or value.type, value)

    def new_block(self) -> Block:
        self.progress.routine.blocks.append(block := Block())
        return block

    def close(self, end: End, operands: Sequence[Value] = (), *targets: Block) -> None:
        end.operands, end.targets, end.site = list(operands), list(targets), self.where
        self.block.end = end

    def jump(self, label: Label, value: Value | None = None) -> NoReturn:
        label.edges.append((self.block, self.variables, value))
        self.progress.jumps.add(self.block)
        raise Dead

    def leave_if(self, condition: Value, label: Label, is_true: bool = True) -> None:
        """Jumps if the condition is as given, and otherwise goes on."""
        if condition.is_constant:
            if condition.constant == is_true:
                self.jump(label)
            return
        taken, other = self.new_block(), self.new_block()
        self.close(Branch(), [condition], *((taken, other) if is_true else (other, taken)))
        label.edges.append((taken, dict(self.variables), None))
        self.block = other

    def finish(self, value: Value | None = None) -> NoReturn:
        """Returns from the routine."""
        self.close(Return(), [value] if value else [])
        raise Dead

    def note(self, reason: str, is_listed: bool = True) -> None:
        """Ends the block by handing back."""
        self.block.end.site = site = self.where._replace(reason=reason)
        self.progress.notes.append(Note(site, self.block, is_listed))

    def refuse(self, error: Unsupported) -> None:
        self.note(str(error), not isinstance(error, Raises))

    def hands_back(self, block: Block) -> bool:
        """Whether a block that has been lowered to its end does so."""
        return isinstance(block.end, HandBack) and block not in self.progress.jumps

    def attempt(self, action: Callable[[], object]) -> None:
        """Lowers one path to its end. A block that is left open hands back."""
        saved = self.scope, self.cause, self.where, self.use
        try:
            action()
        except Unsupported as error:
            self.refuse(error)
        except Dead:
            pass
        self.scope, self.cause, self.where, self.use = saved

    def arm(self, start: Label | None, action: Action, end: Label) -> None:
        """Lowers a path from `start`, or from here, and takes its value to `end`."""

        def path() -> None:
            if start:
                self.enter(start)
            self.jump(end, action())

        if not start or start.edges:
            self.attempt(path)

    def enter(self, label: Label) -> Value:
        """Goes on at the label, and returns the value that the jumps brought."""
        edges, label.edges = label.edges, []
        if not edges:
            raise Dead
        nothing = Constant(NONE, None)
        if len(edges) == 1:
            self.block, self.variables, value = edges[0]
            self.progress.jumps.discard(self.block)
            return value or nothing
        tails = [block for block, _, _ in edges]
        self.block = tails[0]
        variables = {}
        for key in dict.fromkeys(key for _, known, _ in edges for key in known):
            values = [known.get(key) for _, known, _ in edges]
            if all(values) or self.may_be_unbound(key):
                variables[key] = self._meet([v or Nothing(UNBOUND) for v in values], tails)
        values = [value for _, _, value in edges]
        result = self._meet([v or nothing for v in values], tails) if any(values) else nothing
        target = self.new_block()
        for self.block in tails:
            self.close(Jump(), (), target)
        self.block, self.variables = target, variables
        return result

    def may_be_unbound(self, key: Key) -> bool:
        """A variable that some path lacks is dropped, until it turns out to be read."""
        return bool(self.facts.flag(("unbound", key)))

    def _meet(self, values: list[Value], tails: list[Block]) -> Value:
        first = values[0]
        if all(value is first or _are_alike(value, first) for value in values):
            return first
        variable = Value(join_all(value.type for value in values))
        if variable.type is DYNAMIC or _is_ambiguous(variable.type):
            for virtual in (found for value in values for found in virtuals(value.type)):
                virtual.escape()
        for i, value in enumerate(values):
            self.block, self.variables = tails[i], {}
            self.assign(variable, value)
            tails[i] = self.block
        return variable

    def when(self, condition: Value, then: Action, otherwise: Action = lambda: None) -> Value:
        if condition.is_constant:
            return (then() if condition.constant else otherwise()) or Constant(NONE, None)
        other, done = Label(), Label()
        self.leave_if(condition, other, False)
        with self.within(self.scope._replace(is_conditional=True)):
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
        progress, site, unbound = self.progress, self.site("loop"), Nothing(UNBOUND)
        if len(progress.loops) >= _MOST_OPEN_LOOPS:
            raise TooLarge
        changing = self.facts.bag(site)
        carried: list[Key] = list(changing)
        before = dict(self.variables)
        for key in carried:
            cell, first = self.facts.cell((site, key)), before.get(key, unbound)
            cell.widen(first.type)
            variable = self.variable(cell.type, first)
            self.variables[key] = variable
        head, at_head = self.new_block(), dict(self.variables)
        self.close(Jump(), (), head)
        self.block = head

        def repeat() -> None:
            body(done)
            for key, value in list(self.variables.items()):
                if value is not at_head.get(key) and (key in at_head or self.may_be_unbound(key)):
                    changing.add(key)
                    for one in (at_head.get(key, unbound), value):
                        self.facts.cell((site, key)).widen(one.type)
            # Every value is read before any variable is set, as in `a, b = b, a`.
            pairs = [(at_head[key], self.variables.get(key)) for key in carried]
            values = [(to, self.copy(self.coerce(value, to.type))) for to, value in pairs if value]
            for variable, value in values:
                self.effect(Copy(), value).result = variable
            if not is_bounded or progress.long_steps > long_steps:
                self.effect(Primitive("rt_poll", Effect.WRITES))
            self.close(Jump(), (), head)

        done, long_steps, outer = Label(), progress.long_steps, progress.loops
        progress.loops = (*outer, site)
        self.attempt(repeat)
        progress.loops = outer
        progress.long_steps += not is_search
        return self.enter(done)


def _are_alike(a: Value, b: Value) -> bool:
    if a.type != b.type:
        return False
    return a.type.is_unit or (a.is_constant and repr(a.constant) == repr(b.constant))


def _is_ambiguous(type: Type) -> bool:
    """Whether which closure or iterator it holds depends on the path that a row took."""
    if isinstance(type, Union):
        return bool(virtuals(type))
    return any(map(_is_ambiguous, type.parts))
