"""Runs inside the binary, where judge.py starts it: compiles subjects, and compares each row."""

import ctypes
import os
import pickle
import resource
import signal
import subprocess
import traceback
import warnings
from functools import partial
from pathlib import Path

from _chudf_compiler.back import cc
from _chudf_compiler.infer import table
from _chudf_compiler.ir.places import Interpreted
from _chudf_compiler.translation import translate
from grammar import PRELUDE
from verdict import Verdict

import _chudf
from _chudf_compiler import building, families
from _chudf_files import HEADERS
from chudf._function import kernel, load
from chudf._function.definition import Function

PATIENCE, MEMORY = 0.1, 250 << 20  # A generated program may make a huge int or list.
LONGEST = 20  # Seconds of CPU for one function.
HAS_ASAN = hasattr(ctypes.pythonapi, "__asan_init")


class TooSlow(BaseException):
    pass


def give_up(_, frame):
    """The signal may come just after the call has ended."""
    if frame.f_code.co_filename != __file__:
        raise TooSlow


def in_little_memory(function, arguments):
    """ASan maps far more than any limit."""
    usual = resource.getrlimit(resource.RLIMIT_DATA)
    if not HAS_ASAN:
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, usual[1]))
    try:
        return function(*arguments)
    finally:
        resource.setrlimit(resource.RLIMIT_DATA, usual)


def interpreted(function, values):
    """CPython's bytes, or the exception."""
    try:
        signal.setitimer(signal.ITIMER_VIRTUAL, PATIENCE)
        codecs = (_chudf.Codec(column.type, column.form) for column in function.arguments)
        arguments = [codec.decode(value) for codec, value in zip(codecs, values)]
        result = in_little_memory(function.callable, arguments)
        return _chudf.Codec(function.returns.type, function.returns.form).encode(result)
    except (Exception, TooSlow) as error:
        return error
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def as_plain_data(function, values):
    expected = interpreted(function, values)
    return expected if isinstance(expected, bytes) else repr(expected)


def on_the_wire(function, row):
    try:
        return [_chudf.Codec(c.type, c.form).encode(v) for c, v in zip(function.arguments, row)]
    except _chudf.ConversionError:
        return None


def shown(function, answer):
    if isinstance(answer, bytes):
        return f"{_chudf.Codec(function.returns.type).decode(answer)!r:.600}"
    return f"{answer!r:.300}"


def compare(function, compiled, rows, verdict):
    must_answer = getattr(function.original, "must_answer", [])
    for row in [*must_answer, *getattr(function.original, "may_hand_back", []), *rows]:
        values = on_the_wire(function, row)
        expected = values and interpreted(function, values)
        if values is None or isinstance(expected, (TooSlow, MemoryError)):
            continue
        answer = compiled.answer(*values)
        if answer != expected and (answer is not None or any(row is each for each in must_answer)):
            # Either run may change a global, so now both start from the same state.
            expected = isolated(partial(as_plain_data, function, values))
            answer = compiled.answer(*values)
        verdict.finished += isinstance(expected, bytes)
        verdict.answered += answer is not None
        if answer is None and any(row is each for each in must_answer):
            return f"handed back: {row!r}, for which CPython gives {shown(function, expected)}"
        if answer is not None and answer != expected:
            given = f"{shown(function, answer)}, but CPython {shown(function, expected)}"
            return f"wrong: for {row!r:.600} the kernel gives {given}"
    return ""


def judged(function, rows, flags, used):
    verdict = Verdict(entries=used)
    try:
        translation = translate(function, building.place_of(function))
    except Interpreted as refusal:
        return Verdict(refusal=refusal.reason)
    except Exception as error:
        return Verdict(failure=f"{type(error).__name__}: {traceback.format_exc(-3)}")
    try:
        content = building.link(function, translation, flags)
    except Interpreted as refusal:
        return Verdict(failure=f"cc: {refusal.reason}")
    compiled = kernel.load(function, building.in_memory(content))[1]
    verdict.failure = compare(function, compiled, rows, verdict) if compiled else "unbound: "
    return verdict


def isolated(action):
    """The action's result from a child process, or a verdict if that crashes or hangs."""
    reading, writing = os.pipe()
    if not (child := os.fork()):
        resource.setrlimit(resource.RLIMIT_CPU, (LONGEST, LONGEST + 1))
        try:
            verdict = action()
        except BaseException:
            verdict = Verdict(failure=f"error: {traceback.format_exc(-3)}")
        with open(writing, "wb") as pipe:
            pickle.dump(verdict, pipe)
        os._exit(0)
    os.close(writing)
    with open(reading, "rb") as pipe:
        content = pipe.read()
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    return Verdict(failure=f"exit status {status}: ") if status else pickle.loads(content)


def with_precompiled_header(folder, flags):
    """Reading the runtime's headers would take most of the C compiler's time."""
    for name, text in HEADERS.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")
    header = folder / "first.h"
    header.write_text('#include "chudf/kernel/kernel.h"\n')
    usual = [*cc.find(), *cc._FLAGS, *cc._SPEED, *flags, f"-I{folder}"]
    subprocess.run([*usual, "-c", "-x", "c-header", header, "-o", f"{header}.gch"], check=True)
    return [*flags, f"-I{folder}", "-include", str(header)]


def main() -> int:
    job = Path(os.environ["COMPARISON_JOB"])
    subjects, flags = pickle.loads(job.read_bytes())
    flags = with_precompiled_header(job.parent, flags)
    signal.signal(signal.SIGVTALRM, give_up)
    warnings.simplefilter("ignore")
    families.load()
    exec(PRELUDE, {"__name__": __name__})  # So that no child has to import all that.
    used, apply = set(), table.apply

    def noting(b, name, *rest):
        used.add(name)
        return apply(b, name, *rest)

    def judge(subject):
        try:
            target = getattr(load.load_file(subject.path), subject.name)
        except Exception as error:
            return Verdict(refusal=f"the file does not load: {error!r}")
        function = Function(target, subject.name, origin=subject.path)
        return judged(function, subject.rows, flags, used)

    table.apply = noting
    verdicts = [isolated(partial(judge, subject)) for subject in subjects]
    job.write_bytes(pickle.dumps(verdicts))
    return len(verdicts)
