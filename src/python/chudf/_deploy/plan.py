"""What a command would do to the functions, and what of that would harm a table."""

from __future__ import annotations

import shlex
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import NamedTuple

from chudf._deploy import definitions
from chudf._deploy.definitions import Callee
from chudf._deploy.release import Release
from chudf._deploy.tables import Use
from chudf._function.definition import GROUP_SUFFIX

# Parts keep what these computed, and queries trust that to equal what the function gives now.
_STORED = (
    definitions.PARTITION_KEY,
    definitions.SORTING_KEY,
    definitions.SKIP_INDEX,
    definitions.PROJECTION,
)
_MOST_NAMED = 10

Uses = Mapping[Callee, Collection[Use]]


class Served(NamedTuple):
    """Where a function comes from."""

    file: str
    descriptor: bytes | None
    release: Release | None  # None if its folder is missing or damaged.


def sql_name(callee: Callee) -> str:
    return callee.name.removesuffix(GROUP_SUFFIX)


def callees_of(release: Release, script: str) -> list[Callee]:
    return [Callee(f.name, script if f.is_table else "") for f in release.functions]


def uses_of(callee: Callee, uses: Uses, parts: Collection[str] | None = None) -> list[Use]:
    """An aggregate is used under its own name too, where its SQL function is not known."""
    found = {*uses.get(callee, ()), *uses.get(callee._replace(name=sql_name(callee)), ())}
    return sorted(use for use in found if parts is None or use.part in parts)


def named(uses: Iterable[Use]) -> str:
    places = [
        use.table if use.part == definitions.OTHER else f"the {use.part} of {use.table}"
        for use in uses
    ]
    more = [f"{len(places) - _MOST_NAMED} more"] if len(places) > _MOST_NAMED else []
    return ", ".join([*places[:_MOST_NAMED], *more])


def _difference(old: Served, new: Served) -> str:
    """Empty if they compute the same. Neither chudf's version nor the kernels count."""
    if not old.release or not new.release:
        return "" if old.descriptor == new.descriptor else "code"
    if old.release.code_sum != new.release.code_sum:
        return "code"
    differing = {name for name, _ in old.release.packages.items() ^ new.release.packages.items()}
    return f"packages ({', '.join(sorted(differing)[:_MOST_NAMED])})" if differing else ""


class Plan:
    def __init__(self, before: Mapping[Callee, Served], after: Mapping[Callee, Served]) -> None:
        self._before = before
        self.added = [callee for callee in after if callee not in before]
        self.removed = [callee for callee in before if callee not in after]
        differences = {c: _difference(before[c], after[c]) for c in after if c in before}
        self.changed = {callee: what for callee, what in differences.items() if what}

    def lines(self) -> list[str]:
        return [
            *(f"would add {sql_name(callee)}" for callee in self.added),
            *(f"would change the {what} of {sql_name(c)}" for c, what in self.changed.items()),
            *(f"would remove {sql_name(callee)}" for callee in self.removed),
        ] or ["no function would be added, changed or removed"]

    def _objections(self, uses: Uses, is_install: bool) -> Iterator[tuple[Callee, str]]:
        added = set(map(sql_name, self.added))
        for callee in self.removed:
            name, file = sql_name(callee), self._before[callee].file
            if found := uses_of(callee, uses):
                yield callee, f"{name} would be removed, but is used by {named(found)}"
            elif is_install and name not in added:
                yield callee, f"{name} would be removed, as the new {file} does not define it"
        for callee, what in self.changed.items():
            if found := uses_of(callee, uses, _STORED):
                problem = f"the {what} of {sql_name(callee)} would change"
                yield callee, f"{problem}, but its old results are stored in {named(found)}"

    def refusal(self, uses: Uses, forced: Collection[str], is_install: bool) -> str:
        """One line, or none if all is safe or forced."""
        objections = [
            (sql_name(callee), text)
            for callee, text in self._objections(uses, is_install)
            if callee.name not in forced and sql_name(callee) not in forced
        ]
        if not objections:
            return ""
        options = " ".join(f"--force {shlex.quote(name)}" for name, _ in objections)
        problems = "; ".join(text for _, text in objections)
        return f"{problems}. Nothing was changed; to go ahead, add {options}"
