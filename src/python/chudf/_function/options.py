"""Every option of a function: its values, its default, and where it may be set.

`@udf`, a descriptor's <python> and CREATE FUNCTION all read this table. It is Python because `@udf`
also runs outside the binary, as under pytest.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any, Literal, TypedDict

    class Keywords(TypedDict, total=False):
        """The table as type checkers see it."""

        name: str
        mode: Literal["row", "batch", "table", "aggregate"]
        batch_size: int
        on_null: Literal["call", "null", "default"]
        on_error: Literal["raise", "null", "default", "capture"]
        cache: int
        concurrency: int
        timeout: float
        rate_limit: str
        idle: float
        memory_limit: str | int
        compile: Literal["auto", "off", "require"]
        show_values: bool
        signature: str
        deterministic: bool
        format: str
        pool_size: int


DECORATOR, DESCRIPTOR, DRIVER = 1, 2, 4
ANYWHERE = DECORATOR | DESCRIPTOR | DRIVER
DEFAULT_TIMEOUT = 120
_LARGEST = 2**31 - 1


class Option:
    """An option that holds text, and the base of the other kinds."""

    expected = "a string that is not empty"

    def __init__(self, default: Any = None, places: int = ANYWHERE) -> None:
        self.default = default
        self.places = places

    def accepts(self, value: Any) -> bool:
        return isinstance(value, str) and value != ""

    def convert(self, text: str) -> Any:
        return text

    def check(self, subject: str, value: object) -> None:
        if not self.accepts(value):
            raise ValueError(f"{subject} must be {self.expected}, not {value!r}")

    def parse(self, subject: str, text: str) -> Any:
        """The value of a descriptor's or the driver's text. `subject` names it in a ValueError."""
        try:
            value = self.convert(text.strip())
        except (KeyError, ValueError):
            value = text.strip()
        self.check(subject, value)
        return value


class Choice(Option):
    def __init__(self, *choices: str) -> None:
        """The first is the default."""
        super().__init__(choices[0])
        self.choices = choices
        self.expected = f"{', '.join(map(repr, choices[:-1]))} or {choices[-1]!r}"

    def accepts(self, value: Any) -> bool:
        return value in self.choices

    def convert(self, text: str) -> str:
        return {choice: choice for choice in self.choices}[text.lower()]


class Count(Option):
    def __init__(self, least: int, default: int | None = None, places: int = ANYWHERE) -> None:
        super().__init__(default, places)
        self.least = least
        self.expected = f"a whole number from {least} to {_LARGEST}"

    def accepts(self, value: Any) -> bool:
        return type(value) is int and self.least <= value <= _LARGEST

    def convert(self, text: str) -> int:
        return _whole_number(text)


class Flag(Option):
    expected = "False or True"

    def accepts(self, value: Any) -> bool:
        return value in (False, True)

    def convert(self, text: str) -> bool:
        words = {"false": 0, "no": 0, "off": 0, "true": 1, "yes": 1, "on": 1}
        return bool(words[text.lower()] if text.isalpha() else _whole_number(text))


class Seconds(Option):
    expected = "a positive number of seconds, such as 30 or 0.5"

    def accepts(self, value: Any) -> bool:
        return isinstance(value, (int, float)) and 0 < value <= _LARGEST

    def convert(self, text: str) -> float:
        return int(text) if text.isdecimal() else float(text)


class Rate(Option):
    expected = "calls per second, minute or hour, such as '50/s', '600/m' or '1000/h'"

    def accepts(self, value: Any) -> bool:
        try:
            return isinstance(value, str) and 0 < split_rate(value)[0] <= _LARGEST
        except (KeyError, ValueError):
            return False


class Size(Option):
    expected = "a size of at least 1 MiB, such as '512MiB' or '2GB'"

    def accepts(self, value: Any) -> bool:
        try:
            return type(value) in (str, int) and 2**20 <= size_in_bytes(value) < 2**62
        except (KeyError, ValueError, OverflowError):
            return False


def size_in_bytes(size: str | int) -> int:
    """As in ClickHouse and Kubernetes, GiB and Gi are powers of 1024, and GB and G of 1000."""
    text = str(size).strip().lower().removesuffix("b")
    number = text.rstrip("kmgti")
    unit = text[len(number) :]
    power = {"": 0, "k": 1, "m": 2, "g": 3, "t": 4}[unit.removesuffix("i") or unit]
    return int(float(number) * (1024 if unit.endswith("i") else 1000) ** power)


def split_rate(rate: str) -> tuple[int, int]:
    """The calls, and the seconds in which they may start."""
    calls, _, unit = rate.partition("/")
    return int(calls), {"s": 1, "m": 60, "h": 3600}[unit.strip().lower()]


def _whole_number(text: str) -> int:
    """As ClickHouse reads one in a descriptor."""
    return int(text, 16 if text.lower().startswith("0x") else 10)


# The options that a descriptor lacks here are among ClickHouse's own elements of the function.
OPTIONS: dict[str, Option] = {
    "name": Option(places=DECORATOR),
    "mode": Choice("row", "batch", "table", "aggregate"),
    "batch_size": Count(1, default=0),
    "on_null": Choice("call", "null", "default"),
    "on_error": Choice("raise", "null", "default", "capture"),
    "cache": Count(0, default=0),
    "concurrency": Count(1),
    "timeout": Seconds(),
    "rate_limit": Rate(),
    "idle": Seconds(),
    "memory_limit": Size(),
    "compile": Choice("auto", "off", "require"),
    "show_values": Flag(True),
    "signature": Option(),
    "deterministic": Flag(False, DECORATOR | DRIVER),
    "format": Option(places=DECORATOR | DRIVER),
    "pool_size": Count(1, places=DECORATOR | DRIVER),
    # The function's own types, where ClickHouse is told of others; see chudf._deploy.lossless.
    "arguments": Option(places=DESCRIPTOR),
    "parameters": Option(places=DESCRIPTOR),
    # These find the code and its Python, so descriptor/python_element.c reads them first.
    "file": Option(places=DESCRIPTOR),
    "module": Option(places=DESCRIPTOR),
    "script": Option(places=DESCRIPTOR),
    "entry": Option(places=DESCRIPTOR | DRIVER),
    "venv": Option(places=DESCRIPTOR | DRIVER),
    "version": Option(places=DESCRIPTOR | DRIVER),
}


def names_in(place: int) -> list[str]:
    return [name for name, option in OPTIONS.items() if option.places & place]


def advice_for(unknown: str, known: Iterable[str], spelling: str = "{}") -> str:
    from difflib import get_close_matches

    near = get_close_matches(unknown, known, 1)
    return f"did you mean {spelling.format(near[0])}?" if near else f"it takes {', '.join(known)}"


def read_elements(path: str, elements: list[tuple[int, str, str]]) -> dict[str, Any]:
    """The values of the children of <python>, each given as its line, its name and its text."""
    from _chudf import UsageError

    values = {}
    known = names_in(DESCRIPTOR)
    for line, element, text in elements:
        name = element.lower()
        if name not in known:
            advice = advice_for(name, known, "<{}>")
            raise UsageError(
                f"{path}:{line}: unknown element <{element:.80}> in <python>; {advice}"
            )
        try:
            values[name] = OPTIONS[name].parse(f"<{element}>", text)
        except ValueError as error:
            raise UsageError(f"{path}:{line}: {error}") from None
    return values


class Options:
    """The value of every option, as an attribute: the given one, or else the default."""

    def __init__(self, given: dict[str, Any]) -> None:
        self.given = given

    @property
    def memory_bytes(self) -> int:
        return size_in_bytes(self.memory_limit) if self.memory_limit else 0

    def __getattr__(self, name: str) -> Any:
        if name not in OPTIONS:
            raise AttributeError(name)
        return self.given.get(name, OPTIONS[name].default)
