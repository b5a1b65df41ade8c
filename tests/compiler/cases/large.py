"""Texts and containers large enough for the runtime to index, compact or leave room around."""

import heapq
from collections import Counter, deque
from datetime import datetime, timezone

from case import case

SIZES = (0, 1, 7, 33, 300, 1500)
WORDS = {f"w{i}" for i in range(50)}


def draws(n, bound):
    state = n
    for _ in range(n % 2000):
        state = (state * 1103515245 + 12345) % 2**31
        yield (state >> 8) % bound


@case(*SIZES)
def indexes_texts_beyond_ascii(n: int) -> str:
    text = "".join(["aé中😀"[i] for i in draws(n, 4)])
    other, out = text[len(text) // 3 :], ""
    for i in draws(n, max(len(other), 1)):
        out += text[-1 - i] + other[i] + text[i : i + 40][-1:] + out[len(out) // 2 :][:1]
    return out + text[::-1] + text[5::3] + text[-2::-17] + text[::40] + text[1:-1].strip("aé")


@case(*SIZES)
def adds_to_both_ends_of_texts(n: int) -> list[str]:
    texts, kept = ["", "é", "x" * 200], []
    for step, i in enumerate(draws(n, 18)):
        text = texts[i % 3]
        if step % 97 == 0:
            kept += [text, text + "?", "¿" + text]
        if i < 6:
            texts[i % 3] = text + str(step)
        elif i < 12:
            texts[i % 3] = "é" + text
        else:
            texts[i % 3] = f"({text[i % 2 :]}){step}"
    return [*texts, *kept, str(len(dict.fromkeys(kept + kept, 0)))]


@case(*SIZES)
def searches_and_replaces(n: int) -> tuple[list[str], list[int]]:
    text = "".join(["abé"[i] for i in draws(n, 3)])
    found = [text.rfind("aab"), text.rfind("ébba"), text.count("a"), text.rfind("ab", 0, n // 2)]
    return [text.replace("a", "c"), text.replace("a", "éé", 3), *text.rsplit("bb")], found


@case(*SIZES)
def translates(n: int) -> tuple[str, str]:
    text = "".join(["abc"[i] for i in draws(n, 3)])
    return text.translate(str.maketrans("a", "z", "c")), text.translate({97: "é", 98: "bb"})


@case(0, 0x1E00, 0xFB00, 0x10400, 0x1FF00)
def changes_case(first: int) -> list[str]:
    chars = [chr(code) for code in range(first, first + 1500)]
    return [f"A{c}".lower() + f"{c}é".upper() + f"{c}b"[::-1] for c in chars]


@case(*SIZES)
def a_dict_closes_its_gaps(n: int) -> list[tuple[int, int]]:
    seen, order = {i: 0 for i in range(n % 2000)}, []  # noqa: C420
    for step, key in enumerate(draws(n, 40)):
        seen[key] = step
        for _ in range(2 if len(seen) > 10 else 0):
            order.append((next(iter(seen)), len(seen.copy())))
            del seen[next(iter(seen))]
        if step == 1400:
            seen.clear()
    return order + list(seen.items())


@case(*SIZES)
def a_deque_changes_anywhere(n: int) -> list[int]:
    items, out = deque(range(n % 200), maxlen=n % 1000 + 1), []
    for step, i in enumerate(draws(n, 8)):
        if i < 3:
            items.appendleft(step)
        elif i < 5:
            items.append(step)
        elif i < 7:
            items.rotate(step * (i - 5) - step % 9)
        elif items:
            del items[step % len(items)]
        out += [items[0], items[-1]] if items else []
    return out + list(items)


@case(*SIZES)
def a_list_changes_anywhere(n: int) -> tuple[list[str], bytes, int]:
    items, data = ["end"], bytearray(b"ab")
    for step, i in enumerate(draws(n, 400)):
        items[i : i + step % 3] = [str(step)] * (step % 4)
        data.insert(i - 200, step % 256)
        data += b"xy"
        del data[i % len(data)]
    items.append("last")
    data.reverse()
    return items[::-1], bytes(data[::2]), items.index("last", -2) + (b"yx" in data)


@case(*SIZES)
def sorts_runs(n: int) -> list[list[tuple[int, int]]]:
    noise = list(enumerate(draws(n, 50)))
    rising = sorted(noise, key=lambda pair: pair[1])
    shapes = [rising[::-1], rising + noise[:9], noise[:9] + rising, [(x, -x) for x, _ in noise]]
    return [rising] + [sorted(shape, key=lambda pair: pair[1]) for shape in shapes]


@case(*SIZES)
def selects_a_few(n: int) -> tuple[list[list[tuple[int, int]]], list[int]]:
    pairs, found = list(enumerate(draws(n, 50))), []
    for count in (0, 1, 5, 40):
        found.append(heapq.nsmallest(count, pairs, key=lambda pair: pair[1]))
        found.append(heapq.nlargest(count, pairs, key=lambda pair: pair[1]))
        found.append(Counter(x for _, x in pairs).most_common(count))
    return found, heapq.nlargest(3, {x for _, x in pairs})


@case(*SIZES)
def sets_of_unequal_sizes(n: int) -> tuple[list[list[str]], list[bool]]:
    table = {f"w{i}": i for i in draws(n, 300)}
    words, rest = set(table), set(table)
    rest -= WORDS
    sets = [WORDS & words, table.keys() & WORDS, WORDS.difference(table), rest, words - WORDS]
    tests = [WORDS.isdisjoint(words), WORDS.issuperset(list(table)), table.keys() <= WORDS]
    return [sorted(each) for each in sets], tests


@case(1.0, others=[-0.0, 0.0])
def either_zero_may_be_kept(x: float) -> list[float]:
    return sorted({x: 1, 2.0: 1, 3.0: 1}.keys() & {0.0}) + sorted({0.0, 4.0} & {x: 1}.keys())


@case(*SIZES)
def wide_keys(n: int) -> tuple[int, bool]:
    keys = {i << 64 for i in range(-(n % 2000), 2)}
    return len(keys), 2.0**64 in keys and -1 not in keys and 0 in keys


@case(1, 4, 89)
def is_among_many_literals(n: int) -> tuple[bool, bool]:
    return n in [1, 2, 3, 5, 8, 13, 21, 34, 55, 89], n not in [*range(3), 4]


@case(
    [],
    others=[[datetime(2024, 1, 1, tzinfo=timezone.utc), datetime(2024, 1, 2, tzinfo=timezone.utc)]],
)
def spans_are_no_ints(ts: list[datetime]) -> list[int]:
    return [b - a for a, b in zip(ts, ts[1:])]
