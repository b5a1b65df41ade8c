"""The sum of 30 Float64 columns, in RowBinaryWithNamesAndTypes or Native.

It reads each block into one array that it keeps, trusts the header, and copies nothing.
"""

import fcntl
import sys
from typing import IO, Any

import numpy as np

COLUMNS = 30
PIPE_SIZE = 1 << 20
F_SETPIPE_SZ = 1031


def read_count(source: IO[bytes]) -> int:
    count = shift = 0
    while (byte := source.read(1)[0]) >= 0x80:
        count |= (byte & 0x7F) << shift
        shift += 7
    return count | byte << shift


def count_bytes(count: int) -> bytes:
    return (
        bytes([count]) if count < 0x80 else bytes([count & 0x7F | 0x80]) + count_bytes(count >> 7)
    )


def skip_texts(source: IO[bytes], count: int) -> None:
    for _ in range(count):
        source.read(read_count(source))


def serve(format: str) -> None:
    memory: Any = np.empty(0)
    with open(0, "rb") as source, open(1, "wb") as sink:
        while first := source.read(1) if format == "Native" else source.readline():
            rows = read_count(source) if format == "Native" else int(first)
            if len(memory) < rows * COLUMNS:
                memory = np.empty(rows * COLUMNS)
            values = memory[: rows * COLUMNS]
            if format == "Native":
                matrix = values.reshape(COLUMNS, rows).T
                for column in matrix.T:
                    skip_texts(source, 2)
                    source.readinto(column.data)
                sink.write(b"\x01" + count_bytes(rows))
            else:
                matrix = values.reshape(rows, COLUMNS)
                skip_texts(source, 2 * read_count(source))
                source.readinto(values.data)
                sink.write(b"\x01")
            sink.write(b"\x06result\x07Float64")
            sink.write(matrix.sum(axis=1).data)
            sink.flush()


if __name__ == "__main__":
    for pipe in (sys.stdin, sys.stdout):
        fcntl.fcntl(pipe, F_SETPIPE_SZ, PIPE_SIZE)
    serve(sys.argv[1])
