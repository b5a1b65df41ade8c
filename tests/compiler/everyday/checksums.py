"""Checksums, hashes and encodings."""

import hashlib
import string

from chudf import UInt32, UInt64, udf

MASK64 = (1 << 64) - 1
ALPHABET = string.digits + string.ascii_lowercase + string.ascii_uppercase
NUMERALS = [
    (1000, "M"),
    (900, "CM"),
    (500, "D"),
    (400, "CD"),
    (100, "C"),
    (90, "XC"),
    (50, "L"),
    (40, "XL"),
    (10, "X"),
    (9, "IX"),
    (5, "V"),
    (4, "IV"),
    (1, "I"),
]


@udf
def valid_isbn(isbn: str) -> bool:
    digits = [int(c) for c in isbn if c.isdigit()]
    if len(digits) != 13:
        return False
    return sum(d * (3 if i % 2 else 1) for i, d in enumerate(digits)) % 10 == 0


@udf
def valid_iban(iban: str) -> bool:
    iban = iban.replace(" ", "").upper()
    if not 15 <= len(iban) <= 34 or not iban.isalnum():
        return False
    remainder = 0
    for c in iban[4:] + iban[:4]:
        value = int(c, 36)
        remainder = (remainder * (100 if value > 9 else 10) + value) % 97
    return remainder == 1


@udf
def crc16_modbus(data: bytes) -> int:
    crc = 0xFFFF
    for byte in data:
        crc ^= byte
        for _ in range(8):
            if crc & 1:
                crc = (crc >> 1) ^ 0xA001
            else:
                crc >>= 1
    return crc


@udf
def adler(text: str) -> UInt32:
    a, b = 1, 0
    for byte in text.encode("utf-8"):
        a = (a + byte) % 65521
        b = (b + a) % 65521
    return (b << 16) | a


@udf
def fnv1a(text: str) -> UInt64:
    h = 0xCBF29CE484222325
    for byte in text.encode():
        h ^= byte
        h = (h * 0x100000001B3) & MASK64
    return h


@udf
def jump_bucket(key: UInt64, buckets: int) -> int:
    b, j = -1, 0
    while j < buckets:
        b = j
        key = (key * 2862933555777941757 + 1) % 2**64
        j = int((b + 1) * (float(1 << 31) / float((key >> 33) + 1)))
    return b


@udf
def experiment_arm(user_id: int, experiment: str) -> str:
    digest = hashlib.md5(f"{experiment}:{user_id}".encode()).hexdigest()
    return "treatment" if int(digest[:8], 16) % 100 < 50 else "control"


@udf
def short_code(n: UInt64) -> str:
    if n == 0:
        return ALPHABET[0]
    out = []
    while n:
        n, rest = divmod(n, len(ALPHABET))
        out.append(ALPHABET[rest])
    return "".join(reversed(out))


@udf
def run_lengths(text: str) -> str:
    if not text:
        return ""
    parts = []
    last, count = text[0], 1
    for c in text[1:]:
        if c == last:
            count += 1
        else:
            parts.append(f"{count}{last}")
            last, count = c, 1
    parts.append(f"{count}{last}")
    return "".join(parts)


@udf
def roman(n: int) -> str:
    if not 0 < n < 4000:
        raise ValueError(f"{n} has no Roman numeral")
    result = ""
    for value, symbol in NUMERALS:
        while n >= value:
            result += symbol
            n -= value
    return result


URL = "concat('https://shop.example.com/item/', toString(cityHash64(number) % 10000000))"
# The SQL of each function's arguments, made from `number`.
ARGUMENTS = {
    "valid_isbn": [
        "concat('978-', toString(number % 10), '-', toString(1000 + number % 8999), '-', "
        "toString(1000 + cityHash64(number) % 8999), '-', toString(number % 7))"
    ],
    "valid_iban": [
        "concat('DE', toString(10 + number % 89), ' 3704 0044 ', toString(1000 + number % 8999), "
        "' ', toString(1000 + cityHash64(number) % 8999), ' 00')"
    ],
    "crc16_modbus": ["substring(toString(sipHash128(number)), 1, 6 + number % 10)"],
    "adler": [URL],
    "fnv1a": [URL],
    "jump_bucket": ["cityHash64(number)", "toInt64(16 + number % 1000)"],
    "experiment_arm": ["toInt64(number * 31)", "['checkout', 'new-search'][1 + number % 2]"],
    "short_code": ["cityHash64(number)"],
    "run_lengths": [
        "arrayStringConcat(arrayMap(i -> repeat(char(65 + cityHash64(number, i) % 4), "
        "1 + cityHash64(i, number) % 5), range(number % 12)))"
    ],
    "roman": ["toInt64(1 + cityHash64(number) % 3999)"],
}
