"""A module for each command but run, call and stream. Each has `main(args: list[str]) -> int`."""

from __future__ import annotations

import importlib
import os
import signal
import sys


def run(name: str, args: list[str]) -> int:
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGPIPE, signal.SIG_IGN)
    try:
        status = int(importlib.import_module(f"chudf._commands.{name}").main(args))
        sys.stdout.flush()
        return status
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        return 0
    except SystemExit as error:
        # argparse leaves this way. A user's sys.exit is a failure, and gets its traceback.
        frame = error.__traceback__
        while frame and frame.tb_next:
            frame = frame.tb_next
        if frame and frame.tb_frame.f_globals.get("__name__") == "argparse":
            return int(error.code or 0)
        raise
