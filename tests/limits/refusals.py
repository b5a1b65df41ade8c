"""Input and results past each stated limit, with the status and the message that refuse them."""

import struct
from typing import Callable, NamedTuple

from capped import MIB, leb128, run_capped, string
from harness import TYPED, write_function

NESTING = "nesting is over the limit of 100"
GIB = "limit of 1 GiB"
EMPTY = "limit of 2^24 elements"
DEEP_TYPE = "Array(" * 100_000 + "UInt8" + ")" * 100_000
DYNAMIC_ARRAY = b"\x1e\x2b\x20\x01"  # The type Array(Dynamic), and a length of one.


class Refusal(NamedTuple):
    run: Callable
    status: int
    message: str


def given(type, data, format="RowBinary"):
    def run(folder):
        path = write_function(
            folder, "def f(x): return 1", [type], "UInt8", format=format, pool=False
        )
        return run_capped(["run", path], data)

    return run


def returned(type, body, cap_mib=512):
    def run(folder):
        source = f"import itertools\ndef f(x):\n    {body}"
        path = write_function(folder, source, ["UInt8"], type, format="RowBinary", pool=False)
        return run_capped(["run", path], b"\1", cap_mib)

    return run


def descriptor(name, make_text):
    def run(folder):
        (folder / "private.txt").write_text("private")
        (folder / name).write_text(make_text())
        return run_capped(["run", folder / name])

    return run


def native(type, data, rows=1):
    block = b"\1" + leb128(rows) + string(b"c1") + string(type.encode()) + data
    return given(type, block, "Native")


def entity_explosion():
    entities = "".join(f'<!ENTITY e{i + 1} "{f"&e{i};" * 10}">' for i in range(12))
    return f'<!DOCTYPE functions [<!ENTITY e0 "boom">{entities}]><functions>&e12;</functions>'


def alias_explosion():
    levels = (f"a{i + 1}: &a{i + 1} {{x: [{', '.join([f'*a{i}'] * 10)}]}}\n" for i in range(12))
    return "a0: &a0 {x: boom}\n" + "".join(levels)


EXTERNAL = '<!DOCTYPE functions [<!ENTITY e SYSTEM "private.txt">]><functions>&e;</functions>'
DEEP_HEADER = b"\1" + string(b"c1") + string(DEEP_TYPE.encode())

REFUSALS = {
    "deep type in a descriptor": Refusal(given(DEEP_TYPE, b""), 2, NESTING),
    "deep type in a header": Refusal(given("UInt8", DEEP_HEADER, TYPED), 3, NESTING),
    "deep type in a Dynamic": Refusal(given("Dynamic", b"\x1e" * 100_000), 3, NESTING),
    "deep Dynamic value": Refusal(given("Dynamic", DYNAMIC_ARRAY * 100_000), 3, NESTING),
    "deep JSON path": Refusal(
        given("JSON", b"\1" + string(b"a." * 100_000 + b"a") + b"\1\1"), 1, "limit of 100"
    ),
    "deep TabSeparated value": Refusal(
        given("Array(Dynamic)", b"[" * 100_000 + b"]" * 100_000 + b"\n", "TabSeparated"), 3, NESTING
    ),
    "deep JSONEachRow value": Refusal(
        given("JSON", b'{"c1":' * 100_000 + b"1" + b"}" * 100_000 + b"\n", "JSONEachRow"),
        3,
        NESTING,
    ),
    "long String": Refusal(given("String", leb128(2**30 + 1)), 3, GIB),
    "long Array": Refusal(given("Array(UInt64)", leb128(2**27 + 1)), 3, GIB),
    "long Map": Refusal(given("Map(String, String)", leb128(2**63)), 3, GIB),
    "many JSON paths": Refusal(given("JSON", leb128(2**40)), 3, GIB),
    "long Native String": Refusal(native("String", leb128(2**30 + 1)), 3, GIB),
    "long Native Array": Refusal(native("Array(UInt64)", struct.pack("Q", 2**40)), 3, GIB),
    "many empty elements": Refusal(given("Array(Tuple())", leb128(2**24 + 1)), 3, EMPTY),
    "many empty elements in parts": Refusal(
        given("Array(Array(Tuple()))", b"\x7f" + leb128(2**23) * 127), 3, EMPTY
    ),
    "a String that claims 1 GiB": Refusal(given("String", leb128(2**30) + b"ab"), 3, "input ends"),
    "an Array that claims 1 GiB": Refusal(given("Array(String)", leb128(2**30)), 3, "input ends"),
    "a block that claims 1 GiB": Refusal(native("UInt64", b"ab", rows=2**27), 3, "input ends"),
    "result: a list that holds itself": Refusal(
        returned("Dynamic", "x = []; x.append(x); return x"), 1, NESTING
    ),
    "result: a dict that holds itself": Refusal(
        returned("JSON", "x = {}; x['a'] = x['b'] = x; return x"), 1, NESTING
    ),
    "result: a long range": Refusal(returned("Array(UInt64)", "return range(2**40)"), 1, GIB),
    "result: many pairs": Refusal(
        returned("Map(UInt8, UInt8)", "return itertools.repeat((1, 2), 2**40)"), 1, GIB
    ),
    "result: many empty elements": Refusal(
        returned("Array(Tuple())", "return itertools.repeat((), 2**24 + 1)"), 1, EMPTY
    ),
    "large descriptor": Refusal(
        descriptor("f.xml", lambda: f"<functions>{' ' * 16 * MIB}</functions>"), 2, "at most 16 MiB"
    ),
    "deep descriptor": Refusal(descriptor("f.xml", lambda: "<a>" * 100_000), 2, "100 deep"),
    "deep YAML descriptor": Refusal(descriptor("f.yaml", lambda: "{a: " * 100_000), 2, "100 deep"),
    "external entity": Refusal(descriptor("f.xml", lambda: EXTERNAL), 2, "external entities"),
    "entity explosion": Refusal(descriptor("f.xml", entity_explosion), 2, "amplification"),
    "alias explosion": Refusal(descriptor("f.yaml", alias_explosion), 2, "expands to more"),
}

# Only after 1 GiB of these is it known that they are too large, so they need a higher cap.
LARGE_RESULTS = {
    f"result: {name}": Refusal(returned(type, f"x = bytes(2**26); return {value}", 4096), 1, GIB)
    for name, type, value in [
        ("one long String", "String", "bytes(2**30 + 1)"),
        ("a list of long strings", "Array(String)", "[x] * 10**6"),
        ("an endless generator", "Array(String)", "itertools.cycle([x])"),
        ("a dict of long strings", "Map(UInt32, String)", "dict.fromkeys(range(10**5), x)"),
        ("long JSON values", "JSON", "dict.fromkeys(map(str, range(10**5)), x)"),
    ]
}
