"""Seeded random types, each with the SQL that makes random values of it.

generateRandom has no values for some types, and no awkward ones for others. Such a type has a
stand-in that generateRandom fills, and a SQL expression that turns the stand-in into the type.
"""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import Callable, Optional

INTEGERS = {
    f"{'U' * unsigned}Int{bits}": (0, 2**bits - 1)
    if unsigned
    else (-(2 ** (bits - 1)), 2 ** (bits - 1) - 1)
    for unsigned in (0, 1)
    for bits in (8, 16, 32, 64, 128, 256)
}
INTERVALS = ["Nanosecond", "Second", "Day", "Week", "Quarter", "Year"]
ZONES = [None, "UTC", "Asia/Kathmandu", "Europe/Berlin", "America/St_Johns"]
NAMES = ["a", "b", "id", "x y", "a.b", "é", "1st", "it's", "back`tick", "a,b)", "Int8", "class"]
LABELS = [*NAMES, "", "\\", "\t\n", '"', "= 1", "7", "NULL"]
STRINGS = ["", "\0", "\\N", "NULL", "'\"\\/", "\t\r\n\b\f", "é€😀\u2028", "x" * 200, "\udcff\udcc3"]
PATHS = ["p", "q.r", "q.s", "t u", "é"]
DOCUMENTS = [
    "{}",
    '{"a":{"b":{"c":1}},"z":[1,"x",null,[2.5]]}',
    '{"a":[{"b":1},{"c":{"d":[{"e":true}]}}],"é \\"":"\\u0000"}',
    '{"n":18446744073709551615,"m":-9223372036854775808,"e":[],"k":[[],[null]]}',
    '{"d":"2020-01-02","t":"2020-01-02 03:04:05.678","a":[0.5,null]}',
]


@dataclass
class Type:
    name: str
    kind: str
    children: list = field(default_factory=list)
    names: Optional[list] = None  # Of a Tuple's elements or a JSON's typed paths.
    zone: Optional[str] = None
    stand_in: Optional[str] = None
    build: Optional[Callable] = None  # From the SQL of a stand-in's value to that of ours.

    def __getstate__(self):
        return {**vars(self), "build": None}

    @property
    def source(self):
        return self.stand_in or self.name

    def sql(self, value):
        return f"CAST({self.build(value)}, {quote(self.name)})" if self.build else value

    def walk(self):
        yield self
        for child in self.children:
            yield from child.walk()

    def has(self, *kinds):
        return any(type.kind in kinds for type in self.walk())


@lru_cache(maxsize=1000)
def quote(text, mark="'"):
    data = text.encode(errors="surrogateescape")
    plain = [32 <= byte < 127 and chr(byte) not in (mark, "\\") for byte in data]
    return mark + "".join(chr(b) if ok else f"\\x{b:02x}" for b, ok in zip(data, plain)) + mark


def listed(items):
    return ", ".join(items)


def fields(names, types):
    return listed(f"{quote(name, '`')} {type.name}" for name, type in zip(names, types))


def one_of(selector, choices):
    branches = [f"{selector} % {len(choices)} = {i}, {sql}" for i, sql in enumerate(choices[:-1])]
    return f"multiIf({listed(branches)}, {choices[-1]})"


class Generator:
    def __init__(self, random):
        self.random = random
        self.variables = 0

    def type(self, depth):
        """With containers nested at most `depth` deep."""
        if depth == 0 or self.random.random() < 0.15:
            return self.random.choice([self.scalar] * 5 + [self.nullable, self.wrapped])()
        makers = [self.array, self.tuple, self.map] * 3
        makers += [self.variant, self.variant, self.dynamic, self.json, self.nested, self.special]
        return self.random.choice(makers)(depth - 1)

    def some(self, depth):
        return [self.type(depth) for _ in range(self.random.randint(1, 3))]

    def scalar(self):
        choice, between = self.random.choice, self.random.randint
        kind = choice(list(SCALARS) + ["integer", "string"] * 2)
        zone = choice(ZONES) if kind == "datetime" else None
        name, edges = SCALARS[kind](choice, between, self.random.sample, zone)
        type = Type(name, kind, zone=zone)
        if kind == "interval":
            type.stand_in, type.build = "Int64", str
        elif edges and self.random.random() < 0.4:
            values = listed(f"CAST({quote(str(edge))}, {quote(name)})" for edge in edges)
            type.stand_in = f"Tuple(UInt8, {name})"
            type.build = lambda x: f"[{values}, {x}.2][{x}.1 % {len(edges) + 1} + 1]"
        return type

    def nullable(self, inner=None):
        inner = inner or self.scalar()
        name = f"Nullable({inner.name})"
        return Type(
            name,
            "nullable",
            [inner],
            stand_in=f"Tuple(UInt8, {inner.source})",
            build=lambda x: f"if({x}.1 < 80, NULL, CAST({inner.sql(f'{x}.2')}, {quote(name)}))",
        )

    def wrapped(self):
        inner = self.random.choice([self.scalar, self.nullable])()
        plain = inner.has("decimal", "enum", "interval") or "Time64" in inner.name
        is_state = plain or self.random.random() < 0.2
        name = f"{'SimpleAggregateFunction(any, ' if is_state else 'LowCardinality('}{inner.name})"
        return Type(name, "wrapper", [inner], stand_in=inner.source, build=inner.sql)

    def array(self, depth, element=None):
        element = element or self.type(depth)
        type = Type(f"Array({element.name})", "array", [element])
        if element.build:
            self.variables += 1
            item = f"item{self.variables}"
            type.stand_in = f"Array({element.source})"
            type.build = lambda x: f"arrayMap({item} -> {element.sql(item)}, {x})"
        return type

    def tuple(self, depth, elements=None, named=None):
        elements = elements or self.some(depth)
        named = self.random.random() < 0.5 if named is None else named
        names = self.random.sample(NAMES, len(elements)) if named else None
        inside = fields(names, elements) if named else listed(e.name for e in elements)
        type = Type(f"Tuple({inside})", "tuple", elements, names)
        if any(element.build for element in elements):
            type.stand_in = f"Tuple({listed(element.source for element in elements)})"
            type.build = lambda x: "tuple({})".format(
                listed(e.sql(f"tupleElement({x}, {i})") for i, e in enumerate(elements, 1))
            )
        return type

    def nested(self, depth):
        row = self.tuple(max(depth - 1, 0), named=True)
        rows = self.array(0, row)
        name = "Nested" + row.name.removeprefix("Tuple")
        return Type(name, "array", [row], stand_in=rows.source, build=rows.sql)

    def map(self, depth):
        key = self.type(depth) if self.random.random() < 0.25 else self.scalar()
        while key.name.startswith(("Nullable", "LowCardinality(Null", "SimpleAgg")):
            key = self.scalar()
        value = self.type(depth)
        pairs = self.array(0, self.tuple(0, [key, value], named=False))
        name = f"Map({key.name}, {value.name})"
        return Type(name, "map", [key, value], stand_in=pairs.source, build=pairs.sql)

    def choice_of(self, kind, depth, spell):
        banned = ("Nullable", "LowCardinality(Null", "SimpleAgg", "Variant", "Dynamic", "Geometry")
        members = {t.name: t for t in self.some(depth) if not t.name.startswith(banned)}
        members = list(members.values()) or [self.scalar()]
        name = spell(members)

        def build(x):
            values = [member.sql(f"tupleElement({x}, {i})") for i, member in enumerate(members, 2)]
            choices = [f"CAST({value}, {quote(name)})" for value in ["NULL", *values, *values]]
            return one_of(f"tupleElement({x}, 1)", choices)

        stand_in = f"Tuple(UInt8, {listed(member.source for member in members)})"
        return Type(name, kind, members, stand_in=stand_in, build=build)

    def variant(self, depth):
        return self.choice_of("variant", depth, lambda ms: f"Variant({listed(m.name for m in ms)})")

    def dynamic(self, depth):
        name = self.random.choice(["Dynamic", "Dynamic(max_types=0)", "Dynamic(max_types=1)"])
        if self.random.random() < 0.2:
            return Type(name, "dynamic")
        return self.choice_of("dynamic", depth, lambda _: name)

    def json(self, depth):
        limits = ["max_dynamic_paths=0", "max_dynamic_paths=2", "max_dynamic_types=1", "SKIP s.k"]
        parts = self.random.sample(limits[1:] if self.random.random() < 0.7 else limits[:1], 1)
        parts = parts[: self.random.randint(0, 1)]
        typed = [type for type in self.some(depth) if not type.build and not type.has("json")]
        paths = self.random.sample(PATHS, len(typed))
        parts += [fields(paths, typed)] if typed else []
        type = Type(f"JSON({listed(parts)})" if parts else "JSON", "json", typed, paths)
        if self.random.random() < 0.5 and not typed:
            documents = listed(map(quote, DOCUMENTS))
            type.stand_in = "UInt8"
            type.build = lambda x: f"[{documents}][{x} % {len(DOCUMENTS)} + 1]"
        return type

    def special(self, depth):
        family = self.random.choice(["geo", "geo", "qbit", "nothing", "nullable tuple"])
        if family == "geo":
            return self.random.choice(GEO)
        if family == "nullable tuple":
            return self.nullable(self.tuple(depth))
        if family == "nothing":
            null = Type("Nullable(Nothing)", "nullable", [Type("Nothing", "nothing")])
            null.stand_in, null.build = "UInt8", lambda x: "materialize(NULL)"
            return self.array(0, null)
        element = Type(self.random.choice(["Float32", "Float64", "BFloat16"]), "float")
        size = self.random.choice([1, 3, 8, 9])
        return Type(
            f"QBit({element.name}, {size})",
            "array",
            [element],
            stand_in=f"Array({element.name})",
            build=lambda x: f"arrayResize({x}, {size})",
        )


def _integer(choice, between, sample, zone):
    name = choice(list(INTEGERS))
    least, most = INTEGERS[name]
    powers = [2**bits for bits in (30, 60, 63) if 2**bits < most]
    return name, [least, most, 0, 1, max(least, -1), *powers]


def _decimal(choice, between, sample, zone):
    precision = choice([1, 9, 10, 18, 19, 38, 39, 76, between(1, 76)])
    scale = choice([0, precision, between(0, precision)])
    most = f"{'9' * (precision - scale) or 0}.{'9' * scale}".rstrip(".")
    return f"Decimal({precision}, {scale})", [0, most, f"-{most}"]


def _datetime(choice, between, sample, zone):
    zones = [quote(zone)] if zone else []
    if choice([True, False]):
        # The last two show the same time on a clock in Berlin.
        return f"DateTime({listed(zones)})".removesuffix("()"), [4294967295, 1635640200, 1635643800]
    edges = ["1900-01-02 00:00:00", "1969-12-31 23:59:59.999999999", "2262-04-10 00:00:00.5"]
    return f"DateTime64({listed([str(between(0, 9)), *zones])})", edges


def _enum(choice, between, sample, zone):
    bits, count = choice([8, 16]), between(1, 4)
    numbers = sample(range(-(2 ** (bits - 1)), 2 ** (bits - 1)), count)
    labels = (f"{quote(label)} = {n}" for label, n in zip(sample(LABELS, count), numbers))
    return f"Enum{bits}({listed(labels)})", []


# Each gives a type's name, and the text of its awkward values.
SCALARS = {
    "integer": _integer,
    "decimal": _decimal,
    "datetime": _datetime,
    "enum": _enum,
    "interval": lambda choice, *_: (f"Interval{choice(INTERVALS)}", []),
    "float": lambda choice, *_: (
        choice(["Float32", "Float64", "BFloat16"]),
        ["nan", "inf", "-inf", "-0.0", "1", "0.1", "1e-40"],
    ),
    "bool": lambda *_: ("Bool", []),
    "string": lambda *_: ("String", STRINGS),
    "fixed_string": lambda choice, *_: (f"FixedString({choice([1, 2, 16, 33])})", ["", "a"]),
    "date": lambda choice, *_: choice(
        [("Date", ["1970-01-01", "2149-06-06"]), ("Date32", ["1900-01-01", "2299-12-31"])]
    ),
    "time": lambda choice, between, *_: (
        choice(["Time", f"Time64({between(0, 9)})"]),
        ["00:00:00", "-999:59:59", "999:59:59"],
    ),
    "uuid": lambda *_: ("UUID", []),
    "ipv4": lambda *_: ("IPv4", ["0.0.0.0", "255.255.255.255"]),
    "ipv6": lambda *_: ("IPv6", ["::", "::1", "::ffff:1.2.3.4", "1:0:0:2::3"]),
}

_POINT = Type("Point", "tuple", [Type("Float64", "float")] * 2)
_LINES = [Type(name, "array", [_POINT]) for name in ("Ring", "LineString", "MultiPoint")]
_SHAPES = [Type(name, "array", _LINES[:1]) for name in ("Polygon", "MultiLineString")]
GEO = [_POINT, *_LINES, *_SHAPES, Type("MultiPolygon", "array", _SHAPES[:1])]
GEO.append(Type("Geometry", "variant", list(GEO)))
