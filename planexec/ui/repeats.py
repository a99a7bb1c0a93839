"""One click acts once."""

import time

from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState

DOUBLE_CLICK_SECONDS = 0.5


class Repeats:
    """Drops a message from the browser that would repeat a click.

    That is the second half of a double click, or a timed redraw: one that falls due between a
    click and its sending carries the click as well, and Streamlit would act on both.
    """

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        last, at = list[WidgetState](), 0.0

        async def receive_once() -> Message:
            nonlocal last, at
            while True:
                message = await receive()
                request = BackMsg.FromString(message.get("bytes") or b"").rerun_script
                # A component's signal may travel with either half of a double click.
                states = [s for s in request.widget_states.widgets if not s.json_trigger_value]
                if not any(state.trigger_value for state in states):
                    return message
                doubled = states == last and time.monotonic() - at < DOUBLE_CLICK_SECONDS
                if not (doubled or request.is_auto_rerun):
                    last, at = states, time.monotonic()
                    return message

        await self.app(scope, receive_once if scope["type"] == "websocket" else receive, send)
