"""Short versions of `make soak`."""

import pytest
from disturbances import DISTURBANCES
from endurance import endure
from engine import TESTED, Engine


@pytest.fixture(params=TESTED)
def own_engine(request, tmp_path):
    engine = Engine(tmp_path, request.param)
    yield engine
    engine.close()


@pytest.mark.parametrize("disturb", DISTURBANCES)
def test_no_wrong_row_and_no_process_left(own_engine, disturb):
    disturb(own_engine, 1)


def test_counters_stay_flat(oracle):
    pools = endure(oracle, 400_000)
    assert [text for pool in pools.values() for text in pool.problems()] == []
