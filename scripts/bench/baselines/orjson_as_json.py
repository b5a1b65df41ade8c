"""Stands in for the module json, with the calls that one who moves to orjson would write."""

from __future__ import annotations

import orjson

loads, JSONDecodeError = orjson.loads, orjson.JSONDecodeError


def dumps(value: object, sort_keys: bool = False, **_: object) -> str:
    return orjson.dumps(value, option=orjson.OPT_SORT_KEYS if sort_keys else None).decode()
