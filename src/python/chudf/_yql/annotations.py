"""The signature that annotations of yql.typing give."""

from __future__ import annotations

from _chudf import UsageError
from chudf._hints.hint import evaluate
from yql.typing import parse_slice_arg

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _spelling(hint: object, scope: dict[str, Any]) -> str | None:
    try:
        return parse_slice_arg(evaluate(hint, scope) if isinstance(hint, str) else hint)
    except UsageError:
        return None  # It may be an ordinary hint that nothing needs to read.


def signature_of(
    names: list[str], annotations: dict[str, Any], scope: dict[str, Any]
) -> str | None:
    """None for a function with no such annotation. `names` are those of its arguments."""
    spellings = {name: _spelling(annotations.get(name), scope) for name in [*names, "return"]}
    if not any(spellings.values()):
        return None
    for name, spelling in spellings.items():
        if spelling is None:
            place = "the result" if name == "return" else f"argument {name}"
            raise UsageError(f"{place} needs a type of yql.typing, since the function has others")
    result = spellings.pop("return")
    return f"Callable<({','.join(map(str, spellings.values()))})->{result}>"
