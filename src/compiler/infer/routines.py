"""Real calls: a routine for each signature, specialised again when a fact it read widens."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from typing import TYPE_CHECKING, Optional

from ..ir.facts import Bag, Reader
from ..ir.graph import Block, Raise, Routine, Suspend
from ..ir.operations import Call, Effect, Resume
from ..ir.places import Site, Unsupported
from ..ir.types import (
    BOOL,
    DYNAMIC,
    NEVER,
    NONE,
    Container,
    Type,
    Union,
    is_wide,
    shapes_of,
    virtuals,
)
from ..ir.values import Constant, Global, Value, as_new
from .flow import Catcher, Dead, Label, Note, Progress, Restart, Scope, TooLarge, Use

if TYPE_CHECKING:
    from .builder import Builder

Body = Callable[..., Optional[Value]]

# After so many routines for one function, callers share them by shapes, and at last all share one.
_MOST_EXACT, _MOST_BY_SHAPE = 6, 12
_MOST_ROUNDS = 200
_MOST_NESTED = 150
# Past the first, code that has not been reached yet is left to CPython. Past the second, all is.
_MOST_STEPS, _LAST_STEP = 120_000, 250_000
_GENERATORS = "generators"  # Which one a Resume runs is not known, so all share their exceptions.
_THROWN = "thrown"


class Specialisation(Routine):
    def __init__(self, b: Builder, key: Hashable, lower: Callable[[Specialisation], None]) -> None:
        words = key if isinstance(key, tuple) else (key,)
        super().__init__(str(getattr(words[0], "name", words[0])))
        self.key = key
        self.lower = lower
        self.returned = b.facts.cell((self, "result"))
        self.raised = b.facts.cell((self, "raised"))
        self.caught: Bag[type] = b.facts.bag((self, "caught"))  # By some caller's handlers.
        self.reader = Reader()
        self.reader.is_stale = True
        self.notes: Sequence[Note] = ()
        self.uses: list[tuple[Specialisation, Site]] = []
        self.is_blocked = b.facts.flag((self, "blocked"))  # One of its notes is fatal.


def _exactly(type: Type) -> Hashable:
    if isinstance(type, Union):
        return frozenset(map(_exactly, type.members))
    if type.kind == "int":
        return is_wide(type)
    return type.kind, type.shape, *map(_exactly, type.parts), *(cell.root for cell in type.cells)


def _identity(value: Value) -> Hashable:
    """Constants and globals stay what they are inside the callee."""
    if isinstance(value, Constant):
        return repr(value.constant)
    return value.initialiser if isinstance(value, Global) else None


class Routines:
    def __init__(self, b: Builder) -> None:
        self._b = b
        self._all: dict[Hashable, Specialisation] = {}
        self._variants: Counter[Hashable] = Counter()
        self._active: list[Specialisation] = []
        self._steps = 0

    def is_active(self, key: Hashable) -> bool:
        return any(routine.key == key for routine in self._active)

    def solve(self, action: Callable[..., None], types: Sequence[Type]) -> Specialisation:
        """The routine that the action lowers, once no fact changes for it or what it uses."""
        row = Specialisation(self._b, "row", lambda routine: _with_types(routine, types, action))
        for _ in range(_MOST_ROUNDS):
            every = reached(row)
            # Dynamic values gain types often, and many routines try them all, so that comes last.
            if not any(routine.reader.is_stale for routine in every):
                for routine in every:
                    routine.reader.is_stale = routine.reader.is_behind
            stale = [routine for routine in every if routine.reader.is_stale]
            if not stale:
                return row
            for routine in reversed(stale):
                self._refresh(routine)
        raise TooLarge

    def _refresh(self, routine: Specialisation) -> None:
        if routine in self._active:
            return
        b = self._b
        saved = b.progress, b.block, b.variables, b.scope, b.where, b.use, b.cause, b.facts.reader
        self._active.append(routine)
        try:
            for _ in range(_MOST_ROUNDS):
                if not routine.reader.is_stale:
                    return
                if self._steps > _LAST_STEP:
                    break
                self._specialise(routine)
            raise TooLarge
        finally:
            self._active.pop()
            b.progress, b.block, b.variables, b.scope, b.where, b.use, b.cause = saved[:-1]
            b.facts.reader = saved[-1]

    def _specialise(self, routine: Specialisation) -> None:
        b = self._b
        b.facts.reader = routine.reader = Reader()
        routine.blocks, routine.uses = [Block()], []
        b.progress, b.block, b.variables = Progress(routine), routine.blocks[0], {}
        b.scope, b.where, b.use, b.cause = Scope(), Site(None), Use(), None
        try:
            b.attempt(lambda: routine.lower(routine))
        except Restart:
            routine.reader.is_stale = True
        except TooLarge:
            # The rest of the kernel may do without it.
            routine.blocks, routine.uses, b.progress.notes = [Block()], [], []
            b.block, routine.reader.is_stale = routine.blocks[0], False
            b.note("it is too large to compile; split it")
            b.progress.notes[0].is_fatal = True
        self._steps += b.progress.steps
        routine.notes = b.progress.notes
        if any(note.is_fatal for note in routine.notes):
            routine.is_blocked.set()

    def _find(
        self, key: Hashable, variant: Hashable, lower: Callable[[Specialisation], None]
    ) -> Specialisation:
        if (key, variant) not in self._all:
            if self._steps > _MOST_STEPS or len(self._active) > _MOST_NESTED:
                raise Unsupported("it reaches more code than a kernel holds")
            self._all[key, variant] = Specialisation(self._b, key, lower)
            self._variants[key] += 1
        return self._all[key, variant]

    def _use(self, routine: Specialisation) -> None:
        self._active[-1].uses.append((routine, self._b.where))
        self._refresh(routine)

    def _for_operands(
        self, key: Hashable, operands: Sequence[Value], lower: Callable[..., None]
    ) -> tuple[Specialisation, list[Value]]:
        """The routine to call, up to date, and its arguments."""
        b, scope = self._b, self._b.scope
        for virtual in (found for value in operands for found in virtuals(value.type)):
            virtual.escape()
        inherited = Scope(
            is_hashing=scope.is_hashing,
            is_uncounted=scope.is_uncounted,
            unordered=scope.unordered,
        )
        variant: Hashable = inherited, *(_identity(v) or _exactly(v.type) for v in operands)
        fixed = {i: value for i, value in enumerate(operands) if _identity(value)}
        count = self._variants[key]
        if (key, variant) not in self._all and (count >= _MOST_EXACT or self.is_active(key)):
            shapes = (shapes_of(value.type) for value in operands)
            variant, fixed = (inherited, "shapes", tuple(shapes)), {}
            if (key, variant) not in self._all and count >= _MOST_BY_SHAPE:
                variant = inherited, len(operands)
        count = len(operands)

        def with_parameters(routine: Specialisation) -> None:
            passed = {
                i: Value(b.facts.cell((routine, i)).type) for i in range(count) if i not in fixed
            }
            routine.parameters, b.scope = list(passed.values()), inherited
            given = {**passed, **fixed}
            lower(
                routine,
                *(
                    b.only_value(given[i].type) if given[i].type.is_unit else given[i]
                    for i in range(count)
                ),
            )

        routine = self._find(key, variant, with_parameters)
        cells = [(b.facts.cell((routine, i)), v) for i, v in enumerate(operands) if i not in fixed]
        for cell, value in cells:
            cell.widen(value.type)
        return routine, [b.coerce(value, cell.type) for cell, value in cells]

    def _with_status(self, routine: Specialisation, action: Callable[[], object]) -> None:
        """Lowers a routine's code, and passes on the exceptions that its callers may catch."""
        b, raised = self._b, Label()
        b.scope = b.scope._replace(catcher=Catcher(lambda: list(routine.caught), raised, None))
        b.attempt(action)
        exception = b.enter(raised)
        for member in b.members(exception.type):
            b.facts.bag((routine.raised, "classes")).add(member)
        b.close(Raise(), [b.coerce(exception, DYNAMIC)])

    def _expect(self, caught: Bag[type]) -> None:
        for cls in self._b.caught_classes():
            caught.add(cls)

    def _check_status(self, classes: Sequence[Type]) -> None:
        b = self._b

        def throw() -> None:
            exception = b.primitive(DYNAMIC, "rt_catch", Effect.WRITES)
            b.split(exception, lambda one: b.throw(one, False), classes.__contains__)

        if classes:
            b.when(b.quick(BOOL, "rt_is_raised"), throw)

    def _call(
        self, routine: Specialisation, arguments: list[Value], result: Callable[[], Type]
    ) -> Value:
        b = self._b
        self._expect(routine.caught)
        self._use(routine)
        classes, type = list(b.facts.bag((routine.raised, "classes"))), result()
        # Each call that was lowered in place takes a frame in CPython, and a builtin another.
        op = Call(routine, 1 + 3 * max(len(b.scope.callers) - 1, 0), bool(classes))
        if routine.is_blocked or type is NEVER:
            self._inherit_obstacle(routine)
        if type is NEVER:
            b.effect(op, *arguments)
            self._check_status(classes)
            raise Dead
        value = b.add(op, type, *arguments)
        self._check_status(classes)
        return b.only_value(type) if type.is_unit else value

    def _inherit_obstacle(self, routine: Specialisation) -> None:
        b = self._b
        obstacles = [note for note in routine.notes if note.is_obstacle]
        for note in sorted(obstacles, key=lambda note: not note.is_fatal)[:1]:
            b.progress.notes.append(ours := Note(note.site.under(b.where), b.block))
            ours.is_fatal = note.is_fatal and not b.scope.is_conditional

    def call(
        self, key: Hashable, body: Body, operands: Sequence[Value], is_cold: bool = False
    ) -> Value:
        b = self._b

        def lower(routine: Specialisation, *parameters: Value) -> None:
            routine.result, routine.is_cold = routine.returned.type, is_cold
            self._with_status(routine, lambda: _give(b, routine, body(*parameters)))

        routine, arguments = self._for_operands(key, operands, lower)
        return self._call(routine, arguments, lambda: routine.returned.type)

    def generator(self, key: Hashable, make: Body, operands: Sequence[Value]) -> Value:
        """A generator of the items of the iterator that `make` gives, which it calls at once."""
        b = self._b
        is_call = isinstance(key, tuple) and key[0] == "call"
        is_builtin = not is_call or bool(b.scope.frame and b.scope.frame.is_library)

        def suspend(*item: Value) -> None:
            following = b.new_block()
            b.close(Suspend(), item, following)
            b.block = following

        def lower(routine: Specialisation, *parameters: Value) -> None:
            def give(item: Value) -> None:
                routine.returned.widen(item.type)
                suspend(b.coerce(item, routine.returned.type))

            def run() -> None:
                routine.is_builtin_iterator = is_builtin
                items = make(*parameters)
                assert items
                suspend()
                b.apply("consume", items, b.function(give))
                b.finish()

            routine.result, routine.is_generator = Container("generator", (routine.returned,)), True
            self._with_status(routine, run)

        routine, arguments = self._for_operands((key, is_builtin, _GENERATORS), operands, lower)
        routine.raised, routine.caught = b.facts.cell(_GENERATORS), b.facts.bag(_GENERATORS)
        type = Container("generator", (routine.returned,))
        return as_new(self._call(routine, arguments, lambda: type))

    def resume(self, generator: Value, done: Label) -> Value:
        b = self._b
        self._expect(b.facts.bag(_GENERATORS))
        type = generator.cells[0].type
        item, ended = b.variable(NONE if type is NEVER else type), Label()
        has_yielded, got = b.add(Resume(), BOOL, generator, b.address_of(item)), Label()
        b.leave_if(has_yielded, ended, False)
        b.arm(
            None,
            lambda: (
                b.only_value(type) if type.is_unit and type is not NEVER else b.copy(item, type)
            ),
            got,
        )
        classes = list(b.facts.bag((b.facts.cell(_GENERATORS), "classes")))
        b.arm(ended, lambda: self._check_status(classes), done)
        return b.enter(got)

    def throw_next(self, exception: Value) -> None:
        """The generator that is resumed next, which must be a managed one, raises it."""
        b = self._b
        for member in b.members(exception.type):
            b.facts.bag(_THROWN).add(member)
        b.do("rt_raise", b.coerce(exception, DYNAMIC), is_quick=True)

    def take_thrown(self) -> None:
        self._check_status(list(self._b.facts.bag(_THROWN)))

    def once(self, key: Hashable, action: Callable[[], Value]) -> Value:
        b = self._b

        def lower(routine: Specialisation) -> None:
            routine.result, routine.is_cold = routine.returned.type, True
            _give(b, routine, action())

        routine = self._find(key, "once", lower)
        self._use(routine)
        type = routine.returned.type
        if type is NEVER:
            self._active[-1].uses.pop()
            reasons = [note.site.reason for note in routine.notes if note.is_obstacle]
            raise Unsupported(reasons[0] if reasons else "a constant here does not compile")
        return Global(type, routine)

    def pointed(self, key: Hashable, body: Body, types: Sequence[Type], result: Type) -> Routine:
        """A routine with just this signature, for the runtime to call. It catches nothing."""
        b = self._b

        def lower(routine: Specialisation) -> None:
            def run(*parameters: Value) -> None:
                value = body(*parameters)
                b.finish(value and b.coerce(value, result))

            routine.result = result
            _with_types(routine, types, run)

        routine = self._find(key, (*types, result), lower)
        self._use(routine)
        return routine


def _with_types(routine: Routine, types: Sequence[Type], action: Callable[..., None]) -> None:
    routine.parameters = [Value(type) for type in types]
    action(*routine.parameters)


def _give(b: Builder, routine: Specialisation, value: Value | None) -> None:
    value = value or b.constant(None)
    routine.returned.widen(value.type)
    b.finish(b.coerce(value, routine.returned.type))


def reached(first: Specialisation) -> list[Specialisation]:
    found = {first: None}
    waiting = [first]
    for routine in waiting:
        for other, _ in routine.uses:
            if other not in found:
                found[other] = None
                waiting.append(other)
    return waiting
