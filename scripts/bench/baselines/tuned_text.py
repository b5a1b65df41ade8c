"""TabSeparated, tuned: large pipes, no call per row, and one write for each read."""

import fcntl
import gc
import json
import operator
import os
import sys
from typing import Callable

PIPE_SIZE = 1 << 20
F_SETPIPE_SZ = 1031
# Small enough that the objects made of one piece stay in the processor's cache.
PIECE = 1 << 16
POSITIONS = [b"\t%d\n" % position for position in range(1000)]


def add(lines: bytes) -> bytes:
    numbers = map(int, lines.split())
    sums = tuple(map(operator.add, numbers, numbers))
    return b"%d\n" * len(sums) % sums


def host(lines: bytes) -> bytes:
    hosts = [url.split("/")[2] for url in lines.decode().split("\n")]
    return ("\n".join(hosts) + "\n").lower().encode()


def total(lines: bytes) -> bytes:
    sums = tuple(map(sum, json.loads(b"[%b]" % lines.replace(b"\n", b","))))
    return b"%d\n" * len(sums) % sums


def words(lines: bytes) -> bytes:
    """Takes at most 1,000 words in a row."""
    rows: list[bytes] = []
    for line in lines.split(b"\n"):
        rows += map(operator.add, line.split(b" "), POSITIONS)
    return b"".join(rows)


def serve(answer: Callable[[bytes], bytes], has_chunk_header: bool) -> None:
    write, flush = sys.stdout.buffer.write, sys.stdout.buffer.flush
    rest, rows = b"", 0
    while piece := os.read(0, PIECE):
        rest += piece
        if has_chunk_header and not rows and b"\n" in rest:
            header, _, rest = rest.partition(b"\n")
            rows = int(header)
        lines, found, rest = rest.rpartition(b"\n")
        if found:
            rows -= lines.count(b"\n") + 1
            write(answer(lines))
            flush()


if __name__ == "__main__":
    gc.disable()
    for pipe in (0, 1):
        fcntl.fcntl(pipe, F_SETPIPE_SZ, PIPE_SIZE)
    serve(globals()[sys.argv[1]], has_chunk_header=sys.argv[1] != "words")
