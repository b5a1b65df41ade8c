"""A datetime and a timedelta that keep the three digits past the microsecond.

Python's own arithmetic would drop those digits without a word, so each operation is redone here.
"""

from __future__ import annotations

import operator
from datetime import datetime, timedelta

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable

_MICROSECOND = timedelta(microseconds=1)


def nanosecond_of(value: object) -> int:
    """The digits past the microsecond. pandas spells a Timedelta's in the plural."""
    return getattr(value, "nanosecond", 0) or getattr(value, "nanoseconds", 0)


def digits_to_add(value: Any) -> int | None:
    """To the fields of the base class. None if pandas holds a value that overflows those."""
    field = datetime.year if isinstance(value, datetime) else timedelta.days
    is_held = getattr(value, field.__name__) == field.__get__(value)
    return nanosecond_of(value) if is_held else None


def total_nanoseconds(span: timedelta) -> int:
    whole = (span.days * 86400 + span.seconds) * 10**6 + span.microseconds
    return whole * 1000 + nanosecond_of(span)


def _comparison(base: Any, test: Callable[[Any, Any], bool]) -> Any:
    def compare(self: Any, other: Any) -> Any:
        if not isinstance(other, base):
            return NotImplemented
        if base.__eq__(self, other):
            return test(self.nanosecond, nanosecond_of(other))
        return getattr(base, f"__{test.__name__}__")(self, other)

    return compare


class NanoTimedelta(timedelta):
    """A timedelta with `nanosecond`, from 0 to 999, added to its microseconds."""

    __module__ = "chudf"
    nanosecond = 0

    @classmethod
    def from_nanoseconds(cls, nanoseconds: int) -> NanoTimedelta:
        span = cls(microseconds=nanoseconds // 1000)
        span.nanosecond = nanoseconds % 1000
        return span

    def __repr__(self) -> str:
        return f"NanoTimedelta.from_nanoseconds({total_nanoseconds(self)})"

    def __str__(self) -> str:
        fraction = "" if self.microseconds else ".000000"
        return super().__str__() + (f"{fraction}{self.nanosecond:03}" if self.nanosecond else "")

    def __reduce__(self) -> Any:
        return self.from_nanoseconds, (total_nanoseconds(self),)

    def total_seconds(self) -> float:
        return total_nanoseconds(self) / 10**9

    def __bool__(self) -> bool:
        return total_nanoseconds(self) != 0

    def __neg__(self) -> NanoTimedelta:
        return self * -1

    def __pos__(self) -> NanoTimedelta:
        return self

    def __abs__(self) -> NanoTimedelta:
        return -self if self.days < 0 else self

    def __add__(self, other: Any) -> Any:
        if isinstance(other, datetime):
            return NanoDatetime.of(other) + self
        if not isinstance(other, timedelta):
            return NotImplemented
        return self.from_nanoseconds(total_nanoseconds(self) + total_nanoseconds(other))

    def __sub__(self, other: Any) -> Any:
        return -(-self + other) if isinstance(other, timedelta) else NotImplemented

    def __rsub__(self, other: Any) -> Any:
        return -self + other

    def __mul__(self, factor: float) -> NanoTimedelta:
        return self._scaled(operator.mul, factor)

    def __truediv__(self, other: Any) -> Any:
        if isinstance(other, timedelta):
            return total_nanoseconds(self) / total_nanoseconds(other)
        return self._scaled(operator.truediv, other)

    def __floordiv__(self, other: Any) -> Any:
        if isinstance(other, timedelta):
            return total_nanoseconds(self) // total_nanoseconds(other)
        return self._scaled(operator.floordiv, other)

    def __rtruediv__(self, other: timedelta) -> float:
        return total_nanoseconds(other) / total_nanoseconds(self)

    def __rfloordiv__(self, other: timedelta) -> int:
        return total_nanoseconds(other) // total_nanoseconds(self)

    def __rmod__(self, other: timedelta) -> NanoTimedelta:
        return self.from_nanoseconds(total_nanoseconds(other) % total_nanoseconds(self))

    def __rdivmod__(self, other: timedelta) -> tuple[int, NanoTimedelta]:
        return self.__rfloordiv__(other), self.__rmod__(other)

    def __mod__(self, other: timedelta) -> NanoTimedelta:
        return self.from_nanoseconds(total_nanoseconds(self) % total_nanoseconds(other))

    def __divmod__(self, other: timedelta) -> tuple[int, NanoTimedelta]:
        return self // other, self % other

    def _scaled(self, operation: Callable[[Any, Any], Any], number: float) -> NanoTimedelta:
        from fractions import Fraction

        return self.from_nanoseconds(round(operation(total_nanoseconds(self), Fraction(number))))

    __radd__ = __add__
    __rmul__ = __mul__
    __hash__ = timedelta.__hash__


class NanoDatetime(datetime):
    """A datetime with `nanosecond`, from 0 to 999, added to its microsecond."""

    __module__ = "chudf"
    nanosecond = 0

    @classmethod
    def of(cls, moment: datetime, nanosecond: int | None = None) -> NanoDatetime:
        if nanosecond is not None and not 0 <= nanosecond <= 999:
            raise ValueError("nanosecond must be in 0..999")
        result = cls.combine(moment.date(), moment.timetz())
        result.nanosecond = nanosecond_of(moment) if nanosecond is None else nanosecond
        return result

    def _plain(self) -> datetime:
        return datetime.combine(self.date(), self.timetz())

    def __repr__(self) -> str:
        return f"NanoDatetime.of({self._plain()!r}, {self.nanosecond})"

    def __reduce_ex__(self, protocol: Any) -> Any:
        return self.of, (self._plain(), self.nanosecond)

    def isoformat(self, sep: str = "T", timespec: str = "auto") -> str:
        if timespec != "nanoseconds" and not (timespec == "auto" and self.nanosecond):
            return super().isoformat(sep, timespec)
        text = super().isoformat(sep, "microseconds")
        return f"{text[:26]}{self.nanosecond:03}{text[26:]}"

    def replace(self, *args: Any, nanosecond: int | None = None, **fields: Any) -> NanoDatetime:
        """A new microsecond clears the nanosecond, so `microsecond=0` gives a whole second."""
        if nanosecond is None:
            nanosecond = 0 if "microsecond" in fields else self.nanosecond
        return self.of(self._plain().replace(*args, **fields), nanosecond)

    def astimezone(self, tz: Any = None) -> NanoDatetime:
        return self.of(self._plain().astimezone(tz), self.nanosecond)

    def __add__(self, span: timedelta) -> NanoDatetime:
        if not isinstance(span, timedelta):
            return NotImplemented
        microseconds, nanosecond = divmod(self.nanosecond + total_nanoseconds(span), 1000)
        return self.of(self._plain() + microseconds * _MICROSECOND, nanosecond)

    def __sub__(self, other: Any) -> Any:
        if isinstance(other, timedelta):
            return self + NanoTimedelta.from_nanoseconds(-total_nanoseconds(other))
        if not isinstance(other, datetime):
            return NotImplemented
        whole = total_nanoseconds(datetime.__sub__(self, other))
        return NanoTimedelta.from_nanoseconds(whole + self.nanosecond - nanosecond_of(other))

    def __rsub__(self, other: Any) -> Any:
        return -(self - other) if isinstance(other, datetime) else NotImplemented

    __radd__ = __add__
    __replace__ = replace
    __hash__ = datetime.__hash__


for _test in (operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge):
    setattr(NanoTimedelta, f"__{_test.__name__}__", _comparison(timedelta, _test))
    setattr(NanoDatetime, f"__{_test.__name__}__", _comparison(datetime, _test))
