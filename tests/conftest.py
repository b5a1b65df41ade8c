import os

import pytest
from engine import NEWEST, TESTED, Engine
from harness import Functions, engine_version
from server import Server

pytest_plugins = ["old_engines"]

# Otherwise each import of NumPy starts threads that spin for as long as the import takes.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    """`chudf sql` keeps its kernels there."""
    os.environ["XDG_CACHE_HOME"] = str(tmp_path_factory.mktemp("cache"))


def pytest_configure(config):
    config.addinivalue_line("markers", "each_engine: the outcome depends on the engine's version")
    config.addinivalue_line("markers", "long: only `make test-long` runs it")


def is_needless_repeat(item):
    return engine_version(item) not in (None, NEWEST) and not item.get_closest_marker("each_engine")


def pytest_collection_modifyitems(config, items):
    """Only marked tests run on older engines, unless CHUDF_ENGINES names the engines."""
    if "CHUDF_ENGINES" not in os.environ:
        config.hook.pytest_deselected(items=list(filter(is_needless_repeat, items)))
        items[:] = [item for item in items if not is_needless_repeat(item)]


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
    """The newest engine, and the others under test if the test is marked each_engine."""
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


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """The newest engine on loopback. Tests share it, so each names its own functions."""
    running = Server(tmp_path_factory.mktemp("server"))
    yield running
    running.close()
