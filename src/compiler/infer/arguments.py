"""From the arguments of a call to the parameters of a function.

What * and ** pass is bound at compile time where its type shows it. Otherwise a last argument of
the kind "spread" holds a sequence, and the keyword "**" a dict.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from ..ir.graph import Graph
from ..ir.places import Raises
from ..ir.types import Named, Tuple, Union
from ..ir.values import Value
from .builder import Builder
from .table import ENTRIES

MORE_KEYWORDS = "**"
TAKE_ANY_KEYWORDS = (
    "builtins.dict",
    "collections.OrderedDict",
    ".format",
    ".replace",
    ".update",
)  # By dict_of.
_MOST_SPREAD = 4  # Into a builtin, which is lowered once for each count.
_MOST_FIELDS = 7  # Of a datetime.

Labelled = Sequence[tuple[str, Value]]


def spread(b: Builder, given: Labelled, call: Callable[..., Value]) -> Value:
    """Calls with what the labels of an Invoke mean."""
    positional: list[Value] = []
    keywords: dict[str, Value] = {}
    for i, (label, value) in enumerate(given):
        if label == "*" and isinstance(value.type, Union):
            return b.split(value, partial(_spread_member, b, given, i, call))
    for label, value in given:
        if label == "*":
            positional += _items(b, value)
        elif not label:
            positional.append(value)
        else:
            for name, item in _keywords(b, value) if label == "**" else [(label, value)]:
                if name in keywords:
                    raise Raises(f"the call has {name} twice")
                keywords[name] = item
    first = next((i for i, value in enumerate(positional[:-1]) if value.kind == "spread"), None)
    if first is not None:
        items = b.apply("new_list")
        for value in positional[first:]:
            is_spread = value.kind == "spread"
            b.apply(
                "add_items" if is_spread else "add_item",
                items,
                b.field(value, 0) if is_spread else value,
            )
        positional[first:] = _items(b, items)
    return call(*positional, **keywords)


def _spread_member(
    b: Builder, given: Labelled, position: int, call: Callable[..., Value], member: Value
) -> Value:
    return spread(b, [*given[:position], ("*", member), *given[position + 1 :]], call)


def _items(b: Builder, value: Value) -> list[Value]:
    is_plain = isinstance(value.type, Tuple) and b.apply("walks_fields", value).constant
    if not is_plain:
        value = b.apply("builtins.tuple", b.apply("builtins.list", value))
    return b.fields(value) if isinstance(value.type, Tuple) else [b.pack([value], "spread")]


def _keywords(b: Builder, value: Value) -> Labelled:
    if isinstance(value.type, Named) and value.kind == "keywords":
        return list(zip(value.type.names, b.fields(value)))
    copy = b.apply("new_dict")
    b.apply("add_entries", copy, value)
    return [(MORE_KEYWORDS, copy)]


def counted(
    b: Builder,
    given: Sequence[Value],
    keywords: dict[str, Value],
    call: Callable[..., Value],
    entry: str = "",
) -> Value:
    """For a callee that must know how many arguments it has.

    An entry whose name ends in * takes them as one sequence, where they are too many to count.
    """
    keywords = dict(keywords)
    if entry not in TAKE_ANY_KEYWORDS and (more := keywords.pop(MORE_KEYWORDS, None)):
        b.require(b.negate(b.truth(more)), reason="** passes keywords to a builtin")
    if not given or given[-1].kind != "spread":
        return call(*given, **keywords)
    items = b.field(given[-1], 0)
    most = _MOST_FIELDS if entry.startswith("datetime.") else _MOST_SPREAD

    def with_count(count: int) -> Value:
        if count > most and f"{entry}*" in ENTRIES and len(given) == 1:
            return b.apply(f"{entry}*", items, **keywords)
        if count > most:
            raise Raises(f"* passes a builtin over {most} arguments")

        def exactly() -> Value:
            more = [b.apply("getitem", items, b.constant(i)) for i in range(count)]
            return call(*given[:-1], *more, **keywords)

        has_count = b.test(b.apply("builtins.len", items), "==", count)
        return b.when(has_count, exactly, partial(with_count, count + 1))

    return with_count(0)


def for_reuse(b: Builder, keywords: dict[str, Value]) -> dict[str, Value]:
    """A call takes over the dict that ** has made, so each call but the last needs a copy."""
    more = keywords.get(MORE_KEYWORDS)
    return {**keywords, MORE_KEYWORDS: b.apply(".copy", more)} if more else keywords


def dict_of(b: Builder, keywords: dict[str, Value]) -> Value:
    """A new dict of the keyword arguments, in their order."""
    if MORE_KEYWORDS not in keywords:
        pairs = ((b.constant(name), value) for name, value in keywords.items())
        return b.apply("new_dict", *(part for pair in pairs for part in pair))
    table, more = b.apply("new_dict"), keywords[MORE_KEYWORDS]
    b.apply("has_only_names", more)
    for name, value in keywords.items():
        if name == MORE_KEYWORDS:
            b.apply("add_entries", table, more)
        else:
            b.require(b.negate(b.apply("contains", more, b.constant(name))), TypeError)
            b.apply("add_entry", table, b.constant(name), value)
    return table


def bind(
    b: Builder,
    graph: Graph,
    given: Sequence[Value],
    keywords: dict[str, Value],
    default_of: Callable[[str], Value | None],
) -> dict[str, Value]:
    """The value of each parameter. Where CPython raises TypeError, the row hands back."""
    names, wrong = graph.positional, f"the arguments do not suit {graph.name}"
    items = b.field(given[-1], 0) if given and given[-1].kind == "spread" else None
    given, keywords = given[:-1] if items else given, dict(keywords)
    order = list(keywords)
    more = keywords.pop(MORE_KEYWORDS, None)
    by_keyword = [*names[graph.positional_only :], *graph.keyword_only]
    bound, left = dict(zip(names, given)), given[len(names) :]
    named = {name: keywords.pop(name) for name in by_keyword if name in keywords}
    if (
        named.keys() & bound.keys()
        or (left and not graph.rest)
        or (keywords and not graph.keywords)
    ):
        raise Raises(wrong)

    def otherwise(name: str) -> Value:
        if name in named:
            return named[name]

        def default() -> Value:
            if found := default_of(name):
                return found
            raise Raises(wrong)

        if not more or name not in by_keyword:
            return default()
        key = b.constant(name)
        return b.when(b.apply("contains", more, key), lambda: b.apply(".pop", more, key), default)

    open_names = names[len(given) :]
    for i, name in enumerate(open_names if items else ()):
        assert items
        has_it = b.test(b.apply("builtins.len", items), ">", i)
        if name in named:
            b.require(b.negate(has_it), reason=wrong)
        else:
            bound[name] = b.when(
                has_it, partial(b.apply, "getitem", items, b.constant(i)), partial(otherwise, name)
            )
    for name in (*open_names, *graph.keyword_only):
        bound[name] = bound.get(name) or otherwise(name)
    if items:
        items = b.apply("getslice", items, *map(b.constant, (len(open_names), None, None)))
        b.require(b.constant(True) if graph.rest else b.negate(b.truth(items)), reason=wrong)
    if graph.rest:
        bound[graph.rest] = b.apply("+", b.pack(left), items) if items else b.pack(left)
    if more:
        for name in (*by_keyword, *keywords) if graph.keywords else ():
            b.require(b.negate(b.apply("contains", more, b.constant(name))), reason=wrong)
        b.require(
            b.apply("has_only_names", more) if graph.keywords else b.negate(b.truth(more)),
            reason=wrong,
        )
    if graph.keywords and graph.only_spreads_keywords and not more:
        like = Named("keywords", (), tuple(keywords))
        bound[graph.keywords] = b.pack(list(keywords.values()), like)
    elif graph.keywords:
        left_over = {**keywords, MORE_KEYWORDS: more} if more else keywords
        in_order = {name: left_over[name] for name in order if name in left_over}
        bound[graph.keywords] = more if more and not keywords else dict_of(b, in_order)
    return bound
