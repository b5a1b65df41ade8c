"""The data, and what ClickHouse's own functions make of it."""

from __future__ import annotations

from dataclasses import dataclass, replace

BLOCK_ROWS = 65409
NUMBERS = "numbers({rows})"
# Sums of whole numbers do not depend on the order in which an engine adds them.
TERMS = {"String": "length(r) + ascii(r)", "Float64": "floor(r * 1000)", "Bool": "r::INT"}


@dataclass(frozen=True)
class Workload:
    table: str
    function: str
    rows: int
    columns: dict[str, tuple[str, str]]  # The type of each, and the SQL of its value.
    returns: str
    in_sql: str  # The same in ClickHouse's own functions, or empty where CPython is the judge.
    block_rows: int = BLOCK_ROWS
    term: str = ""  # What the checksum adds up for a result `r`, if not the usual.
    source: str = NUMBERS  # What the columns are made from.

    @property
    def arguments(self) -> str:
        return ", ".join(self.columns)

    def shortened(self) -> Workload:
        """For contenders that take over a microsecond a row, where a query's own cost is lost."""
        return replace(self, table=f"few_{self.table}", rows=min(self.rows, BLOCK_ROWS))

    def select(self, rows: int) -> str:
        values = (f"CAST({sql} AS {type}) AS {name}" for name, (type, sql) in self.columns.items())
        return f"SELECT {', '.join(values)} FROM {self.source.format(rows=rows)}"

    def checksum(self, expression: str, source: str | None = None) -> str:
        """A query that both ClickHouse and DuckDB accept, and that adds little to the time."""
        term = self.term or TERMS.get(self.returns, "r")
        return f"SELECT sum({term}) FROM (SELECT {expression} AS r FROM {source or self.table})"


def below_2_30(seed: str) -> str:
    return f"bitAnd(intHash64({seed}), 0x3FFFFFFF)"


def url(seed: str) -> str:
    """About 45 bytes, and different for each seed."""
    site = f"['WWW', 'Shop', 'api'][{seed} % 3 + 1], '.Example', toString({seed} % 997)"
    return f"concat('https://', {site}, '.com/items/', toString(10000000 + {seed}))"


ADD = Workload(
    "pairs",
    "add",
    1_000_000,
    {"a": ("UInt64", below_2_30("number")), "b": ("UInt64", below_2_30("bitNot(number)"))},
    "UInt64",
    "a + b",
)
HOST = Workload(
    "urls",
    "host",
    1_000_000,
    {"url": ("String", url("number"))},
    "String",
    "lower(splitByChar('/', url)[3])",
)
_ELEMENTS = f"arrayMap(i -> {below_2_30('number * 32 + i')}, range(1 + intHash64(number) % 31))"
TOTAL = Workload(
    "arrays", "total", 1_000_000, {"xs": ("Array(UInt64)", _ELEMENTS)}, "UInt64", "arraySum(xs)"
)
WIDE = Workload(
    "wide_rows",
    "wide",
    200_000,
    {
        "moment": (
            "DateTime64(6, 'UTC')",
            "fromUnixTimestamp64Micro(toInt64(1700000000000000 + number * 61000123))",
        ),
        "price": ("Decimal(18, 2)", "toDecimal64(number % 100000, 2) / 100"),
        "id": ("UUID", "reinterpretAsUUID(sipHash128(number))"),
        "note": ("Nullable(String)", "if(number % 4 = 0, NULL, concat('note ', toString(number)))"),
        "tags": ("Map(String, UInt32)", "map('clicks', number % 50, 'views', number % 1000)"),
    },
    "Int64",
    "toHour(moment) + toInt64(price) + reinterpretAsUInt8(unhex(right(toString(id), 2)))"
    " + length(ifNull(note, '')) + arraySum(mapValues(tags))",
)
NULLABLE_ADD = replace(
    ADD,
    table="nullable_pairs",
    columns={
        name: ("Nullable(UInt64)", f"if(cityHash64(number, '{name}') % 10 = 0, NULL, {sql})")
        for name, (_, sql) in ADD.columns.items()
    },
    returns="Nullable(UInt64)",
)
ONE_ROW = replace(ADD, table="one_pair", rows=1)
REPEATED_HOST = replace(
    HOST, table="repeated_urls", columns={"url": ("String", url("intHash64(number) % 1000"))}
)
NAPS = Workload("naps", "nap", 2560, {"n": ("UInt64", "number + 1")}, "UInt64", "n")
FEW_NAPS = replace(NAPS, table="few_naps", rows=50)
SQUARES = Workload(
    "loops",
    "squares",
    10_000,
    {"n": ("UInt64", "1000 + number % 7")},
    "UInt64",
    "intDiv((n - 1) * n * (2 * n - 1), 6)",
    block_rows=250,
)
LONG_LISTS = Workload(
    "long_lists",
    "",
    20_000,
    {"xs": ("Array(UInt64)", f"arrayMap(i -> {below_2_30('number * 1000 + i')}, range(1000))")},
    "UInt64",
    "",
    block_rows=1000,
)
_WORDS = "arrayMap(i -> substring(hex(intHash64(number * 16 + i)), 1, 2 + i % 7), range(10))"
POSTS = Workload(
    "posts", "words", 250_000, {"body": ("String", f"arrayStringConcat({_WORDS}, ' ')")}, "", ""
)
