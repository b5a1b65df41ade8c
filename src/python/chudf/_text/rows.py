"""One line of each format into the RowBinary values of its columns."""

from __future__ import annotations

from collections.abc import Iterable

from chudf._text.nodes import JSON, Mismatch, Node, parse_json, too_deep
from chudf._text.pack import Pack, field_packer, packer
from chudf._text.plain import PlainRows
from chudf._text.wire import without_null
from chudf._values.forms import Binding


def _pack_row(columns: list[Binding], packers: list[Pack], nodes: Iterable[Node]) -> list[bytes]:
    values: list[bytes] = []
    try:
        for pack, node in zip(packers, nodes):
            values.append(pack(node))
    except (Mismatch, RecursionError) as error:
        reason = error if isinstance(error, Mismatch) else too_deep()
        raise Mismatch(f"argument {columns[len(values)].name}: {reason}") from None
    return values


def _names(names: Iterable[str]) -> str:
    return ", ".join(names)[:200]


def _check_line_ends(line: str) -> None:
    if "\r" in line:
        raise Mismatch(
            "a carriage return stands inside a line; end lines with LF or CRLF, "
            "and write one in a value as \\r"
        )


class TabSeparatedRows:
    def __init__(self, columns: list[Binding]) -> None:
        self._columns = columns
        self._packers = [field_packer(column.type) for column in columns]
        self.plain: PlainRows | None = PlainRows([column.type for column in columns], None)
        first = without_null(columns[0].type) if columns else None
        self.starts_with_text = first is not None and (
            first.kind in ("string", "fixed_string", "variant", "dynamic")
            or any(not label.strip(" ") for label in first.labels)
        )
        self._blank_is_a_row = len(columns) == 1 and self.starts_with_text

    def is_blank(self, line: str) -> bool:
        return not self._blank_is_a_row and not line.strip(" " if self.starts_with_text else " \t")

    def pack(self, line: str) -> list[bytes]:
        _check_line_ends(line)
        fields = line.split("\t")
        names = [column.name for column in self._columns]
        if len(fields) != len(names):
            raise Mismatch(
                f"expected {len(names)} tab-separated field{'s' * (len(names) != 1)} "
                f"({_names(names)}), but the line has {len(fields)}"
            )
        try:
            return _pack_row(self._columns, self._packers, fields)
        except Mismatch as error:
            if fields == names:
                raise Mismatch(f"{error}; TabSeparated has no line of names") from None
            if all(field.startswith('"') for field in fields):
                raise Mismatch(f"{error}; TabSeparated has no quotes around fields") from None
            raise


class JsonRows:
    starts_with_text = False

    def __init__(self, columns: list[Binding]) -> None:
        self._columns = columns
        self._packers = [packer(column.type, JSON) for column in columns]
        self._keys: list[str] = []
        self.plain: PlainRows | None = None  # Until a row has shown the keys.

    def is_blank(self, line: str) -> bool:
        return not line.strip(" \t")

    def _choose_keys(self, found: list[str]) -> list[str]:
        """ClickHouse calls unnamed arguments c1, c2, ...; executable() keeps a query's names."""
        known = set(found)
        keys = [
            f"c{i + 1}" if column.name not in known and f"c{i + 1}" in known else column.name
            for i, column in enumerate(self._columns)
        ]
        return found if len(found) == len(keys) and known.isdisjoint(keys) else keys

    def pack(self, line: str) -> list[bytes]:
        _check_line_ends(line)
        if not line.lstrip(" \t").startswith("{"):
            raise Mismatch("each line of JSONEachRow must be one object, with nothing around them")
        pairs = parse_json(line)
        row = dict(pairs)
        if len(row) != len(pairs):
            raise Mismatch(f"a key appears twice among {_names(key for key, _ in pairs)}")
        keys = self._keys or self._choose_keys(list(row))
        if row and not self._keys:
            self._keys = keys
            self.plain = PlainRows([column.type for column in self._columns], keys)
        has_unknown_key = bool(row.keys() - keys)
        for key, column in zip(keys, self._columns):
            # Beside an unknown key, a missing one is more likely misspelled than NULL.
            if key not in row and (not column.type.holds_null or has_unknown_key):
                raise Mismatch(f"the key {key} is missing; the row has {_names(row) or 'none'}")
        return _pack_row(self._columns, self._packers, map(row.get, keys))
