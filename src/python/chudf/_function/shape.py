"""What a callable accepts. Plain functions are read directly, as importing inspect is slow."""

from __future__ import annotations

from _chudf import UsageError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from chudf._hints.hint import Hint

_VARARGS, _VARKEYWORDS, _COROUTINE, _ASYNC_GENERATOR = 0x04, 0x08, 0x80, 0x200
_FUNCTION = type(lambda: None)


class Shape:
    def __init__(self, function: Any) -> None:
        self.positional: list[str] = []
        self.keywords: list[str] = []  # The keyword-only ones.
        self.optional: set[str] = set()
        self.rest: str | None = None  # The name of *args.
        self.any_keyword = False
        self.annotations: dict[str, Any] = {}
        try:
            if type(function) is _FUNCTION and not hasattr(function, "__wrapped__"):
                self._read_code(function)
            else:
                self._inspect(function)
        except NameError as error:  # From Python 3.14 on, hints are evaluated only here.
            raise UsageError(
                f"cannot read the type hints ({error}); "
                "what a hint names must be imported when the function loads"
            ) from None

    def _read_code(self, function: Any) -> None:
        code = function.__code__
        names, count = code.co_varnames, code.co_argcount
        named = count + code.co_kwonlyargcount
        self.positional, self.keywords = list(names[:count]), list(names[count:named])
        defaulted = names[count - len(function.__defaults__ or ()) : count]
        self.optional = {*defaulted, *(function.__kwdefaults__ or ())}
        self.rest = names[named] if code.co_flags & _VARARGS else None
        self.any_keyword = bool(code.co_flags & _VARKEYWORDS)
        self.is_async = bool(code.co_flags & (_COROUTINE | _ASYNC_GENERATOR))
        self.annotations = function.__annotations__
        self.scope: dict[str, Any] = function.__globals__

    def _inspect(self, function: Any) -> None:
        import inspect

        inner = inspect.unwrap(getattr(function, "func", function))
        layers = [function, inner, type(inner).__call__]
        self.is_async = any(
            inspect.iscoroutinefunction(layer) or inspect.isasyncgenfunction(layer)
            for layer in layers
        )
        self.scope = next((f.__globals__ for f in layers[1:] if hasattr(f, "__globals__")), {})
        try:
            signature = inspect.signature(function)
        except (TypeError, ValueError):  # Some built-in functions do not tell.
            self.rest, self.any_keyword = "arguments", True
            return
        if signature.return_annotation is not signature.empty:
            self.annotations["return"] = signature.return_annotation
        for name, parameter in signature.parameters.items():
            if parameter.kind is parameter.VAR_POSITIONAL:
                self.rest = name
            elif parameter.kind is parameter.VAR_KEYWORD:
                self.any_keyword = True
            elif parameter.kind is parameter.KEYWORD_ONLY:
                self.keywords.append(name)
            else:
                self.positional.append(name)
            if parameter.default is not parameter.empty:
                self.optional.add(name)
            if parameter.annotation is not parameter.empty:
                self.annotations[name] = parameter.annotation

    def hint(self, name: str | None) -> Hint | None:
        if name not in self.annotations:
            return None
        from chudf._hints.hint import Hint

        return Hint(self.annotations[name], self.scope)

    def name_at(self, position: int) -> str | None:
        return self.positional[position] if position < len(self.positional) else self.rest

    def check_count(self, count: int, keywords: list[str]) -> None:
        """Whether a call with `count` arguments and these keywords can work."""
        for keyword in keywords:
            if keyword not in self.keywords + self.positional[count:] and not self.any_keyword:
                raise UsageError(f"the function takes no keyword argument {keyword}")
        free = [name for name in self.positional if name not in keywords]
        least = sum(name not in self.optional for name in free)
        if count < least or (count > len(free) and not self.rest):
            expected = str(least) if least == len(free) else f"{least} to {len(free)}"
            expected = f"at least {least}" if self.rest else expected
            raise UsageError(
                f"the function takes {expected} argument{'s' * (expected != '1')} "
                f"({', '.join(free)}), but {count} {'is' if count == 1 else 'are'} declared"
            )
