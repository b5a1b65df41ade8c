"""What generated programs and reviews found, each shrunk."""

import csv
import io
import itertools
import math
import re
from datetime import datetime, timedelta, timezone
from typing import NamedTuple
from zoneinfo import ZoneInfo

from case import case


@case((1, 2))
def a_name_twice_in_one_target(a: int, b: int) -> int:
    """Python 3.11.2 keeps the first value."""
    last = 0
    if a > b:
        last, last = a, b
    return last + b


@case(0, others=[1])
def a_literal_nan_for_cpython(a: int) -> float:
    return math.ldexp(float("nan"), a) if a else 0.0


PAIR = re.compile(r"(a)(b)?")


@case(("a", True))
def a_match_that_no_row_reaches(s: str, is_early: bool) -> str:
    return s + "!" if is_early else PAIR.search(s).groups("")[5]


class Band(NamedTuple):
    low: int
    high: int

    def __contains__(self, x):
        return self.low <= x < self.high


BANDS = [Band(0, 18)]


@case(-1, others=[10, 18])
def a_global_record_with_its_own_operator(age: int) -> int:
    if age >= 0:
        return age in BANDS[0]
    return age


def after_first(items):
    rest = iter(items)
    next(rest)
    yield from rest


@case([1, 2, 3, 4, 5], others=[[], [1, 2]])
def stop_iteration_inside_iterators(xs: list[int]) -> list[int]:
    rest = iter(xs)
    try:
        return [sum(after_first(xs)), *map(lambda _: next(rest), range(5))]
    except StopIteration:
        return [-1]


@case(([1, 2, 2], [2, 3]))
def comprehensions_over_sets(xs: list[int], ys: list[int]) -> tuple[int, bool, list[int]]:
    unique = set(xs)
    return (
        sum(x % 7 for x in unique),
        any(x in ys for x in unique),
        sorted({x // 2 for x in unique}),
    )


TREE = {"at": 0, "left": {"value": 1.0}, "right": {"at": 1, "left": {"value": 2.0}}}


@case()
def a_tree_of_dicts(depth: int) -> float:
    node = TREE
    while "value" not in node:
        node = node["left"] if depth > node["at"] else node["right"]
    return node["value"]


@case(("key", 97), ("é", 2**63 - 1), others=[("k", 0), ("k", -5)])
def a_digest_is_reduced_at_once(key: str, n: int) -> tuple[int, int, int]:
    import hashlib
    from hashlib import sha256

    by_text = int(hashlib.md5(key.encode()).hexdigest(), 16) % n
    by_bytes = int.from_bytes(sha256(key.encode()).digest(), "big") % n
    return by_text, by_bytes, int(str(len(key)) * 50) % 97


@case([5, 6], others=[[5, 4, 3], [3, 4, 5]])
def a_set_keeps_the_first_of_two_zeros(xs: list[int]) -> list[float]:
    return sorted({(x - 4) * 0.0 for x in set(xs)})


@case("a", others=["\udcff"])
def an_unused_result_still_raises(s: str) -> int:
    s.encode()
    return 1


class Sized:
    def __init__(self, size):
        self.size = size

    def __len__(self):
        return self.size

    def __iter__(self):
        yield 1


@case(0, 3, others=[-1])
def a_list_asks_for_a_length(n: int) -> list[int]:
    return [*list(Sized(n % 9 if n > 0 else n)), *Sized(1)]


class Loud(str):
    def __str__(self):
        return self.upper()


class Reflected(str):
    def __rmod__(self, template):
        return "reflected"


@case("a")
def a_subclass_of_str_is_formatted(s: str) -> list[str]:
    return [f"{Loud(s)}", f"{Loud(s):>2}", format(Loud(s))]


@case("", others=["a"])
def a_subclass_of_str_goes_first_in_percent(s: str) -> str:
    template = "%s"
    return template % Reflected(s) if s else s + "!"


class Odd(NamedTuple):
    a: int
    b: int

    def __iter__(self):
        return iter([7, 8, 9])

    def __len__(self):
        return 1


@case(0, others=[1, 2])
def a_record_with_its_own_iterator(n: int) -> list[int]:
    if n == 1:
        return list(reversed(Odd(n, 2)))
    return list(bytes(Odd(n, 2)) if n == 2 else tuple(Odd(n, 2)))


@case([1, 2, 3])
def a_container_that_holds_its_own_type(xs: list[int]) -> str:
    tree = {"a": {}}
    for x in xs[:5]:
        tree = [tree, x] if x % 2 else {"a": tree}
    return repr(tree)


@case(["1", "2"], others=[["1", "x", "3"]])
def a_kept_map_goes_on_after_an_error(texts: list[str]) -> list[int]:
    kept, numbers = [map(int, texts)], []
    for _ in texts:
        try:
            numbers.append(next(kept[0], -1))
        except ValueError:
            numbers.append(0)
    return numbers


class Pages:
    def __init__(self):
        self.count = 0

    def __iter__(self):
        return self

    def __next__(self):
        self.count += 1
        if self.count % 3 == 0:
            raise StopIteration
        return self.count


@case(False, others=[True])
def an_iterator_that_starts_again(is_summed: bool) -> list[int]:
    if is_summed:
        sums = itertools.accumulate(Pages())
        return [*sums, *sums]
    pages = Pages()
    return [*pages, *pages]


@case([3, 1, 2])
def sorting_containers_that_hold_their_own_type(xs: list[int]) -> str:
    chain = [0.5]
    for _ in xs[:3]:
        chain = [chain]
    return str(sorted([x, chain] for x in xs))


class Reversed(NamedTuple):
    high: int
    low: int


class Floored(Reversed):
    @property
    def low(self):
        return 0


@case(1, 2)
def a_result_is_read_by_its_attributes(n: int) -> Band:
    return Floored(n, 5) if n == 1 else Reversed(n, 5)


class Colour:
    def __init__(self, b, cls, base, bound):
        self.sum = b + cls + base + bound


@case(1)
def keywords_named_like_the_compilers_own(n: int) -> int:
    return Colour(b=n, cls=2, base=3, bound=4).sum


class Tally:
    calls = 0

    def __hash__(self):
        self.calls += 1
        return 1


@case(0, others=[1])
def a_hash_that_counts_its_calls(a: int) -> int:
    if not a:
        return a
    key = Tally()
    keys, table = {key}, {key: 1}
    return len(set(keys)) + len(dict(table)) + key.calls


def _delegating(items):
    yield from items


@case(([1, 2, 3], 0), ([1, 2, 3], 1), others=[([1, 2, 3], way) for way in range(2, 6)])
def a_dropped_generator_closes_its_delegate(xs: list[int], way: int) -> list[int]:
    doubles = (x * 2 for x in xs)
    if way == 0:
        return [*_delegating(doubles), *doubles]
    if way == 1:
        return [next(itertools.chain(doubles)), *doubles]
    if way == 2:
        return [next(_delegating(doubles)), *doubles]
    if way == 3:
        return [next(_delegating(iter(doubles))), *doubles]
    if way == 4:
        return [next(_delegating(doubles if xs else [0])), *doubles]
    stream = io.StringIO("a\nb")
    return [len(next(_delegating(stream))), *map(len, stream)]


@case("a")
def a_stream_is_its_own_iterator(s: str) -> str:
    stream = io.StringIO(s)
    return iter(stream).read() if s else str(iter(stream) is stream)


@case(b"a,b\nc", others=[b"a,b\n\xff\nc,d"])
def a_builtin_iterator_goes_on_after_an_error(data: bytes) -> list[list[str]]:
    reader, records = csv.reader(map(bytes.decode, data.split(b"\n"))), []
    while True:
        try:
            records.append(next(reader))
        except UnicodeDecodeError:
            continue
        except StopIteration:
            return records


class _Line(str):
    def rstrip(self, characters):
        return "stripped"


@case("", others=["a,b"])
def csv_calls_no_method_of_a_line(s: str) -> list[str]:
    return next(csv.reader([_Line(s) if s else s]))


@case(0, others=[1, 2])
def the_self_of_a_class_method(n: int) -> bool:
    if n == 1:
        return isinstance(n.from_bytes.__self__, int)
    return "".maketrans.__self__ is None if n else n.bit_length.__self__ == 0


@case([1, 2], others=[[108, 0, 49]])
def times_of_a_repeated_hour_have_no_order(xs: list[int]) -> list[str]:
    start, berlin = datetime(2024, 10, 27, 0, 30, tzinfo=timezone.utc), ZoneInfo("Europe/Berlin")
    times = [start + timedelta(minutes=x % 60) for x in xs]
    local = [t.astimezone(berlin) if x % 120 < 80 else t for t, x in zip(times, xs)]
    return [str(t) for t in sorted(local)]


@case((1, 1), (32, 1), others=[(32, 2**40)])
def a_fold_overflows_before_a_day_is_checked(day: int, fold: int) -> str:
    try:
        return str(datetime(2024, 1, 1, tzinfo=ZoneInfo("UTC")).replace(day=day, fold=fold))
    except ValueError:
        return "value"
    except OverflowError:
        return "overflow"


@case("a", "b")
def a_literal_of_many_kinds_is_made_anew(tag: str) -> list[str]:
    record = {"id": 0, "name": "", "score": 0.0, "ok": False, "tags": [], "meta": {}, "at": (0, 0)}
    record["tags"].append(tag)
    return record["tags"]


@case("a", "b")
def a_literal_among_many_kinds_is_made_anew(s: str) -> str:
    rows = [["total"], ["count"]]
    everything = rows + [len(s), s, 2.5, True, s.encode(), (1, 2)]
    everything[0].append(s)
    return str(rows)


@case([3, 1, 2])
def a_template_may_format_as_it_goes(stack: list[int]) -> list[str]:
    return [
        "%s%% -> %-5r|%.1a" % (stack, str(stack.pop()), "é"),  # noqa: UP031
        "%s -> %d" % (stack, stack.pop()),  # noqa: UP031
    ]


@case([1.0, 2.0], others=[[math.inf, 1.0, 2.0]])
def a_template_converts_before_it_counts(xs: list[float]) -> str:
    try:
        return "%d %s" % tuple(xs)  # noqa: UP031
    except TypeError:
        return "wrong count"
    except OverflowError:
        return "infinite"


@case(others=[(list(range(9)), way) for way in range(4)])
def a_kept_zip_goes_on_after_its_end(xs: list[int], way: int) -> list[int]:
    rest = iter(xs)
    kept = [
        zip(rest, xs[:1]),
        map(max, rest, xs[:1]),
        enumerate(zip(rest, xs[:1])),
        itertools.dropwhile(bool, zip(rest, xs[:1])),
    ][way % 4]
    return [len(list(kept)), len(list(kept)), *rest]


@case([1, 2, 3, 4])
def a_zip_of_lists_in_batches(xs: list[int]) -> list[int]:
    pairs, sizes = zip(xs, xs), []
    while batch := list(itertools.islice(pairs, 3)):
        sizes.append(len(batch))
    return sizes


@case([1, 2, 3])
def kept_iterators_over_many_shapes(xs: list[int]) -> list[int]:
    row = (len(xs), 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12)
    kept = [iter(row[:1]), iter(row[:2]), iter(row[:3]), iter(row[:4]), iter(row[:5])]
    kept += [iter(row[:6]), iter(row[:7]), iter(row[:8]), iter(row[:9]), iter(row[:10])]
    kept += [iter(row[:11]), iter(row[:12]), iter(row), iter(xs), iter(tuple(xs))]
    return [sum(items) for items in kept]
