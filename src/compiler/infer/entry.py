"""The routine that the worker calls: it reads a row, calls the function, and writes the result."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from chudf._function.links import FUNCTION

from ..ir.operations import Effect
from ..ir.places import Raises, Unsupported
from ..ir.types import ADDRESS, BOOL, DICTS, INT, LENGTH, Type, python_name
from ..ir.values import Value
from ..model import data
from ..primitives import iterators, wire_in, wire_out
from .builder import Builder

if TYPE_CHECKING:
    from chudf._function.definition import Function
    from chudf._values.forms import Binding

PARAMETERS: list[Type] = [ADDRESS, ADDRESS, LENGTH]
_BARE = ("none", "bool", "int", "float", "char", "str", "bytes")
_ROWS = ("tuple", "instance", "list", "sequence", *DICTS)
_WALKED = ("iterator", "generator", "list", "sequence", "tuple", "range")


class Entry:
    def __init__(self, b: Builder, function: Function) -> None:
        self._b = b
        self._function = function
        self.results: list[Value] = []  # What each way through the function gives.

    def lower(self, values: Value, outs: Value, stride: Value) -> None:
        b, function, self.results = self._b, self._function, []
        b.row = b.progress.routine

        def finish(result: Value) -> None:
            count = len(function.results) if function.mode == "table" else 1
            columns = [
                b.quick(wire_out.OUT, "rt_column_out", outs, stride, b.constant(i))
                for i in range(count)
            ]
            if function.mode == "table":
                self._write_rows(columns, result)
            else:
                self._write_result(columns[0], result)
            if b.facts.flag("scratch"):
                b.do("rt_commit_scratch")
            self.results.append(result)
            b.finish()

        arguments = []
        for i, column in enumerate(function.arguments):
            start = b.quick(wire_in.CURSOR, "rt_argument", values, b.constant(i))
            at = b.variable(wire_in.CURSOR, start)
            with b.as_builtin():
                arguments.append(wire_in.read(b, at, column.type, column.form))
        keywords = {column.name: self._parameter(column) for column in function.parameters}
        callee = b.outside.read(b, None, *FUNCTION)
        given = b.fields(arguments[0]) if function.group else arguments
        b.write_result = finish
        result = b.apply("call", callee, *given, **keywords)
        with b.as_builtin():
            finish(result)

    def _parameter(self, column: Binding) -> Value:
        """Only a worker has its value. It has the type that an argument would have."""
        b = self._b
        known = b.outside.link(b, None, "parameter", column.name)

        def read() -> Value:
            return wire_in.read(b, b.variable(wire_in.CURSOR), column.type, column.form)

        return data.global_value(b, known, b.once(("parameter", column.name), read).type)

    def _write_result(self, out: Value, result: Value) -> None:
        returns = self._function.returns
        wire_out.write(self._b, out, returns.type, returns.form, result)

    def _write_rows(self, outs: list[Value], rows: Value) -> None:
        b = self._b

        def held() -> Value:
            total = b.constant(0)
            for out in outs:
                total = b.operate(INT, "+", total, b.quick(INT, "rt_held_size", out))
            return total

        before = held()

        def write_row(row: Value) -> None:
            if self._function.spreads_result:
                b.split(row, partial(self._write_fields, outs))
            else:
                self._write_result(outs[0], row)
            size = b.operate(INT, "-", held(), before)
            fits = b.primitive(BOOL, "rt_count_row", Effect.WRITES, size)
            b.require(fits, reason="it yields over 1 MiB for one row")

        def write_all(one: Value) -> None:
            if one.kind not in _WALKED:
                error = Raises if one.kind == "none" else Unsupported
                raise error(
                    f"returning {python_name(one.type)} as rows does not compile; use yield"
                )
            iterators.each(b, one, write_row)

        b.split(rows, write_all)

    def _write_fields(self, outs: list[Value], row: Value) -> None:
        b, returns = self._b, self._function.returns
        form = wire_out.check_form(returns.type, returns.form)
        first = returns.type.children[0]
        scalar = first.children[0] if first.kind == "nullable" else first
        if len(outs) == 1 and row.kind in _BARE and (scalar.width or scalar.kind == "string"):
            wire_out.write(b, outs[0], first, form.children[0] if form.children else None, row)
        elif row.kind not in _ROWS or not wire_out.write_fields(b, outs, returns.type, form, row):
            raise wire_out.refusal(returns.type, row)
