"""Most tests here share one home, which saves starting a sandbox for each."""

import copy
import threading

import pytest

from tests.harness import Analyst, environment, sql
from tests.model_server import ModelServer


@pytest.fixture(scope="session")
def shared(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shared")
    with ModelServer(None) as server:
        first = Analyst(folder, environment(folder / "home", server.url))
        yield first, server
        first.close()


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
