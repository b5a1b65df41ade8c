"""The fixtures' types and values, and further ones that are hard for text in particular."""

from make_fixtures import CASES as FIXTURES

EVERY_BYTE = "'" + "".join(f"\\x{byte:02X}" for byte in range(256)) + "'"
STRINGS = [EVERY_BYTE, r"'\\N'", "'NULL'", "' a '", r"'\xEF\xBB\xBFa\r'", r"'\xE2\x80\xA8\\'"]

CASES = {
    **FIXTURES,
    "awkward_strings": ("Nullable(String)", [*STRINGS, "NULL"]),
    "awkward_elements": ("Array(String)", [f"[{', '.join(STRINGS)}]"]),
    "floats": ("Float64", ["1e21", "1e20", "1e-7", "0.000001", "-0.0", "3", "0.25"]),
    "floats32": ("Array(Float32)", ["[0.1, 16777216, 1e10, -0.0]", "[]"]),
    "label_like_number": ("Array(Enum8('2' = 1, 'it\\'s' = 2))", ["[1, 2]"]),
    "mapped_address": ("IPv6", ["'::ffff:192.0.2.1'"]),
    "before_epoch": ("Array(DateTime64(3))", ["['1969-12-31 23:59:59.120']"]),
    "negative_time": ("Time64(3)", ["'-00:00:00.500'"]),
    "odd_keys": ("Map(Array(String), Map(Date, Bool))", [r"map(['a\'\t'], map('2020-01-02', 1))"]),
    "one_element": ("Tuple(Tuple(Decimal(9, 2)))", ["tuple(tuple(1.5))"]),
    "json_paths": ("JSON(day Date)", [r"""'{"day": "2020-01-02", "s": "a\\tb", "x": 1.5}'"""]),
}


def select(names):
    """A column x_NAME for each case. Shorter cases repeat their values, to fill the rows."""
    rows = max(len(CASES[name][1]) for name in names)
    columns, arrays = [], []
    for name in names:
        type, literals = CASES[name]
        values = [f"CAST({literal} AS {type})" for literal in (literals * rows)[:rows]]
        columns.append(f"CAST(each_{name} AS {type}) AS x_{name}")
        arrays.append(f"[{', '.join(values)}] AS each_{name}")
    return f"SELECT {', '.join(columns)} FROM system.one ARRAY JOIN {', '.join(arrays)}"


def quoted(data):
    """Bytes as a SQL expression."""
    return f"unhex('{data.hex()}')"
