"""Most tests here share one home, which saves starting a sandbox for each."""

import copy
import threading
from contextlib import closing, contextmanager

import pytest

from tests.harness import Analyst, environment, sql
from tests.model_server import ModelServer


@contextmanager
def _shared(folder, variables):
    with ModelServer(None) as server:
        variables = environment(folder / "home", server.url, **variables)
        with closing(Analyst(folder, variables)) as first:
            yield first, server


@pytest.fixture(scope="session")
def shared_sqlite(tmp_path_factory):
    with _shared(tmp_path_factory.mktemp("shared"), {}) as made:
        yield made


@pytest.fixture(scope="session")
def shared_postgresql(tmp_path_factory, postgres):
    with _shared(tmp_path_factory.mktemp("shared"), postgres.database()) as made:
        yield made


@pytest.fixture
def shared(backend, request):
    return request.getfixturevalue(f"shared_{backend}")


@pytest.fixture
def ann(shared, script, tmp_path):
    """With a model that follows `script`. Her runs move only while she waits for them."""
    first, server = shared
    server.script = script
    made = copy.copy(first)
    made.folder = tmp_path
    return made


class Held:
    """A model's reply that is kept back, so that a test can act while the call is under way."""

    def __init__(self, reply):
        self.reply, self.asked, self.released = reply, threading.Event(), threading.Event()

    def __call__(self, prompt):
        self.asked.set()
        assert self.released.wait(60)
        return self.reply


@pytest.fixture
def held():
    reply = Held(sql("SELECT sum(net_sales) AS v FROM sales"))
    yield reply
    reply.released.set()
