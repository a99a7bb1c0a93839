import os

import pytest

from planexec.llm import exchange, traffic
from tests.harness import Analyst, Command, Script, environment
from tests.model_server import ModelServer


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


@pytest.fixture
def script():
    return Script()


@pytest.fixture
def model(script):
    with ModelServer(script) as server:
        yield server


@pytest.fixture
def analyst(tmp_path):
    """With no model."""
    made = Analyst(tmp_path, environment(tmp_path / "home"))
    yield made
    made.close()


@pytest.fixture
def helped(tmp_path, model):
    """With a model that follows `script`."""
    made = Analyst(tmp_path, environment(tmp_path / "home", model.url))
    yield made
    made.close()


@pytest.fixture
def planexec(tmp_path):
    """The command line, on the same home as `analyst`."""
    return Command(tmp_path, environment(tmp_path / "home"))
