"""Runs work that waits on other computers or processes, until it ends or is called off."""

import asyncio
import threading
from collections.abc import Coroutine
from contextlib import closing
from typing import Any, TypeVar

from planexec.errors import Stopped

POLL_SECONDS = 0.05
T = TypeVar("T")


def finish(work: Coroutine[Any, Any, T], stop: threading.Event) -> T:
    """Raises `Stopped` once `stop` is set and the work has let go of what it holds."""

    async def watch() -> T:
        task = asyncio.create_task(work)
        while not (task.done() or stop.is_set()):
            await asyncio.wait([task], timeout=POLL_SECONDS)
        if task.done():
            return task.result()
        task.cancel()
        await asyncio.gather(task, return_exceptions=True)
        raise Stopped

    # `asyncio.run` would wait for threads that cannot be cancelled, such as a name lookup.
    with closing(asyncio.new_event_loop()) as loop:
        try:
            return loop.run_until_complete(watch())
        finally:
            loop.run_until_complete(loop.shutdown_asyncgens())
