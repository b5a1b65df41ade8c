"""Asks the machine's PCRE2 whether a kernel will be able to run a pattern."""

from __future__ import annotations

import ctypes
import functools
from ctypes import byref, c_char_p, c_int, c_size_t, c_uint32, c_void_p
from typing import Any

LIBRARY = "libpcre2-8.so.0"
_JIT_COMPLETE = 1


@functools.cache
def function(name: str, result: Any, *arguments: Any) -> Any:
    """Raises OSError if there is no PCRE2."""
    return ctypes.CFUNCTYPE(result, *arguments)((f"pcre2_{name}_8", ctypes.CDLL(LIBRARY)))


def compiled(source: str) -> int | None:
    """The address of the JIT's code, or None if PCRE2 refuses the pattern or has no JIT."""
    compile = function("compile", c_void_p, c_char_p, c_size_t, c_uint32, *[c_void_p] * 3)
    code: int = compile(source.encode(), len(source), 0, byref(c_int()), byref(c_size_t()), None)
    if code and function("jit_compile", c_int, c_void_p, c_uint32)(code, _JIT_COMPLETE) == 0:
        return code
    free(code)
    return None


def free(code: int | None) -> None:
    function("code_free", None, c_void_p)(code)
