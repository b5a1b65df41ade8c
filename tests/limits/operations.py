"""A function for each compiled operation that loops. operation_times.py times them both ways.

The name of a parameter chooses its value there, and each has the size `n`. An operation that passes
over its whole operand runs a few times. One that should take constant time runs `n` times.
"""

import bisect
import heapq
import itertools
import math
import re
import statistics
from collections import Counter, defaultdict, deque

from chudf import udf

WORD, TOKEN = re.compile(r"\w+"), re.compile(r"\w+|\W")
UNTRANSLATED = re.compile(r"(<)?\w+(?(1)>)|\W")
VOWELS = str.maketrans("aei", "AEI", "o")


def again(operation):
    return sum(operation() for _ in range(4))


# Text


@udf
def index_from_both_ends(wide: str) -> int:
    return sum(wide[i] == wide[-1 - i] for i in range(len(wide)))


@udf
def index_at_random(wide: str, xs: list[int]) -> int:
    return sum(wide[x % len(wide)] == "é" for x in xs)


@udf
def index_two_texts(wide: str) -> int:
    other = wide.upper()
    return sum(wide[i] == other[i] for i in range(len(wide)))


@udf
def slice_windows(wide: str) -> int:
    return sum(len(wide[i : i + 5]) for i in range(len(wide)))


@udf
def consume_from_the_front(wide: str) -> int:
    steps = 0
    while wide:
        wide, steps = wide[50:], steps + 1
    return steps


@udf
def walk_backwards(wide: str) -> int:
    return sum(c == "é" for c in reversed(wide))


@udf
def reverse_text(text: str) -> int:
    return again(lambda: len(text[::-1]))


@udf
def reverse_wide_text(wide: str) -> int:
    return again(lambda: len(wide[::-1]))


@udf
def stride_text(text: str) -> int:
    return again(lambda: len(text[::3]))


@udf
def stride_wide_text(wide: str) -> int:
    return again(lambda: len(wide[::3]) + len(wide[::50]))


@udf
def append_pieces(n: int) -> int:
    out = ""
    for i in range(n):
        out += str(i) + ","
    return len(out)


@udf
def append_wide_characters(wide: str) -> int:
    out = ""
    for c in wide:
        out += c
    return len(out)


@udf
def append_to_two_texts(words: list[str]) -> int:
    a = b = ""
    for word in words:
        a += word
        b += word.upper()
    return len(a + b)


@udf
def append_to_many_texts(words: list[str]) -> int:
    texts = [""] * 100
    for i, word in enumerate(words):
        texts[i % 100] += word
    return len(texts[0])


@udf
def prepend_characters(text: str) -> int:
    out = ""
    for c in text:
        out = c + out
    return len(out)


@udf
def format_around_a_text(text: str) -> int:
    out = ""
    for c in text[::4]:
        out = f"({out}{c}"
    return len(out)


@udf
def append_bytes(words: list[str]) -> int:
    out = b""
    for word in words[::10]:
        out += word.encode()
    return len(out)


@udf
def repeat_text(n: int) -> int:
    return again(lambda: len("ab" * n))


@udf
def pad_text(n: int) -> int:
    return again(lambda: len("a".center(n)) + len("7".zfill(n)))


@udf
def join_words(words: list[str]) -> int:
    return again(lambda: len(",".join(words)))


@udf
def join_characters(wide: str) -> int:
    return again(lambda: len("".join([c for c in wide if c != " "])))


@udf
def find_absent(text: str) -> int:
    return again(lambda: text.find("e!") + text.rfind("e!"))


@udf
def find_among_near_misses(n: int) -> int:
    text = "a" * n
    return again(lambda: text.find("aab") + text.rfind("baa"))


@udf
def find_each(wide: str) -> int:
    at = count = 0
    while at := wide.find(" ", at) + 1:
        count += 1
    return count


@udf
def find_each_backwards(wide: str) -> int:
    at, count = len(wide), 0
    while (at := wide.rfind(" ", 0, at)) > 0:
        count += 1
    return count


@udf
def test_affixes(wide: str) -> int:
    return sum(wide.startswith("é", i) + wide.endswith("a", 0, i) for i in range(len(wide)))


@udf
def count_in_text(text: str) -> int:
    return again(lambda: text.count("e") + text.count("ea"))


@udf
def replace_a_character(text: str) -> int:
    return again(lambda: len(text.replace(" ", "_")))


@udf
def replace_with_more(text: str) -> int:
    return again(lambda: len(text.replace(" ", ", ")))


@udf
def replace_with_nothing(wide: str) -> int:
    return again(lambda: len(wide.replace("é", "")))


@udf
def split_words(text: str, wide: str) -> int:
    return again(lambda: len(text.split()) + len(wide.split()))


@udf
def split_at_a_separator(wide: str) -> int:
    return again(lambda: len(wide.split(" ")) + len(wide.rsplit(" ")))


@udf
def split_lines(text: str) -> int:
    lines = text.replace(" ", "\n")
    return again(lambda: len(lines.splitlines()))


@udf
def partition_off_words(wide: str) -> int:
    count = 0
    while wide:
        wide, count = wide.partition(" ")[2], count + 1
    return count


@udf
def split_off_words(wide: str) -> int:
    count = 0
    while " " in wide:
        wide, count = wide.split(" ", 1)[1], count + 1
    return count


@udf
def strip_nothing(wide: str, n: int) -> int:
    wide = f"<{wide}>"
    return sum(len(wide.strip()) + len(wide.removeprefix("x")) for _ in range(n))


@udf
def strip_everything(n: int) -> int:
    spaces = " " * n
    return again(lambda: len(spaces.strip()) + len(spaces.rstrip("abcdefghijkl ")))


@udf
def change_case(text: str) -> int:
    return again(lambda: len(text.upper()) + len(text.lower()))


@udf
def change_wide_case(wide: str) -> int:
    return again(lambda: len(wide.upper()) + len(wide.title()))


@udf
def test_classes(text: str, wide: str) -> int:
    a, b = text.replace(" ", ""), wide.replace(" ", "")
    return again(lambda: a.isalpha() + a.islower() + b.isalpha() + b.islower())


@udf
def translate_text(text: str) -> int:
    return again(lambda: len(text.translate(VOWELS)))


@udf
def translate_wide_text(wide: str) -> int:
    return again(lambda: len(wide.translate(VOWELS)))


@udf
def encode_and_decode(wide: str) -> int:
    return again(lambda: len(wide.encode().decode()))


@udf
def compare_texts(text: str) -> int:
    other = text[:-1] + "!"
    return again(lambda: (text == other) + (text < other))


@udf
def look_up_a_long_key(text: str, n: int) -> int:
    table = {text: 1}
    return sum(table[text] for _ in range(n))


@udf
def represent_a_list(xs: list[int]) -> int:
    return again(lambda: len(str(xs)))


@udf
def format_numbers(floats: list[float]) -> int:
    return sum(len(f"{x:.2f} {x}") for x in floats)


@udf
def parse_numbers(xs: list[int]) -> int:
    return sum(int(str(x)) + int(float(str(x))) for x in xs)


@udf
def write_hex(data: bytes) -> int:
    return again(lambda: len(data.hex()))


# Bytearrays


@udf
def copy_a_bytearray(data: bytes) -> int:
    return again(lambda: len(bytes(bytearray(data))) + len(bytearray(len(data))))


@udf
def extend_a_bytearray(words: list[str]) -> int:
    out = bytearray()
    for word in words:
        out += word.encode()
    return len(out)


@udf
def search_a_bytearray(data: bytes, n: int) -> int:
    items = bytearray(data)
    return sum(data[0] in items for _ in range(n))


@udf
def compare_bytearrays(data: bytes) -> int:
    items = bytearray(data)
    return again(lambda: items == data)


@udf
def reverse_a_bytearray(data: bytes) -> int:
    items = bytearray(data)
    return again(lambda: len(items[::-1]))


# Lists and tuples


@udf
def copy_lists(xs: list[int]) -> int:
    return again(lambda: len(xs[1:]) + len(xs + xs) + len(xs[::2]) + len([0] * len(xs)))


@udf
def copy_lists_of_text(words: list[str]) -> int:
    return again(lambda: len(words[1:]) + len(words[::-1]))


@udf
def reverse_in_place(xs: list[int], words: list[str]) -> int:
    for _ in range(4):
        xs.reverse()
        words.reverse()
    return xs[0] + len(words[0])


@udf
def insert_at_the_front(xs: list[int]) -> int:
    out = []
    for x in xs[::4]:
        out.insert(0, x)
    return len(out)


@udf
def pop_from_the_front(xs: list[int]) -> int:
    return sum(xs.pop(0) for _ in range(len(xs) // 4))


@udf
def pop_from_the_middle(xs: list[int]) -> int:
    return sum(xs.pop(len(xs) // 2) for _ in range(1000))


@udf
def pop_text_from_the_middle(words: list[str]) -> int:
    return sum(len(words.pop(len(words) // 2)) for _ in range(1000))


@udf
def assign_to_slices(xs: list[int]) -> int:
    for i in range(len(xs) - 2):
        xs[i : i + 2] = [i, i]
    return xs[0]


@udf
def extend_in_steps(xs: list[int]) -> int:
    out = []
    for x in xs:
        out += [x, x]
    return len(out)


@udf
def search_lists(xs: list[int], words: list[str]) -> int:
    return again(lambda: (-1 in xs) + ("!" in words) + xs.count(5) + words.index(words[-1]))


@udf
def index_from_a_position(xs: list[int]) -> int:
    return sum(xs.index(x, i) for i, x in enumerate(xs))


@udf
def remove_from_the_front(xs: list[int]) -> int:
    for x in xs[: len(xs) // 4]:
        xs.remove(x)
    return len(xs)


@udf
def compare_lists(xs: list[int]) -> int:
    other = list(xs)
    return again(lambda: (xs == other) + (xs < other))


@udf
def count_one_row(xs: list[int]) -> int:
    return ([xs] * len(xs)).count(xs)


@udf
def tuple_of_a_tuple(xs: list[int]) -> int:
    items = tuple(xs)
    return sum(len(tuple(items)) for _ in xs)


@udf
def hash_a_tuple(xs: list[int]) -> int:
    items = tuple(xs)
    return again(lambda: len({items}))


@udf
def sort_at_random(xs: list[int], floats: list[float], words: list[str]) -> int:
    return sorted(xs)[0] + int(sorted(floats)[0]) + len(sorted(words)[0])


@udf
def sort_what_is_sorted(n: int) -> int:
    rising, falling = list(range(n)), list(range(n, 0, -1))
    return again(lambda: sorted(rising)[0] + sorted(falling)[0])


@udf
def sort_after_each_append(n: int) -> int:
    items = list(range(n))
    for i in range(50):
        items.append(i)
        items.sort()
    return items[9]


@udf
def sort_by_a_key(words: list[str]) -> int:
    return len(sorted(words, key=lambda word: (len(word), word), reverse=True)[0])


@udf
def reduce_lists(xs: list[int], floats: list[float]) -> int:
    return again(lambda: sum(xs) + max(xs) + int(min(floats) + math.fsum(floats)) + all(xs))


@udf
def take_the_median(xs: list[int]) -> int:
    return int(statistics.median(xs))


@udf
def select_a_few(xs: list[int]) -> int:
    return again(lambda: heapq.nsmallest(5, xs)[0] + heapq.nlargest(1, xs)[0])


@udf
def use_a_heap(xs: list[int]) -> int:
    heapq.heapify(xs)
    return sum(heapq.heappushpop(xs, i) + heapq.heappop(xs) for i in range(len(xs)))


@udf
def insert_in_order(xs: list[int]) -> int:
    out = []
    for x in xs[::4]:
        bisect.insort(out, x)
    return sum(bisect.bisect(out, x) for x in xs)


@udf
def group_and_chain(xs: list[int]) -> int:
    groups = sum(key for key, _ in itertools.groupby(xs))
    return groups + max(itertools.chain(xs, itertools.accumulate(xs)))


@udf
def make_small_lists(words: list[str]) -> int:
    return sum(len(word.split("e")) + len(list(word)) for word in words)


# Deques


@udf
def append_left(xs: list[int]) -> int:
    items = deque()
    for x in xs:
        items.appendleft(x)
    return items[0]


@udf
def append_at_both_ends(xs: list[int]) -> int:
    items = deque(maxlen=len(xs) // 2)
    for x in xs:
        items.appendleft(x)
        items.append(x)
    return items[0]


@udf
def use_a_queue(xs: list[int]) -> int:
    items = deque(xs)
    for _ in xs:
        items.append(items.popleft())
    return items[0]


@udf
def rotate_by_a_step(xs: list[int]) -> int:
    items = deque(xs)
    for x in xs:
        items.rotate(1 if x % 3 else -1)
    return items[0]


@udf
def rotate_far(xs: list[int]) -> int:
    items = deque(xs)
    for _ in range(20):
        items.rotate(len(xs) // 3)
    return items[0]


@udf
def delete_near_the_ends(xs: list[int]) -> int:
    items = deque(xs)
    while len(items) > 4:
        del items[1], items[-2]
    return items[0]


# Dicts and sets


@udf
def keep_ten_keys(n: int) -> int:
    seen = {}
    for i in range(n):
        seen[i] = i
        if len(seen) > 10:
            del seen[next(iter(seen))]
    return len(seen)


@udf
def empty_from_the_front(n: int) -> int:
    seen = dict.fromkeys(range(n // 4))
    while seen:
        del seen[next(iter(seen))]
    return len(seen)


@udf
def add_and_discard(n: int) -> int:
    seen, total = {-1}, 0
    for i in range(n):
        seen.add(i)
        total += sum(seen.copy())
        seen.discard(i)
    return total


@udf
def clear_often(xs: list[int]) -> int:
    seen = set()
    for x in xs:
        seen.clear()
        seen.add(x)
    return len(seen)


@udf
def make_small_sets(xs: list[int]) -> int:
    return sum(len({x, x % 7}) + len({x: 1}) for x in xs)


@udf
def hash_high_bits(n: int) -> int:
    return len({i << 64 for i in range(n)}) + len({i << 32 for i in range(n)})


@udf
def hash_floats_and_pairs(n: int) -> int:
    return len({i / 8 for i in range(n)}) + len({(i % 300, i // 300) for i in range(n)})


@udf
def group_by_key(words: list[str]) -> int:
    groups = defaultdict(list)
    for word in words:
        groups[word].append(1)
    return len(groups)


@udf
def copy_and_merge(xs: list[int]) -> int:
    table = dict.fromkeys(xs, 1)
    return again(lambda: len(table.copy()) + len(dict(table)) + len(table | table))


@udf
def compare_dicts(xs: list[int]) -> int:
    a, b = dict.fromkeys(xs, 1), dict.fromkeys(xs, 1)
    return again(lambda: a == b)


@udf
def count_words(words: list[str]) -> int:
    counts = Counter(words)
    return again(lambda: counts.most_common(3)[0][1] + len(counts + counts) + len(counts - counts))


@udf
def meet_a_small_set(words: list[str]) -> int:
    many = set(words)
    return sum(len(many & {word}) + len({word} & many) + len({word} - many) for word in words)


@udf
def test_a_small_set(words: list[str]) -> int:
    many = set(words)
    return sum(
        many.isdisjoint({word}) + {word}.isdisjoint(many) + (many >= {word}) for word in words
    )


@udf
def meet_a_view(words: list[str]) -> int:
    table = dict.fromkeys(words)
    return sum(len(table.keys() & {word}) + ({word} <= table.keys()) for word in words)


@udf
def change_a_small_set(words: list[str]) -> int:
    many, total = set(words), 0
    for word in words:
        few = {word, "!"}
        few &= many
        few |= {"?"}
        total += len(few.difference(many))
    return total


@udf
def stop_at_a_stranger(xs: list[int]) -> int:
    few = {-1}
    return sum(few.issuperset(xs) for _ in range(100))


@udf
def stop_at_the_first_member(xs: list[int]) -> int:
    many = set(xs)
    return sum(any(x >= 0 for x in many) for _ in xs)


@udf
def combine_large_sets(xs: list[int]) -> int:
    a, b = set(xs), set(xs[::2])
    return again(lambda: len(a | b) + len(a & b) + len(a - b) + len(a ^ b) + (b < a))


@udf
def copy_large_sets(xs: list[int]) -> int:
    many = set(xs)
    return again(lambda: len(set(many)) + len(many - {1}) + len(many | {1}))


@udf
def freeze_what_is_frozen(xs: list[int]) -> int:
    many = frozenset(xs)
    return sum(len(frozenset(many)) for _ in xs)


# Patterns


@udf
def find_all_words(text: str, wide: str) -> int:
    return again(lambda: len(WORD.findall(text)) + len(WORD.findall(wide)))


@udf
def search_for_a_literal(text: str) -> int:
    return again(lambda: re.search("e!", text) is None)


@udf
def search_wide_text(wide: str) -> int:
    return again(lambda: re.search(r"\d", wide) is None)


@udf
def search_from_the_start(text: str) -> int:
    return sum(re.search(r"^\d", text) is None for _ in range(1000))


@udf
def substitute(text: str) -> int:
    return again(lambda: len(re.sub(r"\s+", "-", text)) + len(WORD.sub(r"<\g<0>>", text)))


@udf
def split_by_a_pattern(wide: str) -> int:
    return again(lambda: len(re.split(r"\s", wide)))


@udf
def take_the_first_match(text: str, n: int) -> int:
    return sum(next(WORD.finditer(text)).end() for _ in range(n))


@udf
def tokenize_by_position(wide: str) -> int:
    at = count = 0
    while m := TOKEN.match(wide, at, at + 20):
        at, count = m.end(), count + 1
    return count


@udf
def tokenize_by_slicing(wide: str) -> int:
    count = 0
    while m := TOKEN.match(wide):
        wide, count = wide[m.end() :], count + 1
    return count


@udf
def find_all_by_cpython(text: str) -> int:
    return again(lambda: len(UNTRANSLATED.findall(text)))


@udf
def tokenize_by_cpython(wide: str) -> int:
    at = count = 0
    while m := UNTRANSLATED.match(wide, at):
        at, count = m.end(), count + 1
    return count
