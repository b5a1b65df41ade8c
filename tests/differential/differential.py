"""Runs seeded random types through every format and mode. `make differential` starts it."""

import argparse
import random
import re
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from engine import Engine, EngineError
from random_types import Generator
from routes import FORMATS, MODES, SETTINGS, TEXT_FORMATS, Failure, Group, random_column

# The contract's refusals of a value that the default Python form cannot hold.
STATED_REFUSAL = re.compile(r"two keys of this Map are equal, and a dict would lose one; hint it")
AMBIGUOUS_TIME = re.compile(r"the clocks of \S+ show that time twice")
NOT_IN_ARROW = re.compile(r"Int128|Int256|Variant|Dynamic|Geometry")


def takes(mode, column):
    if mode != "arrow":
        return True
    is_utf8 = not column.type.has("string", "json") or "\\udc" not in ascii(column.nodes)
    return is_utf8 and not any(NOT_IN_ARROW.search(type.name) for type in column.type.walk())


def is_doubtful_in(format, column):
    keys = [type.children[0] for type in column.type.walk() if type.kind == "map"]
    odd_keys = any(key.children or key.kind in ("bool", "json") for key in keys)
    not_finite = re.search(r"'-?(nan|inf)'", repr(column.nodes))
    if format == "TabSeparatedRaw" and re.search(r"\\[tn]", repr(column.nodes)):
        return True
    return column.type.has("variant", "dynamic") or (
        format.startswith("JSON") and (odd_keys or not_finite)
    )


def has_untyped_object(type):
    """In JSON text, a Map or named Tuple cannot be told from a JSON member beside it."""
    holders = [
        t for t in type.walk() if t.kind == "dynamic" or (t.kind == "variant" and t.has("json"))
    ]
    inside = [part for holder in holders for part in holder.walk()]
    return any(part.kind == "map" or (part.kind == "tuple" and part.names) for part in inside)


def has_tuple_member(type):
    """CSV gives such a Tuple's elements a field each, so one of one element loses its brackets."""
    if type.kind in ("variant", "dynamic"):
        return any(member.kind == "tuple" for member in type.children)
    return type.kind in ("tuple", "nullable", "wrapper") and any(
        map(has_tuple_member, type.children)
    )


def has_empty_dynamic_key(column):
    """An Array key comes back as a Tuple, and the engine reads an empty one in text as a String."""
    return column.type.has("dynamic") and "'keys': []" in repr(column.nodes)


class Run:
    def __init__(self, engine, formats=FORMATS, modes=tuple(MODES)):
        self.engine, self.formats, self.modes = engine, formats, modes
        self.counts = Counter()
        self.failures = []
        self.engine.query(f"SET {SETTINGS}")

    def where_engine_can(self, columns, action):
        """The columns that `action` keeps, without those that make the engine fail."""
        try:
            return action(Group(self.engine, columns)) if columns else []
        except EngineError as error:
            if len(columns) == 1:
                return []
            named = re.search(r"\b(c\d+)\b", str(error))
            suspects = [c for c in columns if named and c.name == named[1]]
            first = suspects or columns[: len(columns) // 2]
            parts = first, [column for column in columns if column not in first]
        kept = {column for part in parts for column in self.where_engine_can(part, action)}
        return [column for column in columns if column in kept]

    def columns(self, seed, numbers, depth):
        def usable(group):
            group.learn_values()
            rows = group.read(
                group.export("RowBinary"), "RowBinary", f"row UInt8, {group.structure}"
            )
            return [c for i, c in enumerate(group.columns, 1) if c.nodes == [r[i] for r in rows]]

        columns = []
        for number in numbers:
            generator = random.Random(f"{seed}/{number}")
            type = Generator(generator).type(generator.randint(0, depth))
            try:
                columns.append(random_column(self.engine, f"c{number}", type, number + seed))
            except EngineError:
                continue
        return self.where_engine_can(columns, usable)

    def carried_by(self, format, columns):
        """The doubtful columns are tried alone, which costs less than splitting a large group."""
        if format.startswith("JSON"):
            columns = [column for column in columns if not has_untyped_object(column.type)]
        if format == "TabSeparatedRaw":  # It writes this text and NULL alike.
            columns = [column for column in columns if "\\N" not in column.nodes]
        if format.startswith("CSV"):
            columns = [column for column in columns if not has_tuple_member(column.type)]
        columns = [column for column in columns if not has_empty_dynamic_key(column)]
        doubtful = [[column] for column in columns if is_doubtful_in(format, column)]
        parts = [[column for column in columns if [column] not in doubtful], *doubtful]
        kept = [self.where_engine_can(part, lambda g: g.carried_by(format)) for part in parts]
        return [column for part in kept for column in part]

    def culprits(self, group, format, mode):
        """The columns that fail, each with its failure. Only a failed group is split."""
        try:
            group.travel(format, mode)
            return {}
        except Failure as failure:
            columns = group.columns
            if len(columns) == 1:
                return {columns[0]: failure}
            named = re.search(r"\b(c\d+)\b", str(failure))
            first = [c for c in columns if named and c.name == named[1]]
            if first:
                found = {first[0]: failure}
                rest = [column for column in columns if column not in found]
                return {**found, **self.culprits(Group(self.engine, rest), format, mode)}
            half = len(columns) // 2
            found = {}
            for part in columns[:half], columns[half:]:
                found.update(self.culprits(Group(self.engine, part), format, mode))
            return found or {columns[0]: Failure(f"only in its group: {failure}")}

    def check(self, columns):
        self.counts["types"] += len(columns)
        failed, refused, ambiguous = set(), set(), set()
        for format in self.formats:
            carried, groups = columns, {}
            if format in TEXT_FORMATS:
                carried = self.carried_by(format, [c for c in columns if c not in ambiguous])
                self.counts[f"types that {format} carries"] += len(carried)
            for mode in self.modes:
                left_out = failed | ambiguous | (set() if mode == "hinted" else refused)
                chosen = tuple(c for c in carried if c not in left_out and takes(mode, c))
                if not chosen:
                    continue
                if chosen not in groups:
                    groups[chosen] = Group(self.engine, chosen)
                group = groups[chosen]
                self.counts["trips of a type through a format and mode"] += len(chosen)
                for column, failure in self.culprits(group, format, mode).items():
                    if STATED_REFUSAL.search(str(failure)):
                        refused.add(column)
                        continue
                    if format in TEXT_FORMATS and AMBIGUOUS_TIME.search(str(failure)):
                        ambiguous.add(column)
                        continue
                    failed.add(column)
                    self.failures.append(
                        f"{column.name} {column.type.name}\n  {format}, {mode}: {failure!s:.1200}"
                    )
                    print(self.failures[-1].encode(errors="backslashreplace").decode(), flush=True)
        self.counts["types refused with a hint, and passed with it"] += len(refused - failed)
        self.counts["types refused in text for a time that occurs twice"] += len(ambiguous)

    def run(self, seed, count, first=0, depth=4, group=500):
        """Until `count` types are checked. One that the engine cannot make does not count."""
        while self.counts["types"] < count:
            columns = []
            while missing := min(group, count - self.counts["types"]) - len(columns):
                made = self.columns(seed, range(first, first + missing), depth)
                self.counts["other types, which the engine could not make"] += missing - len(made)
                first += missing
                columns += made
            self.check(columns)
            print(self.counts["types"], "types checked", file=sys.stderr)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=10000)
    parser.add_argument("--first", type=int, default=0, help="start at the type named cFIRST")
    parser.add_argument("--depth", type=int, default=4)
    parser.add_argument("--group", type=int, default=500, help="types for each start of a worker")
    parser.add_argument("--formats", nargs="+", choices=FORMATS, default=FORMATS)
    parser.add_argument("--modes", nargs="+", choices=MODES, default=list(MODES))
    options = parser.parse_args()
    start = time.monotonic()
    with tempfile.TemporaryDirectory() as folder:
        run = Run(Engine(Path(folder)), options.formats, options.modes)
        try:
            run.run(options.seed, options.count, options.first, options.depth, options.group)
        finally:
            run.engine.close()
    for what, count in run.counts.items():
        print(f"{count:9,} {what}")
    print(f"{len(run.failures):9,} failures in {time.monotonic() - start:.0f} s")
    return 1 if run.failures else 0


if __name__ == "__main__":
    sys.exit(main())
