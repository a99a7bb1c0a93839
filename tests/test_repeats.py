import pytest
from starlette.testclient import TestClient
from streamlit.proto.BackMsg_pb2 import BackMsg

from planexec.ui import repeats


def request(button="", typed="", timed=False):
    message = BackMsg()
    message.rerun_script.is_auto_rerun = timed
    widgets = message.rerun_script.widget_states.widgets
    widgets.add(id="task", string_value=typed)
    if button:
        widgets.add(id=button, trigger_value=True)
    return message.SerializeToString()


START, TIMED_START, TICK = request("start"), request("start", timed=True), request(timed=True)
OTHERS = [START, request("start", "more"), request("cancel"), START]


@pytest.mark.parametrize(
    ("seconds", "sent", "passed"),
    [
        (3600, [START, TICK, START], [START, TICK]),
        (3600, OTHERS, OTHERS),
        (0, [TIMED_START, START], [START]),
        (0, [START, START], [START, START]),
    ],
    ids=["double click", "other clicks", "carried by a timer", "a later click"],
)
def test_a_click_reaches_the_page_once(monkeypatch, seconds, sent, passed):
    monkeypatch.setattr(repeats, "DOUBLE_CLICK_SECONDS", seconds)
    received = []

    async def page(scope, receive, send):
        await receive()
        await send({"type": "websocket.accept"})
        while data := (await receive()).get("bytes"):
            received.append(data)
        await send({"type": "websocket.send", "text": "done"})

    with TestClient(repeats.Repeats(page)).websocket_connect("/") as socket:
        for message in sent:
            socket.send_bytes(message)
        socket.send_text("end")
        socket.receive_text()
    assert received == passed
