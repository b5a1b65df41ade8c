"""Functions without effects, which a kernel has CPython run. The code around them is compiled."""

from __future__ import annotations

from functools import partial

from ..infer.builder import Builder
from ..infer.table import rule
from ..ir.types import (
    BOOL,
    BYTE,
    BYTES,
    C_INT,
    FLOAT,
    INT,
    NONE,
    STR,
    WIDE,
    Container,
    Tuple,
    Type,
    integer,
    join,
)
from ..ir.values import Value
from . import objects, text
from .integers import require_within

_PLAIN = "number|text|bytes|none|list|sequence|tuple"


def _function(type: Type, b: Builder, *arguments: Value) -> Value:
    return objects.call(b, type, b.outside.object_of(b, b.callee), *arguments)


def _method(type: Type | None, name: str, b: Builder, *arguments: Value) -> Value:
    return objects.call_method(b, type or arguments[0].type, name, *arguments)


def _strings(b: Builder, name: Value, text: Value, *arguments: Value) -> Value:
    cell = b.facts.cell(b.site("strings"))
    cell.widen(text.type)
    cell.mark("made")
    return objects.call_method(b, Container("list", (cell,)), name.constant, text, *arguments)


for _type, _names in (
    (FLOAT, "math.hypot math.dist math.gamma math.lgamma math.cbrt math.exp2 math.ldexp"),
    (FLOAT, "math.remainder math.nextafter math.ulp"),
    (WIDE, "math.comb math.perm math.factorial math.isqrt math.lcm"),
    (BYTE, "unicodedata.decimal unicodedata.digit unicodedata.mirrored"),
    (FLOAT, "unicodedata.numeric"),
    (integer(0, 2**32 - 1), "zlib.crc32 zlib.adler32 binascii.crc32 binascii.crc_hqx"),
    (STR, "unicodedata.category unicodedata.name unicodedata.lookup"),
    (STR, "unicodedata.bidirectional unicodedata.east_asian_width unicodedata.decomposition"),
    (BYTES, "socket.inet_aton socket.inet_pton"),
    (STR, "socket.inet_ntoa socket.inet_ntop"),
    (BYTES, "zlib.compress zlib.decompress"),
    (STR, "urllib.parse.quote urllib.parse.quote_plus"),
    (
        BYTES,
        "binascii.a2b_base64 struct.pack base64.b64encode base64.b64decode",
    ),
    (BYTES, "base64.urlsafe_b64encode base64.urlsafe_b64decode base64.b32encode"),
):
    rule(_names, f"{_PLAIN}" if "unicodedata" in _names else f"{_PLAIN}*")(
        partial(_function, _type)
    )
rule("urllib.parse.quote urllib.parse.quote_plus", "str safe:str")(partial(_function, STR))
rule("urllib.parse.unquote urllib.parse.unquote_plus", "str")(partial(_function, STR))
rule("math.fsum", "one")(
    lambda b, items: objects.call(
        b, FLOAT, b.outside.object_of(b, b.callee), b.apply("builtins.list", items)
    )
)

rule("math.modf", "real")(partial(_function, Tuple("tuple", (FLOAT, FLOAT))))
rule("math.frexp", "real")(partial(_function, Tuple("tuple", (FLOAT, INT))))
rule("unicodedata.is_normalized", "str str")(partial(_function, BOOL))
rule("posix._path_normpath", "str")(partial(_function, STR))
rule("hashlib.hmac_digest", "bytes bytes str")(partial(_function, BYTES))
rule("hashlib.compare_digest", "str|bytes str|bytes")(partial(_function, BOOL))
rule(".as_integer_ratio", "float")(
    partial(_method, Tuple("tuple", (WIDE, WIDE)), "as_integer_ratio")
)
rule("builtins.bytes.maketrans", "bytes bytes")(
    lambda b, *pair: objects.call_method(b, BYTES, "maketrans", b.constant(b""), *pair)
)
rule("builtins.float.fromhex", "str")(
    lambda b, digits: objects.call_method(b, FLOAT, "fromhex", b.constant(0.0), digits)
)


@rule(".expandtabs", "str|bytes tabsize:int?")
def _expand_tabs(b: Builder, given: Value, size: Value | None) -> Value:
    tab = b.constant("\t" if given.kind == "str" else b"\t")
    width = require_within(b, size or b.constant(8), C_INT)
    has_tabs = b.apply("contains", given, tab)
    return b.when(has_tabs, lambda: _method(None, "expandtabs", b, given, width), lambda: given)


for _name in ("istitle", "isidentifier", "isprintable"):
    rule(f".{_name}", "str|bytes")(partial(_method, BOOL, _name))
rule(".hex", "float")(partial(_method, STR, "hex"))
rule("builtins.round", "integer int")(partial(_method, WIDE, "__round__"))
rule("borrow_list", "str str|bytes any*")(_strings)
rule(".splitlines", "str")(lambda b, given: b.apply("split_lines", given))
rule(".splitlines", "str|bytes keepends:bool?")(
    lambda b, given, keeps: _strings(b, b.constant("splitlines"), given, keeps or b.constant(False))
)


@rule("binascii.a2b_base64", "str|bytes *strict_mode:bool")
def _from_base64(b: Builder, digits: Value, is_strict: Value) -> Value:
    b.require(b.constant(b.has_python(3, 11)))
    b.require(b.negate(is_strict), reason="strict_mode does not compile")
    return _function(BYTES, b, digits)


@rule("csv.reader", "any *delimiter:str? *quotechar:str? *skipinitialspace:bool?")
def _csv_reader(b: Builder, lines: Value, *options: Value | None) -> Value:
    """The library reads the lines, and only the limit on a field is asked for."""
    module = b.outside.link(b, b.callee, "attribute", "__self__")
    ask = b.outside.link(b, module, "attribute", "field_size_limit")
    b.outside.rely_on(b, ask)
    limit = objects.call(b, INT, b.outside.object_of(b, ask))
    given = (option or b.constant(usual) for option, usual in zip(options, (",", '"', False)))
    return b.apply("read_csv", lines, limit, *given)


@rule("unicodedata.normalize", "str str")
def _normalize(b: Builder, form: Value, given: Value) -> Value:
    function = b.outside.object_of(b, b.callee)
    is_known = b.apply("contains", b.constant(("NFC", "NFD", "NFKC", "NFKD")), form)
    is_normal = b.test(is_known, "&&", b.apply(".isascii", given))
    return b.when(is_normal, lambda: given, lambda: objects.call(b, STR, function, form, given))


@rule("unicodedata.combining", "str")
def _combining(b: Builder, c: Value) -> Value:
    function = b.outside.object_of(b, b.callee)
    is_ascii = b.test(text.size_of(b, c), "==", 1)
    return b.when(is_ascii, lambda: b.constant(0), lambda: objects.call(b, BYTE, function, c))


@rule("unicodedata.decimal unicodedata.digit unicodedata.numeric unicodedata.name", "str any")
def _with_default(b: Builder, c: Value, default: Value) -> Value:
    type = {"name": STR, "numeric": FLOAT}.get(b.callee.name.rpartition(".")[2], BYTE)
    function = b.outside.object_of(b, b.callee)

    def ask() -> Value:
        found = objects.call(b, join(NONE, type), function, c, b.constant(None))
        return b.split(found, lambda one: default if one.kind == "none" else one)

    def in_ascii() -> Value:
        code = b.quick(BYTE, "rt_byte_at", c, b.constant(0))
        is_digit = b.test(b.test(code, ">=", ord("0")), "&&", b.test(code, "<=", ord("9")))
        digit = partial(b.operate, BYTE, "-", code, b.constant(ord("0")))
        return b.when(is_digit, digit, lambda: default)

    return b.when(b.test(text.size_of(b, c), "==", 1), in_ascii, ask) if type == BYTE else ask()
