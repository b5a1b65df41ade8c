"""hashlib. A hasher holds only its data, until something is asked of it."""

from __future__ import annotations

from functools import partial

from ..infer.builder import Builder
from ..infer.table import rule
from ..ir.places import Unsupported
from ..ir.types import BYTES, OBJECT, STR, Bound, Type
from ..ir.values import Value
from . import objects

_ALGORITHMS = (
    "md5",
    "sha1",
    "sha224",
    "sha256",
    "sha384",
    "sha512",
    "sha3_224",
    "sha3_256",
    "sha3_384",
    "sha3_512",
)
_CONSTRUCTORS = " ".join(f"hashlib.openssl_{name}" for name in _ALGORITHMS)


@rule(f"{_CONSTRUCTORS} blake2.blake2b blake2.blake2s", "bytes|bytearray? *usedforsecurity:bool?")
def _hasher(b: Builder, data: Value | None, _: Value | None) -> Value:
    try:
        b.callee.value()
    except ValueError as error:
        raise Unsupported(f"this hash is not available: {error}") from None
    held = b.apply("builtins.bytearray", data or b.constant(b""))
    return b.pack([held], Bound("hasher", (), b.callee))


@rule(".update", "hasher bytes|bytearray")
def _update(b: Builder, hasher: Value, data: Value) -> None:
    b.apply(".extend", b.field(hasher, 0), data)


@rule(".copy", "hasher")
def _copy(b: Builder, hasher: Value) -> Value:
    assert isinstance(hasher.type, Bound)
    return b.pack([b.apply(".copy", b.field(hasher, 0))], hasher.type)


def _digest(type: Type, name: str, b: Builder, hasher: Value) -> Value:
    assert isinstance(hasher.type, Bound)
    function = b.outside.object_of(b, hasher.type.function)
    data = b.apply("view_bytes", b.field(hasher, 0))
    return objects.call_method(b, type, name, objects.call(b, OBJECT, function, data))


def _property(name: str, b: Builder, hasher: Value) -> Value:
    assert isinstance(hasher.type, Bound)
    return b.constant(getattr(hasher.type.function.value(), name))


rule(".digest", "hasher")(partial(_digest, BYTES, "digest"))
rule(".hexdigest", "hasher")(partial(_digest, STR, "hexdigest"))
for _name in ("digest_size", "block_size", "name"):
    rule(f"@{_name}", "hasher")(partial(_property, _name))
