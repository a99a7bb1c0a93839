"""A page's update reaches the browser in one piece."""

import asyncio
from contextlib import suppress

from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

HOLD_SECONDS = 0.15
"""After this, a slow page is sent as far as it has got."""


class Bursts:
    """Streamlit sends elements as they are drawn, and the browser renders the whole page again for
    every few that arrive. Held back until the last, they cost it one rendering."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "websocket":
            await self.app(scope, receive, send)
            return
        held: list[Message] = []
        sending, timers, finished = asyncio.Lock(), set[asyncio.Task[None]](), False

        async def release() -> None:
            async with sending:
                while held:
                    await send(held.pop(0))

        async def release_later() -> None:
            await asyncio.sleep(HOLD_SECONDS)
            # Streamlit learns of a closed connection by itself.
            with suppress(OSError, RuntimeError):
                await asyncio.shield(release())

        def stop_timers() -> None:
            while timers:
                timers.pop().cancel()

        async def hold(message: Message) -> None:
            nonlocal finished
            async with sending:
                if not held:
                    stop_timers()
                    timers.add(asyncio.create_task(release_later()))
                held.append(message)
            sent = ForwardMsg.FromString(message.get("bytes") or b"")
            # One message, the session's status, follows the end of a script.
            if finished or message["type"] != "websocket.send":
                await release()
            finished = (
                sent.HasField("script_finished")
                and sent.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN
            )

        try:
            await self.app(scope, receive, hold)
        finally:
            stop_timers()
