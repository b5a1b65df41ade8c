"""Records the calls that CPython's own tests make to a module, as expressions with parameters."""

import collections
import contextlib
import importlib
import inspect
import io
import json
import os
import sys
import unittest

# The tests of each module, and the file of its Python source. Those of decimal also run its twin in
# Python, whose calls can be traced; they are replayed on the one in C.
MODULES = {
    "json": ("test.test_json", os.path.join("json", "__init__.py")),
    "urllib.parse": ("test.test_urlparse", os.path.join("urllib", "parse.py")),
    "ipaddress": ("test.test_ipaddress", "ipaddress.py"),
    "decimal": ("test.test_decimal", "_pydecimal.py"),
}
BINARY = {"add": "+", "sub": "-", "mul": "*", "truediv": "/", "floordiv": "//", "mod": "%"}
BINARY |= {"pow": "**", "eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}
BUILTINS = ("abs", "bool", "divmod", "float", "format", "int", "repr", "round", "str")
SPECIAL = {
    **{f"__{name}__": f"{{0}} {symbol} {{1}}" for name, symbol in BINARY.items()},
    **{f"__{name}__": f"{name}({{all}})" for name in BUILTINS},
    "__neg__": "-{0}",
    "__pos__": "+{0}",
    "__contains__": "{1} in {0}",
    "__getitem__": "{0}[{1}]",
}
MOST_PARAMETERS, LONGEST = 8, 20_000


class CannotReplay(Exception):
    pass


def is_literal(value):
    if type(value) is tuple:
        return all(map(is_literal, value))
    return value is None or type(value) in (bool, int, str, bytes)


class Call:
    """Builds the source of a call. What varies from row to row goes to `row`."""

    def __init__(self, module):
        self.module, self.row = module, []

    def parameter(self, value):
        is_long = type(value) in (str, bytes) and len(value) > LONGEST
        if is_long or len(self.row) == MOST_PARAMETERS:
            raise CannotReplay
        self.row.append(value)
        return f"p{len(self.row) - 1}"

    def source(self, value):
        kind = type(value)
        if value is None or kind is bool:
            return repr(value)
        if kind is int and not -(2**63) <= value < 2**63:
            return f"int({self.parameter(str(value))})"
        if kind in (str, bytes, int, float):
            return self.parameter(value)
        if kind in (list, dict) and self.module == "json":
            text = json.dumps(value)
            if repr(json.loads(text)) == repr(value):
                return f"json.loads({self.parameter(text)})"
        if kind in (list, tuple):
            items = "".join(f"{self.source(item)}, " for item in value)
            return f"[{items}]" if kind is list else f"({items})"
        if kind is dict:
            entries = (f"{self.source(k)}: {self.source(v)}" for k, v in value.items())
            return f"{{{', '.join(entries)}}}"
        if issubclass(kind, tuple):
            return f"{self.class_name(kind)}({', '.join(map(self.source, value))})"
        return f"{self.class_name(kind)}({self.parameter(str(value))})"

    def class_name(self, kind):
        if kind.__module__ != self.module or kind.__name__[0] == "_" or kind.__name__ == "Context":
            raise CannotReplay
        return f"{self.module}.{kind.__name__}"

    def arguments(self, function, values, skipped):
        """An option is written as users write it: by name, and as a literal."""
        sources = []
        for parameter in list(inspect.signature(function).parameters.values())[skipped:]:
            name, value = parameter.name, values[parameter.name]
            if parameter.kind is parameter.VAR_KEYWORD:
                if value:
                    raise CannotReplay
            elif parameter.default is parameter.empty or function.__name__ == "__new__":
                sources += [] if name == "context" else [self.source(value)]
            elif name != "context" and value is not parameter.default:
                sources.append(f"{name}={repr(value) if is_literal(value) else self.source(value)}")
        return sources

    def expression(self, frame):
        name, values = frame.f_code.co_name, frame.f_locals
        first = next(iter(frame.f_code.co_varnames), "")
        if first not in ("self", "cls"):
            function = inspect.unwrap(frame.f_globals[name])
            return f"{self.module}.{name}({', '.join(self.arguments(function, values, 0))})"
        owner = values[first] if first == "cls" else type(values[first])
        member = inspect.getattr_static(owner, name)
        if name in ("__init__", "__new__"):
            arguments = self.arguments(getattr(owner, name), values, 1)
            return f"{self.class_name(owner)}({', '.join(arguments)})"
        receiver = self.class_name(owner) if first == "cls" else self.source(values[first])
        if not inspect.isfunction(member) and first == "self":
            return f"{receiver}.{name}"
        arguments = self.arguments(getattr(member, "__func__", member), values, 1)
        if name in SPECIAL:
            operands = [receiver, *(text.split("=", 1)[-1] for text in arguments)]
            return SPECIAL[name].format(*operands, all=", ".join(operands))
        return f"{receiver}.{name}({', '.join(arguments)})"


def run_tests(name, trace):
    class Result(unittest.TestResult):
        def startTest(self, test):
            """A RecursionError in the trace function ends the tracing."""
            sys.settrace(trace)

    tests = importlib.import_module(name)
    with contextlib.redirect_stdout(io.StringIO()):
        if hasattr(tests, "test_main"):
            sys.settrace(trace)
            tests.test_main(arith=True)
        else:
            tests.ARITH = True
            unittest.defaultTestLoader.loadTestsFromModule(tests).run(Result())


def record(module):
    """The distinct rows of each expression, by the expression and the types of its parameters."""
    tests, source = MODULES[module]
    source = os.path.join(os.path.dirname(os.__file__), source)
    calls = collections.defaultdict(dict)

    def trace(frame, *_):
        code, caller = frame.f_code, frame.f_back
        if code.co_filename != source:
            return
        # The tests of arithmetic reach Decimal's methods through those of a Context.
        if caller.f_code.co_filename == source:
            caller = caller.f_back
            if module != "decimal" or caller.f_code.co_filename == source:
                return
            if type(frame.f_back.f_locals.get("self")).__name__ != "Context":
                return
        name = code.co_name
        if name[0] in "_<" and name not in (*SPECIAL, "__init__", "__new__"):
            return
        if code.co_flags & inspect.CO_GENERATOR:
            return
        call = Call(module)
        # The tests pass objects that are broken on purpose, so anything may be raised.
        with contextlib.suppress(Exception):
            expression = call.expression(frame)
            hints = tuple(type(value).__name__ for value in call.row)
            calls[expression, hints][repr(call.row)] = tuple(call.row)

    try:
        run_tests(tests, trace)
    finally:
        sys.settrace(None)
    return {key: list(rows.values()) for key, rows in calls.items() if key[1]}
