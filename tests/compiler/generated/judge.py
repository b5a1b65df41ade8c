"""Has the binary compare kernels with CPython. See comparison.py for its side."""

import ast
import os
import pickle
import random
import tempfile
from pathlib import Path

from grammar import PRELUDE
from harness import chudf
from inputs import random_rows
from programs import ENTRY
from verdict import Subject, Verdict

FOLDER = Path(__file__).parent
CASES = FOLDER.parent / "cases"
QUICK = ["-O0", *os.environ.get("CHUDF_TEST_KERNEL_FLAGS", "").split()]


def subject(path, definition, seed, count):
    hints = [ast.unparse(argument.annotation) for argument in definition.args.args]
    return Subject(str(path), definition.name, random_rows(random.Random(seed), hints, count))


def judge(subjects, flags):
    with tempfile.TemporaryDirectory() as folder:
        job = Path(folder, "job")
        job.write_bytes(pickle.dumps((subjects, flags), protocol=4))
        # CPython leaves memory allocated at exit.
        env = {"COMPARISON_JOB": str(job), "ASAN_OPTIONS": "detect_leaks=0"}
        env["PYTHONHASHSEED"] = os.environ.get("PYTHONHASHSEED", "0")
        result = chudf("call", FOLDER / "comparison.py", "main", env=env, timeout=None)
        assert result.returncode == 0, result.stderr
        verdicts = pickle.loads(job.read_bytes())
    assert all(isinstance(verdict, Verdict) for verdict in verdicts)
    return verdicts


def judge_programs(programs, rows, flags=QUICK):
    """Each program is a source that follows the prelude, and the seed of its rows."""
    with tempfile.TemporaryDirectory() as folder:
        subjects = []
        for number, (source, seed) in enumerate(programs):
            path = Path(folder, f"program{number}.py")
            path.write_text(f"{PRELUDE}\n\n{source}\n")
            [main] = [node for node in ast.parse(source).body if getattr(node, "name", "") == ENTRY]
            subjects.append(subject(path, main, seed, rows))
        return judge(subjects, flags)


def judge_file(path, rows, flags=QUICK):
    """The verdict on each public decorated function of a file, by its name."""
    subjects = [
        subject(path, node, node.name, rows)
        for node in ast.parse(path.read_text()).body
        if isinstance(node, ast.FunctionDef) and node.decorator_list and node.name[0] != "_"
    ]
    return {each.name: verdict for each, verdict in zip(subjects, judge(subjects, flags))}
