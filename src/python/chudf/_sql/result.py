"""A query's result as {"rows": ..., "columns": ...}, with Python values."""

from __future__ import annotations

import math
import re
from typing import Any

from _chudf import Codec, InputError, UsageError, count_values, parse_type
from chudf._sql.session import Session
from chudf._text.nodes import to_bytes, to_text
from chudf._text.wire import Cursor

_FORMAT = "RowBinaryWithNamesAndTypes"
_TOKEN = re.compile(
    r"""(?P<blank> \s+ | (?:--|\#[ !]|//)[^\n]* | /\*.*?\*/ )
      | (?P<quote>['"`]) (?: \\. | (?!(?P=quote))[^\\] )* (?P=quote)
      | (?P<tag>\$\w*\$) .*? (?P=tag)
      | \w+ | .""",
    re.VERBOSE | re.DOTALL,
)


def statements(sql: str) -> list[str]:
    found, start, is_empty = [], 0, True
    for token in _TOKEN.finditer(sql + "\n;"):
        if token[0] == ";":
            found += [] if is_empty else [sql[start : token.start()]]
            start, is_empty = token.end(), True
        elif not token["blank"]:
            is_empty = False
    return found


def _text_or_bytes(value: str | bytes) -> str | bytes:
    data = to_bytes(value) if isinstance(value, str) else value
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data


def _tidy(value: Any) -> Any:
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, (str, bytes)):
        return _text_or_bytes(value)
    if isinstance(value, (list, tuple)):
        return type(value)(map(_tidy, value))
    if isinstance(value, dict):
        return {k if isinstance(k, float) else _tidy(k): _tidy(v) for k, v in value.items()}
    return value


def _decode(data: bytes) -> dict[str, Any]:
    cursor = Cursor(data)
    try:
        width = cursor.count()
        header = [to_text(cursor.string()) for _ in range(2 * width)]
        names, types = header[:width], header[width:]
        if not all(name[:1].isupper() for name in types):
            raise IndexError
        row = parse_type(f"Tuple({', '.join(types)})")
        values = data[cursor.at :]
        rows = Codec(row).decode_all(values, count_values(row, values))
    except (IndexError, InputError):
        raise UsageError("the result is not a table; remove the query's FORMAT clause") from None
    return {
        "rows": [list(map(_tidy, row)) for row in rows],
        "columns": [{"name": name, "type": type} for name, type in zip(names, types)],
    }


def fetch(session: Session, sql: str) -> dict[str, Any]:
    """Of several statements, the result of the last."""
    data = b""
    for statement in statements(sql):
        data = session.query(statement, _FORMAT)
    return _decode(data) if data else {"rows": [], "columns": []}
