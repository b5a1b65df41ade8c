"""json.loads and json.dumps."""

import enum
import json
from collections import Counter, defaultdict
from datetime import date, datetime, timezone
from decimal import Decimal
from typing import Annotated, Any, NamedTuple

from case import case

from chudf import JSON

VALID = [
    *("null", " true ", "0", "-0", "-0.0", "1.5e3", "1E400", "0.1", "12345678901234567890123"),
    *("37.774929499999998", "[NaN, Infinity, -Infinity]", '""', "[]", "{}", "[[], {}, [[1]]]"),
    '{"b": 1, "a": [1.0, null], "b": {"é": "東京"}}',
    r'"\"\\\/\b\f\n\r\t\u0000\u007f\u00e9\ud83d\ude00 and more than sixteen bytes"',
    json.dumps({f"key {i * 7 % 50}": list(range(i)) for i in range(50)}),
]
INVALID = [
    *("", " ", "nul", "01", "1.", "-", "+1", "[1,]", "[1 2]", '{"a"}', '{"a":1,}', "{1:2}"),
    *('"a', '"\n"', r'"\x"', r'"\u12"', "[] []", "\ufeff1", "'a'", "[", "nan"),
]
RARE = [r'"\ud800"', "1" * 50, "1" * 5000, "[" * 2000, "[" * 2000 + "]" * 2000]
DEFAULTS = {"retries": 3, "hosts": ["a", "b"], "ratio": 0.5}
LARGE = {f"k{i}": [i] for i in range(3000)}

EVENT = {"a": {"b": 1, "c": {"d": [1, None]}}, "a-b": "é", "items": [{"n": 2.5}, {"n": True}]}
WITH_TIMES = {"on": date(2024, 2, 29), "at": datetime(2024, 1, 1, tzinfo=timezone.utc), "n": 2**70}
Typed = Annotated[dict, "JSON(a.b UInt8, tags Map(String, Int8))"]
Either = Annotated[Any, "Variant(String, Array(Int64), Decimal(9, 2))"]


class Point(NamedTuple):
    x: int
    y: float


class Level(enum.IntEnum):
    LOW = 1


@case(*VALID, *INVALID, others=RARE)
def round_trip(text: str) -> list[str]:
    try:
        value = json.loads(text)
    except json.JSONDecodeError:
        return []
    return [
        json.dumps(value),
        json.dumps(value, ensure_ascii=False, sort_keys=True, separators=(",", ":")),
        json.dumps(value, indent=2),
        json.dumps(value, indent="\t", separators=("é", "=")),
    ]


@case("[1]", others=INVALID)
def the_message_of_an_error(text: str) -> str:
    try:
        return str(len(json.loads(text)))
    except ValueError as error:
        return str(error)


@case(
    b'["\xc3\xa9"]', b"", b"1", others=["1".encode("utf-16"), b"1\0", b"\xef\xbb\xbf1", b'"\xff"']
)
def from_bytes(data: bytes) -> str:
    try:
        return json.dumps(json.loads(data))
    except json.JSONDecodeError:
        return "invalid"


@case('"a\tb"', "[1.5]", others=["NaN"])
def lenient_and_finite(text: str) -> str:
    return json.dumps(json.loads(text, strict=False), allow_nan=False)


@case(('{"a": 1, "ab": {"c": 2}}', "ab"), ('{"a": 1}', "a"), ("{}", ""))
def changed_after_loading(text: str, key: str) -> str:
    data = json.loads(text)
    data["seen"] = key in data, data.pop(key, None), data.get("a")
    for i in range(20):
        data[f"n{i}"] = [i]
    return json.dumps(data)


@case((1, 2.5), others=[(1, float("nan"))])
def keys_become_text(n: int, x: float) -> list[str]:
    return [
        json.dumps({n: 1, x: 2, None: 3, False: 4, "s": 5}),
        json.dumps({10: 0, n: 1, 9: 2}, sort_keys=True),
    ]


@case(0, others=[1, 2, 3])
def what_dumps_refuses(n: int) -> str:
    ring = []
    ring.append(ring)
    return json.dumps([[], ring, {1: 0, "a": 0}, {(1, 2): 0}][n], sort_keys=True)


@case((["a", "b", "a"], 1))
def other_containers(words: list[str], n: int) -> str:
    lengths = defaultdict(list)
    for word in words:
        lengths[len(word)].append(word)
    return json.dumps([Counter(words), lengths, Point(n, 0.5), (n, words), DEFAULTS, Level.LOW])


@case(1)
def a_large_global(n: int) -> str:
    return json.dumps([n, LARGE])


@case((date(2024, 2, 29), "x"))
def with_a_default(day: date, prefix: str) -> list[str]:
    return [
        json.dumps({"day": day}, default=str),
        json.dumps([day], default=lambda value: [prefix, value.isoformat()], indent=1),
    ]


@case(EVENT, {}, others=[WITH_TIMES])
def a_json_argument(event: JSON) -> str:
    event.setdefault("a", {})["e"] = len(event)
    return json.dumps(event, default=str)


@case(EVENT, {"tags": {"x": 1}})
def typed_paths(event: Typed) -> str:
    return json.dumps(event)


@case(EVENT, {"on": date(2024, 2, 29), "n": 2**70}, others=[WITH_TIMES])
def a_json_result(event: JSON) -> JSON:
    return {"old": event, "keys": list(event), "nothing": None}


@case("a", [1, 2], Decimal("1.50"), None)
def from_a_variant_to_a_dynamic(value: Either) -> Any:
    return value + value if value else None


@case("1", "18446744073709551615", "-9223372036854775809", "0.5")
def numbers_of_any_size(text: str) -> str:
    return str(json.loads(text) + 1)


@case('{"price": 19.990, "tags": [{"n": 1e2}, NaN, 1]}', '[{"a": {}}, {"b": 1.5')
def with_hooks(text: str) -> str:
    sizes = []

    def note(members):
        sizes.append(len(members))
        return list(members.items())

    try:
        return f"{json.loads(text, parse_float=Decimal, object_hook=note)} {sizes}"
    except json.JSONDecodeError:
        return str(sizes)
