#!/usr/bin/env chudf
import asyncio
import atexit
import functools
import json
import os
import random
from typing import Literal

import aiohttp
from pydantic import BaseModel, Field, ValidationError

from chudf import udf

ATTEMPTS = 4
FIRST_PAUSE_SECONDS = 0.25
PASSING_STATUSES = {408, 429, 500, 502, 503, 504}


class Ticket(BaseModel):
    topic: Literal["other", "billing", "delivery", "account"]  # A failed row gets the first.
    urgency: int = Field(ge=1, le=5)
    summary: str


SCHEMA = json.dumps(Ticket.model_json_schema())
PROMPT = f"Classify the support ticket. Answer in JSON of this schema: {SCHEMA}"


@functools.cache
def session() -> aiohttp.ClientSession:
    """Made on first use, inside the worker's event loop, so `install` needs no key."""
    shared = aiohttp.ClientSession(
        headers={"Authorization": f"Bearer {os.environ['LLM_API_KEY']}"},
        timeout=aiohttp.ClientTimeout(total=30),
        raise_for_status=True,
    )
    loop = asyncio.get_running_loop()
    atexit.register(lambda: loop.run_until_complete(shared.close()))
    return shared


async def ask(text: str) -> Ticket:
    request = {
        "model": os.environ["LLM_MODEL"],
        "messages": [{"role": "system", "content": PROMPT}, {"role": "user", "content": text}],
        "response_format": {"type": "json_object"},
    }
    async with session().post(f"{os.environ['LLM_URL']}/chat/completions", json=request) as answer:
        [choice] = (await answer.json())["choices"]
    return Ticket.model_validate_json(choice["message"]["content"])


@udf(
    rate_limit="20/s",  # It counts calls, not their retries, so stay below the service's limit.
    concurrency=8,
    deterministic=True,  # Equal texts may share one answer.
    cache=10_000,
    timeout=150,  # For all attempts together.
    on_error="capture",  # One failed row does not waste the others, which are paid for.
)
async def classify(text: str) -> Ticket:
    """Asks the chat completions API at $LLM_URL, and again after a failure that may pass."""
    for attempt in range(ATTEMPTS - 1):
        pause = FIRST_PAUSE_SECONDS * 2**attempt * random.uniform(1, 1.5)
        try:
            return await ask(text)
        except aiohttp.ClientResponseError as error:
            if error.status not in PASSING_STATUSES:
                raise
            asked = error.headers.get("Retry-After", "") if error.headers else ""
            pause = int(asked) if asked.isdecimal() else pause
        except (aiohttp.ClientError, asyncio.TimeoutError, ValidationError):
            pass
        await asyncio.sleep(pause)
    return await ask(text)
