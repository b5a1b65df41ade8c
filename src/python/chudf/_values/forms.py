"""What the C converters are told about the Python side of a value."""

from __future__ import annotations

from _chudf import FORM_KINDS, Type, parse_type, quote_identifier

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any, Callable


class Form:
    """One node of a tree that mirrors a type. None stands for the default form at every depth.

    kind       applies to                 the function gets
    plain      any type                   the default
    bytes      String                     bytes
    text       FixedString, JSON          str
    utf8       String                     str, and may return nothing else
    number     dates, times, Enum         the stored integer
    enum       Enum                       target[index of the label]
    tuple      Array, Tuple               a tuple
    buffer     Array of a fixed width     target(a bytearray of the elements)
    columns    Array                      a list of whole columns; see values/batch/columns.c
    record     Tuple                      target(*elements), the last len(names) as keywords
    pairs      Map                        a list of (key, value)
    lazy       Array, Map                 target[0], a yql container; target[1] labels its type
    tagged     Variant, Dynamic, JSON     chudf.Tagged values

    `children` has a form for each child of the type, or is empty. `after` is applied to each
    decoded value, and `before` to each value that is about to be encoded, unless its class is
    one of `as_is`.
    """

    __slots__ = ("after", "as_is", "before", "children", "code", "kind", "names", "target")

    def __init__(
        self,
        kind: str = "plain",
        children: Sequence[Form | None] = (),
        *,
        target: Any = None,
        names: Sequence[str] = (),
        after: Callable[[Any], Any] | None = None,
        before: Callable[[Any], Any] | None = None,
        as_is: tuple[type, ...] = (),
    ) -> None:
        self.kind = kind
        self.code = FORM_KINDS[kind]
        self.children = tuple(children)
        self.target = target
        self.names = tuple(names)
        self.after = after
        self.before = before
        self.as_is = as_is


class Binding:
    """An argument, a result or a parameter: its name and type in SQL, bound to its Python form.

    For a whole column, `container` is list, numpy, masked, arrow, pandas or polars, and `form` is
    that of one row.
    """

    __slots__ = ("container", "form", "is_in_frame", "name", "type")

    def __init__(
        self, name: str, type: Type, form: Form | None = None, container: str = "list"
    ) -> None:
        self.name = name
        self.type = type
        self.form = form
        self.container = container
        self.is_in_frame = False


def row_type(columns: list[Binding], named: bool) -> Type:
    fields = (f"{quote_identifier(c.name) if named else ''} {c.type.name}" for c in columns)
    return parse_type(f"Tuple({', '.join(fields)})")


def elements(row: Type) -> list[tuple[str | None, Type]]:
    """The names, where it has any, and the types in a Tuple."""
    return list(zip(row.names or [None] * len(row.children), row.children))
