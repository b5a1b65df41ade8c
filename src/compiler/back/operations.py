"""The C statements for each operation."""

from __future__ import annotations

from collections.abc import Iterator

from ..ir import operations as ops
from ..ir.facts import Slot
from ..ir.graph import Block
from ..ir.types import BYTES, STR, Instance, Int, Type, Union, is_wide
from ..ir.values import Value
from . import arithmetic
from .c_types import CTypes
from .sites import Sites, hands_back_inside
from .statics import Statics
from .variables import Variables


class Operations:
    def __init__(self, types: CTypes, statics: Statics, sites: Sites, variables: Variables) -> None:
        self._types = types
        self._statics = statics
        self._sites = sites
        self._variables = variables

    def of_block(self, block: Block) -> Iterator[str]:
        line, stored = 0, None
        for op in block.ops:
            if op.site.place and op.site.place.line != line:
                yield f"/* line {(line := op.site.place.line)} */"
            if hands_back_inside(op) and stored != op.site:
                yield f"rt.site = {self._sites.number(stored := op.site)};"
            elif isinstance(op, (ops.Call, ops.Resume)):
                stored = None
            yield from self._statements(op)

    def _statements(self, op: ops.Op) -> list[str]:
        types, variables = self._types, self._variables
        if isinstance(op, ops.AddressOf):
            return self._set(op, f"&{variables.name(op.operands[0])}")
        texts = [variables.read(value) for value in op.operands]
        if isinstance(op, ops.Primitive):
            return self._set(op, f"{op.function}({', '.join(texts)})")
        if isinstance(op, ops.Rely):
            return []
        if isinstance(op, ops.Require):
            return [f"REQUIRE({texts[0]}, {self._sites.number(op.site)});"]
        if isinstance(op, ops.Call):
            return self._call(op, texts)
        if isinstance(op, ops.Resume):
            site = self._sites.number(op.site)
            caller = [f"rt.caller = {site};"] if op.site.place and self._sites.placeless else []
            return caller + self._set(op, f"rt_resume({texts[0]}, {texts[1]}, {site})")
        if isinstance(op, ops.Store):
            item = f"(({types.item(op.item)} *){texts[0]})[{texts[1]}]"
            return [] if op.item.is_unit else [f"{item} = {texts[2]};"]
        if isinstance(op, ops.SetSlot):
            lines = [f"{self._slot(op.slot, texts[0], 'states[{}]')} = {texts[1]};"]
            if len(texts) > 2 and not op.slot.cell.type.is_unit:
                lines.append(f"{self._slot(op.slot, texts[0], 'f{}')} = {texts[2]};")
            return lines
        if not op.result or op.result.type.is_unit:
            return []
        result = variables.name(op.result)
        if isinstance(op, ops.Arithmetic):
            return arithmetic.statements(op, result, texts, lambda: self._sites.number(op.site))
        if isinstance(op, ops.Unbox):
            return [_unbox(op.result.type, texts[0], result)]
        if isinstance(op, ops.Array):
            array = variables.array(types.of(op.operands[0].type), len(texts)) if texts else '""'
            items = [f"{array}[{i}] = {text};" for i, text in enumerate(texts)]
            return [*items, f"{result} = {array};"]
        return [f"{result} = {self._expression(op, op.result.type, texts)};"]

    def _set(self, op: ops.Op, expression: str) -> list[str]:
        if not op.result or op.result.type.is_unit:
            return [f"{expression};"]
        # Each kind of pointer converts to and from this one.
        cast = "(void *)" if self._types.of(op.result.type).endswith("*") else ""
        return [f"{self._variables.name(op.result)} = {cast}{expression};"]

    def _call(self, op: ops.Call, texts: list[str]) -> list[str]:
        lines = self._set(op, f"{self._statics.routines[op.routine]}({', '.join(texts)})")
        if op.counts_depth:
            enter = f"rt_enter({op.frames}, {self._sites.number(op.site)});"
            lines = [enter, *lines, f"rt_leave({op.frames});"]
        if op.site.place and op.routine in self._sites.placeless:
            lines.insert(0, f"rt.caller = {self._sites.number(op.site)};")
        return lines

    def _slot(self, slot: Slot, instance: str, member: str) -> str:
        layout = self._types.layout(slot.layout)
        return f"(({layout} *){instance})->{member.format(self._types.slot_number(slot))}"

    def _expression(self, op: ops.Op, type: Type, texts: list[str]) -> str:
        types = self._types
        c_type, first = types.of(type), texts[0] if texts else ""
        if isinstance(op, ops.Copy):
            return first if c_type == types.of(op.operands[0].type) else f"({c_type}){first}"
        if isinstance(op, ops.Operator):
            return f" {op.symbol} ".join(texts) if len(texts) == 2 else f"{op.symbol}{first}"
        if isinstance(op, ops.Select):
            return f"{first} ? {texts[1]} : {texts[2]}"
        if isinstance(op, ops.Pack):
            held = [text for text, field in zip(texts, type.parts) if not field.is_unit]
            return f"({c_type}){{{', '.join(held) or 0}}}"
        if isinstance(op, ops.Field):
            return f"{first}.f{op.index}"
        if isinstance(op, ops.Wrap):
            member = "" if type.parts[op.index].is_unit else f".f{op.index} = {first}, "
            return f"({c_type}){{{member}.tag = {op.index}}}"
        if isinstance(op, ops.Holds):
            return " || ".join(self._tag_tests(op.operands[0], first, op.members)) or "false"
        if isinstance(op, ops.Box):
            return self._box(op.member, op.operands[0].type, first)
        if isinstance(op, ops.Member):
            return f"{first}{'->' if types.of(op.operands[0].type).endswith('*') else '.'}{op.name}"
        if isinstance(op, ops.Load):
            return f"(({types.item(type)} *){first})[{texts[1]}]"
        if isinstance(op, ops.SlotState):
            return self._slot(op.slot, first, "states[{}]")
        if isinstance(op, ops.GetSlot):
            return self._slot(op.slot, first, "f{}")
        if isinstance(op, ops.Allocate) and isinstance(type, Instance):
            return f"NEW_INSTANCE({types.layout(type.layout)}, {first})"
        raise TypeError(f"no C for {op}")

    def _tag_tests(self, value: Value, text: str, members: tuple[Type, ...]) -> list[str]:
        if isinstance(value.type, Union):
            shapes = {member.shape for member in members}
            return [
                f"{text}.tag == {i}" for i, m in enumerate(value.type.parts) if m.shape in shapes
            ]
        return [
            f"rt_holds_str({text})" if m.shape == STR else f"{text}.tag == {self._types.tag(m)}"
            for m in members
        ]

    def _box(self, member: Type, held: Type, text: str) -> str:
        if member in (STR, BYTES):
            return f"rt_dynamic_{member.kind}({text})"
        if isinstance(held, Int):
            return (
                f"rt_dynamic_int({text})" if is_wide(held) else f"(Dynamic){{{text}, 0, TAG_INT}}"
            )
        tag, c_type = self._types.tag(member), self._types.of(member)
        if member.is_unit:
            return f"(Dynamic){{.tag = {tag}}}"
        return f"rt_dynamic({tag}, ({c_type}[]){{{text}}}, sizeof({c_type}))"


def _unbox(member: Type, text: str, result: str) -> str:
    if member in (STR, BYTES):
        return f"{result} = rt_{member.kind}_in({text});"
    if isinstance(member, Int):
        return f"{result} = rt_int_in({text});" if is_wide(member) else f"{result} = {text}.bits;"
    return f"rt_payload_in({text}, &{result}, sizeof {result});"
