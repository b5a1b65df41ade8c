"""Prints the make variables that embed this Python. The argument is static, shared or auto."""

import os
import sys
import sysconfig


def variable(name: str) -> str:
    return str(sysconfig.get_config_var(name) or "")


def link_flags(link: str) -> str:
    system = f"{variable('LIBS')} {variable('SYSLIBS')}"
    archive = os.path.join(variable("LIBPL"), variable("LIBRARY"))
    library = f"python{variable('LDVERSION')}"
    has_shared = os.path.exists(os.path.join(variable("LIBDIR"), f"lib{library}.so"))
    if link == "auto":
        # Only a distribution's archive is known to match its compiler, LTO sections included.
        static = os.path.exists(archive) and (sys.base_prefix == "/usr" or not has_shared)
        link = "static" if static else "shared"
    if link == "static" and os.path.exists(archive):
        # Extension modules look up every Python symbol in the program, used by it or not.
        return (
            f"-no-pie -Wl,--export-dynamic -Wl,--whole-archive {archive} -Wl,--no-whole-archive "
            f"{' '.join(flag for flag in variable('MODLIBS').split() if flag[:2] in ('-l', '-L'))} "
            f"{system}"
        )
    if link == "shared" and has_shared:
        return f"-L{variable('LIBDIR')} -Wl,-rpath,{variable('LIBDIR')} -l{library} {system}"
    sys.exit(
        f"{sys.executable} has no {link} libpython. Install python3-dev (Debian, Ubuntu) or "
        "python3-devel (Fedora), or choose another with make PYTHON=/path/to/python3."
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
