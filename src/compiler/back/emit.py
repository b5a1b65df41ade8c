"""Writes a program as C. No name or string of the user's appears in it as text."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from textwrap import wrap

from chudf._compiler.ir import Block, Program, Routine, Value
from chudf._compiler.optimize import in_order
from chudf._compiler.types import U64_MAX, is_wide


def _is_unsigned(value: Value) -> bool:
    type = value.type
    return (
        type.kind == "int" and is_wide(type) and type.detail[0] >= 0 and type.detail[1] <= U64_MAX
    )


def _past_empty(block: Block) -> Block:
    seen = set()
    while (
        len(block.targets) == 1 and not any(op.template for op in block.ops) and block not in seen
    ):
        seen.add(block)
        block = block.targets[0]
    return block


def _hands_back(block: Block) -> bool:
    return not block.targets and not block.returns


class _Function:
    def __init__(self, program: Program, routine: Routine, wrapped: set[Value]) -> None:
        self._program = program
        self._wrapped = wrapped
        self._names = {value: f"p{i}" for i, value in enumerate(routine.parameters)}
        self._locals: dict[str, list[str]] = defaultdict(list)
        self._widened: set[Value] = set()
        self._defined = set(routine.parameters)
        self._jumped_to: set[Block] = set()
        self.head = routine.head.format(*self._names.values())
        for block in routine.blocks:
            block.targets = list(map(_past_empty, block.targets))
        self._blocks = [block for block in in_order(routine) if not _hands_back(block)]
        self._labels = {block: f"block{i}" for i, block in enumerate(self._blocks)}

    def _name(self, value: Value) -> str:
        if not value.text and value not in self._names:
            self._names[value] = f"v{len(self._names)}"
            is_narrowed = value in self._wrapped or _is_unsigned(value)
            c_type = "uint64_t" if is_narrowed else self._program.c_type(value.type)
            self._locals[c_type].append(self._names[value])
            self._widened.update([value] if is_narrowed and value not in self._wrapped else [])
        return value.text or self._names[value]

    def _read(self, value: Value) -> str:
        name = self._name(value)
        return f"(Wide){name}" if value in self._widened else name

    def _go(self, target: Block) -> str:
        self._jumped_to.add(target)
        return f"goto {self._labels[target]};"

    def _ending(self, block: Block, following: Block | None) -> Iterator[str]:
        value, targets = block.value and self._read(block.value), block.targets
        if block.returns:
            yield f"return {value};" if value else "return;"
            return
        last = targets[0]
        if len(targets) == 2:
            is_inverted = _hands_back(targets[1]) or (
                targets[0] is following and not _hands_back(targets[0])
            )
            taken, last = targets[::-1] if is_inverted else targets
            if _hands_back(taken):
                yield f"rt_require({'!' * (not is_inverted)}{value});"
            else:
                yield f"if ({'!' * is_inverted}{value}) {self._go(taken)}"
        if last is not following:
            yield self._go(last)

    def _statements(self, block: Block, following: Block | None) -> Iterator[str]:
        line = 0
        for op in block.ops:
            if not op.template:
                continue
            if op.place and op.place.line != line:
                yield f"/* line {(line := op.place.line)} */"
            text = op.template.format(*map(self._read, op.operands))
            self._defined.update(v for i, v in enumerate(op.operands) if f"&{{{i}}}" in op.template)
            if op.result:
                self._defined.add(op.result)
                text = f"{self._name(op.result)} = {text}"
            yield f"{text};"
        yield from self._ending(block, following)

    def lines(self) -> Iterator[str]:
        followers = [*self._blocks[1:], None]
        bodies = [list(self._statements(*pair)) for pair in zip(self._blocks, followers)]
        if self._names.keys() - self._defined:
            raise ValueError("a value crosses from one C function into another")
        yield f"\n{self.head} {{"
        for c_type, names in self._locals.items():
            base, star, _ = c_type.partition("*")
            declared = f"{base.strip()} {', '.join(star + name for name in names)};"
            yield from wrap(declared, 100, initial_indent=" " * 4, subsequent_indent=" " * 8)
        for block, body in zip(self._blocks, bodies):
            if block in self._jumped_to:
                yield f"{self._labels[block]}:"
            yield from (f"    {statement}" for statement in body)
        yield "}" if self._blocks else "    rt_hand_back();\n}"


def emit(program: Program, routines: Sequence[Routine], wrapped: set[Value], links: int) -> str:
    functions = [_Function(program, routine, wrapped) for routine in routines]
    code = [line for function in functions for line in function.lines()]
    statics = [f"static {program.c_type(value.type)} {value.text};" for value in program.statics]
    lines = [f'#include "{header}"' for header in sorted(program.headers)] + [""]
    lines += [f"typedef struct {{ {fields} }} {name};" for fields, name in program.structs.items()]
    for data, name in program.blobs.items():
        lines.append(f"static const uint8_t {name}[] = {{{', '.join(map(str, data)) or 0}}};")
    lines += [f"static Object links[{links}];", *statics]
    lines += [f"{function.head};" for function in functions if function.head.startswith("static")]
    lines += code
    lines += [
        "\nEXPORTED void kernel_bind(const Object *objects) {",
        "    memcpy(links, objects, sizeof links);",
        "    set_up();",
        "}\n",
    ]
    return "\n".join(lines)
