"""Loads the user's code and finds the function in it."""

from __future__ import annotations

import os
import sys

from _chudf import UsageError, compile_source, follow_links, parse_fields
from chudf._function import project, script
from chudf._function.decorator import options_of
from chudf._function.definition import GROUP_SUFFIX, Function

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from types import CodeType, ModuleType
    from typing import Any, Literal

    from _chudf import Spec
    from chudf._function.definition import Fields

_FUNCTION = type(lambda: None)
_STDIN_NAMES = frozenset(("stdin", "input", "fileinput"))


def _run_alone(code: CodeType, folder: str) -> ModuleType:
    name = os.path.splitext(os.path.basename(code.co_filename))[0].replace(".", "_")
    # Under a standard module's name, the file would stand in for it in every later import.
    if name in sys.modules or name in getattr(sys, "stdlib_module_names", ()):
        name = f"chudf_function_{name}"
    module = sys.modules[name] = type(sys)(name)
    sys.path.insert(0, script.Folder(folder))
    script.run(module, code)
    return module


def _import(name: str) -> ModuleType:
    script.stand_in_for_main(name)
    __import__(name)
    return sys.modules[name]


def _run_in_package(code: CodeType, path: str, root: str, name: str) -> ModuleType:
    sys.path.insert(0, script.Folder(root))
    sys.path.append(os.path.dirname(path))  # A script imports its neighbours by their bare names.
    if path.endswith("/__init__.py"):
        return _import(name)
    package, _, own_name = name.rpartition(".")
    script.stand_in_for_main(name)
    __import__(package)
    if name not in sys.modules:
        # Not an import, which could take old bytecode for a file that was saved just now.
        from importlib.machinery import ModuleSpec, SourceFileLoader

        module = sys.modules[name] = type(sys)(name)
        spec = ModuleSpec(name, SourceFileLoader(name, path), origin=path)
        vars(module).update(__package__=package, __spec__=spec, __loader__=spec.loader)
        script.run(module, code)
        vars(sys.modules[package]).setdefault(own_name, module)
    return sys.modules[name]


def _run(code: CodeType) -> ModuleType:
    path = follow_links(code.co_filename)
    loaded = sys.modules.get(os.path.basename(path).removesuffix(".py"))
    if loaded and getattr(loaded, "__file__", None) in (path, code.co_filename):
        return loaded  # Another of a project's modules has imported it.
    if in_package := project.import_name(path):
        return _run_in_package(code, path, *in_package)
    return _run_alone(code, os.path.dirname(path))


def _execute(source: bytes | str, path: str) -> ModuleType:
    code = compile_source(source, path)
    script.sources[path] = source
    if not _may_read_stdin(code):
        return _run(code)
    from chudf._function.stdin_loops import RefusedStdin

    with RefusedStdin(path):
        return _run(code)


def _may_read_stdin(code: CodeType) -> bool:
    inner = (constant for constant in code.co_consts if type(constant) is type(code))
    return not _STDIN_NAMES.isdisjoint(code.co_names) or any(map(_may_read_stdin, inner))


def load_file(path: str) -> ModuleType:
    """Runs a .py file as a module, with its folder on sys.path."""
    try:
        with open(path, "rb") as file:
            source = file.read()
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from None
    sys.argv[0] = path
    return _execute(source, os.path.abspath(path))


def files_of(path: str) -> list[str]:
    """The modules that a project lists, or else the file itself."""
    if not os.path.isdir(path):
        return [path]
    root, files = project.Project(path).locate()
    return [os.path.join(root, file) for file in files]


def _load_code(spec: Spec) -> ModuleType:
    python = spec["python"]
    if "file" in python:
        return load_file(python["file"])
    if "module" in python:
        sys.path.append(script.Folder(os.path.dirname(os.path.abspath(spec["path"]))))
        return _import(python["module"])
    from textwrap import dedent

    # The blank lines make a traceback point at the descriptor's own lines.
    source = "\n" * max(spec["script_line"] - 1, 0) + dedent(python["script"])
    return _execute(source, os.path.abspath(spec["path"]))


def marked_functions(module: ModuleType) -> dict[str, Any]:
    """The module's own @udf functions, by their SQL names."""
    found: dict[str, Any] = {}
    for variable, value in list(vars(module).items()):
        options = options_of(value)
        if options is None:
            continue
        # One that was defined and marked elsewhere is only an import.
        if module.__name__ not in (getattr(value, "__module__", None), value.__chudf_module__):
            continue
        name = options.get("name", variable)
        if any(value is known for known in found.values()):
            continue
        if found.setdefault(name, value) is not value:
            raise UsageError(f"two functions in {module.__file__} are named {name}")
    return found


def _public_functions(module: ModuleType) -> dict[str, Any]:
    return {
        name: value
        for name, value in vars(module).items()
        if not name.startswith("_")
        and (type(value) is _FUNCTION or (callable(value) and hasattr(value, "__wrapped__")))
        and value.__module__ == module.__name__
    }


def _attribute(module: ModuleType, path: str) -> Any:
    found: Any = module
    for name in path.split("."):
        found = getattr(found, name, None)
    return found if callable(found) else None


def _choose(
    module: ModuleType, name: str | None, exact: bool, marked_only: bool = False
) -> tuple[str, Any]:
    """Unless the name must be `exact`, the only function there will do."""
    marked = marked_functions(module)
    for own_name in (name, name.removesuffix(GROUP_SUFFIX)) if name else ():
        named = marked.get(own_name) or (not marked_only and _attribute(module, own_name))
        if named:
            return own_name, named
    candidates = marked if marked or marked_only else _public_functions(module)
    if len(candidates) == 1 and not (name and exact):
        return candidates.popitem()
    from chudf._function.source import refuse_unreached_mark
    from chudf._function.stdin_loops import refuse_loop_in_file

    where = getattr(module, "__file__", None) or module.__name__
    kind = "@udf function" if marked_only else "function"
    if not marked:
        refuse_unreached_mark(where)
    if not (name and exact):
        refuse_loop_in_file(where)
    if not candidates:
        advice = ", and no descriptor has it as its command" if marked_only else ""
        raise UsageError(f"{where} defines no {kind}{advice}")
    problem = f"has no {kind} {name}" if name else "defines several functions"
    advice = "name one of" if exact else "set <entry> to one of"
    raise UsageError(f"{where} {problem}; {advice}: {', '.join(candidates)}")


def _check_not_a_loop(function: Any) -> None:
    code = getattr(function, "__code__", None)
    if code and not _STDIN_NAMES.isdisjoint(code.co_names):
        from chudf._function.stdin_loops import refuse_loop_in_function

        refuse_loop_in_function(code)


def _own_fields(spec: Spec, part: Literal["arguments", "parameters"]) -> Fields:
    """The types that the function gets. <python> may name others than ClickHouse is told of."""
    declared, text = spec[part], spec["python"].get(part)
    if text is None:
        return declared
    own = parse_fields(text)
    if len(own) != len(declared):
        raise UsageError(f"<{part}> has {len(own)} types, but the function has {len(declared)}")
    if part == "arguments" and not spec["format"].endswith(("Native", "AndTypes")):
        raise UsageError(
            f"<arguments> needs a format that names its types, not {spec['format']}; "
            "use RowBinaryWithNamesAndTypes"
        )
    return [(name or own_name, type) for (name, _), (own_name, type) in zip(declared, own)]


def from_spec(spec: Spec, keywords: Sequence[str] = ()) -> Function:
    """The function that a descriptor declares."""
    python = spec["python"]
    sys.argv[:] = [python.get("file", spec["path"]), *spec["words"]]
    module = _load_code(spec)

    def resolve(spec: Spec) -> Any:
        entry = spec["python"].get("entry")
        return _choose(module, entry or spec["name"], bool(entry))[1]

    function = resolve(spec)
    if spec["sharers"]:
        from chudf._function.sharing import check_sharers

        check_sharers(spec, resolve)
    _check_not_a_loop(function)
    try:
        declared = Function(
            function,
            spec["name"],
            origin=python.get("file", spec["path"]),
            options={**python, "deterministic": spec["deterministic"], "format": spec["format"]},
            arguments=_own_fields(spec, "arguments"),
            results=spec["results"],
            parameters=_own_fields(spec, "parameters"),
            keywords=keywords,
        )
    except UsageError as error:
        raise UsageError(f"{spec['path']}:{spec['line']}: {error}") from None
    declared.declared_types = [type for _, type in spec["arguments"]]
    return declared


def _named(
    path: str,
    function: Any,
    name: str,
    options: dict[str, Any] | None = None,
    *,
    arguments: str | None = None,
    returns: str | None = None,
    keywords: Sequence[str] = (),
) -> Function:
    _check_not_a_loop(function)
    try:
        return Function(
            function,
            name,
            origin=path,
            options=options,
            arguments=None if arguments is None else parse_fields(arguments),
            results=None if returns is None else parse_fields(returns),
            keywords=keywords,
        )
    except UsageError as error:
        raise UsageError(f"{name}: {error}") from None


def _file_with(path: str, name: str | None) -> str:
    """Of a project's modules, the one that has the function."""
    first, *others = files = files_of(path)
    if not others:
        return first
    found: dict[str, str] = {}
    for file in files:
        module = load_file(file)
        for each in marked_functions(module) or _public_functions(module):
            if found.setdefault(each, file) != file:
                raise UsageError(f"both {found[each]} and {file} define {each}; rename one")
    if name is None or name.removesuffix(GROUP_SUFFIX) not in found:
        problem = f"has no function {name}" if name else "defines several functions"
        raise UsageError(f"{path} {problem}; name one of: {', '.join(found)}")
    return found[name.removesuffix(GROUP_SUFFIX)]


def from_file(
    path: str,
    name: str | None = None,
    *,
    arguments: str | None = None,
    returns: str | None = None,
    signature: str | None = None,
    keywords: Sequence[str] = (),
    marked_only: bool = False,
) -> Function:
    """A function of a .py file or a project, with the types that the command line adds."""
    path = _file_with(path, name)
    name, function = _choose(load_file(path), name, True, marked_only)
    options = {"signature": signature} if signature else None
    return _named(
        path, function, name, options, arguments=arguments, returns=returns, keywords=keywords
    )


def all_from_file(path: str) -> list[Function]:
    """Every @udf function of a .py file, or else its only public one."""
    module = load_file(path)
    marked = marked_functions(module)
    if not marked:
        from chudf._function.source import refuse_unreached_mark

        refuse_unreached_mark(path)
    if not marked and len(_public_functions(module)) > 1:
        raise UsageError(f"{path} defines several functions; mark those for SQL with @udf")
    chosen = marked.items() or [_choose(module, None, True)]
    return [_named(path, function, name) for name, function in chosen]


def from_body(
    path: str,
    *,
    name: str,
    entry: str | None,
    arguments: str | None,
    returns: str | None,
    options: dict[str, Any],
) -> Function:
    """The function of a CREATE FUNCTION, whose body is in `path`."""
    _, function = _choose(load_file(path), entry or name, bool(entry))
    return _named(path, function, name, options, arguments=arguments, returns=returns)
