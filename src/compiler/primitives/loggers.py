"""Logging. A call that is switched off compiles from its source, and costs a lookup."""

from __future__ import annotations

from ..infer import calls
from ..infer.builder import Builder
from ..infer.table import rule
from ..ir.places import Unsupported
from ..ir.values import Value


@rule("logging.isEnabledFor", "instance level:int")
def _is_enabled(b: Builder, logger: Value, level: Value) -> Value:
    """What is switched on now is taken to stay so, or a function that always logs would count as
    compiled."""
    method = b.callee
    is_on = logger.known and level.is_constant and logger.known.value.isEnabledFor(level.constant)
    answer = calls.call_known(b, method, logger, level)
    if is_on:
        b.require(b.truth(answer), reason="logging was switched on when this was compiled")
    return b.constant(True) if is_on else answer


@rule("logging._log logging.basicConfig", "any*", passes_keywords=True)
def _log(b: Builder, /, *given: Value, **keywords: Value) -> None:
    raise Unsupported("a message that is logged is an effect")
