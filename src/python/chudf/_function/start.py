"""What the worker asks of Python, once, before its first row."""

from __future__ import annotations

from _chudf import UsageError
from chudf._function import load

TYPE_CHECKING = False
if TYPE_CHECKING:
    from _chudf import Spec
    from chudf._function.definition import Function


def prepare(
    target: Spec | str,
    name: str | None,
    arguments: str | None,
    returns: str | None,
    signature: str | None,
    assignments: list[str],
    words: list[str],
    is_script: bool,
) -> Function:
    """`is_script` tells of the #! form, whose words come from any SQL user."""
    named = dict(assignment.split("=", 1) for assignment in assignments)
    if isinstance(target, str):
        function = load.from_file(
            target,
            name,
            arguments=arguments,
            returns=returns,
            signature=signature,
            keywords=list(named),
            marked_only=is_script,
        )
    else:
        if signature:
            target["python"]["signature"] = signature
        function = load.from_spec(target, list(named))
    given = {"--arguments": arguments, "--returns": returns, "--signature": signature}
    function.replay_options += [(option, text) for option, text in given.items() if text]
    for keyword in named.keys() - {column.name for column in function.parameters}:
        if is_script:
            raise UsageError(f"{function.name} has no parameter {keyword}")
    required = set(function.shape.keywords) - function.shape.optional
    if named or words or required or function.parameters:
        from chudf._function.parameters import bind

        bind(function, named, words)
    return function
