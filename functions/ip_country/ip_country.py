#!/usr/bin/env chudf
import asyncio
import atexit
import functools
import os
from ipaddress import IPv4Address
from typing import Optional

import aiohttp

from chudf import udf


@functools.cache
def session() -> aiohttp.ClientSession:
    """Made on first use, inside the worker's event loop. All calls share its connections."""
    shared = aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(total=30))
    loop = asyncio.get_running_loop()
    atexit.register(lambda: loop.run_until_complete(shared.close()))
    return shared


@udf(concurrency=32)
async def ip_country(address: IPv4Address) -> Optional[str]:
    """Asks $GEOIP_URL/ADDRESS, which answers {"country": "NL"}. NULL if it answers 404."""
    async with session().get(f"{os.environ['GEOIP_URL']}/{address}") as response:
        if response.status == 404:
            return None
        response.raise_for_status()
        country: str = (await response.json())["country"]
        return country
