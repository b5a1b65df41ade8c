"""Operations on whole dicts, Counters and sets."""

from __future__ import annotations

import heapq
import sys
from collections import Counter, OrderedDict
from typing import Any

from ..infer.table import Primitive
from . import implements, in_any_order, require, require_plain, same

is_dict, set_like = Primitive("is_dict"), Primitive("set_like")
is_keyed, require_alike = Primitive("is_keyed"), Primitive("require_alike")
stored_key, put = Primitive("stored_key"), Primitive("put")
forget_order = Primitive("forget_order")
_SET = "sets|keys"
# Whether methods leave the rest of an iterable unread once they know their answer.
_STOPS_EARLY, _SUBSET_STOPS_EARLY = sys.version_info >= (3, 11), sys.version_info >= (3, 12)


@implements(".update", "counter one")
def _count(counts: Any, source: Any) -> None:
    if is_dict(source):
        was_empty = not counts
        for key, count in source.items():
            counts[key] = count if was_empty else count + counts.get(key, 0)
    elif source is not None:
        for key in source:
            counts[key] = counts.get(key, 0) + 1


@implements(".subtract", "counter one")
def _uncount(counts: Any, source: Any) -> None:
    for key in source:
        counts[key] = counts.get(key, 0) - (source[key] if is_dict(source) else 1)


@implements(".update", "dicts one")
def _update(table: Any, source: Any) -> None:
    for key, value in source.items() if is_dict(source) else source:
        table[key] = value


@implements("|=", "dict|defaultdict|ordered one")
def _merge_in_place(table: Any, source: Any) -> Any:
    _update(table, source)
    return table


@implements("|", "dict|defaultdict dict")
def _merge(table: Any, other: Any) -> Any:
    return _merge_in_place(table.copy(), other)


@implements("==", "dict|defaultdict dicts")
@implements("==", "dicts dict|defaultdict")
def _equal(a: Any, b: Any) -> bool:
    return len(a) == len(b) and all(key in b and same(value, b[key]) for key, value in a.items())


@implements("==", "ordered ordered")
def _equal_in_order(a: Any, b: Any) -> bool:
    return _equal(a, b) and all(same(x, y) for x, y in zip(a, b))


@implements("==", "counter counter")
def _equal_counts(a: Any, b: Any) -> bool:
    # Whether a count of 0 is the same as none depends on Python's version.
    require(all(count > 0 for count in a.values()) and all(count > 0 for count in b.values()))
    return _equal(a, b)


@implements("builtins.dict.fromkeys", "iterable any?")
def _from_keys(keys: Any, value: Any = None) -> Any:
    return {key: value for key in keys}  # noqa: C420


@implements("collections.OrderedDict.fromkeys", "iterable any?")
def _ordered_from_keys(keys: Any, value: Any = None) -> Any:
    return OrderedDict((key, value) for key in keys)


@implements(".most_common", "counter n:int|none?")
def _most_common(counts: Any, n: Any = None) -> Any:
    if n is None:
        return sorted(counts.items(), key=lambda item: item[1], reverse=True)
    return heapq.nlargest(n, counts.items(), key=lambda item: item[1])


@implements("-", "counter counter")
def _counts_without(a: Any, b: Any) -> Any:
    left = {key: count - b[key] for key, count in a.items() if count - b[key] > 0}
    left.update((key, 0 - count) for key, count in b.items() if key not in a and count < 0)
    return Counter(left)


@implements("+", "counter counter")
def _counts_with(a: Any, b: Any) -> Any:
    both = {key: count + b[key] for key, count in a.items() if count + b[key] > 0}
    both.update((key, count) for key, count in b.items() if key not in a and count > 0)
    return Counter(both)


@implements("&", "counter counter")
def _common_counts(a: Any, b: Any) -> Any:
    least = ((key, count if count < b[key] else b[key]) for key, count in a.items())
    return Counter({key: count for key, count in least if count > 0})


@implements("|", "counter counter")
def _most_counts(a: Any, b: Any) -> Any:
    most = ((key, b[key] if count < b[key] else count) for key, count in a.items())
    both = {key: count for key, count in most if count > 0}
    both.update((key, count) for key, count in b.items() if key not in a and count > 0)
    return Counter(both)


def _keep_positive(counts: Any) -> Any:
    for key in [key for key, count in counts.items() if not count > 0]:
        del counts[key]
    return counts


@implements("+=", "counter dicts")
def _add_counts(a: Any, b: Any) -> Any:
    for key, count in b.items():
        a[key] += count
    return _keep_positive(a)


@implements("-=", "counter dicts")
def _subtract_counts(a: Any, b: Any) -> Any:
    for key, count in b.items():
        a[key] -= count
    return _keep_positive(a)


@implements(".elements", "counter")
def _elements(counts: Any) -> Any:
    return (key for key, count in counts.items() for _ in range(count))


if sys.version_info >= (3, 10):

    @implements(".total", "counter")
    def _total(counts: Any) -> Any:
        return sum(counts.values())


def _members(items: Any) -> Any:
    return items if is_keyed(items) else set(items)


def _add_common(result: Any, few: Any, many: Any) -> None:
    for item in in_any_order(few):
        if item in many:
            require_plain(item)
            require_plain(stored_key(many, item))
            put(result, item)


@implements("&", f"{_SET} {_SET}")
@implements(".intersection", "sets one")
def _intersection(a: Any, b: Any) -> Any:
    common = set_like(a, ())
    if not is_keyed(b):
        for item in b:
            if item in a:
                put(common, item)
                if _STOPS_EARLY and len(common) >= len(a):
                    break
        return common
    require_alike(a, b)
    if len(a) <= len(b):
        _add_common(common, a, b)
    else:
        _add_common(common, b, a)
    return common


@implements("-", f"{_SET} {_SET}")
@implements(".difference", "sets any")
def _difference(a: Any, b: Any) -> Any:
    own = a if is_keyed(b) else set(a)  # An iterator may change the set.
    others = _members(b)
    return set_like(a, (item for item in in_any_order(own) if item not in others))


@implements("|", f"{_SET} {_SET}")
@implements(".union", "sets any")
def _union(a: Any, b: Any) -> Any:
    own, others = [*in_any_order(a)], _members(b)
    require_alike(a, others)
    return set_like(a, [*own, *in_any_order(others)])


@implements("^", f"{_SET} {_SET}")
@implements(".symmetric_difference", "sets any")
def _symmetric_difference(a: Any, b: Any) -> Any:
    others = _members(b)
    return _union(_difference(a, others), _difference(others, a))


@implements(".update", "set one")
def _add_all(a: Any, b: Any) -> None:
    forget_order(a)
    for item in in_any_order(b) if is_keyed(b) else b:
        a.add(item)


@implements("|=", "set sets")
def _union_in_place(a: Any, b: Any) -> Any:
    _add_all(a, b)
    return a


@implements("-=", "set sets")
def _difference_in_place(a: Any, b: Any) -> Any:
    if len(a) <= len(b):
        for item in [item for item in in_any_order(a) if item in b]:
            a.discard(item)
    else:
        for item in in_any_order(b):
            a.discard(item)
    return a


@implements("&=", "set sets")
def _intersection_in_place(a: Any, b: Any) -> Any:
    _keep_common(a, b)
    return a


@implements("^=", "set sets")
def _symmetric_difference_in_place(a: Any, b: Any) -> Any:
    added = _difference(b, a)
    _difference_in_place(a, b)
    return _union_in_place(a, added)


@implements(".difference_update", "set one")
def _remove_all(a: Any, b: Any) -> None:
    if is_keyed(b):
        _difference_in_place(a, b)
    else:
        for item in b:
            a.discard(item)


@implements(".intersection_update", "set any")
def _keep_common(a: Any, b: Any) -> None:
    common = a.intersection(b)
    a.clear()
    a.update(common)


@implements("<=", f"{_SET} {_SET}")
@implements(".issubset", "sets one")
def _is_subset(a: Any, b: Any) -> bool:
    if _SUBSET_STOPS_EARLY and not is_keyed(b):
        return len(_intersection(a, b)) == len(a)
    others = _members(b)
    return len(a) <= len(others) and all(item in others for item in in_any_order(a))


@implements(">=", f"{_SET} {_SET}")
@implements(".issuperset", "sets sets|lists|tuple|text")
def _is_superset(a: Any, b: Any) -> bool:
    if is_keyed(b) or not _STOPS_EARLY:
        return _is_subset(_members(b), a)
    return all(item in a for item in b)


@implements("==", f"{_SET} {_SET}")
def _equal_sets(a: Any, b: Any) -> bool:
    return len(a) == len(b) and _is_subset(a, b)


@implements("<", f"{_SET} {_SET}")
def _is_proper_subset(a: Any, b: Any) -> bool:
    return len(a) < len(b) and _is_subset(a, b)


@implements(">", f"{_SET} {_SET}")
def _is_proper_superset(a: Any, b: Any) -> bool:
    return _is_proper_subset(b, a)


@implements(".isdisjoint", "sets sets|keys|lists|tuple|text")
def _is_disjoint(a: Any, b: Any) -> bool:
    if is_keyed(b) and len(a) < len(b):
        return not any(item in b for item in in_any_order(a))
    return not any(item in a for item in in_any_order(b))
