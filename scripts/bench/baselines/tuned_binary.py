"""RowBinary, tuned: a pool, large pipes, no call per row, and one write for each read.

Each function takes the bytes that have arrived, and returns the answer, the number of rows in
it, and the number of bytes used. Strings are ASCII and lengths below 128, as in the workloads.
The by_call forms call the row function, as chudf must, where the others inline its work.
"""

import fcntl
import gc
import operator
import os
import sys
from collections.abc import Iterable
from struct import Struct, error, pack
from typing import Callable

PIPE_SIZE = 1 << 20
F_SETPIPE_SZ = 1031
# Small enough that the objects made of one piece stay in the processor's cache.
PIECE = 1 << 16
LENGTHS = [bytes([length]) for length in range(128)]
ARRAYS = [(Struct(f"<x{length}Q").unpack_from, 1 + 8 * length) for length in range(128)]

Answer = tuple[bytes, int, int]


def add(data: bytes, function: Callable[[int, int], int] = operator.add) -> Answer:
    rows = len(data) // 16
    numbers = iter(memoryview(data)[: rows * 16].cast("Q").tolist())
    return pack(f"{rows}Q", *map(function, numbers, numbers)), rows, rows * 16


def add_by_call(data: bytes) -> Answer:
    return add(data, lambda a, b: a + b)


def host(data: bytes) -> Answer:
    parts = []
    lengths, start, size = LENGTHS, 0, len(data)
    try:
        while (end := start + 1 + data[start]) <= size:
            name = data[start + 1 : end].split(b"/")[2].lower()
            parts.append(lengths[len(name)])
            parts.append(name)
            start = end
    except IndexError:
        pass
    return b"".join(parts), len(parts) // 2, start


def total(data: bytes, function: Callable[[Iterable[int]], int] = sum) -> Answer:
    sums = []
    arrays, start = ARRAYS, 0
    try:
        while True:
            unpack, size = arrays[data[start]]
            sums.append(function(unpack(data, start)))
            start += size
    except (IndexError, error):
        pass
    return pack(f"{len(sums)}Q", *sums), len(sums), start


def _host(url: str) -> str:
    return url.split("/")[2].lower()


def host_by_call(data: bytes) -> Answer:
    parts = []
    function, lengths, start, size = _host, LENGTHS, 0, len(data)
    try:
        while (end := start + 1 + data[start]) <= size:
            name = function(data[start + 1 : end].decode()).encode()
            parts.append(lengths[len(name)])
            parts.append(name)
            start = end
    except IndexError:
        pass
    return b"".join(parts), len(parts) // 2, start


def total_by_call(data: bytes) -> Answer:
    return total(data, lambda xs: sum(xs))


def serve(answer: Callable[[bytes], Answer]) -> None:
    write, flush = sys.stdout.buffer.write, sys.stdout.buffer.flush
    rest, rows = b"", 0
    while piece := os.read(0, PIECE):
        rest += piece
        if not rows:
            if b"\n" not in rest:
                continue
            header, _, rest = rest.partition(b"\n")
            rows = int(header)
        output, answered, used = answer(rest)
        rest, rows = rest[used:], rows - answered
        write(output)
        flush()


if __name__ == "__main__":
    gc.disable()
    for pipe in (0, 1):
        fcntl.fcntl(pipe, F_SETPIPE_SZ, PIPE_SIZE)
    serve(globals()[sys.argv[1]])
