"""Text that is not ASCII, and the spaces that C does not know."""

from case import case

WIDE = ["", "é", "naïve café", "中文,字符", "a😀b,😀", "\0a\0"]


@case(*WIDE, others=["\udcff", "a\udcc3"])
def needs_no_tables(s: str) -> tuple[list[str], str, bool, bool, str]:
    return s.split(","), "é".join(s.split(" ")), "😀" in s, s < "ü", s.replace("é", "e")


@case(*WIDE)
def indices_count_code_points(s: str) -> tuple[int, int, int, str, str, str]:
    return len(s), s.find("b"), s.rfind(","), s[1:-1], s[::-1], s.rjust(12, "·")


@case(*WIDE)
def walks_by_index(s: str) -> list[int]:
    return [ord(s[i]) + ord(s[-i - 1]) for i in range(len(s))]


@case("aé", "é中😀z")
def walks_texts_that_share_a_start(s: str) -> str:
    head = s[:-1]
    return s[len(s) - 1] + head[0] + (head + "ü")[-1] + s[0]


@case(("\uffff", "😀"), ("a", "a\0"), ("é", "z"))
def order_is_by_code_point(a: str, b: str) -> tuple[bool, list[str]]:
    return a < b, sorted([b, a, a + b])


@case("a\x1cb\x1dc\x1ed\x1fe", "\x1c", " a\x0b\x0cb ", "\x1fa\x1f", others=["a\x85b\xa0c\u2003"])
def separators_are_spaces(s: str) -> tuple[list[str], bool, str]:
    return s.split(), s.isspace(), s.strip()


@case(b"a\x1cb", b"\x1f", b" a\x85\xa0 ")
def but_not_in_bytes(data: bytes) -> tuple[list[bytes], bool, bytes]:
    return data.split(), data.isspace(), data.strip()


@case("a\nb\r\nc\r", others=["a\x0bb\x0cc\x1cd\x1fe", "a\x85b\u2028c"])
def line_ends(s: str) -> list[str]:
    return s.splitlines()


@case("Abc1", others=["ß", "İ", "ΑΣ", "ǆ", "²", "٣"])
def needs_tables(s: str) -> tuple[str, str, bool, bool, bool]:
    return s.lower(), s.upper(), s.isalpha(), s.isdigit(), s.islower()


@case("12", " -7 ", "+0", "x", "", others=["1_0", "1__0", "٣", "\x1c1", "1\0", "9" * 5000, "\xa01"])
def parses_an_int(s: str) -> int:
    try:
        return int(s)
    except ValueError:
        return -1


@case("1.5", "1e3", "x", others=["1_0.0", "0x10", "nan", "-nan", "infinity", "1e", "٣.5", "1e999"])
def parses_a_float(s: str) -> float:
    try:
        return float(s)
    except ValueError:
        return -1.0


@case("é".encode(), others=[b"\xc0\x80", b"\xed\xa0\x80", b"\xf4\x90\x80\x80", b"\xe4\xb8"])
def decodes_strictly(data: bytes) -> int:
    return len(data.decode())


@case(65, 0x10FFFF, others=[0xD800, 0xDCFF, 0x110000, -1])
def surrogates(n: int) -> str:
    return chr(n)


@case("", "ab", "é")
def the_empty_needle(s: str) -> tuple[int, int, int, str]:
    return s.count(""), s.find("", 3), s.rfind(""), s.replace("", "-") if len(s) > 2 else s


@case("a", "é")
def growing_text_leaves_its_copies(s: str) -> tuple[str, str, str]:
    start = s + "b"
    one, other = start + "c", start + "d"
    start += "e"
    return start, one, other


@case("x")
def names_and_strings_are_no_c(int: str) -> str:
    goto = '"); abort(); /* */ ??/ \\ %n \n {0}'
    données = int + goto
    return données
