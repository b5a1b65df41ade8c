"""Whether the server's user can read a file. Root's own attempt would prove nothing."""

from __future__ import annotations

import os
import pwd
import shlex
from collections.abc import Iterable
from pathlib import Path

from _chudf import UsageError

DEFAULT_USER = "clickhouse"
_READ, _EXECUTE = 4, 1


def _fix(obstacle: Path, path: Path) -> str:
    quoted = shlex.quote(str(obstacle))
    if obstacle == path:
        return f"run `chmod a+rX {quoted}`"
    return f"move it out of {obstacle}, or if that folder is not private, run `chmod a+x {quoted}`"


class ServerUser:
    def __init__(self, entry: pwd.struct_passwd) -> None:
        self.name = entry.pw_name
        self._id = entry.pw_uid
        self._groups = os.getgrouplist(entry.pw_name, entry.pw_gid)

    def _allows(self, path: Path, wanted: int) -> bool:
        try:
            status = path.stat()
        except OSError:
            return True  # Not there yet, or hidden from us too.
        shift = 6 if status.st_uid == self._id else 3 if status.st_gid in self._groups else 0
        if self._id == 0 or (status.st_mode >> shift) & wanted == wanted:
            return True
        try:
            return "system.posix_acl_access" in os.listxattr(path)
        except OSError:
            return False

    def obstacles(self, files: Iterable[str | Path], programs: Iterable[str | Path]) -> list[str]:
        """A message for each file or folder that is in the way."""
        blocked: dict[Path, Path] = {}
        for paths, wanted in ((files, _READ), (programs, _READ | _EXECUTE)):
            for given in paths:
                for path in dict.fromkeys([Path(given).absolute(), Path(given).resolve()]):
                    steps = [(folder, _EXECUTE) for folder in reversed(path.parents)]
                    for step, rights in [*steps, (path, wanted)]:
                        if not self._allows(step, rights):
                            blocked.setdefault(step, path)
                            break
        return [
            f"user {self.name} cannot read {path}; {_fix(step, path)}"
            for step, path in list(blocked.items())[:5]
        ]


def server_user(name: str | None) -> ServerUser | None:
    """None on a machine without the default user."""
    try:
        return ServerUser(pwd.getpwnam(name or DEFAULT_USER))
    except KeyError:
        if name:
            raise UsageError(f"there is no user {name}") from None
        return None
