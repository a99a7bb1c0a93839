import gc
import os

import pytest

from planexec.llm import exchange, traffic
from tests.harness import Analyst, Command, Script, environment
from tests.model_server import ModelServer

ON_BOTH = ("store", "engine")
ABOUT_SQLITE = ("test_recovery.py",)
"""These lock and delete its files. tests/servers does the like to PostgreSQL."""


def pytest_addoption(parser):
    parser.addoption("--postgres", action="store_true", help="Give every analyst PostgreSQL.")


def pytest_collection_finish():
    """Spare every later search for garbage the libraries that have been loaded."""
    gc.freeze()
    gc.set_threshold(50_000)


def pytest_generate_tests(metafunc):
    """Store and engine tests run on both databases."""
    node = metafunc.definition
    on_both = node.path.parent.name in ON_BOTH and node.path.name not in ABOUT_SQLITE
    if on_both and "backend" in metafunc.fixturenames:
        metafunc.parametrize("backend", ["sqlite", "postgresql"])


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("NO_SKIPS"):
        report.outcome, report.longrepr = "failed", f"Skipped under NO_SKIPS: {report.longrepr}"
    return report


@pytest.fixture(autouse=True)
def fresh_providers(monkeypatch):
    traffic.forget_providers()
    monkeypatch.setattr(exchange, "FIRST_WAIT_SECONDS", 0.001)


@pytest.fixture(scope="session")
def postgres():
    from tests.servers.postgres import Postgres, find_programs

    if not find_programs():
        pytest.skip("PostgreSQL is not installed")
    with Postgres() as server:
        yield server


@pytest.fixture
def backend(request):
    return "postgresql" if request.config.getoption("--postgres") else "sqlite"


@pytest.fixture
def database_settings(backend, request):
    if backend == "sqlite":
        yield {}
        return
    server = request.getfixturevalue("postgres")
    yield (variables := server.database())
    server.drop(variables)


@pytest.fixture
def script():
    return Script()


@pytest.fixture
def model(script):
    with ModelServer(script) as server:
        yield server


@pytest.fixture
def analyst(tmp_path, database_settings):
    """With no model."""
    made = Analyst(tmp_path, environment(tmp_path / "home", **database_settings))
    yield made
    made.close()


@pytest.fixture
def helped(tmp_path, model, database_settings):
    """With a model that follows `script`."""
    made = Analyst(tmp_path, environment(tmp_path / "home", model.url, **database_settings))
    yield made
    made.close()


@pytest.fixture
def online(tmp_path, model, web):
    """With a model, and the `web` that the test's folder provides."""
    made = Analyst(tmp_path, environment(tmp_path / "home", model.url, **web.variables))
    yield made
    made.close()


@pytest.fixture
def planexec(tmp_path, database_settings):
    """The command line, on the same home as `analyst`."""
    return Command(tmp_path, environment(tmp_path / "home", **database_settings))
