#!/usr/bin/env chudf
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Annotated, NamedTuple

from chudf import udf

Time = Annotated[datetime, "DateTime"]

LONGEST_PAUSE = timedelta(minutes=30)


class Click(NamedTuple):
    user: str
    time: Time


@dataclass
class Session:
    user: str
    start: Time
    end: Time
    clicks: int


@udf(mode="table")
def sessionize(clicks: Iterator[Click]) -> Iterator[Session]:
    """Groups clicks, sorted by user and time, into sessions. Holds one session at a time."""
    session = None
    for user, time in clicks:
        if session and (user, time) < (session.user, session.end):
            raise ValueError("the clicks are out of order; add ORDER BY user, time")
        if session and user == session.user and time - session.end <= LONGEST_PAUSE:
            session.end = time
            session.clicks += 1
        else:
            if session:
                yield session
            session = Session(user, time, time, 1)
    if session:
        yield session
