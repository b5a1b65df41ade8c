"""csv.reader"""

import csv
import io
import itertools

from case import case

# Every short line of the characters that matter.
LINES = ["".join(line) for n in range(6) for line in itertools.product('a," \n', repeat=n)]


@case("", "a,b", '"a,""b""",c\r\n', 'é,"ü"x"y,', others=[*LINES, "a\0", "a" * 131073])
def one_line(line: str) -> list[str]:
    return next(csv.reader([line]))


@case("a; 'b;c' ;d", others=[line.replace(",", ";").replace('"', "'") for line in LINES])
def with_options(line: str) -> list[list[str]]:
    return list(csv.reader([line], delimiter=";", quotechar="'", skipinitialspace=True))


@case(("a|b\n\n1|2\n", "|"), others=[('"a\nb",c', ","), ("a", ""), ("a", "\n"), ('a"b', '"')])
def several_lines(text: str, delimiter: str) -> list[list[str]]:
    return [row for row in csv.reader(io.StringIO(text), delimiter=delimiter) if row]


@case("a,b\r\n1,2\r\n3,4\nrest\n", others=["", "a\rb\n1\n"])
def after_a_header(text: str) -> list[list[str]]:
    stream = io.StringIO(text)
    records = csv.reader(stream)
    header = next(records)
    return [header, [next(stream, "")], next(records, []), stream.readlines()]
