"""Arithmetic on nanosecond values must not drop the last three digits."""

import pytest

T = "toDateTime64('2024-01-01 00:00:00.000000999', 9, 'UTC')"


@pytest.mark.parametrize(
    ("expression", "text"),
    [
        ("t + timedelta(seconds=1)", "2024-01-01 00:00:01.000000999+00:00"),
        ("timedelta(seconds=1) + t", "2024-01-01 00:00:01.000000999+00:00"),
        ("t + span", "2024-01-01 00:00:00.000001001+00:00"),
        ("t - 500 * span", "2023-12-31 23:59:59.999999999+00:00"),
        ("t.replace(day=2)", "2024-01-02 00:00:00.000000999+00:00"),
        ("t.astimezone(timezone(timedelta(hours=1)))", "2024-01-01 01:00:00.000000999+01:00"),
        ("pickle.loads(pickle.dumps((t, span)))[0]", "2024-01-01 00:00:00.000000999+00:00"),
        ("span + midnight", "2024-01-01 00:00:00.000000002+00:00"),
        ("span", "0:00:00.000000002"),
        ("timedelta(microseconds=1) / span", "500.0"),
        ("divmod(timedelta(microseconds=1), span * 3)", "(166, NanoTimedelta.from_nanoseconds(4))"),
        ("repr(midnight - t)", "NanoTimedelta.from_nanoseconds(-999)"),
        ("(midnight < t, t == midnight, len({t, t + span * 0, t - span}))", "(True, False, 2)"),
    ],
)
def test_arithmetic(engine, define, expression, text):
    source = f"""
        import pickle
        from datetime import *
        midnight = datetime(2024, 1, 1, tzinfo=timezone.utc)
        def f(t, span): return str({expression})
    """
    f = define(source, ["DateTime64(9, 'UTC')", "Time64(9)"], "String")
    assert engine.text(f"SELECT {f}({T}, '00:00:00.000000002'::Time64(9))") == text
