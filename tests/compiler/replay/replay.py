"""Replays through kernels the calls that CPython's own tests make, and compares with CPython."""

import argparse
import contextlib
import os
import pickle
import platform
import sys
import tempfile

from engine import BUILD
from judge import judge
from recording import MODULES, record
from verdict import Subject

FOLDER = BUILD / "replay" / platform.python_version()
FUNCTION = """\
import {module}


def f({parameters}) -> str:
    try:
        return {show}({expression})
    except Exception as error:
        return {error}
"""


def recorded(module):
    """Running the tests takes minutes, so their calls are kept in the build folder."""
    path = FOLDER / f"{module}.pickle"
    if not path.exists():
        FOLDER.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as stack:
            stack.callback(os.chdir, os.getcwd())
            os.chdir(folder)
            path.write_bytes(pickle.dumps(record(module)))
    return pickle.loads(path.read_bytes())


def source(module, expression, hints):
    return FUNCTION.format(
        module=module,
        parameters=", ".join(f"p{i}: {hint}" for i, hint in enumerate(hints)),
        show="repr" if module == "json" else "str",
        expression=expression,
        # The message of a decimal exception is a list of classes.
        error="type(error).__name__" + " + ': ' + str(error)" * (module != "decimal"),
    )


def shows_an_address(text, row):
    """As the text of an iterator does, which differs from call to call."""
    namespace = {}
    exec(text, namespace)
    return " at 0x" in namespace["f"](*row)


def replay(module, options):
    """Returns the number of failures."""
    calls = sorted(recorded(module).items(), key=lambda call: (-len(call[1]), call[0]))
    calls = [call for call in calls if options.matching in call[0][0]]
    expressions, subjects = [], []
    for number, ((expression, hints), rows) in enumerate(calls[: options.count]):
        text = source(module, expression, hints)
        if not shows_an_address(text, rows[0]):
            (path := FOLDER / f"{module.replace('.', '_')}_{number}.py").write_text(text)
            expressions.append(f"{expression} of ({', '.join(hints)})")
            subjects.append(Subject(str(path), "f", rows))
    answered = failures = 0
    # Each has a process of its own, so that a crash loses no other.
    for expression, subject in zip(expressions, subjects):
        try:
            [verdict] = judge([subject], [])
            failure, note = verdict.failure, verdict.refusal
        except AssertionError as crash:
            failure = f"crashed: {crash}"
        if failure:
            failures += 1
            print(f"FAILED {expression}, in {subject.path}: {failure}", flush=True)
            continue
        answered += verdict.answered
        counts = f"{verdict.answered:6} of {len(subject.rows):6}"
        print(f"{counts}  {expression}{note and f': interpreted: {note}'}", flush=True)
    replayed, total = sum(len(each.rows) for each in subjects), sum(len(c[1]) for c in calls)
    print(
        f"{module}: kernels answered {answered:,} of the {replayed:,} calls replayed, "
        f"of {total:,} recorded; {failures} of {len(subjects)} functions failed\n",
        flush=True,
    )
    return failures


def main():
    parser = argparse.ArgumentParser(prog="make replay ARGS=", description=__doc__)
    parser.add_argument("modules", nargs="*", metavar="MODULE", help=", ".join(MODULES))
    parser.add_argument("--count", type=int, help="only the forms of call with the most rows")
    parser.add_argument("--matching", default="", metavar="TEXT", help="only the calls with TEXT")
    options = parser.parse_args()
    for module in set(options.modules) - MODULES.keys():
        parser.error(f"{module} is not one of {', '.join(MODULES)}")
    return int(sum(replay(module, options) for module in options.modules or MODULES) > 0)


if __name__ == "__main__":
    sys.exit(main())
