import functools
import time


def started(n: int) -> int:
    return time.monotonic_ns()


@functools.cache
def _model() -> bytes:
    return bytes([1]) * 300_000_000


def predict(n: int) -> int:
    return _model()[n]
