"""CSV as ClickHouse has it: all but numbers stand in quotes, and a Tuple takes several fields."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice

from _chudf import ConversionError, Type
from chudf._text.nodes import FIELD, Mismatch
from chudf._text.pack import Pack, choice_packer, field_packer, packer
from chudf._text.plain import Spelling
from chudf._text.quoting import NULL_FIELD
from chudf._text.render import Render, choice_renderer, field_renderer
from chudf._text.syntax import NOT_UTF8, Column, Positional, may_be_any_text
from chudf._values import scalar_text
from chudf._values.nulls import without_null

# Before Python 3.11 the csv module refuses NUL. No decoded input holds this character.
_NUL_STAND_IN = "\ud800"


class Quoted(str):
    """Only without quotes can a field be NULL, or lose its spaces."""

    __slots__ = ()


def _parse(record: str) -> list[str] | None:
    """The fields, or None if a quote is still open."""
    import csv

    # The limit is the whole process's, so the function's own code must find it unchanged.
    limit = csv.field_size_limit(len(record) + 2)
    # The reader asks for the second line only if the first ends inside quotes.
    lines = [record.replace("\0", _NUL_STAND_IN), '"']
    reader = csv.reader(lines, strict=True, skipinitialspace=True)
    try:
        texts = next(reader)
    except csv.Error:
        raise Mismatch(
            "text follows a closing quote, or a carriage return stands outside quotes; put commas "
            'between fields, write a quote inside one as "", and end lines with LF or CRLF'
        ) from None
    finally:
        csv.field_size_limit(limit)
    return _mark_quoted(texts, record) if reader.line_num == 1 else None


def _mark_quoted(texts: list[str], record: str) -> list[str]:
    """The csv module does not say which fields had quotes, so this finds each in the record."""
    fields: list[str] = []
    at = 0
    for text in texts:
        text = text.replace(_NUL_STAND_IN, "\0")
        while record.startswith(" ", at):
            at += 1
        if record.startswith('"', at):
            fields.append(Quoted(text))
            at += text.count('"') + 2
        else:
            fields.append(text.strip(" \t"))
            if "\0" in text:
                raise Mismatch(NOT_UTF8)
            if fields[-1].startswith('"'):
                raise Mismatch("a tab stands before a quote; put only a comma between fields")
        at += len(text) + 1
    return fields


def _join_brackets(fields: list[str]) -> list[str]:
    """ClickHouse writes a QBit as [1,2], without quotes."""
    joined = []
    rest = iter(fields)
    for field in rest:
        parts = [field]
        if type(field) is not Quoted and field.startswith("["):
            while not parts[-1].endswith("]"):
                parts.append(next(rest, "]"))
        joined.append(",".join(parts) if len(parts) > 1 else field)
    return joined


def _quote(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def _unquote_all(fields: list[str], holds_null: bool) -> list[str | None]:
    return [
        f[1:-1].replace('""', '"') if f[0] == '"' else None if f == NULL_FIELD else f
        for f in fields
    ]


class Csv(Positional):
    name = "CSV"
    spelling = Spelling(
        r'"[^"]*(?:""[^"]*)*"|[^\s",\0][^,\r\n\0]*(?<![ \t])',
        _unquote_all,
        _quote,
        around_array='"',
    )
    field_noun = "comma-separated field"
    final_line_end = "\r\n"  # After LF, it looks for a CR.
    keeps_control_bytes = True

    def __init__(self, columns: list[Column], from_file: bool = False) -> None:
        super().__init__(columns, from_file)
        self._widths = [len(self.fields_of(*column)) for column in columns]
        self._has_qbit = any(without_null(type).kind == "qbit" for _, type in self.fields)
        self._may_be_blank = all(type.kind == "tuple" for _, type in self.fields)
        self._open_lines: list[str] = []

    def fields_of(self, name: str, type: Type) -> list[Column]:
        if type.kind != "tuple" or not type.children:
            return [(name, type)]
        elements = zip(type.names or range(1, len(type.children) + 1), type.children)
        return [
            field for key, child in elements for field in self.fields_of(f"{name}.{key}", child)
        ]

    def packer(self, type: Type) -> Pack:
        bare = quoted = field_packer(type, escaped=False)
        if without_null(type).kind in ("variant", "dynamic"):
            quoted = choice_packer(without_null(type), escaped=False, numbers_last=True)
        pack_node, is_text = packer(type, FIELD), may_be_any_text(type)

        def pack(field: str) -> bytes:
            if isinstance(field, Quoted) and (field or is_text):
                return quoted(str(field))
            if field == NULL_FIELD or (not field and type.holds_null):
                return pack_node(None)
            return pack_node(()) if not field and type.kind == "tuple" else bare(str(field))

        return pack

    def renderer(self, type: Type) -> Render:
        if type.kind == "tuple":
            parts = [self.renderer(child) for child in type.children]
            return lambda cursor: ",".join([part(cursor) for part in parts])
        is_member = without_null(type).kind in ("variant", "dynamic")

        def render_held(held: Type) -> Render:
            if held.kind == "tuple" and is_member:
                raise ConversionError(
                    f"ClickHouse reads no Tuple in a {without_null(type).kind.title()} from CSV; "
                    "use another format"
                )
            render = field_renderer(held, escaped=False)
            is_bare = held.kind in (*scalar_text.NUMBERS, "qbit")
            return render if is_bare else lambda cursor: _quote(render(cursor))

        return choice_renderer(type, NULL_FIELD, render_held)

    def split_lines(self, text: str) -> list[str]:
        return text.split("\n")

    def split(self, line: str) -> list[str] | None:
        self._open_lines.append(line)
        if self.is_inside_value and '"' not in line.replace('""', ""):
            return None
        fields = _parse("\n".join(self._open_lines))
        self.is_inside_value = fields is None
        if fields is None:
            return None
        self._open_lines.clear()
        if not all(map(self.is_padding, fields)):
            return _join_brackets(fields) if self._has_qbit else fields
        return (fields or [""]) if self._may_be_blank or self.is_empty_row(fields) else None

    def pack(self, line: str) -> list[bytes] | None:
        values = super().pack(line)
        if values is None or len(values) == len(self.columns):
            return values
        rest = iter(values)
        return [b"".join(islice(rest, width)) for width in self._widths]

    def row(self, fields: Sequence[str]) -> str:
        return ",".join(fields) + r"\r?"

    def is_padding(self, field: str) -> bool:
        return not field and type(field) is not Quoted

    def is_typed_by_people(self, fields: list[str]) -> bool:
        return self.from_file or Quoted not in map(type, fields)

    def advice(self, line: str, fields: list[str]) -> str:
        for separator, name in (";", "semicolons"), ("\t", "tabs"), ("|", "bars"):
            if separator in line and len(fields) != len(self.fields):
                return f"; CSV has commas between its fields, not {name}"
        if any(
            without_null(type).kind in ("variant", "dynamic", "tuple") for _, type in self.fields
        ):
            return (
                "; CSV cannot carry a Tuple inside a Variant, a Dynamic or, up to 26.5, a Nullable"
            )
        return ""
