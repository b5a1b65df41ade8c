"""Between str and bytes, and what only bytes and bytearrays can do."""

from __future__ import annotations

import codecs
import io
from functools import partial

from ..infer.builder import Builder
from ..infer.flow import Action, Label
from ..infer.table import PURE, QUICK, primitive, rule
from ..ir.operations import Effect
from ..ir.places import Unsupported
from ..ir.types import BOOL, BYTES, INT, STR
from ..ir.values import Symbol, Value
from ..model import classes
from . import iterators, lists, objects, text

_ENCODINGS = {"utf-8": "UTF8", "ascii": "ASCII", "iso8859-1": "LATIN1"}
_HANDLERS = (
    "strict",
    "ignore",
    "replace",
    "backslashreplace",
    "xmlcharrefreplace",
    "surrogateescape",
    "surrogatepass",
)
_DATA = "bytes|bytearray"


def _standard_name(encoding: str) -> str:
    """Another codec than the standard library's could have effects."""
    try:
        codec = codecs.lookup(encoding)
    except (LookupError, ValueError):
        raise Unsupported(f"there is no encoding {encoding!r}") from None
    if (
        not getattr(codec.incrementaldecoder, "__module__", "").startswith("encodings.")
        or "escape" in codec.name
        or not codec._is_text_encoding
    ):
        raise Unsupported(f"the encoding {encoding!r} does not compile")
    return codec.name


def _transcode(
    method: str, b: Builder, given: Value, encoding: Value | None, errors: Value | None
) -> Value:
    encoding, errors = encoding or b.constant("utf-8"), errors or b.constant("strict")
    type, error = (BYTES, UnicodeEncodeError) if method == "encode" else (STR, UnicodeDecodeError)
    given = given if method == "encode" else b.apply("builtins.bytes", given)
    name = _standard_name(encoding.constant) if encoding.is_constant else None
    if errors.constant in _HANDLERS:
        handler: Value = Symbol(f"ERRORS_{errors.constant.upper()}")
    else:
        handler = b.primitive(INT, "rt_error_handler_named", Effect.HANDS_BACK, errors)
    if name and name not in _ENCODINGS:
        return objects.call_method(b, type, method, given, encoding, errors)
    if name == "utf-8" and method == "encode":
        return b.quick(BYTES, "rt_encode", given)
    if name == "utf-8" and errors.constant == "strict" and not b.catcher_of(error):
        return b.call(STR, "rt_decode", given)
    if name:
        codec: Value = Symbol(f"ENCODING_{_ENCODINGS[name]}")
    else:
        codec = b.primitive(INT, "rt_encoding_named", Effect.HANDS_BACK, encoding)
    result = b.variable(type)
    b.require(b.call(BOOL, f"rt_{method}_as", given, codec, handler, b.address_of(result)), error)
    return b.copy(result)


rule(".encode", "str encoding:str? errors:str?")(partial(_transcode, "encode"))
rule("builtins.bytes", "str encoding:str errors:str?")(partial(_transcode, "encode"))
rule(".decode", f"{_DATA} encoding:str? errors:str?")(partial(_transcode, "decode"))
rule("builtins.str", f"{_DATA} encoding:str errors:str?")(partial(_transcode, "decode"))
rule("builtins.bytearray", "str encoding:str errors:str?")(
    lambda b, *arguments: b.apply("builtins.bytearray", _transcode("encode", b, *arguments))
)

rule("builtins.bytes", "")(lambda b: b.constant(b""))
rule("builtins.bytes view_bytes", "bytes")(lambda b, data: data)
primitive("builtins.bytes", "bytearray", BYTES, "rt_bytes_from_list", PURE)
# For a search or a comparison, which keeps no part of the bytes.
primitive("view_bytes", "bytearray", BYTES, "rt_view_bytes", QUICK)
rule("builtins.bytes", "int|lists|tuple|range|iterator|generator")(
    lambda b, source: b.apply("builtins.bytes", b.apply("builtins.bytearray", source))
)


def _on_view(name: str, b: Builder, items: Value, *rest: Value) -> Value:
    return b.apply(name, b.apply("view_bytes", items), *rest)


def _on_copy(name: str, b: Builder, items: Value, *rest: Value) -> Value:
    return b.apply("builtins.bytearray", b.apply(name, b.apply("builtins.bytes", items), *rest))


for _name in (
    "find",
    "rfind",
    "index",
    "rindex",
    "count",
    "startswith",
    "endswith",
    "isascii",
    "isdigit",
    "isalpha",
    "isalnum",
    "isspace",
):
    rule(f".{_name}", "bytearray any*")(partial(_on_view, f".{_name}"))
for _name in (
    "strip",
    "lstrip",
    "rstrip",
    "lower",
    "upper",
    "replace",
    "translate",
    "join",
    "ljust",
    "rjust",
):
    rule(f".{_name}", "bytearray any*")(partial(_on_copy, f".{_name}"))
for _name in ("builtins.int", "builtins.float"):
    rule(_name, "bytearray any*")(partial(_on_view, _name))
rule("+", "bytearray bytes")(partial(_on_copy, "+"))
rule("+", "bytes bytearray")(
    lambda b, data, items: b.apply("+", data, b.apply("builtins.bytes", items))
)


def _for_a_byte(name: str, b: Builder, data: Value, byte: Value, *bounds: Value) -> Value:
    single = b.apply("builtins.bytes", b.pack([byte]))
    return b.apply(name, data, single, *bounds)


for _name in (".find", ".rfind", ".index", ".rindex", ".count"):
    rule(_name, "bytes int any*")(partial(_for_a_byte, _name))


@rule(".translate", "bytes bytes|none delete:bytes?")
def _translate(b: Builder, data: Value, table: Value, dropped: Value | None) -> Value:
    table = b.constant(bytes(range(256))) if table.kind == "none" else table
    b.require(b.test(text.size_of(b, table), "==", 256), ValueError)
    return b.pure(BYTES, "rt_translate_bytes", data, table, dropped or b.constant(b""))


@rule(".hex", _DATA)
def _to_hex(b: Builder, data: Value) -> Value:
    return b.pure(STR, "rt_bytes_to_hex", b.apply("view_bytes", data))


rule(".hex", f"{_DATA} str int*")(
    lambda b, data, *rest: objects.call_method(b, STR, "hex", b.apply("view_bytes", data), *rest)
)
rule("binascii.hexlify binascii.b2a_hex", _DATA)(
    lambda b, data: b.apply(".encode", _to_hex(b, data))
)


def _from_hex(b: Builder, digits: Value, otherwise: Action) -> Value:
    data = b.variable(BYTES)
    is_plain = b.call(BOOL, "rt_from_hex", digits, b.address_of(data))
    return b.when(is_plain, lambda: b.copy(data), otherwise)


@rule("builtins.bytes.fromhex", "str")
def _bytes_from_hex(b: Builder, digits: Value) -> Value:
    return _from_hex(
        b, digits, lambda: objects.call_method(b, BYTES, "fromhex", b.constant(b""), digits)
    )


rule("builtins.bytearray.fromhex", "str")(
    lambda b, digits: b.apply("builtins.bytearray", _bytes_from_hex(b, digits))
)
rule("binascii.unhexlify binascii.a2b_hex", "str|bytes")(
    lambda b, digits: _from_hex(b, digits, lambda: b.fail(None))
)


@rule("binascii.b2a_base64", f"{_DATA} *newline:bool?")
def _to_base64(b: Builder, data: Value, newline: Value | None) -> Value:
    digits = b.pure(BYTES, "rt_to_base64", b.apply("view_bytes", data))
    return b.when(
        newline or b.constant(True), lambda: b.apply("+", digits, b.constant(b"\n")), lambda: digits
    )


rule("codecs.encode", "str encoding:str? errors:str?")(partial(_transcode, "encode"))
rule("codecs.decode", f"{_DATA} encoding:str? errors:str?")(partial(_transcode, "decode"))


@rule("io.StringIO io.BytesIO", "")
def _stream(b: Builder) -> Value:
    """One that is only written to."""
    return b.pack([b.apply("builtins.bytearray")], b.callee.value.__name__)


@rule(".write", "StringIO str")
@rule(".write", "BytesIO bytes")
def _write(b: Builder, stream: Value, more: Value) -> Value:
    b.apply(".extend", b.field(stream, 0), b.quick(BYTES, "rt_encode", more))
    return b.apply("builtins.len", more)


rule(".getvalue", "StringIO")(lambda b, stream: b.apply(".decode", b.field(stream, 0)))
rule(".getvalue", "BytesIO")(lambda b, stream: b.apply("builtins.bytes", b.field(stream, 0)))


classes.CLASSES["reader"] = io.StringIO


@rule("io.StringIO", "str")
def _reader(b: Builder, content: Value) -> Value:
    """One that is only read from. A list holds its position, so that copies of it share that."""
    return b.pack([lists.of(b, "list", [b.constant(0)]), content], "reader")


rule(".read", "reader int?")(
    lambda b, reader, size: b.apply("read_from", *b.fields(reader), size or b.constant(-1))
)
rule(".readline", "reader")(lambda b, reader: b.apply("read_line_from", *b.fields(reader)))
rule(".readlines", "reader")(lambda b, reader: b.apply("builtins.list", reader))
rule("builtins.next", "reader any?")(
    lambda b, reader, default: b.apply(
        "builtins.next", b.apply("iter", reader), *filter(None, [default])
    )
)


@rule("walk", "reader")
def _lines(b: Builder, reader: Value) -> Value:
    def pull(done: Label) -> Value:
        line = b.apply(".readline", reader)
        b.leave_if(b.truth(line), done, False)
        return line

    return iterators.pulled(b, pull, owner=reader)


rule(".getvalue", "reader")(lambda b, reader: b.field(reader, 1))
