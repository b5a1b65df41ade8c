"""Exceptions across calls, `finally` and `with`."""

import contextlib
from typing import Optional

from case import case


class Refused(ValueError):
    code = "refused"

    def __init__(self, value, why="odd"):
        super().__init__(f"{value!r} is {why}")
        self.value = value


class Negative(Refused):
    code = "negative"

    def __str__(self):
        return "below zero"


def check(x, depth=3):
    if depth:
        return check(x, depth - 1) + 1
    if x < 0:
        raise Negative(x)
    if x % 2:
        raise Refused(x) from None
    return 10 // x


@case([2, 3, -1, 0])
def across_calls(xs: list[int]) -> list[str]:
    found = []
    for x in xs:
        try:
            result = check(x)
        except Refused as error:
            found.append(f"{error.code} {error} {error.value} {error.args}")
        except ArithmeticError as error:
            found.append(type(error).__name__)
        else:
            found.append(str(result))
        finally:
            found.append(".")
    return found


@case("1", others=["x"])
def the_message_of_a_builtin(s: str) -> str:
    try:
        return str(int(s))
    except ValueError as error:
        return str(error)


@case("a", "k", "two", "none")
def messages(s: str) -> str:
    try:
        if s == "k":
            raise KeyError(s)
        if s == "none":
            raise LookupError
        raise LookupError(s, 2) if s == "two" else IndexError(s)
    except (KeyError, LookupError) as error:
        return str(error)


def passes_on(steps, x):
    try:
        try:
            return check(x)
        except Negative:
            steps.append("inner")
            raise
        finally:
            steps.append("finally")
    except Refused as error:
        raise RuntimeError("wrapped") from error


@case(2, -1, 3, others=[0])
def raised_again(x: int) -> list[str]:
    steps = []
    try:
        passes_on(steps, x)
    except RuntimeError as error:
        steps.append(str(error))
    return steps


@case(0, 1, others=[2])
def assertions(x: int) -> str:
    try:
        assert x != 1, "one"
    except AssertionError as error:
        return str(error)
    assert x != 2
    return "fine"


class Guard:
    def __init__(self, steps, swallows):
        self.steps, self.swallows = steps, swallows

    def __enter__(self):
        self.steps.append("enter")
        return self.steps

    def __exit__(self, kind, error, traceback):
        self.steps.append(kind.__name__ if kind else "clean")
        return self.swallows


@case((2, False), (3, True), (0, True), (4, False), others=[(3, False)])
def contexts(x: int, swallows: bool) -> list[str]:
    steps = []
    for _ in range(2):
        with Guard(steps, swallows) as same, Guard(steps, False):
            same.append(str(check(x)))
            if x == 4:
                break
    return steps


@case("1", "x", "9")
def suppressed(s: str) -> Optional[int]:
    with contextlib.suppress(KeyError, ValueError):
        return {1: 5}[int(s)]
    return None


def strict(xs):
    for x in xs:
        yield check(x)


@case([2, 4], [2, 3, 4])
def from_a_generator(xs: list[int]) -> list[int]:
    items, found = strict(xs), []
    for _ in range(4):
        try:
            found.append(next(items, -2))
        except (Refused, ZeroDivisionError):
            found.append(-1)
    return found


def stops():
    yield 1
    raise StopIteration


@case(0, others=[1])
def a_generator_may_not_raise_stop_iteration(a: int) -> int:
    try:
        return sum(stops()) if a else 0
    except StopIteration:
        return -1


@case(0, 1)
def a_missing_attribute(a: int) -> int:
    value = Refused(a) if a else "text"
    try:
        return value.value
    except AttributeError:
        return getattr(value, "code", -1) == -1


@contextlib.contextmanager
def _logged(log, name, swallows=()):
    log.append(f"open {name}")
    try:
        yield len(log)
    except swallows:
        log.append("swallowed")
    except KeyError as error:
        raise IndexError(name) from error
    finally:
        log.append(f"close {name}")


@contextlib.contextmanager
def _nested(log):
    with _logged(log, "inner", swallows=ZeroDivisionError) as depth:
        yield depth + 1
    log.append("after")


@case(*range(6))
def generators_as_managers(n: int) -> list[str]:
    log = []
    try:
        for turn in range(2):
            with _logged(log, "outer") as first, _nested(log) as second:
                log.append(f"{first} {second} {10 // n}")
                if n == 1:
                    break
                if n == 2:
                    return log
                if n == 3:
                    raise ValueError(turn)
                log.append(str({5: "five"}[n]))
    except (ValueError, IndexError) as error:
        log.append(repr(error))
    return log


@contextlib.contextmanager
def _yielding(times):
    for turn in range(times):
        with contextlib.suppress(ValueError):
            yield turn


@case((1, False), (1, True), others=[(0, False), (2, False), (2, True), (3, False)])
def managers_that_break_the_rules(times: int, fails: bool) -> int:
    manager = _yielding(min(times, 2))
    try:
        with manager:
            if times == 3:
                with manager:
                    return 3
            if fails:
                raise ValueError
    except (RuntimeError, AttributeError):
        return -1
    return times


@contextlib.contextmanager
def _failing():
    try:
        yield
    except Exception as error:
        raise RuntimeError("failed") from error


@case(others=[[]])
def stop_in_manager(xs: list[int]) -> str:
    try:
        with _failing():
            return str(next(iter(xs)))
    except RuntimeError:
        return "runtime"
    except StopIteration:
        return "stop"
