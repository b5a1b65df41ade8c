"""What generated programs are made of: templates of expressions and statements, by type.

In a template, `$int` is any expression of that type and `$$int` a variable. `$int/s` may also use
the loop variable `s`. `$block` is some statements. `@int` declares a new variable.
"""

# Variables that comprehensions, lambdas and loops bind.
BOUND = {"i": "int", "j": "int", "x": "float", "s": "str", "p": "pair", "r": "ints"}

PRELUDE = """\
import bisect
import contextlib
import dataclasses
import enum
import functools
import itertools
import json
import math
import operator
import re
from collections import Counter, OrderedDict, defaultdict, deque
from datetime import date, datetime, timedelta, timezone
from typing import NamedTuple, Optional

from chudf import Float32, Int8, UInt8, UInt32, UInt64

Small = int


class Item(NamedTuple):
    size: int
    name: str


MASK = 2**64 - 1
RATE = 0.1
WORD = "Ünï cödé"
MAGIC = b"\\x00\\xffab"
ON = True
NOTHING = None
PRIMES = (2, 3, 5, 7, 11)
LIMITS = [-5, 0, 0, 10, 1000]
WEIGHTS = [0.5, -1.25, 1e300]
NAMES = ["a", "bb", "", "é"]
FIRST = (1, "a")
RULES = [(3, "c"), (1, "b"), (1, "a")]
GRID = [[1, 2], [], [3]]
CODES = {"a": 1, "b": -2, "": 0, "é": 2**40}
SQUARES = {0: 0, 2: 4, -1: 1}
SMALL = {1, 2, 3, 64}
VOWELS = frozenset("aeiou")
ITEM = Item(2, "two")
EPOCH = datetime(1970, 1, 1, tzinfo=timezone.utc)
LEAP = date(2024, 2, 29)
HOUR = timedelta(hours=1)
PAIR = re.compile(r"(?P<key>\\w+)(?:[=,](\\d+))?")
"""

# The module's constants, of which there is one or more for each type.
CONSTANTS = {
    "int": ["MASK"],
    "float": ["RATE"],
    "number": ["RATE"],
    "str": ["WORD"],
    "bytes": ["MAGIC"],
    "bool": ["ON"],
    "maybe": ["NOTHING"],
    "ints": ["LIMITS"],
    "floats": ["WEIGHTS"],
    "strs": ["NAMES"],
    "pair": ["FIRST"],
    "pairs": ["RULES"],
    "grid": ["GRID"],
    "counts": ["CODES"],
    "table": ["SQUARES"],
    "set": ["SMALL"],
    "item": ["ITEM"],
    "moment": ["EPOCH"],
    "day": ["LEAP"],
    "span": ["HOUR"],
}

# One template for each line, or several with " ; " between them.
_LEAVES = {
    "int": """
        0 ; 1 ; 1 ; 2 ; 3 ; -1 ; -2 ; 7 ; 10 ; 64 ; 255 ; -1000 ; 1000003 ; 0xFFFFFFFF
        2**31 ; 2**53 + 1 ; 2**63 - 1 ; -(2**63) ; 2**63 ; 0x9E3779B97F4A7C15
    """,
    "small": "0 ; 1 ; 1 ; 2 ; 2 ; 3 ; 5 ; -1 ; -2 ; -4",
    "float": """
        0.0 ; -0.0 ; 0.5 ; 1.0 ; -1.5 ; 2.0 ; 0.1 ; 2.675 ; 1e16 ; 1e-7 ; 1e308 ; 2.0**53 ; 2.0**63
        math.pi ; math.inf ; float("nan") ; float("-inf")
    """,
    "number": "0 ; 1 ; 2.0 ; 0.5 ; -3",
    "bool": "True ; False",
    "str": r"""
        "" ; " " ; "a" ; "b" ; "ab" ; "," ; "1" ; "-12" ; "A b" ; "é" ; "aa" ; "\n" ; "1.5" ; "😀"
        "\\" ; "*/ \"%s\" ??/" ; "\0"
    """,
    "bytes": r'b"" ; b"a" ; b"," ; b"\xff\x00" ; b"ab"',
    "maybe": "None ; 0 ; 5",
    "ints": "[1] ; [3, 1, 2] ; [0] * 4",
    "floats": "[0.5] ; [0.1] * 10 ; [1e100, 1.0, -1e100]",
    "strs": '["a"] ; ["b", "", "a"]',
    "pair": '(0, "")',
    "pairs": '[(2, "b"), (2, "a")]',
    "grid": "[[0] * 2] * 2 ; [[1], [2, 3]]",
    "counts": '{"a": 1}',
    "table": "{1: 2, 0: 5}",
    "set": "{1, 2}",
    "item": 'Item(1, "a")',
    "moment": "datetime(2024, 2, 28, 23, 59, 59, 999999, tzinfo=timezone.utc)",
    "day": "date(2021, 1, 3) ; date(1, 1, 1) ; date(9999, 12, 31)",
    "span": "timedelta(0) ; timedelta(days=1) ; timedelta(microseconds=-1)",
    "compare": "== ; != ; < ; <= ; > ; >=",
    "flags": "0 ; 0 ; 0 ; re.I ; re.M ; re.A | re.S",
}

_EXPRESSIONS = {
    "small": "$int % 7 ; $int % 9 - 4 ; len($str) ; len($ints) - 1 ; $int & 3",
    "int": """
        $int + $int ; $int + $int ; $int - $int ; $int - $int ; $int * $int ; $int * $small
        $int // $int ; $int % $int ; $int // 10 ; $int % 10 ; $int // -3 ; $int % -8 ; $int // 4
        $int & $int ; $int | $int ; $int ^ $int ; ~$int ; -$int ; +$int ; abs($int)
        $int << $small ; $int >> $small ; $int << ($int % 70) ; $int >> ($int % 140) ; $int >> 33
        ($int * $int) & MASK ; ($int * $int + $int) % 2**64 ; ($int * $int) % 1000000007
        ($int << 13 ^ $int) & 0xFFFFFFFF ; ($int * $int) >> 64 ; ($int * $int * $int) & MASK
        (($int << ($int % 64)) | ($int >> 7)) & MASK ; ($int * $int) % $int ; ($int - $int) & MASK
        $int ** 2 ; $small ** ($int % 45) ; pow($int, $int % 99, $int) ; divmod($int, $int)[$small]
        min($int, $int) ; max($int, $int, $int) ; $int.bit_length() ; bin($int).count("1")
        $bool + $bool ; $int + $bool ; $int * $bool ; int($bool) ; -$bool ; $int or $int
        $int and $int ; int($float) ; round($float) ; round($int, $small) ; int($number)
        math.floor($float) ; math.ceil($number) ; math.trunc($float) ; math.gcd($int, $int)
        math.isqrt($int) ; math.factorial($small) ; math.comb($int % 70, $small) ; round($number)
        int($str) ; int($str, 16) ; int($str, 2) ; int($str, 36) ; int(str($int))
        ord($str[$small])
        len($str) ; len($bytes) ; len($ints) ; len($strs) ; len($counts) ; len($set) ; len($pairs)
        $str.find($str) ; $str.rfind($str) ; $str.index($str) ; $str.count($str) ; $str.rindex($str)
        $str.find($str, $small) ; $str.find($str, $small, $small) ; $str.rfind($str, $small, $small)
        $str.count($str, $small) ; $bytes[$small] ; $bytes.find($bytes) ; sum($bytes)
        $bytes.count($bytes) ; int.from_bytes($bytes, "little") ; int.from_bytes($bytes, "big")
        int.from_bytes($bytes[:4], "big", signed=True)
        $ints[$small] ; $ints[$small] ; $ints[$int] ; $ints[-1] ; PRIMES[$small]
        $grid[$small][$small]
        sum($ints) ; sum($ints, $int) ; min($ints) ; max($ints) ; max($ints, default=$int)
        min($ints, key=lambda i: $int/i) ; max($ints, key=abs) ; $ints.count($int)
        $ints.index($int)
        $floats.count($float) ; $floats.index($float) ; $strs.index($str) ; $$ints.pop()
        $$ints.pop($small) ; sum($int/i for i in $ints) ; sum($bool/s for s in $str)
        sum(1 for x in $floats if $bool/x) ; next((i for i in $ints if $bool/i), $int)
        max(($int/i/j for i, j in zip($ints, $ints)), default=0) ; math.prod($ints)
        $pair[0] ; $item.size ; $item[0] ; $maybe or $int ; $maybe + 1
        $counts[$str] ; $counts.get($str, $int) ; $table[$small] ; $table.get($int, $int)
        sum($counts.values()) ; $$counts.pop($str, $int) ; $$table.setdefault($small, $int)
        max($table, key=lambda i: $int/i) ; Counter($str)[$str] ; len(Counter($ints)) ; sum($set)
        min($set) ; max($set, key=lambda i: i % 2) ; next(iter($set)) ; len(set($str))
        len(set($floats))
        bisect.bisect_left($ints, $int) ; bisect.bisect(LIMITS, $number)
        bisect.bisect($floats, $float)
    """,
    "float": """
        $float + $float ; $float - $float ; $float * $float ; $float / $float ; $float // $float
        $float % $float ; $float * $float + $float ; $float + $int ; $int * $float ; $int / $int
        $int / $int ; $float / $int ; $int / 10 ; $int % $float ; $number / $number ; -$float
        abs($float) ; $float ** 2 ; $float ** 0.5 ; $float ** $small ; $float ** $float
        2 ** $float
        float($int) ; float($number) ; float($str) ; float(repr($float)) ; round($float, $small)
        round($float, 2) ; min($float, $float) ; max($float, $float, $float) ; $float or $float
        divmod($float, $float)[$small] ; math.sqrt($number) ; math.sin($float) ; math.cos($number)
        math.tan($float) ; math.asin($float) ; math.acos($float) ; math.atan($float)
        math.tanh($float)
        math.atan2($float, $float) ; math.exp($float) ; math.log($number)
        math.log($number, $number)
        math.log2($number) ; math.log10($number) ; math.log1p($float) ; math.expm1($float)
        math.pow($number, $number) ; math.hypot($float, $float) ; math.fabs($number)
        math.erf($float)
        math.fmod($float, $float) ; math.copysign($float, $float) ; math.radians($float)
        math.degrees($number) ; math.sinh($float) ; math.asinh($float) ; math.fsum($floats)
        math.dist(($float, $float), ($float, $float)) ; math.ldexp($float, $int)
        math.modf($float)[0]
        $floats[$small] ; min($floats) ; max($floats) ; sum($floats, 0.0)
        sum($floats) / len($floats)
        max($floats, key=lambda x: $float/x) ; min(($float/i for i in $ints), default=$float)
    """,
    "number": """
        $int ; $float ; $int ; $float ; $number + $number ; $number * $number ; $number - $int
        $number // $number ; $number % $number ; -$number ; abs($number) ; max($int, $float)
        min($number, $number) ; max($number, 0) ; $int ** $small ; $int or $float ; sum($floats)
        sum($number/i for i in $ints) ; sum($float/x for x in $floats) ; round($number, 1)
        max($floats, default=0) ; sum([$int, $float, $int, $float]) ; sum($ints, $float)
    """,
    "bool": """
        $int $compare $int ; $int $compare $int ; $float $compare $float ; $int $compare $float
        $float $compare $int ; $number $compare $number ; $str $compare $str ; $str == $str
        $bytes $compare $bytes ; $pair $compare $pair ; $ints $compare $ints
        $floats $compare $floats
        ($float, $int) $compare ($float, $int) ; $int $compare $int $compare $int ; $bool == $int
        $str == $int ; $maybe == $int ; $maybe is None ; $maybe is not None ; $item == $pair
        $bool and $bool ; $bool or $bool ; not $bool ; $bool ^ $bool ; $bool & $bool ; not $str
        not $ints ; not $maybe ; bool($float) ; bool($int) ; bool($counts) ; $$ints is $$ints
        $str in $str ; $str not in $strs ; $int in $ints ; $float in $floats ; $$float in [$$float]
        $int in PRIMES ; $number in (1, 2.0) ; $int in range($small, $int, $small) ; $str in VOWELS
        $str in ("a", "b") ; $str in $counts ; $number in $table ; $int in $set ; $pair in $pairs
        $int in $bytes ; $bytes in $bytes ; $set $compare $set ; $counts == $counts
        $set.isdisjoint($set) ; $str.startswith($str) ; $str.endswith($str)
        $str.startswith($str, $small)
        $str.endswith(($str, $str)) ; $bytes.startswith($bytes) ; $str.isdigit() ; $str.isalpha()
        $str.isalnum() ; $str.isspace() ; $str.isupper() ; $str.islower() ; $str.isascii()
        $str.isdecimal() ; $str.isnumeric() ; $str.istitle() ; $str.isidentifier()
        $bytes.isspace()
        any($bool/i for i in $ints) ; all($bool/s for s in $str) ; any($ints) ; all($strs)
        math.isnan($float) ; math.isinf($number) ; math.isfinite($float) ; $float.is_integer()
        math.isclose($float, $float) ; isinstance($number, int) ; isinstance($bool, int)
    """,
    "str": """
        $str + $str ; $str + $str ; $str * $small ; $str[$small] ; $str[$small:] ; $str[:$small]
        $str[$small:$small] ; $str[::-1] ; $str[$small:$small:$small] ; $str[$int:$int]
        $str[$maybe:]
        $str.lower() ; $str.upper() ; $str.title() ; $str.capitalize() ; $str.swapcase()
        $str.casefold()
        $str.strip() ; $str.lstrip() ; $str.rstrip() ; $str.strip($str) ; $str.lstrip($str)
        $str.rstrip($str) ; $str.replace($str, $str) ; $str.replace($str, $str, $small)
        $str.removeprefix($str) ; $str.removesuffix($str) ; $str.zfill($small * 2)
        $str.ljust($small * 2) ; $str.rjust(6, $str) ; $str.center($small + 4, "é") ; $str or $str
        $str.partition($str)[$small] ; $str.rpartition($str)[$small] ; $str.split($str)[$small]
        $str.split()[$small] ; $str.join($strs) ; "".join($str/s for s in $str)
        "".join(reversed($str))
        "".join(sorted($str)) ; ",".join(map(str, $ints)) ; "".join(set($str)) ; $strs[$small]
        min($str, $str) ; max($strs, key=len) ; max($str) ; min($counts, key=$$counts.get)
        $pair[1] ; $item.name ; chr($int % 300) ; chr($int) ; $bytes.decode() ; $bytes.hex()
        $bytes.decode("ascii") ; $bytes.decode("latin-1") ; $bytes.decode("utf-8", "replace")
        str($int) ; str($float) ; str($number) ; repr($number) ; str($bool) ; str($maybe)
        repr($str)
        str($ints) ; str($pair) ; hex($int) ; bin($int) ; oct($int) ; format($int, "b")
        format($float, ".3f")
        f"{$$int}:{$$str}" ; f"{$$float}|{$$number}|{$$bool}|{$$maybe}" ; f"{$$int:05d}"
        f"{$$int:x}"
        f"{$$int:,}" ; f"{$$int:+08X}" ; f"{$$int:#06x}" ; f"{$$int:>6}" ; f"{$$int:<4}|"
        f"{$$int:.1f}"
        f"{$$float:.2f}" ; f"{$$float:08.3f}" ; f"{$$float:,.0f}" ; f"{$$float:.3e}"
        f"{$$float:g}"
        f"{$$float:.1%}" ; f"{$$float:+.3}" ; f"{$$number:7}" ; f"{$$number:.1f}" ; f"{$$bool:d}"
        f"{$$bool:>6}" ; f"{$$str:>5}" ; f"{$$str:*^6}" ; f"{$$str:.2}" ; f"{$$str!r}"
        f"{$$int:010,}"
        "%d-%s" % ($int, $str) ; "%05.1f%%" % $float ; "%02x" % $int ; "%s" % $number
        "%-4s|%3d" % ($str, $number)
        "%(a)s%(b)r" % {"a": $int, "b": $str} ; $str % $int ; $str.format($int) ; repr($bytes)
        repr($counts)
        "{0[0]:{1}}".format($ints, $small) ; $str.expandtabs($small)
        $bytes.decode(["ascii", "UTF8"][$small], "ignore")
        "{} {}".format($int, $str) ; "{1:03d}{0}".format($str, $int)
    """,
    "bytes": """
        $str.encode() ; $str.encode("ascii") ; $bytes + $bytes ; $bytes[$small:$small]
        $bytes[::-1]
        $bytes * $small ; bytes($ints) ; bytes(i & 255 for i in $ints) ; bytes.fromhex($str)
        $bytes.lower()
        $bytes.upper() ; $bytes.strip() ; $bytes.replace($bytes, $bytes) ; $bytes.split()[$small]
        $bytes.join($bytes.split($bytes)) ; $int.to_bytes(8, "little")
        $int.to_bytes($small, "big") ; $int.to_bytes($small, "little", signed=True) ; $bytes.title()
        $str.encode("latin-1", "replace") ; $bytes.translate(None, $bytes)
        bytes(bytearray($bytes).upper() + $bytes)
    """,
    "maybe": """
        $int ; $int if $bool else None ; $counts.get($str) ; $table.get($int) ; $maybe and $int
    """,
    "ints": """
        [$int, $int] ; [$int] * $small ; $ints + $ints ; $ints[$small:] ; $ints[:$small]
        $ints[::-1]
        $ints[$small:$small:$small] ; $ints[:] ; $ints.copy() ; list($ints) ; $ints or $ints
        [*$ints, $int]
        list(range($small)) ; list(range($small, $small, $small))
        list(range($$int, $$int + 3)[:4])
        [$int/i for i in $ints] ; [i for i in $ints if $bool/i] ; [$int/s for s in $str]
        list($bytes)
        [$int/i/j for i in range($small) for j in $ints]
        [$int/i/s for i, s in enumerate($strs, $small)]
        [j - i for i, j in zip($$ints, $$ints[1:])] ; [i for r in $grid for i in r] ; $grid[$small]
        sorted($ints) ; sorted($ints, reverse=$bool) ; sorted($ints, key=lambda i: $int/i)
        sorted($set)
        sorted($ints, key=lambda i: i % 3, reverse=True) ; list(reversed($ints)) ; list($set)
        list(reversed($table)) ; list(range($small, $small * 3)[$small::$small])
        list(deque($ints, $small).copy())
        list(OrderedDict($table).popitem($bool)) ; list($$table.popitem())
        list(map(len, $strs)) ; list(map(int, $strs)) ; list(filter(None, $ints)) ; list($table)
        list(filter(lambda i: $bool/i, $ints)) ; list($counts.values()) ; list(dict.fromkeys($ints))
    """,
    "floats": """
        [$float, $float] ; $floats + $floats ; $floats[$small:] ; [$float/x for x in $floats]
        [$float/i for i in $ints] ; [x for x in $floats if $bool/x] ; sorted($floats)
        sorted($floats, reverse=True) ; sorted($floats, key=abs) ; list(map(float, $ints))
    """,
    "strs": """
        [$str, $str] ; $strs + $strs ; $strs[$small:$small] ; list($str) ; $str.split()
        $str.split($str)
        $str.split($str, $small) ; $str.rsplit($str, $small) ; $str.split(None, $small)
        $str.splitlines()
        $str.rsplit(None, $small) ; [$str/s for s in $strs] ; [s for s in $strs if $bool/s]
        sorted($strs)
        [$str/i for i in $ints] ; sorted($strs, key=len) ; sorted($strs, key=lambda s: (-len(s), s))
        sorted(set($strs)) ; list($counts) ; sorted($counts, key=$$counts.get)
        list($str.partition($str))
        [s for s, _ in Counter($str).most_common($small)] ; sorted($strs, key=str.lower)
    """,
    "pair": """
        ($int, $str) ; $pairs[$small] ; max($pairs) ; min($pairs, key=lambda p: p[0])
        min($pair, $pair)
    """,
    "pairs": """
        [$pair, $pair] ; list(zip($ints, $strs)) ; list(enumerate($str)) ; sorted($pairs)
        $pairs[::-1]
        sorted($pairs, key=lambda p: p[1], reverse=$bool) ; [(i, s) for s, i in $counts.items()]
        [p for p in $pairs if $bool/p] ; [(i, s) for s, i in Counter($strs).most_common()]
    """,
    "grid": """
        [$ints, $ints] ; [$ints] * $small ; [$ints/i for i in range($small)] ; sorted($grid)
        $grid[:]
    """,
    "counts": """
        {$str: $int, $str: $int} ; {s: $int/s for s in $strs} ; dict(zip($strs, $ints))
        $counts.copy()
        dict(Counter($str)) ; {s: i for i, s in $pairs}
        {s: i for s, i in $counts.items() if $bool/s/i}
        {**$counts, $str: $int} ; dict($counts)
    """,
    "table": """
        {$int: $int, $int: $int} ; {i: $int/i for i in $ints} ; dict(enumerate($ints))
        dict(Counter($ints))
    """,
    "set": """
        set($ints) ; {$int, $int} ; {$int/i for i in $ints} ; $set | $set ; $set & $set
        $set - $set ; $set ^ $set
    """,
    "item": """
        Item($int, $str) ; Item(name=$str, size=$int) ; Item(*$pair) ; $item._replace(size=$int)
    """,
}

_STATEMENTS = """
    $$int += $int ; $$int -= $int ; $$int *= $small ; $$int ^= $int ; $$int //= $int ; $$int >>= 1
    $$int = ($$int * 31 + $int) & MASK ; $$float += $number ; $$float *= $float ; $$float /= $number
    $$number += $float ; $$number += $int ; $$number /= 2 ; $$str += $str ; $$str += $str
    $$bytes += $bytes
    $$int, $$int = $int, $int ; @int, @str = $pair ; @int, @int = $ints ; @int, *@ints = $ints
    @int, @int = divmod($int, $int) ; @str, @str, @str = $str.partition($str)
    @str, @str = $str.split($str)
    @ints = @ints = $ints ; @ints = $$ints ; @str = $$str ; @number = 0 ; @maybe = None
    $$ints.append($int) ; $$ints.append($int) ; $$ints[$small] = $int ; $$ints[$small] += $int
    $$ints.extend($ints) ; $$ints += $ints ; $$ints.insert($small, $int) ; $$ints.remove($int)
    $$ints.reverse() ; $$ints.sort() ; $$ints.clear() ; del $$ints[$small]
    $$ints[$small:$small] = $ints
    $$ints[0], $$ints[-1] = $$ints[-1], $$ints[0] ; $$ints[$$ints.pop() % 2] = len($$ints)
    bisect.insort($$ints, $int) ; $$ints *= 2 ; $$floats.append($float)
    $$floats.sort(reverse=$bool)
    $$strs.append($str) ; $$strs[$small] += $str ; $$strs.sort(key=len) ; $$pairs.append($pair)
    $$grid[$small].append($int) ; $$grid[$small][$small] = $int ; $$grid.append($ints)
    $$counts[$str] = $int ; $$counts[$str] += 1 ; del $$counts[$str] ; $$counts.update($counts)
    $$table[$small] = $$table.get($small, 0) + 1 ; $$set.add($int) ; $$set.discard($int)
    $$set |= $set
    $$set.remove($int) ; assert $bool
"""

_COMPOUND = [
    "if $bool:\n    $block",
    "if $bool:\n    $block\nelse:\n    $block",
    "if $bool:\n    $block\nelif $ints:\n    $block\nelse:\n    $block",
    "if (@int := $int) > $int:\n    $block",
    "if $bool:\n    return $result",
    "if $bool:\n    raise ValueError($str)",
    "if $bool and $bool:\n    print('rare')",
    "if $$maybe is not None:\n    $$int += $$maybe",
    "for i in range($small):\n    $loop/i",
    "for i in range($small, $small, $small):\n    $loop/i\nelse:\n    $block",
    "for i in $ints:\n    $loop/i",
    "for i in $$ints:\n    $loop/i",
    "for i in $$ints:\n    if len($$ints) < 9:\n        $$ints.append($int/i)\n    $loop/i",
    "for i in reversed($$ints):\n    $loop/i",
    "for i in $bytes:\n    $loop/i",
    "for i in $set:\n    $loop/i",
    "for x in $floats:\n    $loop/x",
    "for s in $str:\n    $loop/s",
    "for s in $strs:\n    $loop/s\nelse:\n    $block",
    "for s in $$counts:\n    $loop/s",
    "for s, i in $counts.items():\n    $loop/s/i",
    "for i, s in enumerate($str):\n    $loop/i/s",
    "for j, (i, s) in enumerate($pairs, $int):\n    $loop/i/j/s",
    "for i, x in zip($ints, $floats):\n    $loop/i/x",
    "for r in $grid:\n    $loop/r",
    "turns = 0\nwhile $bool and (turns := turns + 1) < 5:\n    $loop",
    "try:\n    $block\nexcept (ValueError, IndexError):\n    $block",
    "try:\n    $block\nexcept ZeroDivisionError:\n    $block\nelse:\n    $block",
    "try:\n    $block\nexcept KeyError:\n    $block\nexcept Exception:\n    return $result",
    "try:\n    $block\nfinally:\n    $block",
    "try:\n    $$int = int($str)\nexcept ValueError:\n    $block",
    "try:\n    $$float = float($str)\nexcept ValueError:\n    $block",
    "@ints = []\nfor i in $ints:\n    $$ints.append($int/i)",
    "@number = 0\nfor x in $floats:\n    $$number += $float/x",
    "@counts = {}\nfor s in $strs:\n    $$counts[s] = $$counts.get(s, 0) + 1",
    "@table = defaultdict(int)\nfor i in $ints:\n    $$table[i % 3] += $int/i",
    "@counts = Counter($strs)\n$$counts[$str] += $int",
    "@set = set()\nfor i in $ints:\n    if i not in $$set:\n        $$set.add($int/i)",
]

# Programs take these up one family at a time, so that the core of the language is not diluted.
_PATTERNS = {
    "int": """
        PAIR.search($str).start() ; PAIR.search($str).end(2) ; len(re.findall($pattern, $str))
        re.subn($pattern, "", $str)[1]
        sum(m.end() - m.start() for m in re.finditer($pattern, $str))
        re.search($pattern, $str).span()[$small] ; int(PAIR.match($str)[2] or 0)
    """,
    "bool": """
        bool(re.match($pattern, $str, $flags)) ; re.fullmatch($pattern, $str) is None
        re.search($pattern, $str, flags=$flags) is not None ; not PAIR.match($str, $small)
        bool(re.search(rb"\\w[\\x80-\\xff]", $bytes))
    """,
    "str": r"""
        re.sub($pattern, "-", $str) ; re.sub($pattern, r"[\g<0>]\n", $str, count=$small)
        PAIR.sub(r"\2:\g<key>", $str) ; PAIR.sub($str, $str)
        PAIR.sub(lambda m: m[1].upper(), $str)
        re.search($pattern, $str).group() ; PAIR.search($str).group("key") ; PAIR.search($str)[0]
        str(PAIR.search($str).group(2)) ; PAIR.search($str).groups("")[$small]
        re.compile($pattern, $flags).sub("é", $str)
    """,
    "bytes": r're.sub(rb"\W+", b"_", $bytes)',
    "strs": """
        re.findall($pattern, $str) ; re.split($pattern, $str)
        re.split($pattern, $str, maxsplit=$small)
        [m.group() for m in re.finditer($pattern, $str, $flags)]
        [a + b for a, b in PAIR.findall($str)]
        [str(part) for part in PAIR.split($str)] ; list(PAIR.search($str).group(0, 1))
    """,
}
_TIMES = {
    "int": """
        $day.year ; $day.month ; $day.day ; $day.weekday() ; $moment.isoweekday() ; $day.toordinal()
        $moment.year ; $moment.day ; $moment.hour ; $moment.minute ; $moment.second
        $moment.microsecond
        $day.isocalendar()[$small] ; $span.days ; $span.seconds ; $span.microseconds
        $span // $span
    """,
    "float": "$span.total_seconds() ; $moment.timestamp() ; $span / $span",
    "bool": """
        $day $compare $day ; $moment $compare $moment ; $span $compare $span ; bool($span)
        not $day
        $day == $moment ; $day in {$day, LEAP} ; $moment $compare datetime(2000, 1, 1)
    """,
    "str": """
        $day.isoformat() ; $moment.isoformat() ; str($day) ; str($moment) ; str($span) ; f"{$$day}"
        $moment.strftime("%Y-%m-%d %H:%M:%S.%f") ; $day.strftime("%y%j %%") ; f"{$$moment:%H:%M}"
    """,
    "day": """
        $day + $span ; $day - $span ; $span + $day ; $moment.date() ; date($int, $small, $small)
        date(2023, $int % 13, $int % 32) ; $day.replace(day=$int % 32) ; $day.replace(year=2023)
        date.fromordinal($int) ; max($day, $day) ; date.fromisoformat($str)
        date.fromisoformat(str($day))
        sorted([$day, $day])[0]
    """,
    "moment": """
        $moment + $span ; $moment - $span ; $moment.replace(hour=$int % 25, minute=0, microsecond=0)
        $moment.replace(month=$small) ; datetime.fromtimestamp($int, timezone.utc)
        min($moment, $moment)
        datetime.fromtimestamp($float, tz=timezone.utc) ; $moment.astimezone(timezone.utc)
        datetime($day.year, $day.month, 1, $small, tzinfo=timezone.utc)
        $moment.replace(tzinfo=None)
    """,
    "span": """
        $day - $day ; $moment - $moment ; $span + $span ; $span - $span ; -$span ; abs($span)
        $span * $int
        $small * $span ; $span // $int ; $span % $span ; $span / $int ; $span * $float
        timedelta($small)
        timedelta(seconds=$int) ; timedelta(hours=$small, minutes=$int) ; timedelta(days=$float)
        timedelta(weeks=$small, milliseconds=$int) ; timedelta(seconds=$number)
    """,
}


def templates(text):
    return [part.strip() for line in text.strip().splitlines() for part in line.split(" ; ")]


def by_type(family):
    return {type: templates(text) for type, text in family.items()}


LEAVES, EXPRESSIONS = by_type(_LEAVES), by_type(_EXPRESSIONS)
FAMILIES = {"patterns": by_type(_PATTERNS), "times": by_type(_TIMES)}
STATEMENTS, COMPOUND = templates(_STATEMENTS), _COMPOUND
