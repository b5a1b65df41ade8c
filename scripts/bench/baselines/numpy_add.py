"""a + b on whole columns, in the Buffers format, read into one array and added in place."""

import fcntl
import struct
import sys

import numpy as np

PIPE_SIZE = 1 << 20
F_SETPIPE_SZ = 1031


def serve() -> None:
    words = np.empty(0, np.uint64)
    with open(0, "rb") as source, open(1, "wb") as sink:
        while header := source.read(16):
            _, rows = struct.unpack("<QQ", header)
            if len(words) < 2 * rows + 4:
                words = np.empty(2 * rows + 4, np.uint64)
            # Each column follows its size in bytes, so the first with a new header is the answer.
            source.readinto(words[2 : 2 * rows + 4].data)
            words[3 : rows + 3] += words[rows + 4 : 2 * rows + 4]
            words[:2] = 1, rows
            sink.write(words[: rows + 3].data)
            sink.flush()


if __name__ == "__main__":
    for pipe in (sys.stdin, sys.stdout):
        fcntl.fcntl(pipe, F_SETPIPE_SZ, PIPE_SIZE)
    serve()
