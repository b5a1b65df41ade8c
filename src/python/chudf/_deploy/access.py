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


def _finding(obstacle: Path, path: Path, venv: Path | None) -> str:
    quoted = shlex.quote(str(obstacle))
    if venv and obstacle.is_relative_to(venv):
        return f"the venv {venv}; run `chmod -R a+rX {shlex.quote(str(venv))}`"
    if obstacle == path:
        return f"{path}; run `chmod a+rX {quoted}`"
    opening = f"or if that folder is not private, run `chmod a+x {quoted}`"
    # A venv does not survive a move.
    if venv and venv.is_relative_to(obstacle):
        return f"the venv {venv}; create one outside {obstacle}, such as /opt/chudf, {opening}"
    return f"{path}; move it out of {obstacle}, {opening}"


class ServerUser:
    def __init__(self, entry: pwd.struct_passwd) -> None:
        self.name = entry.pw_name
        self._id = entry.pw_uid
        self._group = entry.pw_gid
        self._groups = os.getgrouplist(entry.pw_name, entry.pw_gid)

    def admit(self, folder: str) -> None:
        """Lets a probe read a private folder of root's after it has become this user."""
        if os.geteuid() == 0:
            os.chown(folder, -1, self._group)
            os.chmod(folder, 0o750)

    @property
    def identity(self) -> dict[str, object]:
        """The keywords that make subprocess.run start a program as this user, if we can."""
        known = {"user": self._id, "group": self._group, "extra_groups": self._groups}
        return known if os.geteuid() == 0 else {}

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

    def obstacles(
        self, files: Iterable[str | Path], programs: Iterable[str | Path], venv: str | None
    ) -> list[str]:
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
        findings = dict.fromkeys(
            _finding(step, path, Path(venv) if venv else None) for step, path in blocked.items()
        )
        return [f"user {self.name} cannot read {finding}" for finding in findings][:5]


def server_user(name: str | None) -> ServerUser | None:
    """None on a machine without the default user."""
    if name:
        os.environ["CHUDF_USER"] = name  # Children that import users' code need it too.
    name = os.environ.get("CHUDF_USER")
    try:
        return ServerUser(pwd.getpwnam(name or DEFAULT_USER))
    except KeyError:
        if name:
            raise UsageError(f"there is no user {name}") from None
        return None
