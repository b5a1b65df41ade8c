"""Runs inside the binary, where operation_times.py starts it: times one row, both ways."""

import json
import os
import random
import time
from pathlib import Path

import _chudf
from chudf._function import kernel, load
from chudf._function.definition import Function

ROUNDS, ENOUGH_SECONDS = 7, 0.3


def values_of(size):
    rng = random.Random(size)

    def words(letters):
        return ["".join(rng.choices(letters, k=rng.randint(1, 9))) for _ in range(size)]

    plain = words("aeiostnr")
    text = " ".join(plain)[:size]
    return {
        "n": size,
        "text": text,
        "wide": " ".join(words("aeéжßtnr中"))[:size],
        "data": text.encode(),
        "xs": [rng.randrange(1, 10**9) for _ in range(size)],
        "floats": [rng.random() * 1000 for _ in range(size)],
        "words": plain,
    }


def measure(function, values):
    """The least CPU time of each way, and whether the kernel answered."""
    code = function.original.__code__
    codecs = [_chudf.Codec(column.type, column.form) for column in function.arguments]
    row = [codec.encode(values[name]) for codec, name in zip(codecs, code.co_varnames)]
    encode = _chudf.Codec(function.returns.type).encode
    compiled, interpreted = [], []
    while len(compiled) < ROUNDS and sum(compiled + interpreted) < ENOUGH_SECONDS:
        start = time.thread_time()
        answer = function.kernel.answer(*row)
        middle = time.thread_time()
        expected = encode(function.callable(*(c.decode(v) for c, v in zip(codecs, row))))
        end = time.thread_time()
        assert answer in (None, expected), function.name
        # A row that is handed back costs the attempt and CPython's run.
        compiled.append((middle if answer else end) - start)
        interpreted.append(end - middle)
    return min(compiled), min(interpreted), answer is not None


def main() -> int:
    job = Path(os.environ["TIMING_JOB"])
    path, names, sizes = json.loads(job.read_text())
    module, values, times = load.load_file(path), [values_of(size) for size in sizes], {}
    for name in names:
        function = Function(getattr(module, name), name, origin=path)
        kernel.attach(function, False)
        times[name] = function.kernel and [measure(function, each) for each in values]
    job.write_text(json.dumps(times))
    return len(times)
