import json
import threading
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from planexec.engine import webhook
from planexec.store.access_rows import Announcement
from tests.harness import Analyst, Command, Server, environment, until
from tests.teams.team import FAILING


@pytest.fixture
def receiver(monkeypatch):
    """Takes each announcement, keeps the sender waiting until released, and answers in turn."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            server.bodies.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            server.released.wait(60)
            self.send_response(server.statuses.pop(0) if server.statuses else 200)
            self.end_headers()

    monkeypatch.setattr(webhook, "POLL_SECONDS", 0.02)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.bodies, server.statuses, server.released = [], [], threading.Event()
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.released.set()
        server.shutdown()


@pytest.fixture(params=["sqlite", "postgresql"])
def backend(request):
    return request.param


@pytest.fixture
def variables(tmp_path, receiver, database_settings):
    return environment(
        tmp_path / "home",
        PLANEXEC_WEBHOOK_URL=f"http://127.0.0.1:{receiver.server_port}/hook-token",
        PLANEXEC_PUBLIC_URL="https://plans.example.com/",
        **database_settings,
    )


def test_each_gate_is_announced_once_with_only_a_link_and_no_run_waits_for_it(
    tmp_path, receiver, variables
):
    with closing(Analyst(tmp_path, variables)) as one, closing(Analyst(tmp_path, variables)) as two:
        for process in (one, two):
            process.who.workspace.serve()
        one.start([FAILING])
        gates = [one.gate().id]
        until(lambda: receiver.bodies)
        assert one.answer("approve") == "waiting"
        gates.append(one.gate().id)
        receiver.released.set()
        until(lambda: len(receiver.bodies) == 2)
        one.restart()
        one.who.workspace.serve()
        assert one.answer("accept", "Fine") == "done"
    links = [f"https://plans.example.com/run?id={one.run}&gate={gate}" for gate in gates]
    text = "A planexec run is waiting for a person: "
    assert receiver.bodies == [{"text": text + link, "link": link} for link in links]


def test_an_announcement_outlasts_a_dead_sender_and_a_failing_receiver(
    tmp_path, receiver, variables, monkeypatch
):
    monkeypatch.setattr(webhook, "CLAIM_SECONDS", 0.5)
    monkeypatch.setattr(webhook, "LONGEST_WAIT", 0.05)
    receiver.statuses += [500, 503]
    receiver.released.set()
    with closing(Analyst(tmp_path, variables)) as one:
        one.start([FAILING])
        assert webhook._claim(one.who.store) and not webhook._claim(one.who.store)
        one.who.workspace.serve()

        def delivered():
            with one.who.store.read(one.run) as ledger:
                return ledger.all(Announcement, retry_at=None)

        until(delivered)
        address = variables["PLANEXEC_WEBHOOK_URL"]
        assert one.who.workspace.settings.without_secrets(f"at {address}") == "at ***"
    assert len(receiver.bodies) == 3 and len({body["link"] for body in receiver.bodies}) == 1
    log = (tmp_path / "home" / "planexec.log").read_text()
    assert "status 503" in log and "hook-token" not in log


def test_the_web_app_refuses_a_webhook_with_no_public_address_in_one_sentence(tmp_path, receiver):
    hook = f"http://127.0.0.1:{receiver.server_port}"
    planexec = Command(tmp_path, environment(tmp_path / "home", PLANEXEC_WEBHOOK_URL=hook))
    status, _, said = planexec("--port", Server(planexec).port)
    assert status == 2 and "PLANEXEC_PUBLIC_URL" in said
