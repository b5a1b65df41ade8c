"""The data of the functions in subjects/loops.py."""

from __future__ import annotations

from bench.workloads import Workload

ROWS = 500_000
_XS = "arrayMap(i -> toInt64(cityHash64(number, i) % 1000000), range(1 + number % 31))"
_COLUMNS = {
    "a": ("Int64", "number"),
    "b": ("Int64", "number * 7 % 1000003"),
    "url": (
        "String",
        "concat('https://Host', toString(number % 9973), '.example.com/p/', "
        "hex(cityHash64(number)))",
    ),
    "xs": ("Array(Int64)", _XS),
    "lat1": ("Float64", "cityHash64(number, 1) % 17000 / 100 - 85"),
    "lon1": ("Float64", "cityHash64(number, 2) % 36000 / 100 - 180"),
    "lat2": ("Float64", "cityHash64(number, 3) % 17000 / 100 - 85"),
    "lon2": ("Float64", "cityHash64(number, 4) % 36000 / 100 - 180"),
    "card": ("String", "toString(1000000000000000 + cityHash64(number) % 8999999999999999)"),
    "prices": ("Array(Float64)", f"arrayMap(x -> 1 + x / 1000, {_XS})"),
    "word1": ("String", "substring(lower(hex(cityHash64(number, 5))), 1, 6 + number % 7)"),
    "word2": ("String", "substring(lower(hex(cityHash64(number, 6))), 1, 6 + number % 5)"),
    "ad": (
        "String",
        "concat('3 bds, 2 ba for $', toString(1 + number % 900), ',', "
        "toString(100 + number % 899), if(number % 3 = 0, ' /mo', ' total'))",
    ),
    "events": (
        "Array(Tuple(Int64, String))",
        f"arrayMap(x -> (x % 9000, ['view', 'cart', 'pay', 'help'][1 + x % 4]), {_XS})",
    ),
    "line": (
        "String",
        "concat('192.0.2.', toString(number % 250), ' - - [01/Jan/2026:00:00:00 +0000] "
        "\"GET /item/', toString(number), '?ref=a HTTP/1.1\" 200 512')",
    ),
}


def _workload(
    function: str, names: str, returns: str, in_sql: str = "", term: str = ""
) -> Workload:
    columns = {name: _COLUMNS[name] for name in names.split()}
    return Workload(f"{function}_rows", function, ROWS, columns, returns, in_sql, term=term)


_DOUBLED = "[0, 2, 4, 6, 8, 1, 3, 5, 7, 9][d + 1]"
_DIGITS = "arrayMap(c -> toUInt8(c), splitByString('', reverse(card)))"
EIGHT = (
    _workload("add", "a b", "Int64", "a + b"),
    _workload("host", "url", "String", "lower(splitByChar('/', url)[3])"),
    _workload("total", "xs", "Int64", "arraySum(xs)"),
    _workload("haversine", "lat1 lon1 lat2 lon2", "Float64"),
    _workload(
        "luhn",
        "card",
        "Bool",
        f"arraySum((d, i) -> if(i % 2, {_DOUBLED}, d), {_DIGITS}, range(length(card))) % 10 = 0",
    ),
    _workload("drawdown", "prices", "Float64"),
    _workload("distance", "word1 word2", "Int64", "editDistance(word1, word2)"),
    _workload("price", "ad", "Int64"),
)
FUNNEL = _workload("funnel", "events", "Int64")
REQUEST = _workload(
    "request",
    "line",
    "Tuple(client String, method String, path String, status Int64)",
    term="length(r.1) + ascii(r.2) + length(r.3) + r.4",
)
WORDS = _workload("words", "ad", "")
HANDED_BACK = {
    "at once": _workload("back_at_once", "a b", "Int64", "a + b"),
    "at the end": _workload("back_at_the_end", "xs", "Int64", "arraySum(xs)"),
}
