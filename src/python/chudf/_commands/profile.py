"""chudf profile: how much of a sample a kernel answers, how fast, and where the rest hands back."""

from __future__ import annotations

import argparse
import json
import os
import sys
from pathlib import Path

from _chudf import UsageError
from chudf._deploy.outcome import Request
from chudf._function import kernel
from chudf._sql import command
from chudf._sql.engine import Engine
from chudf._sql.profile import Profile, Profiler
from chudf._sql.progress import Progress
from chudf._sql.registry import Declared


def _parameter(text: str) -> tuple[str, str]:
    name, has_value, value = text.partition("=")
    if not has_value:
        raise argparse.ArgumentTypeError(f"{text} is not NAME=VALUE")
    return name, value


def _parse(args: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="chudf profile",
        description="Run a function on sample rows, compiled and interpreted, and compare the two.",
        epilog="example: chudf profile host.py --rows \"SELECT url FROM file('visits.csv')\"",
    )
    parser.add_argument("target", type=Path, metavar="TARGET", help="descriptor, .py or project")
    parser.add_argument("name", nargs="?", metavar="NAME", help="the function, if it has several")
    parser.add_argument(
        "--rows", required=True, metavar="QUERY", help="SQL that gives the arguments"
    )
    parser.add_argument(
        "--param",
        action="append",
        type=_parameter,
        default=[],
        metavar="NAME=VALUE",
        help="a parameter",
    )
    parser.add_argument("--venv", metavar="D", help="the environment that the function runs in")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    return parser.parse_intermixed_args(args)


def _chosen(declared: dict[str, Declared], target: Path, name: str | None) -> Declared:
    if name in declared or (not name and len(declared) == 1):
        return declared[name or next(iter(declared))]
    fault = f"has no function {name}" if name else f"has {len(declared)} functions"
    raise UsageError(f"{target} {fault}; name one of: {', '.join(declared)}")


def _duration(seconds: float) -> str:
    units = (("s", 1.0), ("ms", 1e-3), ("us", 1e-6))
    unit, size = next((pair for pair in units if seconds >= pair[1]), ("ns", 1e-9))
    return f"{seconds / size:.1f} {unit}"


def _text(name: str, profile: Profile) -> str:
    rows, slow, fast = profile.rows, profile.interpreted_seconds, profile.compiled_seconds
    # Rounded down, so that 100% means all.
    share = profile.compiled_rows * 1000 // rows / 10
    lines = [f"{name}: the kernel answered {profile.compiled_rows:,} of {rows:,} rows ({share:g}%)"]
    if fast is None:
        lines = [f"{name}: not compiled, so all {rows:,} rows ran interpreted"]
    else:
        lines.append(
            f"  compiled     {_duration(fast / rows)} a row, {slow / fast:.1f} times as fast"
        )
    lines.append(f"  interpreted  {_duration(slow / rows)} a row")
    here = os.path.join(os.getcwd(), "")
    for each in profile.hand_backs:
        count = f"{each.rows:,} row{'s' * (each.rows != 1)}"
        lines.append(
            f"  {count} handed back at {each.file.removeprefix(here)}:{each.line}: {each.reason}"
        )
    return "\n".join(lines)


def _json(name: str, profile: Profile) -> str:
    fields = {"name": name, **profile._asdict()}
    fields["hand_backs"] = [each._asdict() for each in profile.hand_backs]
    fields["difference"] = profile.difference and profile.difference._asdict()
    return json.dumps(fields)


def _run(options: argparse.Namespace, folder: Path) -> int:
    (counts := folder / "counts").mkdir()
    with Progress() as progress:
        # A cached kernel may know its lines from before an edit, so it is translated again.
        engine = Engine(folder, progress, compiling=Request(shows=True))
        engine.add(options.target, venv=options.venv)
        declared = _chosen(engine.declared, options.target, options.name)
        profile = Profiler(engine, declared, dict(options.param)).run(options.rows, counts)
        progress.printed(engine.close())
    name = declared.function.sql_name
    print((_json if options.json else _text)(name, profile), flush=True)
    if found := profile.difference:
        row = f"row {found.row}, {found.arguments}," if found.arguments else f"result {found.row}"
        print(
            f"chudf: {name}: {row} gave {found.compiled} compiled, but {found.interpreted} "
            'interpreted; unless the function is random or keeps state, set compile="off" on it '
            "and report this",
            file=sys.stderr,
        )
    return 1 if found else 0


def main(args: list[str]) -> int:
    options = _parse(args)
    os.environ.pop(kernel.SWITCH_VARIABLE, None)
    if options.venv:
        command.use_venv(options.venv, ["profile", *args])
    return command.run(lambda folder: _run(options, folder))
