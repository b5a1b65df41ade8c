"""TabSeparated, and TabSeparatedRaw, which escapes nothing."""

from __future__ import annotations

from _chudf import ConversionError, Type
from chudf._text.pack import Pack, field_packer
from chudf._text.plain import Spelling
from chudf._text.quoting import NULL_FIELD, escape, unescape
from chudf._text.render import Render, choice_renderer, field_renderer
from chudf._text.syntax import Column, Positional, check_line_ends, may_be_any_text


def _unescape_all(fields: list[str], holds_null: bool) -> list[str | None]:
    return [f if "\\" not in f else None if f == NULL_FIELD else unescape(f) for f in fields]


def _with_empty_as_null(type: Type, pack: Pack) -> Pack:
    if not type.holds_null or may_be_any_text(type):
        return pack
    return lambda field: pack(field if field.strip(" ") else NULL_FIELD)


class TabSeparated(Positional):
    name = "TabSeparated"
    spelling = Spelling(r"[^\t\n\r\0]*", _unescape_all, escape)
    separator = "\t"
    field_noun = "tab-separated field"

    def __init__(self, columns: list[Column], from_file: bool = False) -> None:
        super().__init__(columns, from_file)
        self._is_text = [may_be_any_text(type) for _, type in columns]
        self.starts_with_text = any(self._is_text[:1])

    def packer(self, type: Type) -> Pack:
        return _with_empty_as_null(type, field_packer(type))

    def renderer(self, type: Type) -> Render:
        return field_renderer(type)

    def split(self, line: str) -> list[str] | None:
        if not self.keeps_control_bytes:
            check_line_ends(line)
        fields = line.split("\t")
        is_row = line.strip(" \t") or self.is_empty_row(fields, all(self._is_text))
        return fields if is_row else None

    def text_of(self, field: str) -> str:
        return unescape(field)

    def is_padding(self, field: str) -> bool:
        return not field

    def advice(self, line: str, fields: list[str]) -> str:
        if all(field.startswith('"') for field in fields):
            return f"; {self.name} has no quotes around fields"
        if len(fields) == 1 < len(self.fields) and "," in line:
            return "; for commas, use the format CSV"
        return ""


def _keep_all(fields: list[str], holds_null: bool) -> list[str | None]:
    return [None if holds_null and field == NULL_FIELD else field for field in fields]


def _check_raw(text: str) -> str:
    if "\t" in text or "\n" in text or text == NULL_FIELD:
        raise ConversionError(
            "TabSeparatedRaw cannot hold a tab, a newline or the text \\N in a value; "
            "use the format TabSeparated"
        )
    return text


class TabSeparatedRaw(TabSeparated):
    name = "TabSeparatedRaw"
    spelling = Spelling(r"[^\t\n]*", _keep_all, _check_raw)
    keeps_control_bytes = True

    def packer(self, type: Type) -> Pack:
        pack, pack_null = field_packer(type, escaped=False), field_packer(type)
        if not type.holds_null:
            return pack
        return _with_empty_as_null(
            type, lambda field: pack_null(field) if field == NULL_FIELD else pack(field)
        )

    def renderer(self, type: Type) -> Render:
        def render_held(held: Type) -> Render:
            render = field_renderer(held, escaped=False)
            return lambda cursor: _check_raw(render(cursor))

        return choice_renderer(type, NULL_FIELD, render_held)

    def split_lines(self, text: str) -> list[str]:
        # From ClickHouse, a carriage return before the newline is the end of the last value.
        if self._is_text[-1] and not self.from_file:
            return text.split("\n")
        return super().split_lines(text)

    def text_of(self, field: str) -> str:
        return field

    def is_padding(self, field: str) -> bool:
        return self.from_file and not field

    def advice(self, line: str, fields: list[str]) -> str:
        advice = super().advice(line, fields)
        if len(fields) != len(self.fields) and not advice:
            return "; if a value holds a tab or a newline, use the format TabSeparated"
        return advice
