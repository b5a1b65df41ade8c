"""Python values for the {name:Type} placeholders of a query.

The engine's own reading of text would wrap 300 into a UInt8. So a value is converted as a
function's result is, and the engine then writes the text that it will read. That is read back once,
since text cannot tell every value of a Variant or a Dynamic.
"""

from __future__ import annotations

import pickle
import re
from contextlib import suppress

from _chudf import Codec, Type, UsageError, parse_type, quote_string
from chudf._sql.engine import Engine, QueryFailed
from chudf._sql.tokens import placeholders


def _written(engine: Engine, data: bytes, type: Type) -> str:
    structure = quote_string(f"value {type.name}")
    text = engine.query(
        f"SELECT * FROM format(RowBinary, {structure}, {{data:String}}) SETTINGS offset = 0, "
        # A clock time can stand for two moments.
        "date_time_output_format = 'unix_timestamp'",
        "TabSeparated",
        {"data": "".join(f"\\x{byte:02x}" for byte in data)},
    ).splitlines()[0]
    return re.sub(rb"[\x80-\xff]", lambda found: b"\\x%02x" % found[0][0], text).decode()


def _text(engine: Engine, value: object, type_name: str) -> str:
    if type_name == "Identifier":
        if not isinstance(value, str):
            raise UsageError(f"an Identifier is a str, not {type(value).__name__}")
        return value
    declared = parse_type(type_name)
    codec = Codec(declared)
    data = codec.encode(value)
    text = _written(engine, data, declared)
    # The engine takes a moment of under five digits for a year.
    padded = re.sub(r"(^|')(\d{1,4})(?=[.']|$)", lambda at: at[1] + at[2].zfill(10), text)
    for candidate in (padded, text) if "DateTime" in declared.name else (text,):
        query = f"SELECT {{value:{declared.name}}} SETTINGS offset = 0"
        with suppress(QueryFailed):
            read = engine.query(query, "RowBinary", {"value": candidate})
            if read == data or codec.decode(read) == codec.decode(data):
                return candidate
    raise UsageError("ClickHouse would read another value; use a plainer type, or a table")


def texts_of(engine: Engine, sql: str, pickles: dict[str, bytes]) -> dict[str, str]:
    texts: dict[str, str] = {}
    for name, type_name in dict.fromkeys(placeholders(sql)):
        if name not in pickles:
            continue  # SET param_NAME may have given it.
        try:
            text = _text(engine, pickle.loads(pickles[name]), type_name)
        except (UsageError, ValueError, AttributeError, ImportError) as error:
            raise UsageError(f"{{{name}:{type_name}}}: {error}") from None
        if texts.setdefault(name, text) != text:
            raise UsageError(f"{name} has two types in the query; give each its own name")
    return texts
