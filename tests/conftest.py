import pytest
from engine import NEWEST, TESTED, Engine
from harness import Functions

pytest_plugins = ["old_engines"]


@pytest.fixture(scope="session")
def engines(tmp_path_factory):
    """Gives the running engine of a version. Restarts one that a test has ended."""
    started = {}

    def get(version):
        if version not in started or started[version].host.poll() is not None:
            started[version] = Engine(tmp_path_factory.mktemp("engine"), version)
        return started[version]

    yield get
    for running in started.values():
        running.close()


@pytest.fixture(params=TESTED)
def engine(request, engines):
    """Each engine under test."""
    return engines(request.param)


@pytest.fixture
def oracle(engines):
    """The newest engine, for input and expected bytes in tests that drive the worker directly."""
    return engines(NEWEST)


@pytest.fixture
def define(engine):
    functions = Functions(engine)
    yield functions.define
    functions.clear()
