import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from email.utils import formatdate

import pytest

from planexec.errors import Stopped
from planexec.llm import Destination, ModelError
from tests.model_server import ModelServer, Reply


@pytest.fixture
def gone():
    with ModelServer(str) as server:
        return server


@pytest.fixture
def release():
    event = threading.Event()
    yield event
    event.set()


def backup_at(server):
    return {"LLM_BACKUP_MODEL": "spare", "LLM_BACKUP_BASE_URL": server.url}


def test_no_request_goes_out_before_retry_after(serve, connect):
    times = []

    def script(_):
        times.append(time.monotonic())
        return "ok" if len(times) > 1 else Reply("Slow down", 429, {"Retry-After": "0.3"})

    assert connect(serve(script)).text() == "ok"
    assert times[1] - times[0] >= 0.3


@pytest.mark.parametrize(
    "retry_after", ["3600", formatdate(time.time() + 86400, usegmt=True)], ids=["seconds", "date"]
)
def test_a_long_retry_after_is_reported_instead_of_waited_for(serve, connect, retry_after):
    server = serve(Reply("Slow down", 429, {"Retry-After": retry_after}))
    with pytest.raises(ModelError, match="asks for a wait") as raised:
        connect(server).text()
    assert (raised.value.kind, len(server.requests)) == ("unavailable", 1)


def test_the_backup_answers_in_an_outage_and_the_record_says_so(serve, connect):
    server = serve(lambda body: "ok" if body["model"] == "spare" else Reply("Down", 503))
    caller = connect(server, LLM_BACKUP_MODEL="spare")
    assert [caller.text(), caller.text()] == ["ok", "ok"]
    assert [(call.model, call.backup, call.error is None) for call in caller.calls] == [
        *[("main", False, False)] * 4,
        *[("spare", True, True)] * 2,
    ]


def test_a_bad_key_goes_to_a_backup_only_if_that_has_another_account(serve, connect):
    server = serve(Reply("No", 401))
    with pytest.raises(ModelError, match="needs a key"):
        connect(server, LLM_BACKUP_MODEL="spare").text()
    assert len(server.requests) == 1
    assert connect(server, **backup_at(serve("ok"))).text() == "ok"


def test_when_nothing_answers_both_causes_are_named_and_a_later_try_works(serve, connect, gone):
    spare = serve(Reply("Down", 500))
    caller = connect(gone, **backup_at(spare))
    with pytest.raises(ModelError, match=r"cannot be reached.*backup.*not working") as raised:
        caller.text()
    assert raised.value.kind == "unavailable"
    with ModelServer(lambda _: "back", port=gone.port):
        assert caller.text() == "back"


def test_a_silent_model_times_out_but_a_slow_steady_one_does_not(serve, connect, release):
    with pytest.raises(ModelError, match="LLM_TIMEOUT"):
        connect(serve(lambda _: release.wait()), LLM_TIMEOUT="0.1").text()
    slow = serve(Reply("x" * 60, chunk_delay=0.02, chunk_size=1))
    assert connect(slow, LLM_TIMEOUT="1").text() == "x" * 60


def test_stop_abandons_a_request_before_its_first_byte_and_records_it(serve, connect, release):
    def script(_):
        caller.stop.set()
        release.wait()

    caller = connect(serve(script))
    with pytest.raises(Stopped):
        caller.text()
    with pytest.raises(Stopped):
        caller.text()
    assert [call.error for call in caller.calls] == ["Stopped before the reply was complete."]


def test_stop_ends_a_back_off(serve, connect):
    server = serve(Reply("Slow down", 429, {"Retry-After": "2"}))
    caller = connect(server)
    with pytest.raises(Stopped):
        caller.text(record=lambda _: caller.stop.set())
    assert len(server.requests) == 1


@pytest.mark.parametrize(("setting", "most"), [({}, 16), ({"LLM_CONCURRENCY": "3"}, 3)])
def test_clients_share_one_cap_and_use_all_of_it(serve, connect, setting, most):
    together, active, peaks = threading.Barrier(most, timeout=20), [], []

    def script(body):
        active.append(None)
        peaks.append(len(active))
        together.wait()
        active.pop()
        return body["messages"][0]["content"]

    server = serve(script)

    def ask(text):
        return connect(server, **setting).text(messages=[{"role": "user", "content": text}])

    texts = [f"question {number}" for number in range(most * 2)]
    with ThreadPoolExecutor(len(texts)) as pool:
        assert list(pool.map(ask, texts)) == texts
    assert max(peaks) == most


def test_each_role_reaches_the_destination_that_the_analyst_is_told(serve, connect):
    server, other = serve(lambda body: body["model"]), serve(lambda body: body["model"])
    caller = connect(server, LLM_JUDGE_MODEL="strict", LLM_JUDGE_BASE_URL=other.url)
    assert (caller.text("planner"), caller.text("judge")) == ("main", "strict")
    assert caller.client.destinations() == [
        Destination(
            ("planner", "executor", "writer"), "main", f"127.0.0.1:{server.port}", True, False
        ),
        Destination(("judge",), "strict", f"127.0.0.1:{other.port}", True, False),
    ]
    relayed = connect(server, LLM_MODEL="gpt-oss:120b-cloud")
    assert not relayed.client.destinations()[0].local


@pytest.mark.parametrize(
    ("outside", "words"),
    [
        ({}, "No model is connected"),
        ({"LLM_LOCAL_MODEL": "a/b/c.gguf"}, "not on this computer"),
        ({"OPENAI_BASE_URL": "http://127.0.0.1:1/v1"}, "LLM_MODEL"),
        ({"OPENAI_BASE_URL": "localhost:1", "LLM_MODEL": "m"}, "not a web address"),
        ({"OPENAI_BASE_URL": "http://me:secret@127.0.0.1:1", "LLM_MODEL": "m"}, "password"),
    ],
)
def test_incomplete_settings_say_what_to_do(connect, outside, words):
    caller = connect(**outside)
    assert not caller.client.configured
    with pytest.raises(ModelError, match=words) as raised:
        caller.text()
    assert raised.value.kind == "not_configured"
    assert "secret" not in str(raised.value)


def test_making_a_client_loads_no_slow_library():
    code = (
        "import sys, pathlib, planexec.llm as m, planexec.settings as s\n"
        "assert m.Client(s.Settings(pathlib.Path(), {'ZHIPU_API_KEY': 'k'}, {})).configured\n"
        "print({'openai', 'langchain_core', 'langsmith', 'httpx2', 'xllamacpp'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
