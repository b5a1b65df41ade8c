"""A module for each command but run, call and stream. Each has `main(args: list[str]) -> int`."""

from __future__ import annotations

import errno
import importlib
import os
import signal
import sys

from _chudf import UsageError
from chudf._deploy.probe import LoadError


def _explained(error: OSError) -> UsageError:
    advice = {
        errno.EACCES: "; run this as root, or give other folders",
        errno.ENOSPC: "; free some space, and try again",
    }.get(error.errno or 0, "")
    where = f"{error.filename}: " if error.filename else ""
    return UsageError(f"{where}{error.strerror or error}{advice}")


def _drop_output() -> None:
    """Python would try to flush it again as it exits, and report that too."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)


def run(name: str, args: list[str]) -> int:
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # As in plain Python, a write that cannot be done raises, and the command cleans up.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_IGN)
    try:
        status = int(importlib.import_module(f"chudf._commands.{name}").main(args))
        sys.stdout.flush()
        return status
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    except BrokenPipeError:
        _drop_output()
        return 0
    except LoadError as error:
        return error.report()
    except OSError as error:
        try:
            sys.stdout.flush()
        except OSError:
            _drop_output()
        raise _explained(error) from None
    except SystemExit as error:
        # argparse leaves this way. A user's sys.exit is a failure, and gets its traceback.
        frame = error.__traceback__
        while frame and frame.tb_next:
            frame = frame.tb_next
        if frame and frame.tb_frame.f_globals.get("__name__") == "argparse":
            return int(error.code or 0)
        raise
