"""Runs the tests that use an engine on each one, or on those named: `make test-engines`."""

from __future__ import annotations

import os
import subprocess
import sys

from engine import DEPS, NEWEST, REQUIREMENTS, install


def run_tests(version: str) -> bool:
    print(f"Engine {version}", flush=True)
    install(version)
    # A test's id holds the version of its engine.
    command = [str(DEPS / "venv/bin/pytest"), "-n2", "-k", version, "--tb=short"]
    return subprocess.run(command, env={**os.environ, "CHUDF_ENGINES": version}).returncode == 0


if __name__ == "__main__":
    failed = [v for v in sys.argv[1:] or [*REQUIREMENTS, NEWEST] if not run_tests(v)]
    sys.exit(f"tests failed on {', '.join(failed)}" if failed else 0)
