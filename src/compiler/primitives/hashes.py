"""hashlib and hmac. A hasher holds only its data, until something is asked of it."""

from __future__ import annotations

from dataclasses import dataclass
from importlib import import_module
from typing import Any

from ..infer.builder import Builder
from ..infer.table import rule
from ..ir.places import Unsupported
from ..ir.types import BYTES, OBJECT, Bound, Static
from ..ir.values import Value
from ..model.outside import Known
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


@dataclass(frozen=True)
class _Hasher(Bound):
    """The fields are the data and then, for an HMAC, the key."""

    digest_size: int | None = None  # If it was given.

    def sample(self) -> Any:
        options = {"digest_size": self.digest_size} if self.digest_size else {}
        try:
            return self.function.value(**options)
        except (ValueError, OverflowError) as error:
            raise Unsupported(f"this hash is not available: {error}") from None


def _make(
    b: Builder, function: Known, data: Value | None, *key: Value, size: int | None = None
) -> Value:
    type = _Hasher("hmac" if key else "hasher", (), function, size)
    type.sample()
    return b.pack(
        [
            b.apply(
                "builtins.bytearray", data if data and data.kind != "none" else b.constant(b"")
            ),
            *key,
        ],
        type,
    )


def _type_of(hasher: Value) -> _Hasher:
    assert isinstance(hasher.type, _Hasher)
    return hasher.type


rule(_CONSTRUCTORS, "bytes|bytearray? *usedforsecurity:bool?")(
    lambda b, data, _: _make(b, b.callee, data)
)


@rule("blake2.blake2b blake2.blake2s", "bytes|bytearray? *digest_size:int?")
def _blake(b: Builder, data: Value | None, size: Value | None) -> Value:
    count = b.outside.value_at_load(b, size) if size else None
    if size and not (type(count) is int and count > 0):
        raise Unsupported("a digest_size compiles only if it is known when the function loads")
    return _make(b, b.callee, data, size=count if type(count) is int else None)


def _algorithm(b: Builder, given: Value) -> Known:
    if isinstance(given.type, Static) and given.type.known.name in _CONSTRUCTORS.split():
        return given.type.known
    name = b.outside.value_at_load(b, given)
    if name not in _ALGORITHMS:
        raise Unsupported("a hash compiles only if its name is known when the function loads")
    return b.outside.known(getattr(import_module("_hashlib"), f"openssl_{name}"))


@rule("hashlib.__hash_new", "str data:bytes|bytearray? *usedforsecurity:bool?")
def _by_name(b: Builder, name: Value, data: Value | None, _: Value | None) -> Value:
    return _make(b, _algorithm(b, name), data)


@rule("hmac.new", "key:bytes msg:bytes|bytearray|none? digestmod:str|static")
def _hmac(b: Builder, key: Value, data: Value | None, algorithm: Value) -> Value:
    return _make(b, _algorithm(b, algorithm), data, key)


@rule(".update", "hasher|hmac bytes|bytearray")
def _update(b: Builder, hasher: Value, data: Value) -> None:
    b.apply(".extend", b.field(hasher, 0), data)


@rule(".copy", "hasher|hmac")
def _copy(b: Builder, hasher: Value) -> Value:
    data, *key = b.fields(hasher)
    return b.pack([b.apply(".copy", data), *key], _type_of(hasher))


@rule(".digest", "hasher|hmac")
def _digest(b: Builder, hasher: Value) -> Value:
    type, (held, *key) = _type_of(hasher), b.fields(hasher)
    data = b.apply("view_bytes", held)
    if key:
        function = b.outside.object_of(b, b.outside.known(import_module("_hashlib").hmac_digest))
        return objects.call(b, BYTES, function, *key, data, b.constant(type.sample().name))
    function = b.outside.object_of(b, type.function)
    if type.digest_size:
        given = [objects.box(b, value) for value in (data, b.constant(type.digest_size))]
        names = objects.box(b, b.constant(("digest_size",)))
        made = objects.result_of(
            b, OBJECT, "rt_call_with_keywords", function, b.constant(1), b.array(given), names
        )
    else:
        made = objects.call(b, OBJECT, function, data)
    return objects.call_method(b, BYTES, "digest", made)


rule(".hexdigest", "hasher|hmac")(lambda b, hasher: b.apply(".hex", _digest(b, hasher)))
rule("@digest_size", "hasher|hmac")(
    lambda b, hasher: b.constant(_type_of(hasher).sample().digest_size)
)
rule("@block_size", "hasher|hmac")(
    lambda b, hasher: b.constant(_type_of(hasher).sample().block_size)
)
rule("@name", "hasher")(lambda b, hasher: b.constant(_type_of(hasher).sample().name))
