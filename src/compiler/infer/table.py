"""The table of primitives, which the families in `primitives` and `library` fill.

An entry's name is an operator ("+", "<", "getitem", "truth"), a function ("math.sqrt"), a method
(".find") or an attribute ("@year"); for the last two, the object is the first parameter. The first
entry whose parameters match is used. Parameters are words of the form [name:]kinds[?|*]:

    kinds    kinds of types, joined by |, or a key of _GROUPS, which also converts the argument
    name:    it may be given by keyword; with a * before the name, only so
    ?        it may be left out, and a rule then gets None
    *        it stands for any number of arguments

An argument that may have several types is split, so that an entry sees one, unless it is `any`.
That is also how each entry serves a dynamic value.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from ..ir.operations import Effect
from ..ir.places import Raises, Unsupported
from ..ir.types import (
    DICTS,
    DYNAMIC,
    IN_PLACE,
    LISTS,
    SETS,
    STR,
    TABLES,
    Transient,
    Type,
    python_name,
    shapes_of,
    virtuals,
)
from ..ir.values import Value

if TYPE_CHECKING:
    from .builder import Builder

# The effects of Builder.quick, Builder.pure and Builder.call.
QUICK, PURE = Effect.NONE, Effect.LOOPS
CHECKED = Effect.HANDS_BACK | Effect.WRITES | Effect.LOOPS

Rule = TypeVar("Rule", bound=Callable[..., Any])

_GROUPS: dict[str, tuple[tuple[str, ...], Callable[[Builder, Value], Value] | None]] = {
    "integer": (("bool", "int"), lambda b, value: b.as_integer(value)),
    "int": (("bool", "int"), lambda b, value: b.as_int64(value)),
    "real": (("bool", "int", "float"), lambda b, value: b.as_float(value)),
    "str": (("char", "str"), lambda b, value: b.coerce(value, STR)),
    "exact_int": (("int",), None),
    "number": (("bool", "int", "float"), None),
    "text": (("char", "str"), None),
    "lists": (LISTS, None),
    "dicts": (DICTS, None),
    "sets": (SETS, None),
    "tables": (TABLES, None),
    "in_place": (IN_PLACE, None),
}
_EVERY = ("any", "one", "iterable")  # The last two split a union; `iterable` gives an iterator.
_SEVERAL = ("union", "dynamic")


class Parameter(NamedTuple):
    name: str
    is_keyword_only: bool
    words: tuple[str, ...]
    number: str

    def word_for(self, value: Value) -> str | None:
        for word in self.words:
            if word in _EVERY or value.kind in _GROUPS.get(word, ((word,),))[0]:
                return word
        return None


class Entry(NamedTuple):
    parameters: str
    lower: Callable[..., Value | None]
    passes_keywords: bool  # It checks them itself.


class Primitive:
    """Stands for an entry in the source of the library, which is compiled and never run."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __call__(self, *arguments: Any) -> Any:
        raise TypeError(f"{self.name} exists only in a kernel")


class Override(NamedTuple):
    """Lets the classes of an entry's first few operands decide, as with __add__."""

    operands: int
    may_apply: Callable[[Type], bool]
    lower: Callable[[Builder, str, list[Value], dict[str, Value]], Value | None]


OVERRIDES: dict[str, Override] = {}
# For a kind, what makes a value of it into one that more entries take, if that can be done.
CONVERSIONS: dict[str, Callable[[Builder, Value], Value | None]] = {}
# With a dynamic argument, these try so many types that each signature gets a routine.
OUTLINED: set[str] = set()
# For two operands, what stands in for Builder.split, and settles most types of the first at once.
SIFTS: dict[str, Callable[[Builder, Value, Value, Callable[[Value], Value]], Value]] = {}
ENTRIES: dict[str, list[Entry]] = {}
_last_resorts: dict[str, list[Entry]] = {}
_parsed: dict[str, list[Parameter]] = {}
_found: dict[Hashable, Entry | None] = {}  # By the name, and the kinds of the arguments.


def rule(names: str, parameters: str, passes_keywords: bool = False) -> Callable[[Rule], Rule]:
    """Enters a function that takes the Builder and the arguments, under each of the names."""

    def enter(lower: Rule) -> Rule:
        for name in names.split():
            ENTRIES.setdefault(name, []).append(Entry(parameters, lower, passes_keywords))
        return lower

    return enter


def last_resort(
    name: str, parameters: str, passes_keywords: bool = False
) -> Callable[[Rule], Rule]:
    """Enters a rule that comes after those of every family."""

    def enter(lower: Rule) -> Rule:
        ENTRIES.setdefault(name, [])
        _last_resorts.setdefault(name, []).append(Entry(parameters, lower, passes_keywords))
        return lower

    return enter


def primitive(names: str, parameters: str, result: Type, function: str, effects: Effect) -> None:
    """Enters one function of the runtime."""
    rule(names, parameters)(lambda b, *operands: b.primitive(result, function, effects, *operands))


def _parse(parameters: str) -> list[Parameter]:
    if parameters not in _parsed:
        _parsed[parameters] = []
        for word in parameters.split():
            name, _, kinds = word.rpartition(":")
            count = kinds[-1] if kinds[-1] in "?*" else ""
            words = tuple(kinds.rstrip("?*").split("|"))
            _parsed[parameters].append(Parameter(name.lstrip("*"), name[:1] == "*", words, count))
    return _parsed[parameters]


def _pair(
    entry: Entry, arguments: list[Value], keywords: dict[str, Value]
) -> list[tuple[Parameter, Value | None]] | None:
    pairs: list[tuple[Parameter, Value | None]] = []
    left, named = list(arguments), {} if entry.passes_keywords else dict(keywords)
    for parameter in _parse(entry.parameters):
        if parameter.number == "*":
            pairs += [(parameter, value) for value in left]
            left = []
        elif left and not parameter.is_keyword_only:
            pairs.append((parameter, left.pop(0)))
        elif parameter.name in named or parameter.number:
            pairs.append((parameter, named.pop(parameter.name, None)))
        else:
            return None
    return None if left or named else pairs


def _convert(b: Builder, parameter: Parameter, value: Value) -> Value:
    word = parameter.word_for(value)
    if word == "iterable":
        return b.apply("iter", value)
    convert = _GROUPS[word][1] if word in _GROUPS else None
    return convert(b, value) if convert else value


def apply(b: Builder, name: str, arguments: list[Value], keywords: dict[str, Value]) -> Value:
    if override := OVERRIDES.get(name):
        deciding = arguments[: override.operands]
        if any(override.may_apply(type) for value in deciding for type in b.members(value.type)):
            for value in deciding:
                if value.kind in _SEVERAL:
                    return _apply_to_members(b, name, arguments, keywords, value)
            if result := override.lower(b, name, arguments, keywords):
                return result
    return apply_entry(b, name, arguments, keywords)


def _entries(name: str) -> list[Entry]:
    return [*ENTRIES.get(name, ()), *_last_resorts.get(name, ())]


def _suits(parameter: Parameter, value: Value | None) -> bool:
    return not value or value.kind in _SEVERAL or bool(parameter.word_for(value))


def _misfits(entry: Entry, arguments: list[Value], keywords: dict[str, Value]) -> list[int]:
    """The arguments to convert for it, if that may do. One that it takes as it is must stay so."""
    pairs = _pair(entry, arguments, keywords) or []
    wrong = [i for i, pair in enumerate(pairs) if not _suits(*pair)]
    may_do = all(i < len(arguments) and arguments[i].kind in CONVERSIONS for i in wrong)
    return wrong if may_do else []


def _find(
    name: str, arguments: list[Value], keywords: dict[str, Value]
) -> tuple[Entry, list[tuple[Parameter, Value | None]]] | None:
    def suits(entry: Entry) -> bool:
        pairs = _pair(entry, arguments, keywords)
        return pairs is not None and all(_suits(*pair) for pair in pairs)

    key = name, *keywords, None, *[value.kind for value in (*arguments, *keywords.values())]
    if key not in _found:
        _found[key] = next(filter(suits, _entries(name)), None)
    entry = _found[key]
    return (entry, _pair(entry, arguments, keywords) or []) if entry else None


def has_entry(name: str, /, *arguments: Value, **keywords: Value) -> bool:
    return bool(_find(name, list(arguments), keywords))


def has_method(name: str, receiver: Value) -> bool:
    """Whether an entry names the receiver's own kind."""
    firsts = (_parse(entry.parameters)[0] for entry in ENTRIES.get(f".{name}", ()))
    return any(first.word_for(receiver) not in (None, *_EVERY) for first in firsts)


def apply_entry(b: Builder, name: str, arguments: list[Value], keywords: dict[str, Value]) -> Value:
    """What the builtin classes do, whatever a subclass has put in its place."""
    if found := _find(name, arguments, keywords):
        entry, pairs = found
        for parameter, value in pairs:
            if value and value.kind in _SEVERAL and _splits(parameter, value):
                return _apply_to_members(b, name, arguments, keywords, value)
        values = [value and _convert(b, parameter, value) for parameter, value in pairs]
        return _lower(b, name, entry, values, keywords if entry.passes_keywords else {})
    misfits = [_misfits(entry, arguments, keywords) for entry in _entries(name)]
    for i, *_ in sorted(filter(None, misfits), key=len):
        if converted := CONVERSIONS[arguments[i].kind](b, arguments[i]):
            return apply(b, name, [*arguments[:i], converted, *arguments[i + 1 :]], keywords)
    raise missing(name, arguments, keywords)


def _lower(
    b: Builder, name: str, entry: Entry, values: list[Value | None], keywords: dict[str, Value]
) -> Value:
    """If the entry makes an iterator that has to be a real value, it runs inside a generator."""
    frame = b.scope.frame
    key = frame.number if frame else b.progress.routine, b.cause, entry
    if key in b.escaped:
        is_given, names, callee = list(map(bool, values)), tuple(keywords), b.callee

        def make(*given: Value) -> Value | None:
            left, b.callee = iter(given), callee
            passed = [next(left) if one else None for one in is_given]
            return entry.lower(b, *passed, **dict(zip(names, left)))

        operands = [*filter(None, values), *keywords.values()]
        # Operands of other shapes would meet in a union, which the entry may not take.
        shapes = (shapes_of(value.type) for value in operands)
        return b.routines.generator((name, entry, *is_given, *names, *shapes), make, operands)
    result = entry.lower(b, *values, **keywords) or b.constant(None)
    if isinstance(result.type, Transient) and result.type.virtual.origin is None:
        result.type.virtual.origin = key
    return result


def _splits(parameter: Parameter, value: Value) -> bool:
    """One loop serves all that a dynamic value may be, so that its body is lowered once."""
    return parameter.words != ("any",) and (parameter.words, value.type) != (("iterable",), DYNAMIC)


def _apply_to_members(
    b: Builder, name: str, arguments: list[Value], keywords: dict[str, Value], several: Value
) -> Value:
    given = [*arguments, *keywords.values()]
    position = next(i for i, value in enumerate(given) if value is several)

    def split(*values: Value) -> Value:
        def apply_to(member: Value) -> Value:
            ones = [member if value is values[position] else value for value in values]
            return apply(
                b, name, ones[: len(arguments)], dict(zip(keywords, ones[len(arguments) :]))
            )

        if name in SIFTS and len(values) == 2 and values[1 - position].kind not in _SEVERAL:
            return SIFTS[name](b, values[position], values[1 - position], apply_to)
        return b.split(values[position], apply_to)

    if several.type is DYNAMIC and name in OUTLINED and not any(virtuals(v.type) for v in given):
        # Two dynamic operands make a routine for each type of the first, and those are not shared.
        shapes = (value.type.shape for value in given if value.kind != "union")
        return b.outline((name, position, *keywords, *shapes), split, *given)
    return split(*given)


_SPOKEN = {
    **{"getitem": "indexing", "setitem": "assigning to an item", "delitem": "del"},
    **{"setslice": "assigning to a slice", "walk": "iterating", "iter": "iterating"},
    **{"contains": "`in`", "same": "comparing", "before": "sorting", "hash": "a key"},
    **{"getslice": "slicing", "box": "formatting or a library call", "call": "calling"},
    "truth": "a test",
}


def missing(name: str, arguments: list[Value], keywords: dict[str, Value]) -> Unsupported:
    types = [python_name(value.type) for value in arguments]
    types += [f"{key}={python_name(value.type)}" for key, value in keywords.items()]
    if name[0] == "@" and name.strip("@="):
        what = f"{types[0]}.{name[1:]}"
    elif name[0] == ".":
        what = f"{types[0]}{name}({', '.join(types[1:])})"
    elif "." in name:
        what = f"{name.removeprefix('builtins.').replace('posix.', 'os.')}({', '.join(types)})"
    else:
        spoken = _SPOKEN.get(name, "this" if name.isidentifier() else f"`{name}`")
        what = f"{spoken} with {' and '.join(types)}"
    is_error = name in ENTRIES and any(value.kind == "none" for value in arguments)
    return (Raises if is_error else Unsupported)(f"{what} does not compile")
