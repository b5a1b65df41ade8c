"""Where in the source something happens, and the ways in which compiling it can end."""

from __future__ import annotations

from typing import NamedTuple


class Place(NamedTuple):
    path: str
    line: int


class Site(NamedTuple):
    """A place at which rows may hand back, and what the user is told about it."""

    place: Place | None  # The user's own line. In a library's routine, only the caller knows it.
    inner: Place | None = None  # The line in the library, if it is in one.
    reason: str = ""

    def under(self, caller: Site) -> Site:
        return self if self.place else Site(caller.place, self.inner or caller.inner, self.reason)


class Interpreted(Exception):
    """The function as a whole does not compile."""

    def __init__(self, place: Place, reason: str) -> None:
        super().__init__(reason)
        self.place = place
        self.reason = reason


class Unsupported(Exception):
    """The code cannot be compiled from here on, so the rows that get here hand back."""


class Raises(Unsupported):
    """CPython would raise here, as for None + 1, so there is nothing for the user to rewrite."""
