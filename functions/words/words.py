#!/usr/bin/env chudf
import re
from collections.abc import Iterator
from typing import NamedTuple

from chudf import udf

WORD = re.compile(r"\w+(?:'\w+)*")


class Word(NamedTuple):
    word: str
    position: int


@udf(deterministic=True)
def words(body: str) -> Iterator[Word]:
    """The words of a text, in lower case, numbered from 1. ARRAY JOIN makes a row of each."""
    for position, word in enumerate(WORD.findall(body), 1):
        yield Word(word.lower(), position)
