import threading
from contextlib import ExitStack, closing

import pytest

from planexec import runs
from planexec.llm import Client, exchange, local
from planexec.llm.traffic import forget_providers
from planexec.settings import Settings
from tests.model_server import ModelServer

HELLO = [{"role": "system", "content": "Answer in JSON."}, {"role": "user", "content": "你好"}]


class Caller:
    """A client, and everything that it recorded."""

    def __init__(self, settings):
        self.client = Client(settings)
        self.calls = []
        self.stop = threading.Event()

    def _options(self, options):
        return {"record": self.calls.append, "stop": self.stop, "max_tokens": 100} | options

    def text(self, role="writer", messages=HELLO, **options):
        return self.client.text(role, messages, **self._options(options))

    def structured(self, schema, **options):
        return self.client.structured("judge", HELLO, schema, **self._options(options))


@pytest.fixture(autouse=True)
def _fresh_providers(monkeypatch):
    monkeypatch.setattr(exchange, "FIRST_WAIT_SECONDS", 0.001)
    forget_providers()
    yield
    local.stop()


@pytest.fixture
def serve():
    """Start a server from a script, or from replies given in turn, the last one for ever."""
    with ExitStack() as stack:

        def start(*replies):
            left = list(replies)

            def in_turn(_):
                return left.pop(0) if len(left) > 1 else left[0]

            return stack.enter_context(ModelServer(left[0] if callable(left[0]) else in_turn))

        yield start


@pytest.fixture
def settings_with(tmp_path):
    return lambda **outside: Settings(tmp_path, outside, {}).reloaded()


@pytest.fixture
def admin_of():
    """The person at the machine, on a home with these settings."""
    with ExitStack() as stack:
        yield lambda settings: runs.local_person(
            stack.enter_context(closing(runs.Workspace(settings)))
        )


@pytest.fixture
def connect(settings_with):
    def make(server=None, **outside):
        if server:
            outside = {"OPENAI_BASE_URL": server.url, "LLM_MODEL": "main"} | outside
        return Caller(settings_with(**outside))

    return make
