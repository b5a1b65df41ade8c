"""How rows stand in lines. Each syntax is a subclass, which both reads and writes them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Callable

from _chudf import Type
from chudf._text import header
from chudf._text.nodes import Mismatch, Node, too_deep
from chudf._text.pack import Pack
from chudf._text.plain import PlainRows, Spelling, plain_renderer
from chudf._text.render import Render
from chudf._text.wire import Cursor
from chudf._values.nulls import without_null

Column = tuple[str, Type]

NOT_UTF8 = "the input holds NUL bytes, so it is UTF-16 or binary; save it as UTF-8"


def may_be_any_text(type: Type) -> bool:
    """Whether a blank field, or a byte order mark, can be part of a value."""
    type = without_null(type)
    return type.kind in ("string", "fixed_string", "variant", "dynamic") or any(
        not label.strip(" ") for label in type.labels
    )


def check_line_ends(line: str) -> None:
    if "\r" in line:
        raise Mismatch(
            "a carriage return stands inside a line; end lines with LF or CRLF, "
            "and write one in a value as \\r"
        )


def pack_fields(columns: list[Column], packers: list[Pack], nodes: Iterable[Node]) -> list[bytes]:
    values: list[bytes] = []
    try:
        for pack, node in zip(packers, nodes):
            values.append(pack(node))
    except (Mismatch, RecursionError) as error:
        reason = error if isinstance(error, Mismatch) else too_deep()
        raise Mismatch(f"argument {columns[len(values)][0]}: {reason}") from None
    return values


class Syntax:
    """`from_file` says that ClickHouse, which writes to a pipe, did not write the input."""

    name: str
    spelling: Spelling
    opening, separator, closing = "", ",", ""
    # After this, ClickHouse takes a row without waiting for another byte.
    final_line_end = "\n"
    # Whether ClickHouse writes a NUL or a carriage return in a value as it is.
    keeps_control_bytes = False
    # Whether a row can start with any text at all, so that a byte order mark may be data.
    starts_with_text = False
    # Whether the last line ended inside a value.
    is_inside_value = False
    # Whether ClickHouse may have written the input. It names a table function's columns freely.
    from_clickhouse = False

    def __init__(self, columns: list[Column], from_file: bool = False) -> None:
        self.columns = columns
        self.from_file = from_file
        # The first row takes the general path, which checks that it is not a header.
        self.plain: PlainRows | None = None

    def packer(self, type: Type) -> Pack:
        raise NotImplementedError

    def renderer(self, type: Type) -> Render:
        raise NotImplementedError

    def split_lines(self, text: str) -> list[str]:
        # ClickHouse escapes a carriage return that belongs to a value.
        return text.replace("\r\n", "\n").split("\n")

    def pack(self, line: str) -> list[bytes] | None:
        """Each column's value, or None if the line is blank or the row goes on in the next."""
        raise NotImplementedError

    def read_header(self, line: str, is_types: bool) -> bool:
        """False if the line is blank, or goes on in the next."""
        raise NotImplementedError

    def prefixes(self) -> list[str]:
        """What stands before each column's value."""
        return [self.separator if index else self.opening for index in range(len(self.columns))]

    def column_renderer(self, type: Type) -> Callable[[bytes, int], list[str]]:
        render = self.renderer(type)

        def render_all(data: bytes, rows: int) -> list[str]:
            cursor = Cursor(data)
            return [render(cursor) for _ in range(rows)]

        return plain_renderer(type, self.spelling) or render_all


class Positional(Syntax):
    """A row is a list of fields. They are in the columns' order unless a header gives another."""

    field_noun = "field"

    def __init__(self, columns: list[Column], from_file: bool = False) -> None:
        super().__init__(columns, from_file)
        self.fields = [field for column in columns for field in self.fields_of(*column)]
        self._packers = [self.packer(type) for _, type in self.fields]
        self._names = [name for name, _ in self.fields]  # As the input has them.
        self._places: list[int] | None = None  # Of our fields in a row, if they are not in order.
        self._has_header = self._has_row = False
        self._follows_blank = False

    def fields_of(self, name: str, type: Type) -> list[Column]:
        return [(name, type)]

    def split(self, line: str) -> list[Node] | None:
        """The fields, or None if the line is blank or goes on in the next."""
        raise NotImplementedError

    def is_empty_row(self, fields: list[Node], keeps_blank_line: bool = False) -> bool:
        """Whether a line without any text is a row. Spreadsheets also pad files with such lines."""
        if not all(type.holds_null or may_be_any_text(type) for _, type in self.fields):
            return False
        if len(fields) > 1 or (keeps_blank_line and len(self._names) == 1):
            return True
        if len(self._names) == 1:
            self._follows_blank = True
            self.plain = None
        return False

    def text_of(self, field: Node) -> str:
        return str(field)

    def is_padding(self, field: Node) -> bool:
        """Whether a field past the last column is only the trace of a trailing separator."""
        return False

    def advice(self, line: str, fields: list[Node]) -> str:
        """The likely cause of a row that does not fit, or nothing."""
        return ""

    def read_header(self, line: str, is_types: bool) -> bool:
        fields = self.split(line)
        self._follows_blank = False
        if fields is None or (not self.from_clickhouse and all(map(self.is_padding, fields))):
            return False
        texts = [self.text_of(field) for field in fields]
        try:
            self._read_types(texts) if is_types else self._read_names(texts, fields)
        except Mismatch as error:
            raise Mismatch(f"the header: {error}{self.advice(line, fields)}") from None
        return True

    def _read_names(self, names: list[str], fields: list[Node]) -> None:
        if self.from_file and self._is_surely_data(fields):
            raise Mismatch(f"the first line holds values, not names; use the format {self.name}")
        if len(names) == len(self.columns) != len(self.fields):
            # Engines up to 26.5 name a Tuple once, though it takes several fields.
            places = header.places_of(
                [name for name, _ in self.columns], names, self.from_clickhouse
            )
            in_order = [column for _, column in sorted(zip(places, self.columns))]
            names = [name for column in in_order for name, _ in self.fields_of(*column)]
        while len(names) > len(self.fields) and not names[-1]:
            names.pop()
        places = header.places_of([name for name, _ in self.fields], names, self.from_clickhouse)
        self._places = None if places == list(range(len(names))) else places
        self._names, self._has_header = names, True
        self._has_row, self.plain = False, None

    def _is_surely_data(self, fields: list[Node]) -> bool:
        if len(fields) != len(self.fields) or all(may_be_any_text(t) for _, t in self.fields):
            return False
        try:
            return bool(pack_fields(self.fields, self._packers, fields))
        except Mismatch:
            return False

    def _read_types(self, texts: list[str]) -> None:
        sent = [
            type for whole in header.parse_types(texts) for _, type in self.fields_of("", whole)
        ]
        if len(sent) != len(self._names):
            raise Mismatch(f"it has {len(self._names)} names, but {len(sent)} types")
        self._packers = [
            self.packer(header.in_zones_of(sent[place], declared))
            for place, (_, declared) in zip(self._places or range(len(sent)), self.fields)
        ]

    def pack(self, line: str) -> list[bytes] | None:
        fields = self.split(line)
        if fields is None:
            return None
        if self._follows_blank:
            raise Mismatch(
                "a blank line may or may not be a row, as there is only one column; "
                "delete it, or write \\N for NULL" + ' or "" for empty text' * (self.name == "CSV")
            )
        try:
            values = pack_fields(self.fields, self._packers, self._our_fields(fields))
        except Mismatch as error:
            advice = self._names_advice(fields) or self.advice(line, fields)
            raise Mismatch(f"{error}{advice}") from None
        if not self._has_row:
            if self.is_typed_by_people(fields) and (advice := self._names_advice(fields)):
                raise Mismatch(f"the line holds the names of the columns{advice}")
            self._has_row = True
            if not self._places:
                self.plain = PlainRows([type for _, type in self.columns], self.spelling, self.row)
        return values

    def row(self, fields: Sequence[str]) -> str:
        """The regular expression of a row, from those of its fields."""
        return self.separator.join(fields)

    def is_typed_by_people(self, fields: list[Node]) -> bool:
        return not self.from_clickhouse

    def _our_fields(self, fields: list[Node]) -> list[Node]:
        count = len(self._names)
        if len(fields) < count or not all(map(self.is_padding, fields[count:])):
            raise Mismatch(
                f"expected {count} {self.field_noun}{'s' * (count != 1)} "
                f"({header.listed(self._names)}), but the line has {len(fields)}"
            )
        return [fields[place] for place in self._places] if self._places else fields

    def _names_advice(self, fields: list[Node]) -> str:
        found = {header.folded(self.text_of(field)) for field in fields}
        if not found.issuperset(header.folded(name) for name, _ in self.fields):
            return ""
        if self._has_header:
            return "; the names must be in the first line, and only there"
        return f"; {self.name} has no line of names, so use the format {self.name}WithNames"
