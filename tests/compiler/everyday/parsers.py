"""Parsers and cleaners of text."""

import re
from typing import NamedTuple, Optional
from urllib.parse import parse_qs, urlparse

from chudf import udf

UNITS = {"d": 86400, "h": 3600, "m": 60, "s": 1}
EMAIL = re.compile(r"[\w.+-]+@[\w-]+\.[\w.-]+")
SEMVER = re.compile(r"^v?(\d+)\.(\d+)\.(\d+)(?:-([0-9A-Za-z.]+))?$")


class Version(NamedTuple):
    major: int
    minor: int
    patch: int
    tag: str


@udf
def parse_version(text: str) -> Version:
    m = SEMVER.match(text.strip())
    if not m:
        return Version(0, 0, 0, "")
    return Version(int(m.group(1)), int(m.group(2)), int(m.group(3)), m.group(4) or "")


@udf
def duration_seconds(text: str) -> int:
    total = 0
    number = ""
    for c in text.lower():
        if c.isdigit():
            number += c
        elif c in UNITS and number:
            total += int(number) * UNITS[c]
            number = ""
    return total


@udf
def parse_cookies(header: str) -> dict[str, str]:
    cookies = {}
    for part in header.split(";"):
        name, sep, value = part.strip().partition("=")
        if sep:
            cookies[name] = value.strip('"')
    return cookies


@udf
def campaign(url: str) -> str:
    query = parse_qs(urlparse(url).query)
    return query.get("utm_campaign", ["none"])[0]


@udf
def split_csv_line(line: str) -> list[str]:
    fields = []
    field = []
    quoted = False
    i = 0
    while i < len(line):
        c = line[i]
        if c == '"':
            if quoted and line[i + 1 : i + 2] == '"':
                field.append('"')
                i += 1
            else:
                quoted = not quoted
        elif c == "," and not quoted:
            fields.append("".join(field))
            field = []
        else:
            field.append(c)
        i += 1
    fields.append("".join(field))
    return fields


@udf
def is_private_address(address: str) -> bool:
    try:
        a, b, _, _ = map(int, address.split("."))
    except ValueError:
        return False
    return a == 10 or (a == 172 and 16 <= b <= 31) or (a, b) == (192, 168)


@udf
def normalize_phone(raw: str) -> Optional[str]:
    digits = "".join(c for c in raw if c.isdigit())
    if len(digits) == 11 and digits.startswith("1"):
        digits = digits[1:]
    if len(digits) != 10:
        return None
    return f"+1 ({digits[:3]}) {digits[3:6]}-{digits[6:]}"


@udf
def slugify(title: str) -> str:
    slug = re.sub(r"[^a-z0-9]+", "-", title.lower())
    return slug.strip("-")[:60]


@udf
def redact_emails(text: str) -> str:
    return EMAIL.sub("<email>", text)


@udf
def hashtags(post: str) -> list[str]:
    return sorted({tag.lower() for tag in re.findall(r"#(\w+)", post)})


@udf
def human_size(size: int) -> str:
    for unit in ("B", "KiB", "MiB", "GiB"):
        if size < 1024:
            return f"{size:.1f} {unit}"
        size /= 1024
    return f"{size:.1f} TiB"


# The SQL of each function's arguments, made from `number`.
ARGUMENTS = {
    "parse_version": [
        "concat(if(number % 2, 'v', ''), toString(number % 12), '.', toString(number % 31), '.', "
        "toString(number % 101), ['', '', '-rc.1', '-beta', ' nightly'][1 + number % 5])"
    ],
    "duration_seconds": [
        "concat(toString(number % 24), 'h ', toString(number % 59), 'm ', "
        "toString(number % 53), 's')"
    ],
    "parse_cookies": [
        "concat('sid=', hex(cityHash64(number)), '; theme=\"dark\"; lang=', "
        "['en', 'de', 'fr'][1 + number % 3], '; Secure')"
    ],
    "campaign": [
        "concat('https://example.com/landing?utm_source=mail', "
        "if(number % 4, concat('&utm_campaign=spring+', toString(number % 50)), ''))"
    ],
    "split_csv_line": [
        "concat(toString(number), ',\"Smith, J.\",', ['Paris', 'Oslo', 'Zürich'][1 + number % 3], "
        '\',"a ""big"" one",\', toString(number % 977))'
    ],
    "is_private_address": [
        "if(number % 50 = 0, 'unknown', IPv4NumToString(toUInt32(cityHash64(number))))"
    ],
    "normalize_phone": [
        "concat(['', '1-', '+1 ', '00'][1 + number % 4], '(', toString(200 + number % 700), "
        "') 555-', toString(1000 + number % 8999))"
    ],
    "slugify": [
        "concat(toString(number % 20), ' Ways to Cook ', "
        "['Rice', 'Eggs & Ham', 'Pasta', 'Fish', 'Crème Brûlée'][1 + number % 5], ' (Fast!)')"
    ],
    "redact_emails": [
        "concat('Ticket ', toString(number), ': please write to ', "
        "if(number % 3, concat('user.', toString(number % 999), '@example.org'), 'us'), ' today')"
    ],
    "hashtags": [
        "concat('Back from the #Beach with #friends, day ', toString(number % 30), ' #', "
        "['summer', 'beach', 'NoFilter', 'tbt'][1 + number % 4])"
    ],
    "human_size": ["toInt64(bitShiftRight(cityHash64(number), 20 + number % 40))"],
}
