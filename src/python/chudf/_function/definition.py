"""One function, with all that the descriptor, the command line, @udf and the hints say of it."""

from __future__ import annotations

import sys

from _chudf import Type, UsageError, parse_fields
from chudf._function.decorator import options_of
from chudf._function.options import DEFAULT_TIMEOUT, OPTIONS, Options
from chudf._function.shape import Shape
from chudf._values.forms import Binding, row_type

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any, Optional

    from _chudf import Kernel
    from chudf._values.forms import Form

    Fields = Sequence[tuple[Optional[str], Type]]

ASYNC_CONCURRENCY = 64
# The aggregate NAME is a SQL function that calls the executable function NAME__group.
GROUP_SUFFIX = "__group"
_DEFAULT_FORMS = {"integer": int, "float": float, "string": str, "bool": bool}


class Function:
    """`arguments` and `results` are the columns on the wire.

    `returns` is what one call returns, or a table function yields. If `spreads_result` is set,
    that is a Tuple whose elements are the result columns. A table function that is called once
    with all rows has `stream`, which is one of those rows: a Tuple of the argument columns if
    `gathers_arguments` is set, else the only one.

    `callable` takes the arguments as they are on the wire, and `original` as the user wrote it.
    An aggregate's only argument is an Array of Tuples, whose elements are the columns in `group`.
    """

    def __init__(
        self,
        callable: Any,
        name: str | None = None,
        *,
        origin: str,
        options: dict[str, Any] | None = None,
        arguments: Fields | None = None,
        results: Fields | None = None,
        parameters: Fields | None = None,
        keywords: Sequence[str] = (),
    ) -> None:
        """`options` win over @udf, and given types over hints. `keywords` will be bound later.

        `origin` is the file that names the function, beside which its kernel is kept.
        """
        self.callable = self.original = callable
        self.shape = Shape(callable)
        self.options = Options({**(options_of(callable) or {}), **(options or {})})
        self.name: str = name or self.options.name or callable.__name__
        self.mode: str = self.options.mode
        self.signature: str | None = self.options.signature  # YQL's; annotations may give it too.
        self.is_async = self.shape.is_async
        is_task = self.is_async and self.mode != "table"
        self.concurrency: int = self.options.concurrency or (ASYNC_CONCURRENCY if is_task else 1)
        self.timeout: float | None = self.options.timeout  # The one that a worker enforces.
        self.effective_timeout: float = self.timeout or DEFAULT_TIMEOUT
        self.origin = origin
        self.kernel: Kernel | None = None  # A worker sets it, if the function was compiled.
        self.sites = b""  # Of that kernel. See hand_backs.py.
        self.rate_limiter: Callable[[], float] | None = None  # A worker sets it for a rate limit.

        self.arguments: list[Binding] = []
        self.declared_types: list[Type] = []  # Of the arguments, in a descriptor if it has one.
        self.results: list[Binding] = []
        self.returns: Binding
        self.spreads_result = False
        self.stream: Binding | None = None
        self.gathers_arguments = False
        self.group: list[Binding] = []
        self.positional_count = 0  # Of a call of `original`.
        self.parameters: list[Binding] = []
        self.parameter_values: dict[str, Any] = {}  # Once a worker has bound them.
        self.replay_options: list[tuple[str, str]] = []  # What `chudf call` would need.
        keywords = [*keywords, *(name for name, _ in parameters or () if name)]
        arguments = self._given_fields("arguments") if arguments is None else arguments
        results = self._given_fields("returns") if results is None else results
        if self.options.on_error == "capture" and self.mode != "table":
            from chudf._function import captures

            self._resolve_types(arguments, results and captures.without_error(results), keywords)
            self.results = [captures.with_error(self.results[0], results)]
        else:
            self._resolve_types(arguments, results, keywords)
        self._resolve_parameters(parameters, keywords)
        self.shape.check_count(1 if self.stream else self.positional_count, keywords)
        self._check_options()

    def _given_fields(self, option: str) -> Fields | None:
        """The types that Session.register was given. An aggregate's arguments are its columns."""
        if option not in self.options.given:
            return None
        fields = parse_fields(self.options.given[option])
        if option == "returns" or self.mode != "aggregate":
            return fields
        from chudf._function.groups import group_type

        return [(None, group_type(fields))]

    def _resolve_types(
        self, arguments: Fields | None, results: Fields | None, keywords: list[str]
    ) -> None:
        if self.signature is None and "yql.typing" in sys.modules:
            from chudf._yql.annotations import signature_of

            names = [name for name in self.shape.positional if name not in keywords]
            self.signature = signature_of(names, self.shape.annotations, self.shape.scope)
        if self.signature is not None:
            if self.mode == "aggregate":
                raise UsageError("an aggregate takes its types from hints, not from a signature")
            from chudf._function import signed_columns

            signed_columns.resolve(self, arguments, results)
        elif arguments is None or results is None or self._hints_matter(arguments):
            from chudf._function.hinted_columns import resolve

            resolve(self, arguments, results, keywords)
        else:
            self.set_arguments(arguments)
            self.set_results(results)

    def _hints_matter(self, arguments: Fields) -> bool:
        """Hints that only name the default form spare the start-up their modules."""
        hints = self.shape.annotations
        for position, (_, type) in enumerate(arguments):
            name = self.shape.name_at(position)
            if name in hints and hints[name] is not _DEFAULT_FORMS.get(type.kind):
                return True
        return self.mode != "row" and (self.mode != "batch" or bool(hints))

    def set_arguments(self, fields: Fields) -> None:
        names, self.positional_count = self.shape.positional, len(fields)
        self.arguments = [
            Binding(name or (names[i] if i < len(names) else f"c{i + 1}"), type)
            for i, (name, type) in enumerate(fields)
        ]

    def set_results(self, fields: Fields, spread: bool = False, form: Form | None = None) -> None:
        if len(fields) != 1 and not (fields and self.mode == "table"):
            raise UsageError(f"only a table function can have {len(fields)} result columns")
        self.results = [
            Binding(name or ("result" if len(fields) == 1 else f"c{i + 1}"), type)
            for i, (name, type) in enumerate(fields)
        ]
        self.spreads_result = spread or len(fields) > 1
        named = any(name for name, _ in fields)
        type = row_type(self.results, named) if self.spreads_result else self.results[0].type
        self.returns = Binding("result", type, form)

    def _resolve_parameters(self, parameters: Fields | None, keywords: list[str]) -> None:
        required = [name for name in self.shape.keywords if name not in self.shape.optional]
        if parameters is None:
            parameters = [
                (name, self.parameter_type(name))
                for name in required
                if name not in keywords or name in self.shape.annotations
            ]
        self.parameters = [self.parameter(name, type) for name, type in parameters if name]

    def parameter_type(self, name: str) -> Type:
        from chudf._function.hinted_arguments import hinted_type

        return hinted_type(f"parameter {name}", self.shape.hint(name))

    def parameter(self, name: str, type: Type) -> Binding:
        from chudf._hints.forms import form_of

        return Binding(name, type, form_of(self.shape.hint(name), type))

    def _check_options(self) -> None:
        if self.mode == "table":
            for option in ("on_null", "on_error", "cache"):
                if getattr(self.options, option) != OPTIONS[option].default:
                    raise UsageError(f"{option} does not apply to a table function")
            if self.concurrency > 1:
                raise UsageError("concurrency does not apply to a table function")
        elif self.mode == "batch" and not self.arguments:
            raise UsageError("batch mode needs an argument, which tells the number of rows")
        if self.options.idle and self.mode == "table":
            raise UsageError("idle does not apply to a table function, which ends with its query")
        if self.options.batch_size and self.mode != "batch":
            raise UsageError("batch_size needs mode batch")
        if self.options.cache and not self.options.deterministic:
            raise UsageError(
                "cache needs a deterministic function: set <deterministic>1</deterministic> "
                "in a descriptor, or @udf(deterministic=True) without one"
            )
        for option in ("on_error",) if self.group else ("on_null", "on_error"):
            if getattr(self.options, option) == "null" and not self.returns.type.holds_null:
                raise UsageError(
                    f"{option} null needs a Nullable return type, not {self.returns.type.name}"
                )
