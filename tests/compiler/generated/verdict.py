"""What passes between the tests and the binary."""

from dataclasses import dataclass, field


@dataclass
class Subject:
    path: str
    name: str
    rows: list


@dataclass
class Verdict:
    refusal: str = ""  # Why the function stays interpreted.
    failure: str = ""
    finished: int = 0  # The rows that CPython has a result for.
    answered: int = 0  # Those that the kernel answered, with the same bytes.
    entries: set = field(default_factory=set)  # The entries of the compiler's table that it used.
