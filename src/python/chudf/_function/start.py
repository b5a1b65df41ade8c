"""What the worker asks of Python, once, before its first row."""

from __future__ import annotations

import os

from _chudf import UsageError
from chudf._function import kernel, load

TYPE_CHECKING = False
if TYPE_CHECKING:
    from _chudf import Spec
    from chudf._function.definition import Function


def prepare(
    *,
    target: Spec | str,
    name: str | None,
    mode: str | None,
    arguments: str | None,
    returns: str | None,
    signature: str | None,
    assignments: list[str],
    words: list[str],
    is_script: bool,
    is_call: bool,
) -> Function:
    """`is_script` tells of the #! form, whose words come from any SQL user."""
    # A launcher sets this for its worker alone, so no process that the function starts may see it.
    is_installed = os.environ.pop("CHUDF_INSTALLED", None)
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
    if mode and mode.lower() != function.mode:
        raise UsageError(
            f"the command says --mode {mode}, but the function has mode {function.mode}"
        )
    if is_installed:
        function.timeout = function.effective_timeout
    if function.options.rate_limit:
        from chudf._function.rate import limiter

        function.rate_limiter = limiter(function.name, function.options.rate_limit)
    given = {"--arguments": arguments, "--returns": returns, "--signature": signature}
    function.replay_options += [(option, text) for option, text in given.items() if text]
    for keyword in named.keys() - {column.name for column in function.parameters}:
        if is_script:
            raise UsageError(f"{function.name} has no parameter {keyword}")
    required = set(function.shape.keywords) - function.shape.optional
    if named or words or required or function.parameters:
        from chudf._function.parameters import bind

        bind(function, named, words)
    kernel.attach(function, is_trial=is_call)
    return function
