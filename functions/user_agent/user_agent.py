#!/usr/bin/env chudf
from dataclasses import dataclass
from typing import Optional

import ua_parser

from chudf import udf


@dataclass
class Client:
    browser: Optional[str]
    version: Optional[str]
    os: Optional[str]


# Parsing tries hundreds of regular expressions, and a log repeats the same few headers.
@udf(deterministic=True, cache=100_000)
def parse_user_agent(header: str) -> Client:
    """The browser, its major version and the operating system. NULL where unknown."""
    browser, os = ua_parser.parse_user_agent(header), ua_parser.parse_os(header)
    return Client(
        browser=browser.family if browser else None,
        version=browser.major if browser else None,
        os=os.family if os else None,
    )
