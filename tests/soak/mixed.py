"""The functions that the soak keeps busy. Row number PROBE asks for the worker's counters."""

import gc
import json
import os
import sys
from datetime import datetime, timezone
from decimal import Decimal
from uuid import UUID

PROBE = 2**64 - 1
WATCHED = {
    "None": None,
    "True": True,
    "Decimal": Decimal,
    "UUID": UUID,
    "datetime": datetime,
    "UTC": timezone.utc,
    "ValueError": ValueError,
    "enum label": sys.intern("crimson"),
    "field name": sys.intern("height"),
}


def counters():
    gc.collect()
    references = {f"references to {name}": sys.getrefcount(o) for name, o in WATCHED.items()}
    return json.dumps({"pid": os.getpid(), "blocks": sys.getallocatedblocks(), **references})


def answer(fault, n, text, maybe, items, pairs, moment, price, key, colour, box, anything):
    if n == PROBE:
        text = counters()
    elif fault % 97 == 0:
        raise ValueError(text)
    # The last element fails after the others were encoded.
    small = 300 if fault % 101 == 0 and n != PROBE else len(items)
    return text, maybe, items, pairs, moment, price, key, colour, box, str(anything), small


def row(n, *values):
    return answer(n, n, *values)


async def task(n, *values):
    return answer(n, n, *values)


def batch(*columns):
    return [answer(values[0] // 100, *values) for values in zip(*columns)]
