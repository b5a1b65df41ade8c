"""Runs inside the binary, for test_passes.py: prints programs, and breaks some for the verifier."""

import json
from pathlib import Path

from _chudf_compiler.ir import printer, verifier
from _chudf_compiler.ir.operations import Arithmetic, Call
from _chudf_compiler.ir.types import STR
from _chudf_compiler.ir.values import Constant
from _chudf_compiler.ir.walk import routines
from _chudf_compiler.translation import translate

from _chudf_compiler import building
from chudf._function import load
from chudf._function.definition import Function


def program_of(path, name):
    function = Function(getattr(load.load_file(path), name), name, origin=path)
    return translate(function, building.place_of(function)).program


def first(program, kind):
    """The first such operation in the first routine, and its block."""
    blocks = routines(program)[0].blocks
    return next((block, op) for block in blocks for op in block.ops if isinstance(op, kind))


def undefined(program):
    block, op = first(program, Arithmetic)
    block.ops.remove(op)


def foreign(program):
    first(program, Arithmetic)[1].operands[0] = program.row.parameters[2]


def set_twice(program):
    block, op = first(program, Arithmetic)
    block.ops.append(again := Arithmetic("+"))
    again.operands, again.result = op.operands, op.result


def wrong_type(program):
    first(program, Call)[1].operands[0] = Constant(STR, "text")


def wrong_count(program):
    first(program, Call)[1].operands.clear()


def wrong_result(program):
    routine = routines(program)[0]
    routine.blocks[-1].end.operands = [Constant(STR, "text")]


def complaint(program, damage):
    damage(program)
    try:
        verifier.verify(program)
    except verifier.Malformed as error:
        return str(error)


def printed(path: str, names: str, output: str) -> int:
    texts = {name: printer.text(program_of(path, name)) for name in names.split()}
    Path(output).write_text(json.dumps(texts))
    return 0


def complaints(path: str, name: str, output: str) -> int:
    damages = undefined, foreign, set_twice, wrong_type, wrong_count, wrong_result
    texts = {damage.__name__: complaint(program_of(path, name), damage) for damage in damages}
    Path(output).write_text(json.dumps(texts))
    return 0
