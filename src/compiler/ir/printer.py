"""The IR as text, for people and for tests. Nothing reads it back."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import fields

from . import walk
from .facts import Cell, Slot
from .graph import Block, End, Graph, Program, Routine
from .operations import Effect, Op
from .types import INT, UNSIGNED, WIDE, Container, Instance, Int, Static, Struct, Type, Union
from .untyped import Literal, MakeFunction
from .values import Blob, Constant, Global, Linked, Nothing, Pointer, Size, Storage, Symbol, Value

_INTEGERS = {INT: "int64", UNSIGNED: "uint64", WIDE: "int128"}


def type_text(type: Type, around: tuple[Cell, ...] = ()) -> str:
    if isinstance(type, Int):
        return _INTEGERS.get(type) or f"int[{type.least}..{type.most}]"
    if isinstance(type, Union):
        return " | ".join(type_text(member, around) for member in type.members)
    if isinstance(type, Struct):
        return f"{type.kind}({', '.join(type_text(field, around) for field in type.fields)})"
    if isinstance(type, Container):
        items = (
            "..." if cell.root in around else type_text(cell.type, (*around, cell.root))
            for cell in type.cells
        )
        return f"{type.kind}[{', '.join(items)}]"
    if isinstance(type, Instance):
        return str(type.layout.cls.value.__name__)
    return f"static[{type.known.name}]" if isinstance(type, Static) else type.kind


class _Printer:
    def __init__(self, blocks: list[Block], routines: dict[Routine, str], is_typed: bool) -> None:
        self._blocks = {block: f"b{i}" for i, block in enumerate(blocks)}
        self._routines = routines
        self._is_typed = is_typed
        self._values: dict[Value, str] = {}

    def routine(self, routine: Routine) -> str:
        """Routines of one name, such as those for two signatures, are numbered."""
        if routine not in self._routines:
            count = sum(other.name == routine.name for other in self._routines)
            self._routines[routine] = f"{routine.name}.{count}" if count else routine.name
        return self._routines[routine]

    def value(self, value: Value) -> str:
        if isinstance(value, Constant):
            return repr(value.constant)
        if isinstance(value, Nothing):
            return f"<{type_text(value.type)}>"
        if isinstance(value, Symbol):
            return value.name
        if isinstance(value, Size):
            return f"size({type_text(value.of)})"
        if isinstance(value, Blob):
            return f"blob({len(value.data)} bytes)"
        if isinstance(value, Storage):
            return f"storage({value.c_type})"
        if isinstance(value, Linked):
            return f"linked({value.target.name})"
        if isinstance(value, Global):
            return f"global({self.routine(value.initialiser)})"
        if isinstance(value, Pointer):
            return f"pointer({self.routine(value.routine)})"
        return self._values.setdefault(value, f"v{len(self._values)}")

    def definition(self, value: Value) -> str:
        is_first = self._is_typed and value not in self._values
        return self.value(value) + (f": {type_text(value.type)}" if is_first else "")

    def _detail(self, detail: object) -> str:
        if isinstance(detail, Routine):
            return self.routine(detail)
        if isinstance(detail, Block):
            return self._blocks[detail]
        if isinstance(detail, Type):
            return type_text(detail)
        if isinstance(detail, (Slot, Graph)):
            return detail.name
        if isinstance(detail, tuple):
            return f"({', '.join(map(self._detail, detail))})"
        return str(detail) or "_"

    def step(self, step: Op | End) -> str:
        words = [re.sub("(?<=.)(?=[A-Z])", "_", type(step).__name__).lower()]
        notes = []
        for field in fields(step):
            detail = getattr(step, field.name)
            if isinstance(step, Literal):
                words.append(repr(detail))
            elif isinstance(detail, Effect):
                notes += [str(e.name).lower() for e in Effect if e.value & detail.value]
            elif field.default is field.default_factory:  # Both are missing.
                words.append(self._detail(detail))
            elif detail != field.default:
                name = field.name.removeprefix("is_")
                notes.append(name if detail is True else f"{name}={self._detail(detail)}")
        words.append(", ".join(map(self.value, step.operands)))
        if isinstance(step, End) and step.targets:
            words += ["->", ", ".join(self._blocks[target] for target in step.targets)]
        if isinstance(step, End) and step.site.reason:
            notes.append(step.site.reason)
        if isinstance(step, Op) and step.result:
            words.insert(0, f"{self.definition(step.result)} =")
        return " ".join(filter(None, words)) + (f" [{', '.join(notes)}]" if notes else "")

    def lines(self) -> Iterator[str]:
        for block, name in self._blocks.items():
            yield f"{name}:" + (
                f" [handler={self._blocks[block.handler.block]}]" if block.handler else ""
            )
            yield from (f"    {self.step(op)}" for op in block.ops)
            yield f"    {self.step(block.end)}"


def _graph_text(graph: Graph) -> str:
    names = [*graph.positional, *([f"*{graph.rest}"] if graph.rest else []), *graph.keyword_only]
    names += [f"**{graph.keywords}"] if graph.keywords else []
    head = f"{'generator' if graph.is_generator else 'graph'} {graph.name}({', '.join(names)})"
    own = "\n".join([head, *_Printer(graph.blocks, {}, False).lines(), ""])
    inner = (op.graph for block in graph.blocks for op in block.ops if isinstance(op, MakeFunction))
    return "\n".join([own, *map(_graph_text, dict.fromkeys(inner))])


def _routine_text(routine: Routine, names: dict[Routine, str]) -> str:
    printer = _Printer(walk.in_order(routine), names, True)
    parameters = ", ".join(map(printer.definition, routine.parameters))
    words = ["pure"] * routine.is_pure + ["cold"] * routine.is_cold
    words += ["generator" if routine.is_generator else "routine", printer.routine(routine)]
    head = f"{' '.join(words)}({parameters}) -> {type_text(routine.result)}"
    return "\n".join([head, *printer.lines(), ""])


def text(subject: Graph | Routine | Program) -> str:
    if isinstance(subject, Graph):
        return _graph_text(subject)
    names: dict[Routine, str] = {}
    routines = [subject] if isinstance(subject, Routine) else walk.routines(subject)[::-1]
    return "\n".join(_routine_text(routine, names) for routine in routines)
