"""Functions without effects, which a kernel has CPython run. The code around them is compiled."""

from __future__ import annotations

from functools import partial

from ..infer.builder import Builder
from ..infer.table import rule
from ..ir.types import BOOL, BYTES, FLOAT, OBJECT, STR, WIDE, Bound, Container, Type, integer
from ..ir.values import Value
from . import objects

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
    (WIDE, "math.comb math.perm math.factorial math.isqrt math.lcm unicodedata.combining"),
    (integer(0, 2**32 - 1), "zlib.crc32 zlib.adler32 binascii.crc32 binascii.crc_hqx"),
    (STR, "builtins.ascii unicodedata.normalize unicodedata.category unicodedata.name"),
    (STR, "urllib.parse.quote urllib.parse.quote_plus html.unescape"),
    (BYTES, "binascii.hexlify binascii.unhexlify struct.pack base64.b64encode base64.b64decode"),
    (BYTES, "base64.urlsafe_b64encode base64.urlsafe_b64decode base64.b32encode"),
):
    rule(_names, f"{_PLAIN}*")(partial(_function, _type))
rule("urllib.parse.unquote urllib.parse.unquote_plus", "str")(partial(_function, STR))
rule("math.fsum", "one")(
    lambda b, items: objects.call(
        b, FLOAT, b.outside.object_of(b, b.callee), b.apply("builtins.list", items)
    )
)

for _name in ("title", "capitalize", "swapcase", "casefold", "expandtabs"):
    rule(f".{_name}", "str|bytes int*")(partial(_method, None, _name))
for _name in ("istitle", "isidentifier", "isprintable", "isascii"):
    rule(f".{_name}", "str|bytes")(partial(_method, BOOL, _name))
rule(".to_bytes", "integer int str")(partial(_method, BYTES, "to_bytes"))
rule(".hex", "float")(partial(_method, STR, "hex"))
rule("builtins.round", "integer int")(partial(_method, WIDE, "__round__"))
rule("builtins.bytes.fromhex", "str")(
    lambda b, digits: objects.call_method(b, BYTES, "fromhex", b.constant(b""), digits)
)
rule("borrow_encode", "str str str")(partial(_method, BYTES, "encode"))
rule("borrow_decode", "bytes str str")(partial(_method, STR, "decode"))
rule("borrow_list", "str str|bytes any*")(_strings)
rule(".splitlines", "str|bytes bool*")(
    lambda b, *arguments: _strings(b, b.constant("splitlines"), *arguments)
)


@rule(
    "hashlib.openssl_md5 hashlib.openssl_sha1 hashlib.openssl_sha224 hashlib.openssl_sha256 "
    "hashlib.openssl_sha384 hashlib.openssl_sha512 hashlib.openssl_sha3_256",
    "bytes",
)
def _hasher(b: Builder, data: Value) -> Value:
    """It holds only the data, until its digest is asked for."""
    return b.pack([data], Bound("hasher", (), b.callee))


def _digest(type: Type, name: str, b: Builder, hasher: Value) -> Value:
    assert isinstance(hasher.type, Bound)
    function = b.outside.object_of(b, hasher.type.function)
    return objects.call_method(b, type, name, objects.call(b, OBJECT, function, *b.fields(hasher)))


rule(".digest", "hasher")(partial(_digest, BYTES, "digest"))
rule(".hexdigest", "hasher")(partial(_digest, STR, "hexdigest"))
