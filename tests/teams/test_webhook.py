import json
import threading
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from planexec.engine import webhook
from tests.harness import Analyst, environment, until
from tests.teams.team import FAILING


@pytest.fixture
def receiver(monkeypatch):
    """Takes each announcement, keeps the sender waiting until released, and then fails."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            server.bodies.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            server.released.wait(60)
            self.send_error(500)

    monkeypatch.setattr(webhook, "POLL_SECONDS", 0.02)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.bodies, server.released = [], threading.Event()
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.released.set()
        server.shutdown()


def test_each_gate_is_announced_once_with_only_a_link_and_no_run_waits_for_it(
    tmp_path, receiver, database_settings
):
    variables = environment(
        tmp_path / "home",
        PLANEXEC_WEBHOOK_URL=f"http://127.0.0.1:{receiver.server_port}/hook-token",
        PLANEXEC_PUBLIC_URL="https://plans.example.com/",
        **database_settings,
    )
    log = tmp_path / "home" / "planexec.log"
    with closing(Analyst(tmp_path, variables)) as one, closing(Analyst(tmp_path, variables)) as two:
        for process in (one, two):
            process.who.workspace.serve()
        one.start([FAILING])
        gates = [one.gate().id]
        until(lambda: receiver.bodies)
        assert one.answer("approve") == "waiting"
        gates.append(one.gate().id)
        receiver.released.set()
        until(lambda: len(receiver.bodies) == 2 and "status 500" in log.read_text())
        one.restart()
        one.who.workspace.serve()
        assert one.answer("accept", "Fine") == "done"
    links = [f"https://plans.example.com/run?id={one.run}&gate={gate}" for gate in gates]
    text = "A planexec run is waiting for a person: "
    assert receiver.bodies == [{"text": text + link, "link": link} for link in links]
    assert "hook-token" not in log.read_text()
