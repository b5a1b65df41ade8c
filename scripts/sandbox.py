"""The barest Linux that a bundle must run on, made with bubblewrap.

Its root holds the bundle, /proc, a few devices and /tmp. It is read-only, belongs to another user,
has an empty environment, and is under a packaged server's seccomp filter.
"""

from __future__ import annotations

import shlex
from pathlib import Path

import seccomp

MOUNT = "/mnt/my udfs; $é"
_DEVICES = ("/dev/null", "/dev/zero", "/dev/urandom")


def write_wrappers(bundle: Path, scripts: Path, *options: str | Path) -> None:
    """For each launcher, writes a script of its name that starts it there.

    All share one /tmp, as a server's workers do. `options` are more of bwrap's.
    """
    temporary, rules = scripts / ".tmp", scripts / ".seccomp"
    temporary.mkdir(parents=True, exist_ok=True)
    with rules.open("wb") as file:
        seccomp.export(file.fileno())
    words = [
        *("bwrap", "--unshare-user", "--uid", "4242", "--gid", "4242", "--clearenv"),
        *("--ro-bind", bundle, MOUNT, "--bind", temporary, "/tmp", "--ro-bind", "/proc", "/proc"),
        *(word for device in _DEVICES for word in ("--dev-bind", device, device)),
        *(*options, "--remount-ro", "/", "--chdir", "/", "--seccomp", "9"),
    ]
    for launcher in (bundle / "scripts").iterdir():
        command = shlex.join(map(str, [*words, f"{MOUNT}/scripts/{launcher.name}"]))
        wrapper = scripts / launcher.name
        wrapper.write_text(f'#!/bin/sh\nexec {command} "$@" 9<{shlex.quote(str(rules))}\n')
        wrapper.chmod(0o755)
