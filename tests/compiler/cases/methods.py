"""The forms in which library code calls the methods of builtin classes."""

import base64
import binascii
import codecs
import copy
import dataclasses
import functools
import hashlib
import hmac
import io
import itertools
import math
import operator
import os
import string
import sys
import unicodedata
from collections import Counter, OrderedDict, defaultdict, deque

from case import case

Small = int
TEMPLATE = "{0.real}:{name!r:>{1}}"
ACCENTS = {ord("é"): "e", ord("a"): None, ord("b"): 66}


@case(
    ("é", "ASCII", "replace"),
    ("é", "latin-1", "strict"),
    ("é", "ascii", "strict"),
    ("é", "utf-8", "ignore"),
    others=[("a", "utf-16", "strict"), ("é", "ascii", "unknown")],
)
def codecs_named_at_run_time(s: str, encoding: str, errors: str) -> tuple[bytes, str]:
    try:
        data = s.encode(encoding, errors)
    except UnicodeEncodeError:
        data = b"\xff"
    try:
        return data, data.decode("utf-8")
    except UnicodeError:
        return data, data.decode(encoding, "backslashreplace")


@case("aé")
def other_codecs(s: str) -> tuple[bytes, str]:
    return s.encode("utf-16-le"), s.encode().decode("cp1252", "replace")


@case("it's a TEST, 2nd", "éa ß", "")
def cases_of_letters(s: str) -> list[str]:
    data = s.encode()
    return [
        s.title(),
        s.capitalize(),
        s.swapcase(),
        s.casefold(),
        repr(s),
        repr(data.title()),
        str(data.capitalize().swapcase()),
    ]


@case(("%s|%5d", 3), ("{}|{:x}", 4))
def templates_known_late(template: str, n: int) -> list[str]:
    filled = template % ("a", n) if "%" in template else template.format("a", n)
    return [filled, TEMPLATE.format(n, 6, name="é"), "%(a)r %(b)03o %%" % {"a": "x", "b": n}]  # noqa: UP031


@case(([1, 2], "a"), ([], "é'"))
def containers_as_text(xs: list[int], s: str) -> list[str]:
    return [str(xs), repr(tuple(xs)), str((s,)), f"{[(s, None, 1.5)]}", str({s: xs}), str(())]


@case(
    (258, 2, "big"),
    (-129, 1, "little"),
    (-128, 1, "big"),
    (0, 0, "big"),
    (1, -1, "big"),
    (1, 1, "x"),
)
def integers_and_bytes(n: int, size: Small, order: str) -> tuple[bytes, int]:
    try:
        data = n.to_bytes(size % 9 if size > 0 else size, byteorder=order, signed=n < 0)
    except OverflowError:
        return b"overflow", 0
    except ValueError:
        return b"value", 0
    return data, int.from_bytes(list(data), order, signed=True)


@case(b"", b"a", b"ab\xff", b"abcd")
def bytes_as_text(data: bytes) -> list[bytes]:
    table = bytes.maketrans(b"ab", b"ba")
    return [
        base64.b64encode(data),
        binascii.b2a_base64(data),
        binascii.unhexlify(binascii.hexlify(data)),
        bytes.fromhex(data.hex(" ")),
        data.translate(table, b"c"),
        b"%s=%d" % (data, data.count(97)),
    ]


@case(b"a,b ")
def methods_of_a_bytearray(data: bytes) -> tuple[bytes, int, bool]:
    items = bytearray("é", "utf-8") + data
    items[1:2] = b"xyz"
    return b"-".join([items.strip().upper(), data + items]), items.find(b","), items.endswith(b" ")


@case(["a", "é"], [])
def a_hasher_in_parts(parts: list[str]) -> tuple[str, bytes, int]:
    hasher = hashlib.sha1(usedforsecurity=False)
    early = hasher.copy()
    for part in parts:
        hasher.update(part.encode())
    return hasher.hexdigest(), early.digest(), hasher.digest_size


@case("aé1b", "plain")
def tables_of_unicode(s: str) -> tuple[str, list[int], str]:
    parts = unicodedata.normalize("NFKD", sys.intern(os.fspath(s)))
    numbers = [unicodedata.combining(c) + unicodedata.digit(c, -1) for c in parts]
    return parts, numbers, s.translate(ACCENTS).translate(str.maketrans({"1": "one", 112: None}))


@case([1, 2, 1, 3, 4, 2], [1])
def an_ordered_dict_as_a_cache(xs: list[int]) -> tuple[list[int], bool]:
    recent = OrderedDict()
    for x in xs:
        if x in recent:
            recent.move_to_end(x)
        recent[x] = x
        if len(recent) > 3:
            recent.popitem(last=False)
    return list(reversed(recent)), recent == OrderedDict(reversed(recent.items()))


@case([1, 2, 3, 2])
def more_of_dicts_and_sets(xs: list[int]) -> list[list[int]]:
    table, counts, groups = dict.fromkeys(xs, 0), Counter(xs), defaultdict(lambda: [len(xs)])
    table.update({0: 1})
    last = table.popitem()
    table[9] = groups[1][0]
    kept = set(xs).union([7], (8,))
    kept.difference_update([1])
    kept ^= {2, 5}
    kept.intersection_update(range(8))
    counts += Counter([9])
    counts -= {2: 1, 4: 1}
    named = {}
    named.update({"a": 1}, b=2)
    return [
        [*last, *map(table.__getitem__, table), {xs[0]}.pop(), *named.values()],
        list((counts | Counter([3, 3])).elements()),
        sorted(kept),
    ]


@case(([1, 2, 3], 2), ([1], -1))
def more_of_sequences(xs: list[int], n: Small) -> tuple[list[int], list[int], tuple[float, int]]:
    ends = deque(maxlen=4)
    ends.extendleft(xs)
    numbers = range(1, 20, 3)[1::n]
    return [*ends.copy(), ends.maxlen], [numbers.start, numbers.step, *numbers], math.frexp(n)


class Throw:
    """Each beats the next, so there is no order and only CPython's own steps give its result."""

    def __init__(self, n):
        self.n = n

    def __lt__(self, other):
        return (other.n - self.n) % 3 == 1 and 1 // (self.n + 5) < 2


@case([0, 1, 2, 2, 0, 1, 1], list(range(100)), [], others=[[-4, -5, -4, -5]])
def an_order_that_is_not_total(xs: list[int]) -> tuple[list[int], list[int]]:
    return [each.n for each in sorted(map(Throw, xs))], sorted(
        xs, key=lambda x: (x % 2, Throw(x)), reverse=True
    )


@case(b"data", b"")
def keyed_and_named_hashes(data: bytes) -> list[str]:
    signer = hmac.new(b"key", digestmod="sha1")
    signer.update(data)
    hashers = [signer.hexdigest(), hmac.new(data, data, hashlib.sha256).hexdigest()]
    return [
        *hashers,
        hashlib.new("md5", data).hexdigest(),
        hashlib.blake2b(data, digest_size=8).hexdigest(),
    ]


@case("", "\n", "a\n\nb\n", "é\nb", "a\r\nb", "a\u2028b\x85", "a\x1cb\vc\f")
def lines_of_a_text(content: str) -> list[str]:
    return content.splitlines()


@case(b"", b"abc", b"12345678", b"a longer run of bytes, reversed")
def bytes_backwards(data: bytes) -> list[bytes]:
    items = bytearray(data)
    return [bytes(items[::-1]), bytes(items[-2:2:-1])]


@case(("aé\r\nb\n\nc", 2), ("", 0), ("ab", -1))
def reading_from_a_stream(content: str, size: int) -> list[str]:
    stream = io.StringIO(content)
    same = stream
    parts = [stream.read(size), same.readline(), stream.readline(), stream.read(1)]
    return [*parts, same.read(), stream.read(), stream.getvalue(), str(isinstance(stream, str))]


@case(["1.5", "é\r\n"])
def writing_to_a_stream(parts: list[str]) -> tuple[str, int, float, bytes]:
    out = io.StringIO()
    size = sum(out.write(part) for part in parts)
    data = codecs.encode(parts[0], "ascii")
    return (
        out.getvalue(),
        size,
        float(data),
        base64.b64decode(base64.b64encode(data), validate=False),
    )


@case(([3, 1, 2, 0], 2), ([1, 2, 3], 3), ([], 0), ([1], 2))
def more_of_itertools(xs: list[int], n: Small) -> list[str]:
    xs, n, rest = xs[:4], min(n, 30), iter(range(20))  # CPython takes memory for n items.
    return [
        str(list(itertools.permutations(xs, n))),
        str(list(itertools.combinations(xs, n))),
        str(list(itertools.product(xs, "ab", repeat=n % 2 + 1))),
        str([*itertools.islice(rest, n, 9, 3), next(rest)]),
        str([*map(max, xs, xs[1:]), *itertools.filterfalse(None, xs)]),
        "".join(map(operator.methodcaller("upper"), itertools.compress("abcd", xs))),
    ]


@case(([5, 1, 4, 2, 3], 2), ([1, 2, 3], -2), ([1, 2], 0))
def slices_with_a_step(xs: list[int], step: Small) -> list[int]:
    try:
        xs[::step] = sorted(xs[::step], key=functools.cmp_to_key(lambda a, b: (b - a) % 3 - 1))
        del xs[1::step]
    except ValueError:
        return []
    return xs


@dataclasses.dataclass
class Order:
    name: str
    sizes: list
    parent: object = None


@case(("a", [1, 2], False), others=[("a", [1], True)])
def copies_of_records(name: str, xs: list[int], is_aliased: bool) -> list[str]:
    order = Order(name, xs, Order("é", [(1, {"k": 2.5})]))
    tree = copy.deepcopy({"a": xs, "b": (xs if is_aliased else [], name)})
    tree["a"].append(0)
    changed = dataclasses.replace(order, name="b")
    return [
        str(dataclasses.asdict(order)),
        str(dataclasses.astuple(order)),
        repr(changed),
        str(tree),
        repr(KeyError(name, 1)),
    ]


_NOTHING = {}
assert string.Template.pattern  # Python 3.14 changes the class on its first use.


def _or_size(items=_NOTHING):
    return -1 if items is _NOTHING else len(items)


@case("a b/é")
def library_code_with_sentinels(s: str) -> tuple[int, str, str]:
    return (
        _or_size() + _or_size({}),
        string.Template("$a!").substitute(a=s),
        s,
    )


def _gathered(first=0, **rest):
    return first, rest


@case({"b": 2, "first": 1}, {"b": 0}, others=[{"a": 1, "b": 2}, {}])
def keywords_from_a_dict(more: dict[str, int]) -> list[str]:
    table = dict({"b": -1, "y": 0}, a=1, **more)
    table.update(**more, c=3)
    text = "{b:03}{a}".format(a="é", **more)
    return [str(table), text, str(_gathered(a=1, **more, z=2))]


@case("", "/09:a", "٣²é")
def digit_values(s: str) -> list[tuple[int, int]]:
    return [(unicodedata.digit(c, -1), unicodedata.decimal(c, 77)) for c in s]
