"""A file that is both installed and bundled."""

from chudf import UInt64, udf


@udf(deterministic=True)
def add(a: UInt64, b: UInt64) -> UInt64:
    return a + b


@udf(deterministic=True, compile="off")
def host(url: str) -> str:
    return url.split("/")[2].lower()
