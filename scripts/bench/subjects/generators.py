from collections.abc import Iterator

from chudf import udf


@udf(mode="table")
def words(body: str) -> Iterator[tuple[str, int]]:
    for position, word in enumerate(body.split(" ")):
        yield word, position


@udf(mode="table")
def evens(numbers: Iterator[int]) -> Iterator[int]:
    for number in numbers:
        if not number & 1:
            yield number
