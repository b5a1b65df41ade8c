#!/usr/bin/env chudf
import re
from datetime import datetime
from typing import Annotated, NamedTuple, Optional

from chudf import UInt16, UInt64, udf

LINE = re.compile(r'(\S+) \S+ \S+ \[(.+?)\] "(\S+) (\S+)[^"]*" (\d{3}) (\d+|-)')


class Request(NamedTuple):
    client: str
    time: Annotated[datetime, "DateTime('UTC')"]
    method: str
    path: str
    status: UInt16
    size: Optional[UInt64]


@udf(deterministic=True)
def parse_access_log(line: str) -> Request:
    """The fields of a line in the Common Log Format, as Apache and nginx write it."""
    match = LINE.match(line)
    if not match:
        raise ValueError("not a line of an access log")
    client, time, method, path, status, size = match.groups()
    moment = datetime.strptime(time, "%d/%b/%Y:%H:%M:%S %z")
    return Request(client, moment, method, path, int(status), None if size == "-" else int(size))
