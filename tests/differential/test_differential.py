"""A short run of `make differential`."""

import pytest
from agreement import agrees, is_echo, parse
from differential import Run
from engine import Engine
from random_types import Type
from routes import FORMATS, MODES, TEXT_FORMATS


@pytest.fixture(scope="module")
def own_engine(tmp_path_factory):
    """A run changes the session's settings."""
    engine = Engine(tmp_path_factory.mktemp("differential"))
    yield engine
    engine.close()


@pytest.mark.parametrize("format", FORMATS)
def test_random_types_in_every_mode(own_engine, format):
    # No mode can tell one text format from another, so the first two stand for the rest.
    modes = ("row", "table") if format in TEXT_FORMATS[2:] else tuple(MODES)
    run = Run(own_engine, formats=[format], modes=modes)
    run.run(seed=FORMATS.index(format), count=40)
    assert run.failures == []
    assert run.counts["trips of a type through a format and mode"] > 25 * len(modes)


@pytest.mark.parametrize(
    ("value", "text"),
    [(1, "true"), (True, "1"), (0.0, "-0"), ("1", "1"), ([1], "[1,2]"), ({"a": 1}, '{"b":1}')],
)
def test_the_comparison_sees_a_wrong_value(value, text):
    assert not agrees(value, parse(text))
    assert not is_echo(Type("Dynamic", "dynamic"), parse(text), parse('["other"]'))
