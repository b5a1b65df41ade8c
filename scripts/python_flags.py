"""Prints the make variables that embed this Python. The argument is static, shared or auto."""

from __future__ import annotations

import os
import subprocess
import sys
import sysconfig
import tempfile


def variable(name: str) -> str:
    return str(sysconfig.get_config_var(name) or "")


def static_flags() -> str | None:
    """None unless the archive links. Debian's for Python 3.14 lacks parts of its hash modules."""
    archive = os.path.join(variable("LIBPL"), variable("LIBRARY"))
    libraries = " ".join(flag for flag in variable("MODLIBS").split() if flag[:2] in ("-l", "-L"))
    # Extension modules look up every Python symbol in the program, used by it or not.
    flags = (
        f"-no-pie -Wl,--export-dynamic -Wl,--whole-archive {archive} -Wl,--no-whole-archive "
        f"{libraries} {variable('LIBS')} {variable('SYSLIBS')}"
    )
    with tempfile.TemporaryDirectory() as folder:
        trial = subprocess.run(
            f"${{CC:-cc}} -x c - -x none -s -pthread {flags}",
            shell=True,
            cwd=folder,
            input=b"int main(void) { return 0; }",
            capture_output=True,
        )
    return flags if trial.returncode == 0 else None


def shared_flags() -> str | None:
    folder, library = variable("LIBDIR"), f"python{variable('LDVERSION')}"
    if not os.path.exists(os.path.join(folder, f"lib{library}.so")):
        return None
    return f"-L{folder} -Wl,-rpath,{folder} -l{library} {variable('LIBS')} {variable('SYSLIBS')}"


def link_flags(link: str) -> str:
    choices = {
        "static": [static_flags],
        "shared": [shared_flags],
        # Only a distribution's archive is known to match its compiler, LTO sections included.
        "auto": (
            [static_flags, shared_flags]
            if sys.base_prefix == "/usr"
            else [shared_flags, static_flags]
        ),
    }
    if link not in choices:
        sys.exit(f"LINK is {link}; it must be static, shared or auto.")
    for choice in choices[link]:
        if flags := choice():
            return flags
    sys.exit(
        f"{sys.executable} has no libpython that works with LINK={link}. Install python3-dev "
        "(Debian, Ubuntu) or python3-devel (Fedora), or choose another LINK, or another Python "
        "with make PYTHON=/path/to/python3."
    )


def main() -> None:
    include = sysconfig.get_path("include")
    if not os.path.exists(os.path.join(include, "Python.h")):
        sys.exit(f"{include}/Python.h is missing. Install python3-dev (Debian, Ubuntu).")
    version = variable("py_version_short")
    executable = os.path.join(sys.base_prefix, "bin", f"python{version}")
    print(f"PYTHON_VERSION := {version}")
    print(f"PYTHON_CFLAGS := -isystem {include} -DCHUDF_PYTHON='\"{executable}\"'")
    print(f"PYTHON_LDFLAGS := {link_flags(sys.argv[1])}")


if __name__ == "__main__":
    main()
