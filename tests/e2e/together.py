"""Checks many cases with one query or one worker, since starting those is most of a test's cost."""

import pytest
from engine import DEFAULTS, TESTED


def check_together(check, cases):
    """Calls `check(cases)`. If that fails, the cases run alone, to name the first at fault."""
    try:
        check(cases)
    except Exception:
        for case in cases if len(cases) > 1 else ():
            try:
                check([case])
            except Exception as error:
                raise AssertionError(f"this case fails: {case!r}") from error
        raise


def engine_groups(cases, name):
    """Parameters that are lists of cases. An old engine lacks some, so it gets them one by one."""
    if set(TESTED) <= set(DEFAULTS):
        return [pytest.param(cases, id="all")]
    return [pytest.param([case], id=name(case)) for case in cases]
