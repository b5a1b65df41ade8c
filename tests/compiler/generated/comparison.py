"""Runs inside the binary, where judge.py starts it: compiles subjects, and compares each row."""

import ctypes
import os
import pickle
import resource
import signal
import warnings
from pathlib import Path

from verdict import Verdict

import _chudf
from _chudf_compiler import building
from _chudf_compiler.infer import table
from _chudf_compiler.ir.places import Interpreted
from _chudf_compiler.translation import translate
from chudf._function import kernel, load
from chudf._function.definition import Function

PATIENCE, MEMORY = 0.1, 250 << 20  # A generated program may make a huge int or list.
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
        import traceback

        return Verdict(failure=f"{type(error).__name__}: {traceback.format_exc(-3)}")
    try:
        content = building.link(function, translation, flags)
    except Interpreted as refusal:
        return Verdict(failure=f"cc: {refusal.reason}")
    compiled = kernel.load(function, building.in_memory(content))[1]
    verdict.failure = compare(function, compiled, rows, verdict) if compiled else "unbound: "
    return verdict


def main() -> int:
    job = Path(os.environ["COMPARISON_JOB"])
    subjects, flags = pickle.loads(job.read_bytes())
    signal.signal(signal.SIGVTALRM, give_up)
    warnings.simplefilter("ignore")
    modules, verdicts, apply = {}, [], table.apply

    def noting(b, name, *rest):
        used.add(name)
        return apply(b, name, *rest)

    table.apply = noting
    for subject in subjects:
        if subject.path not in modules:
            modules[subject.path] = load.load_file(subject.path)
        target, used = getattr(modules[subject.path], subject.name), set()
        function = Function(target, subject.name, origin=subject.path)
        verdicts.append(judged(function, subject.rows, flags, used))
    job.write_bytes(pickle.dumps(verdicts))
    return len(verdicts)
