"""Messages between a session and its engine's process.

Each is a pickle in a memory file, whose descriptor crosses a socket. So a message of any size
arrives whole or not at all, wherever Ctrl-C strikes.
"""

from __future__ import annotations

import ctypes
import os
import pickle
import socket
from typing import Any


def _memory_file() -> int:
    """The caller's Python has no _chudf, and conda-forge's has no os.memfd_create."""
    close_on_exec = 1
    descriptor: int = ctypes.CDLL(None, use_errno=True).memfd_create(b"chudf", close_on_exec)
    if descriptor < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return descriptor


def send(channel: socket.socket, *message: object) -> None:
    with open(_memory_file(), "wb") as file:
        pickle.dump(message, file, protocol=5)
        file.seek(0)
        socket.send_fds(channel, [b"."], [file.fileno()])


def receive(channel: socket.socket) -> tuple[Any, ...]:
    """Raises EOFError once the other side has gone."""
    _, descriptors, _, _ = socket.recv_fds(channel, 1, 1)
    if not descriptors:
        raise EOFError
    with open(descriptors[0], "rb") as file:
        return tuple(pickle.load(file))
