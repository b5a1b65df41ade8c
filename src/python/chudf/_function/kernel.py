"""Finds the kernel that was compiled for a function, and uses it only if it still matches.

A kernel's file is a shared object, then its marshalled record, the record's size, and a hash of all
that. Its name is FILE.FUNCTION.VARIANT.CODE.so: the variant stands for the types and for the
Python, and the code for the function's own bytecode.
"""

from __future__ import annotations

import marshal
import os
import sys

from _chudf import Codec, Kernel, UsageError, default_value, hash_bytes
from chudf._function.definition import GROUP_SUFFIX

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, TypedDict

    from chudf._function.definition import Function
    from chudf._function.links import Manifest, Roots
    from chudf._values.forms import Form

    class Record(TypedDict):
        runtime: str
        key: str
        identity: int  # A hash of the C, which the shared object also holds.
        manifest: Manifest
        hand_backs: bytes  # Those that `chudf compile` lists, packed as the sites are.
        sources: int  # A hash of the user's modules, for which that list holds.
        sites: bytes


FOLDER = "__chudf__"
FOLDER_VARIABLE = "CHUDF_KERNELS"  # Names a folder in the place of that one.
SWITCH_VARIABLE = "CHUDF_COMPILE"
REQUEST_VARIABLE = "CHUDF_PROBE_COMPILES"  # Set by chudf._deploy.probe.
_MARSHAL_VERSION = 2  # In later ones, equal records can differ in their bytes.
_WORD = 8


def target_of(function: Function) -> Any:
    """The function itself, where @udf had to mark a stand-in."""
    target = function.original
    partial = getattr(sys.modules.get("functools"), "partial", None)
    while type(target) is partial and not target.args and not target.keywords:
        target = target.func
    return target


def _shape(form: Form | None, classes: list[type]) -> object:
    """What the form does, as plain data. Adds its record classes to `classes`."""
    if not form:
        return None
    children = [_shape(child, classes) for child in form.children]
    target = form.target
    if form.kind == "columns":
        target = (
            [(c.container, c.is_in_frame, _shape(c.form, classes)) for c in target[0]],
            target[1],
        )
    elif form.kind == "enum":
        classes += [type(member) for member in target if member is not None][:1]
        target = [None if member is None else member._name_ for member in target]
    else:
        classes += [target] if isinstance(target, type) else []
        target = getattr(target, "__name__", None)
    hooks = [getattr(hook, "__name__", "?") if hook else None for hook in (form.after, form.before)]
    is_plain = form.kind == "plain" and not any(children) and not any(hooks)
    return None if is_plain else (form.kind, children, target, form.names, hooks)


def _variant(function: Function, classes: list[type]) -> object:
    groups = (function.arguments, function.parameters, [function.returns])
    types = [[(c.type.name, _shape(c.form, classes)) for c in group] for group in groups]
    names = [column.name for column in function.parameters]
    python = sys.version_info[:2], sys.abiflags, sys.flags.optimize, os.uname().machine
    return function.mode, function.spreads_result, types, names, python


def roots_of(function: Function) -> Roots:
    """Where its links start. Outside a worker, each parameter has its type's default."""
    from chudf._function.links import FUNCTION

    classes: list[type] = []
    _variant(function, classes)
    roots: Roots = {FUNCTION: target_of(function), ("none", None): type(None)}
    roots.update((("hinted", i), cls) for i, cls in enumerate(classes))
    for column in function.parameters:
        try:
            value = function.parameter_values[column.name]
        except KeyError:
            value = Codec(column.type, column.form).decode(default_value(column.type))
        roots["parameter", column.name] = value
    return roots


def obstacle(function: Function) -> str | None:
    """What keeps a function interpreted, whatever its code."""
    if function.options.compile == "off":
        return "compile is off"
    if function.mode == "batch":
        return "a batch function runs at the speed of its libraries; row mode compiles"
    if function.is_async or function.concurrency > 1 or function.options.rate_limit:
        return "a function that is async, or has concurrency or a rate_limit, does not compile"
    if function.stream or (function.mode == "table" and not function.arguments):
        return "a table function compiles only if it takes one row at a time"
    if function.signature is not None:
        return "a function with a YQL signature does not compile; use type hints"
    if "t" in sys.abiflags:
        return "nothing compiles under a free-threaded Python"
    return None


def _digest(data: object) -> str:
    return f"{hash_bytes(ascii(data).encode()):016x}"


def key_of(function: Function) -> str:
    return ascii(_variant(function, []))


def _prefix(function: Function) -> str:
    stem = os.path.splitext(os.path.basename(os.path.realpath(function.origin)))[0]
    words = (word[:40] for word in (stem, function.name.removesuffix(GROUP_SUFFIX)))
    return "".join((word if word.isidentifier() else _digest(word)) + "." for word in words)


def file_name(function: Function) -> str:
    from chudf._function.links import describe

    code = describe(target_of(function), {})
    return f"{_prefix(function)}{_digest(key_of(function))}.{_digest(code)}.so"


def own_folder(function: Function) -> str:
    return os.path.join(os.path.dirname(os.path.realpath(function.origin)), FOLDER)


def is_noexec(path: str) -> bool:
    """Whether the path, which need not exist yet, is on a mount that forbids machine code."""
    try:
        return bool(os.statvfs(path).f_flag & os.ST_NOEXEC)
    except OSError:
        parent = os.path.dirname(os.path.abspath(path))
        return parent != path and is_noexec(parent)


def pack(shared_object: bytes, record: Record) -> bytes:
    tail = marshal.dumps({**record}, _MARSHAL_VERSION)
    content = shared_object + tail + len(tail).to_bytes(_WORD, "little")
    return content + hash_bytes(content).to_bytes(_WORD, "little")


def shared_object_in(content: bytes) -> bytes:
    return content[: -2 * _WORD - int.from_bytes(content[-2 * _WORD : -_WORD], "little")]


def read(path: str) -> tuple[str, Record | None]:
    """The state is current, missing, stale, noexec, or outdated if another chudf made the file."""
    from _chudf_build import RUNTIME

    try:
        with open(path, "rb") as file:
            content = file.read()
    except OSError as error:
        return "missing" if isinstance(error, FileNotFoundError) else "stale", None
    if is_noexec(path):
        return "noexec", None
    if hash_bytes(content[:-_WORD]).to_bytes(_WORD, "little") != content[-_WORD:]:
        return "stale", None
    record = marshal.loads(content[len(shared_object_in(content)) :])
    return ("current", record) if record["runtime"] == RUNTIME else ("outdated", None)


def load(function: Function, path: str) -> tuple[str, Kernel | None]:
    from chudf._function.links import resolve

    state, record = read(path)
    if not record:
        return state, None
    declared = {column.name for column in function.parameters}
    if record["key"] != key_of(function) or function.parameter_values.keys() - declared:
        return "stale", None
    roots, manifest = roots_of(function), record["manifest"]
    try:
        kernel = Kernel(path, record["identity"], lambda: resolve(roots, manifest))
    except OSError:
        return "stale", None
    function.sites = record["sites"]
    return ("current", kernel) if kernel.refresh() else ("stale", None)


def _find(function: Function) -> tuple[str, Kernel | None]:
    folder = os.environ.get(FOLDER_VARIABLE) or own_folder(function)
    if not os.path.isdir(folder) or obstacle(function):
        return "missing", None
    return load(function, os.path.join(folder, file_name(function)))


def state_of(function: Function) -> str:
    """A kernel that was made for other code or other types counts as stale."""
    state, folder = _find(function)[0], own_folder(function)
    if state == "missing" and os.access(folder, os.R_OK) and not obstacle(function):
        prefix = _prefix(function)
        return "stale" if any(name.startswith(prefix) for name in os.listdir(folder)) else state
    return state


def is_off() -> bool:
    return os.environ.get(SWITCH_VARIABLE, "").strip().lower() == "off"


def attach(function: Function, is_trial: bool) -> None:
    """Gives a worker its kernel. After an upgrade of chudf, even `require` keeps running."""
    if is_off() or os.environ.get(REQUEST_VARIABLE):
        return
    state, function.kernel = _find(function)
    if function.options.compile == "require" and state == "noexec" and not is_trial:
        raise UsageError(f"{function.name} requires compiling, but its folder is mounted noexec")
    if function.options.compile == "require" and state in ("missing", "stale") and not is_trial:
        reason = obstacle(function) or "run `chudf compile` on it, or install it again"
        raise UsageError(f"{function.name} requires compiling, but no kernel matches it; {reason}")
