"""String distances and measures of text."""

import math
from collections import Counter

from chudf import udf

SOUNDS = {
    letter: digit
    for letters, digit in [
        ("BFPV", "1"),
        ("CGJKQSXZ", "2"),
        ("DT", "3"),
        ("L", "4"),
        ("MN", "5"),
        ("R", "6"),
    ]
    for letter in letters
}
STOP_WORDS = {"the", "a", "an", "and", "of", "to", "in", "is", "it"}


@udf
def typo_distance(a: str, b: str) -> int:
    d = [[0] * (len(b) + 1) for _ in range(len(a) + 1)]
    for i in range(len(a) + 1):
        d[i][0] = i
    for j in range(len(b) + 1):
        d[0][j] = j
    for i in range(1, len(a) + 1):
        for j in range(1, len(b) + 1):
            cost = 0 if a[i - 1] == b[j - 1] else 1
            d[i][j] = min(d[i - 1][j] + 1, d[i][j - 1] + 1, d[i - 1][j - 1] + cost)
            if i > 1 and j > 1 and a[i - 1] == b[j - 2] and a[i - 2] == b[j - 1]:
                d[i][j] = min(d[i][j], d[i - 2][j - 2] + 1)
    return d[-1][-1]


@udf
def jaro(s: str, t: str) -> float:
    if s == t:
        return 1.0
    window = max(len(s), len(t)) // 2 - 1
    used = [False] * len(t)
    matched = []
    for i, c in enumerate(s):
        for j in range(max(0, i - window), min(len(t), i + window + 1)):
            if not used[j] and t[j] == c:
                used[j] = True
                matched.append(c)
                break
    if not matched:
        return 0.0
    others = [c for c, hit in zip(t, used) if hit]
    swaps = sum(x != y for x, y in zip(matched, others)) / 2
    m = len(matched)
    return (m / len(s) + m / len(t) + (m - swaps) / m) / 3


def trigrams(text):
    padded = f"  {text.lower()} "
    return {padded[i : i + 3] for i in range(len(padded) - 2)}


@udf
def trigram_similarity(a: str, b: str) -> float:
    x, y = trigrams(a), trigrams(b)
    return len(x & y) / len(x | y)


@udf
def sound_code(name: str) -> str:
    name = name.upper()
    code = name[0]
    previous = SOUNDS.get(name[0], "")
    for c in name[1:]:
        digit = SOUNDS.get(c, "")
        if digit and digit != previous:
            code += digit
        if c not in "HW":
            previous = digit
    return code[:4].ljust(4, "0")


@udf
def text_entropy(text: str) -> float:
    counts = Counter(text)
    return -sum(n / len(text) * math.log2(n / len(text)) for n in counts.values())


@udf
def top_words(text: str) -> list[str]:
    words = [w.strip(".,!?") for w in text.lower().split()]
    counts = Counter(w for w in words if w and w not in STOP_WORDS)
    return [word for word, _ in counts.most_common(3)]


@udf
def password_score(password: str) -> int:
    checks = [
        len(password) >= 12,
        any(c.islower() for c in password),
        any(c.isupper() for c in password),
        any(c.isdigit() for c in password),
        any(not c.isalnum() for c in password),
        len(set(password)) > len(password) // 2,
    ]
    return sum(checks)


NAMES = (
    "['Martha', 'Marhta', 'Jonathan', 'Johnathon', 'Katherine', 'Catharine', 'Ashcraft', "
    "'Robert', 'Rupert', 'Stephenson', 'Stevenson', 'Dwayne', 'Müller']"
)
NAME, OTHER_NAME = (f"{NAMES}[1 + cityHash64(number, {seed}) % 13]" for seed in (1, 2))
# The SQL of each function's arguments, made from `number`.
ARGUMENTS = {
    "typo_distance": [NAME, OTHER_NAME],
    "jaro": [NAME, OTHER_NAME],
    "trigram_similarity": [f"concat({NAME}, ' Street')", f"concat({OTHER_NAME}, ' St')"],
    "sound_code": [NAME],
    "text_entropy": ["concat(lower(hex(cityHash64(number))), '.example.net')"],
    "top_words": [
        "arrayStringConcat(arrayMap(i -> ['The', 'parcel', 'is', 'late,', 'and', 'box', 'broken!', "
        "'Refund', 'it', 'please.'][1 + cityHash64(number, i) % 10], range(5 + number % 20)), ' ')"
    ],
    "password_score": ["substring(base64Encode(sipHash128(number)), 1, 6 + number % 14)"],
}
