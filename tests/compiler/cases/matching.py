"""`match`, which needs Python 3.10."""

import json
from collections import UserDict
from dataclasses import dataclass
from decimal import Decimal

from case import case


@dataclass
class Point:
    x: int
    y: int


class Headers(dict):
    def __contains__(self, key):
        return super().__contains__(key.lower())

    def __getitem__(self, key):
        return super().__getitem__(key.lower())


class Defaulting(UserDict):
    def __missing__(self, key):
        return "?"


class Shouting(list):
    def __getitem__(self, index):
        return super().__getitem__(index).upper()


class Tokens:
    def __init__(self, words):
        self.words = words

    @property
    def next(self):
        return self.words.pop(0)


@case('{"type":"click","at":[1,2],"n":3}', "[1,2,3]", '"a"', "null", "2.5", "{}")
def on_json(text: str) -> str:
    match json.loads(text):
        case {"type": "click" | "tap", "at": [x, y], **rest}:
            return f"{x} {y} {sorted(rest)}"
        case [first, *others] if others:
            return f"{first} and {len(others)}"
        case str(word) | float(word):
            return repr(word)
        case None:
            return "nothing"
    return "other"


@case((0, 1), (1, 0), (1, 1))
def on_a_record(x: int, y: int) -> int:
    match Point(x, y):
        case Point(0, height):
            return height
        case Point(y=0, x=width):
            return -width
    return 0


@case(0, others=[1, 2, 3, 4])
def on_classes_with_methods_of_their_own(way: int) -> str:
    subjects = [
        {"Host": "x"},
        Headers(host="x"),
        Defaulting(a=1),
        Shouting("ab"),
        Tokens(["a", "b"]),
    ]
    match subjects[way]:
        case {"Host": host}:
            return host
        case [first, *_]:
            return first
        case Tokens(next=word):
            return word
    return "none"


@case(0, others=[1, 2])
def few_builtins_match_themselves(way: int) -> bool:
    match (0, ValueError("a"), Decimal(1))[way]:
        case int(_) | ValueError(_) | Decimal(_):
            return True
    return False
