"""Functions in everyday application style: classes, enums, caches, logging and rule tables."""

import contextlib
import enum
import functools
import logging
import re

from chudf import udf

log = logging.getLogger(__name__)


@functools.total_ordering
class Slot:
    """A booking within one day, in minutes since midnight."""

    def __init__(self, start, end):
        self.start = start
        self.end = end

    @classmethod
    def parse(cls, text):
        start, end = (int(clock[:2]) * 60 + int(clock[3:]) for clock in text.split("-"))
        return cls(start, end)

    @property
    def minutes(self):
        return self.end - self.start

    def overlaps(self, other):
        return self.start <= other.end and other.start <= self.end

    def __eq__(self, other):
        return (self.start, self.end) == (other.start, other.end)

    def __lt__(self, other):
        return (self.start, self.end) < (other.start, other.end)


@udf
def booked_minutes(slots: list[str]) -> int:
    """The minutes that at least one booking covers."""
    merged = []
    for slot in sorted(Slot.parse(text) for text in slots):
        if merged and merged[-1].overlaps(slot):
            merged[-1].end = max(merged[-1].end, slot.end)
        else:
            merged.append(slot)
    return sum(slot.minutes for slot in merged)


class Outcome(enum.Enum):
    OK = "ok"
    SLOW = "slow"
    REJECTED = "rejected"
    FAILED = "failed"

    @property
    def burns_budget(self):
        return self in (Outcome.SLOW, Outcome.FAILED)


@udf
def request_outcome(status: int, latency_ms: float) -> tuple[str, bool]:
    """How a request ended, and whether it counts against the error budget."""
    if status >= 500:
        outcome = Outcome.FAILED
    elif status >= 400:
        outcome = Outcome.REJECTED
    else:
        outcome = Outcome.SLOW if latency_ms > 800 else Outcome.OK
    log.debug("status %d after %.1f ms is %s", status, latency_ms, outcome.name)
    return outcome.value, outcome.burns_budget


@functools.lru_cache(maxsize=4096)
def _fold(word):
    import unicodedata

    letters = unicodedata.normalize("NFKD", word.casefold())
    return "".join(c for c in letters if c.isalnum())


@udf
def match_key(title: str) -> str:
    """A key that is the same for titles that differ only in accents, case or word order."""
    words = {_fold(word) for word in title.split()}
    return " ".join(sorted(words - {"", "the", "for", "with"}))


_units = None


def _unit_table():
    global _units
    if _units is None:
        _units = {"lb": 453.59237, "oz": 28.349523}
        for prefix, factor in (("m", 0.001), ("", 1.0), ("k", 1000.0)):
            _units[prefix + "g"] = factor
    return _units


@udf
def weight_grams(weight: str) -> float | None:
    """A weight such as "1,5 kg" in grams."""
    with contextlib.suppress(KeyError, ValueError):
        number, unit = weight.lower().split()
        return round(float(number.replace(",", ".")) * _unit_table()[unit.rstrip("s.")], 1)
    return None


class InvalidField(Exception):
    code = "invalid"

    def __init__(self, field, detail):
        super().__init__(f"{field}: {detail}")
        self.field = field


class MissingField(InvalidField):
    code = "missing"


class Required:
    def __init__(self, field):
        self.field = field

    def check(self, value):
        if not value.strip():
            raise MissingField(self.field, "is empty")


class Matches(Required):
    def __init__(self, field, pattern):
        super().__init__(field)
        self.pattern = re.compile(pattern)

    def check(self, value):
        super().check(value)
        if not self.pattern.fullmatch(value):
            raise InvalidField(self.field, f"{value!r} has the wrong form")


SIGNUP_CHECKS = [
    Matches("email", r"[\w.+-]+@[\w-]+(\.[\w-]+)+"),
    Matches("phone", r"\+?[\d ()-]{7,20}"),
    Required("country"),
]


@udf
def signup_problems(email: str, phone: str, country: str) -> list[str]:
    """What is wrong with a sign-up form."""
    form = {"email": email, "phone": phone, "country": country}
    problems = []
    for rule in SIGNUP_CHECKS:
        try:
            rule.check(form[rule.field])
        except InvalidField as error:
            problems.append(f"[{error.code}] {error}")
    return problems


RISK_RULES = [
    ("throwaway mail", 40, lambda f: f["email"].endswith(("@trash.example", "@burner.example"))),
    ("mail alias", 10, lambda f: "+" in f["email"]),
    ("large upload", 25, lambda f: f["size"] > 500_000_000),
    ("denied abroad", 30, lambda f: f["status"] in (401, 403) and f["country"] not in ("DE", "FR")),
    ("too fast", 15, lambda f: f.get("latency_ms", 1000) < 20),
]


def _triggered(**facts):
    return [(name, points) for name, points, applies in RISK_RULES if applies(facts)]


@udf
def risk_score(
    email: str, country: str, size: int, status: int, latency_ms: float
) -> tuple[int, list[str]]:
    """A request's risk from 0 to 100, with the reasons."""
    hits = _triggered(
        email=email.lower(), country=country, size=size, status=status, latency_ms=latency_ms
    )
    return min(100, sum(points for _, points in hits)), [name for name, _ in hits]
