"""functools.lru_cache and functools.cache.

A cache can be seen: a result may be stale, the caller may change it, and 1, 1.0 and True may be one
key. Where none of that can happen, the kernel keeps a memo of its own. Otherwise it uses CPython's.
"""

from __future__ import annotations

from functools import partial

from ..front import source
from ..infer.builder import Builder
from ..infer.flow import Dead, Label
from ..infer.routines import Specialisation, reached
from ..infer.table import rule
from ..ir.places import Unsupported
from ..ir.types import (
    ADDRESS,
    BOOL,
    BYTES,
    DYNAMIC,
    I64_MAX,
    NEVER,
    OBJECT,
    STR,
    Scalar,
    Static,
    Struct,
    Tuple,
    Type,
    Union,
)
from ..ir.values import Nothing, Size, Value
from ..model import data
from ..model.outside import Known
from . import comparisons, objects

_BY_VALUE = ("bool", "double", "Char", "int64_t", "Str")
_ONE_KEY = "a cache takes this number and an equal one for one key"
# Emptied at this many times its size, a memo still holds all that a cache of that size would hit.
_SPARE = 4


def _has_equals(type: Type) -> bool:
    """Whether a value may equal another that is not like it."""
    return type.kind in ("bool", "int", "float") or type.kind in comparisons.UNLIKE_WHEN_EQUAL


def _is_constant(type: Type) -> bool:
    """Whether it can be copied as bytes and text, and nobody can tell that it was."""
    if isinstance(type, (Tuple, Union)):
        return all(map(_is_constant, type.parts))
    return (
        type.is_unit
        or type.kind == "int"
        or (isinstance(type, Scalar) and type.c_type in _BY_VALUE)
    )


def _can_be_kept(type: Type) -> bool:
    """Whether it suits a result, which may also hold patterns and their methods."""
    if isinstance(type, (Tuple, Union)) or type.kind == "method":
        return all(map(_can_be_kept, type.parts))
    return type.kind == "pattern" or _is_constant(type)


def _tuples_in(type: Type) -> list[Tuple]:
    inner = [one for part in type.parts for one in _tuples_in(part)]
    return [type, *inner] if isinstance(type, Tuple) else inner


def _leaves(b: Builder, value: Value) -> list[Value]:
    if isinstance(value.type, Tuple):
        return [leaf for field in b.fields(value) for leaf in _leaves(b, field)]
    return [value]


def _bytes_of(b: Builder, leaf: Value) -> Value:
    if leaf.type in (STR, BYTES):
        return leaf
    held = b.variable(leaf.type, leaf)
    return b.quick(BYTES, "rt_bytes", b.address_of(held), Size(leaf.type))


def _key(b: Builder, value: Value) -> Value:
    """Values of one type have the same bytes only if they are alike."""
    if isinstance(value.type, Union):
        names = {member: b.constant(bytes([i])) for i, member in enumerate(value.type.members)}

        def tagged(one: Value) -> Value:
            tag = next(name for member, name in names.items() if member.shape == one.type.shape)
            return b.apply("+", tag, _key(b, one))

        return b.split(value, tagged)
    leaves = [leaf for leaf in _leaves(b, value) if not leaf.type.is_unit and not leaf.is_constant]
    parts = [
        _key(b, leaf) if isinstance(leaf.type, Union) else _bytes_of(b, leaf) for leaf in leaves
    ]
    parts = [b.copy(part, BYTES) for part in parts]
    return (
        parts[0]
        if len(parts) == 1
        else b.pure(BYTES, "rt_memo_key", b.constant(len(parts)), b.array(parts))
    )


def _stored(b: Builder, memo: Value, value: Value) -> Value:
    if isinstance(value.type, Union):
        return b.split(value, partial(_stored, b, memo))
    if value.kind == "pattern":
        b.do("rt_memo_hold", memo, b.member(OBJECT, value, "owner"))
    if isinstance(value.type, Struct):
        return b.pack([_stored(b, memo, field) for field in b.fields(value)], value.type)
    return b.call(value.type, "rt_memo_text", memo, value) if value.type in (STR, BYTES) else value


def _reads_data(routine: Specialisation) -> bool:
    """Whether the user's code in it reads a global that may change."""
    return any(
        isinstance(one.key, tuple) and one.key[0] == "global" and one.key[1].may_change
        for one in reached(routine)
    )


class _Cache:
    def __init__(self, b: Builder, wrapper: Known) -> None:
        self.b = b
        self.wrapper = wrapper
        self.function = b.outside.read(b, wrapper, "cached", "function")
        options = wrapper.value.cache_parameters()
        self.size, self.is_typed = options["maxsize"], options["typed"]
        inner = self.function.type.known.value if isinstance(self.function.type, Static) else None
        # A library's author is taken to have made sure that no entry goes stale.
        self.is_trusted = hasattr(inner, "__code__") and not b.outside.is_own(source.path_of(inner))  # type: ignore[arg-type]
        self.is_visible = b.facts.flag((wrapper, "visible"))

    def give_up_memo(self) -> None:
        self.is_visible.set()
        raise Dead

    def check_records(self, given: list[Value]) -> None:
        """A memo's key holds only the fields of a tuple, and the type of the arguments."""
        met = self.b.facts.bag((self.wrapper, "tuples"))
        for type in (type for value in given for type in _tuples_in(value.type)):
            met.add(type.cls)
            is_plain = self.b.apply("inherits", Nothing(type), self.b.constant("__eq__ __hash__"))
            if len(list(met)) > 1 or not is_plain.constant:
                self.give_up_memo()

    def check_keys(self, given: list[Value]) -> None:
        b = self.b
        # What loading the code has left in the cache may be stale by now.
        if self.wrapper.value.cache_info().currsize:
            self.give_up_memo()
        for position, leaf in enumerate(leaf for value in given for leaf in _leaves(b, value)):
            numbers = self.numbers_at(position, leaf)
            # Two floats, such as the zeros, may be equal and yet differ.
            if len(numbers) > 1 or "float" in numbers or not _is_constant(leaf.type):
                self.give_up_memo()
            if isinstance(leaf.type, Union) and any(member.parts for member in leaf.type.members):
                self.give_up_memo()

    def require_distinct_numbers(self, given: list[Value]) -> None:
        """Of numbers that CPython takes for one key, only one is let through."""
        b, has_tuples = self.b, any(isinstance(value.type, Tuple) for value in given)

        def check(kinds: list[str], number: Value) -> None:
            is_alone = kinds == [number.kind] or (self.is_typed and not has_tuples)
            if number.kind == "float":
                fraction = number if is_alone else b.apply("%", number, b.constant(1.0))
                b.require(b.truth(fraction), reason=_ONE_KEY)
            elif number.kind != "int":
                b.require(b.constant(is_alone and number.kind == "bool"), reason=_ONE_KEY)

        for position, leaf in enumerate(leaf for value in given for leaf in _leaves(b, value)):
            action = partial(check, self.numbers_at(position, leaf))
            b.when(b.holds(leaf, _has_equals), partial(b.split, leaf, action, _has_equals))

    def numbers_at(self, position: int, leaf: Value) -> list[str]:
        """The kinds of number that any call has in this place of its key."""
        numbers = self.b.facts.bag((self.wrapper, position))
        for member in filter(_has_equals, self.b.members(leaf.type)):
            numbers.add(member.kind)
        return list(numbers)

    def by_memo(self, names: tuple[str, ...], *given: Value) -> Value:
        b, routine = self.b, self.b.progress.routine
        assert isinstance(routine, Specialisation)
        if self.is_visible:
            raise Dead  # Every caller is stale, and will use CPython's cache.
        count, type, done = len(given) - len(names), routine.returned.type, Label()
        has_memo = all(_is_constant(value.type) for value in given)
        if has_memo:
            b.include("caches.h")
            memo, key = b.storage(routine, "Memo"), _key(b, b.pack(given))
            found = b.pure(ADDRESS, "rt_memo_find", memo, key)
            if type is not NEVER:
                held = (
                    partial(b.only_value, type)
                    if type.is_unit
                    else partial(b.load, type, found, b.constant(0))
                )
                b.when(b.copy(found, BOOL), lambda: b.jump(done, held()))

        def compute() -> Value:
            result = b.invoke(self.function, *given[:count], **dict(zip(names, given[count:])))
            routine.returned.widen(result.type)
            type = routine.returned.type
            if not _can_be_kept(type) or (not self.is_trusted and _reads_data(routine)):
                self.give_up_memo()
            if has_memo:
                b.do(
                    "rt_memo_make_room",
                    memo,
                    b.constant(I64_MAX if self.size is None else _SPARE * max(self.size, 1)),
                )
                kept = b.coerce(_stored(b, memo, result), type)
                room = b.call(ADDRESS, "rt_memo_add", memo, key, Size(type))
                if not type.is_unit:
                    b.store(type, room, b.constant(0), kept)
            elif any(used is routine for one in reached(routine) for used, _ in one.uses):
                self.give_up_memo()
            return result

        b.arm(None, compute, done)
        if type is NEVER and not done.edges and any(note.is_obstacle for note in b.progress.notes):
            self.give_up_memo()
        return b.enter(done)

    def by_cpython(self, *given: Value) -> Value:
        """After a miss, the compiled function shows that CPython can run it without an effect."""
        b = self.b
        cache = b.outside.object_of(b, b.outside.link(b, self.wrapper, "cached", "table"))

        def boxed() -> list[Value]:
            return [objects.as_key(b, value) for value in given]

        def on_miss() -> None:
            # What rows write to an object is not there yet for CPython, and would be written twice.
            is_safe = not self.is_trusted and not b.facts.flag("scratch")
            b.require(b.constant(is_safe), reason="CPython fills a cache")
            with b.within(b.scope._replace(catcher=None)):
                expected.widen(b.invoke(self.function, *given).type)

        b.include("caches.h")
        b.facts.flag(data.MAY_CACHE_METHODS).set()
        expected, items = b.facts.cell((self.wrapper, "result")), boxed()
        held = b.primitive(
            OBJECT, "rt_box_tuple", objects.MAKES, b.constant(len(items)), b.array(items)
        )
        b.when(
            b.call(BOOL, "rt_is_cached", cache, held, b.constant(self.is_typed)),
            lambda: None,
            on_miss,
        )
        items, wrapper = boxed(), b.outside.object_of(b, self.wrapper)
        result = b.primitive(
            OBJECT, "rt_call", objects.RUNS, wrapper, b.constant(len(items)), b.array(items)
        )
        result = b.pure(OBJECT, "rt_hold_object", result)
        objects.release(b)
        for member in b.members(expected.type) if expected.type is not DYNAMIC else ():
            data.expect_outside(b, member)
        is_known = expected.type is not NEVER and _is_constant(expected.type)
        return data.unbox(b, result, expected.type if is_known else DYNAMIC)


@rule("call_cached", "static any*", passes_keywords=True)
def _call(b: Builder, wrapper: Value, /, *given: Value, **keywords: Value) -> Value:
    assert isinstance(wrapper.type, Static)
    cache, every = _Cache(b, wrapper.type.known), [*given, *keywords.values()]
    if cache.size == 0:
        return b.invoke(cache.function, *given, **keywords)
    if "**" in keywords or any(value.kind == "spread" for value in given):
        raise Unsupported("* or ** in a call of a cached function does not compile")
    b.apply("require_outer_context")
    if cache.is_visible:
        if keywords:
            raise Unsupported("keyword arguments do not compile for this cached function")
        return b.outline((cache.wrapper, "CPython's cache"), cache.by_cpython, *given)
    cache.check_records(every)
    if cache.is_trusted:
        cache.require_distinct_numbers(every)
    else:
        cache.check_keys(every)
    return b.outline((cache.wrapper, *keywords), partial(cache.by_memo, tuple(keywords)), *every)
