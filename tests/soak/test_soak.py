"""Short versions of `make soak`."""

import pytest
from disturbances import DISTURBANCES, cancelled_query, killed_worker
from endurance import endure
from engine import TESTED, Engine


# Each disturbance ends by asserting that it left no process, so they can share an engine.
@pytest.fixture(scope="module", params=TESTED)
def own_engine(request, tmp_path_factory):
    engine = Engine(tmp_path_factory.mktemp("soak"), request.param)
    yield engine
    engine.close()


# The engine decides whether a worker that a failed query leaves behind returns to its pool.
MARKS = dict.fromkeys([killed_worker, cancelled_query], pytest.mark.each_engine)


@pytest.mark.parametrize("disturb", [pytest.param(d, marks=MARKS.get(d, ())) for d in DISTURBANCES])
def test_no_wrong_row_and_no_process_left(own_engine, disturb):
    disturb(own_engine, 1)


@pytest.mark.long
def test_counters_stay_flat(oracle):
    pools = endure(oracle, 400_000)
    assert [text for pool in pools.values() for text in pool.problems()] == []
