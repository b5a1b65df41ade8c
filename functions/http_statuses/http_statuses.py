#!/usr/bin/env chudf
from collections.abc import Iterator
from http import HTTPStatus
from typing import NamedTuple

from chudf import UInt64, udf


class Status(NamedTuple):
    code: UInt64
    phrase: str


@udf(mode="table")
def http_statuses() -> Iterator[Status]:
    """Every HTTP status that Python knows."""
    for status in HTTPStatus:
        yield Status(status.value, status.phrase)
