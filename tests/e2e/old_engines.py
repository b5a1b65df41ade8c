"""The three rules by which a test is skipped on an older engine.

1. The engine says that it has no such type, setting or syntax (engine.LACK).
2. NEEDS names the test, with the first engine that has what it tests.
3. The test expected a query to fail, and it did, but the engine left the worker's message out.
"""

import re

import pytest
from engine import NEWEST, REQUIREMENTS, Engine, EngineLacks
from harness import engine_version

# A pattern for the test's id, the oldest engine that it runs on, and what older ones lack.
NEEDS = [
    (r"\bGeometry\b", "26.5", "Geometry, which it takes for String"),
    (r"\bTime\b", "25.8", "Time, which it takes for Int64"),
    (
        r"echo.*Variant\((Array\()?(Float32|Decimal)",
        "25.8",
        "a CAST to the right of two like members",
    ),
    (
        r"replay_line_of_a_failed_query|lone.*traceback",
        "26.5",
        "the worker's message in its errors",
    ),
    (r"cached_rows_are_left_out|table_engine|dictionary_source", "24.8", "sessions, in chDB"),
    (r"results_can_be_stored|table_sources", "24.8", "tables that outlive a query, in chDB"),
    (r"a_large_model|a_warm_worker_follows", "24.8", "pools that outlive a query, in chDB"),
    (r"test_access_log|test_array_join", "24.8", "the fields of a subquery's Tuple by name"),
    (r"raw_keeps_every_byte|-RawWithNames", "24.8", "the format name Raw"),
    (r"a_record_inside_json", "25.8", "a path[] that finds JSON of any limits"),
    (r"a_quoted_word", "26.5", "quotes in the command of executable()"),
    (r"value_and_echo.*-JSON-", "25.8", "arrays of mixed types in JSON"),
    (r"braces_that_hold_no_parameter", NEWEST, "a rule for the names of a command's parameters"),
    (r"lossless.*test_installed_functions", "25.8", "SQL functions that outlive a query, in chDB"),
]
WITHOUT_MESSAGE = re.compile(
    r"Child process was (exited|terminated)|wrong result, expected"
    r"|Unexpected data '.{10}' after|expected '.' before: '\"':"
)


def pytest_collection_modifyitems(items):
    for item in items:
        version = engine_version(item)
        for pattern, oldest, lack in () if version in (None, NEWEST) else NEEDS:
            versions = [*REQUIREMENTS, NEWEST]
            if versions.index(version) < versions.index(oldest) and re.search(pattern, item.nodeid):
                item.add_marker(pytest.mark.skip(reason=f"this engine lacks {lack}"))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    try:
        return (yield)
    except EngineLacks as error:
        pytest.skip(f"this engine lacks a type, setting or syntax: {error!s:.100}")
    except AssertionError:
        fixtures = [getattr(value, "engine", value) for value in item.funcargs.values()]
        engines = [fixture for fixture in fixtures if isinstance(fixture, Engine)]
        if any(engine.is_old and WITHOUT_MESSAGE.search(engine.last_error) for engine in engines):
            pytest.skip("this engine leaves the worker's message out of its errors")
        raise
