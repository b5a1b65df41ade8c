"""The two ends of a kernel: reading a row and writing its result, and copying the globals."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING

from chudf._compiler.builder import Builder
from chudf._compiler.flow import Raises, Scope
from chudf._compiler.ir import Routine, Unsupported, Value
from chudf._compiler.outside import Known
from chudf._compiler.primitives import iterators, objects, wire_in, wire_out
from chudf._compiler.types import DICTS, INT, OBJECT, python_name
from chudf._function.links import FUNCTION

if TYPE_CHECKING:
    from chudf._function.definition import Function
    from chudf._values.forms import Binding

_HEAD = "EXPORTED void kernel_row(const Slice *values, Buffer *outs, size_t stride)"
_BARE = ("none", "bool", "int", "float", "char", "str", "bytes")
_ROWS = ("tuple", "record", "list", "sequence", *DICTS)


def lower_row(b: Builder, function: Function) -> list[Value]:
    """Returns what each way through the function gives."""
    results: list[Value] = []
    write = _write_rows if function.mode == "table" else _write_result

    def finish(result: Value) -> None:
        write(b, function, result)
        results.append(result)
        b.returns += 1
        b.finish()

    def row() -> None:
        arguments = [_argument(b, i, column) for i, column in enumerate(function.arguments)]
        keywords = {column.name: _parameter(b, column) for column in function.parameters}
        callee = b.outside.read(b, None, *FUNCTION)
        b.scope = Scope(on_return=finish)
        given = b.fields(arguments[0]) if function.group else arguments
        result = b.apply("call", callee, *given, **keywords)
        b.scope = Scope()
        finish(result)

    b.helper(_HEAD, [], Scope(), row)
    return results


def _argument(b: Builder, index: int, column: Binding) -> Value:
    start = b.pure(wire_in.CURSOR, f"values[{index}].data")
    return wire_in.read(b, b.variable(wire_in.CURSOR, start), column.type, column.form)


def _parameter(b: Builder, column: Binding) -> Value:
    """Only a worker has its value. It has the type that an argument would have."""
    known, scratch = b.outside.link(None, "parameter", column.name), Routine("")

    def read() -> None:
        known.type = _argument(b, 0, column).type

    if not b.within(scratch, scratch.blocks[0], Scope(), read):
        raise Unsupported(f"a parameter of type {column.type.name} does not compile")
    return b.outside.data(b, known)


def _out(b: Builder, index: int) -> Value:
    return b.pure(wire_out.OUT, f"outs + {index} * stride" if index else "outs")


def _write_result(b: Builder, function: Function, result: Value) -> None:
    wire_out.write(b, _out(b, 0), function.returns.type, function.returns.form, result)


def _write_rows(b: Builder, function: Function, rows: Value) -> None:
    outs = [_out(b, i) for i in range(len(function.results))]
    held = " + ".join(f"rt_held_size({{{i}}})" for i in range(len(outs)))
    before = b.call(INT, held, *outs)

    def write_row(row: Value) -> None:
        if function.spreads_result:
            b.split(row, partial(_write_fields, b, function, outs))
        else:
            _write_result(b, function, row)
        fits = f"{held} - {{{len(outs)}}} <= MOST_HELD_BYTES && ++rt.rows <= MOST_HELD_BYTES"
        b.do(f"rt_require({fits})", *outs, before)

    def write_all(one: Value) -> None:
        if one.kind not in ("iterator", "list", "sequence", "tuple", "range"):
            error = Raises if one.kind == "none" else Unsupported
            raise error(f"returning {python_name(one.type)} as rows does not compile; use yield")
        iterators.each(b, one, write_row)

    b.split(rows, write_all)


def _write_fields(b: Builder, function: Function, outs: list[Value], row: Value) -> None:
    type = function.returns.type
    form = wire_out.check_form(type, function.returns.form)
    first = type.children[0]
    scalar = first.children[0] if first.kind == "nullable" else first
    if len(outs) == 1 and row.kind in _BARE and (scalar.width or scalar.kind == "string"):
        wire_out.write(b, outs[0], first, form.children[0] if form.children else None, row)
    elif row.kind not in _ROWS or not wire_out.write_fields(b, outs, type, form, row):
        raise wire_out.refusal(type, row)


def copy_globals(b: Builder, used: Iterable[Known]) -> None:
    def copy(known: Known) -> Value:
        assert known.type
        value = objects.unbox(b, Value(OBJECT, f"links[{known.index}]"), known.type, True)
        b.assign(b.memo[known], value)
        return b.constant(None)

    for known in used:
        if known in b.memo:
            b.once(partial(copy, known))
