"""A short run of `make differential`."""

import pytest
from agreement import agrees, is_echo, parse
from differential import Run
from random_types import Type
from routes import FORMATS


@pytest.mark.parametrize("format", FORMATS)
def test_random_types_in_every_mode(tmp_path, format):
    run = Run(tmp_path, formats=[format])
    try:
        run.run(seed=FORMATS.index(format), count=40)
    finally:
        run.engine.close()
    assert run.failures == []
    assert run.counts["trips of a type through a format and mode"] > 250


@pytest.mark.parametrize(
    ("value", "text"),
    [(1, "true"), (True, "1"), (0.0, "-0"), ("1", "1"), ([1], "[1,2]"), ({"a": 1}, '{"b":1}')],
)
def test_the_comparison_sees_a_wrong_value(value, text):
    assert not agrees(value, parse(text))
    assert not is_echo(Type("Dynamic", "dynamic"), parse(text), parse('["other"]'))
