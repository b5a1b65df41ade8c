"""Naive datetimes that mean local time. CPython is asked, as it knows the host's zone."""

from __future__ import annotations

from functools import partial

from ..infer.builder import Builder
from ..infer.table import rule
from ..ir.types import FLOAT, Type
from ..ir.values import Value
from . import objects
from .times import AWARE, DATE, NAIVE, SPAN


def _from_timestamp(type: Type, b: Builder, seconds: Value, zone: Value | None = None) -> Value:
    """An instance has the methods of its class. A time with a fold hands back."""
    return objects.call_method(b, type, "fromtimestamp", b.copy(b.constant(0), type), seconds)


rule("datetime.datetime.fromtimestamp", "timestamp:integer|float tz:none?")(
    partial(_from_timestamp, NAIVE)
)
rule("datetime.date.fromtimestamp", "integer|float")(partial(_from_timestamp, DATE))


@rule(".astimezone", "datetime tz:timezone")
def _in_utc(b: Builder, moment: Value, zone: Value) -> Value:
    if moment.type == AWARE:
        return moment
    return objects.call_method(b, AWARE, "astimezone", moment, zone)


@rule(".timestamp", "datetime")
def _timestamp(b: Builder, moment: Value) -> Value:
    if moment.type == AWARE:
        return b.apply(".total_seconds", b.copy(moment, SPAN))
    return objects.call_method(b, FLOAT, "timestamp", moment)
