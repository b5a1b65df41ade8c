"""Row functions. This file imports nothing, because start-up is measured with it."""


def add(a: int, b: int) -> int:
    return a + b


def host(url: str) -> str:
    return url.split("/")[2].lower()


def total(xs: list[int]) -> int:
    return sum(xs)


def squares(n: int) -> int:
    result = 0
    for i in range(n):
        result += i * i
    return result
