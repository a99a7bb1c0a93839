"""The warm process: it forks a child for each step, and never sees a step's code or data."""

import gc
import importlib
import os
import selectors
import signal
import socket
import sys
from contextlib import suppress
from typing import NoReturn

from . import linux, macos, step

confine = macos if sys.platform == "darwin" else linux


def serve(*preload: str) -> NoReturn:
    """Standard input brings two sockets a step: the child's channel, and its leash."""
    for module in preload:
        importlib.import_module(module)
    confine.prepare()
    step.rehearse()
    gc.freeze()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    requests = socket.socket(fileno=0)
    children: dict[int, int] = {}
    try:
        with selectors.PollSelector() as selector:
            selector.register(0, selectors.EVENT_READ)
            while True:
                for key, _ in selector.select():
                    if key.fd in children:
                        selector.unregister(key.fd)
                        _end(children.pop(key.fd), key.fd)
                    elif sockets := socket.recv_fds(requests, 1, 2)[1]:
                        channel, leash = sockets
                        children[leash] = _fork(channel, [leash, *children])
                        selector.register(leash, selectors.EVENT_READ)
                    else:
                        sys.exit()
    finally:
        for leash, child in children.items():
            _end(child, leash)
        os._exit(0)


def _fork(channel: int, held: list[int]) -> int:
    parent = os.getpid()
    if child := os.fork():
        os.close(channel)
        return child
    try:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        # The child must not hold the request socket or another step's leash.
        os.dup2(channel, step.CHANNEL)
        nowhere = os.open(os.devnull, os.O_RDWR)
        for stream in range(3):
            os.dup2(nowhere, stream)
        os.closerange(step.CHANNEL + 1, max(channel, nowhere, *held) + 1)
        confine.enter(step.read_job(), parent)
    finally:
        os._exit(1)


def _end(child: int, leash: int) -> None:
    with suppress(ProcessLookupError):
        os.kill(child, signal.SIGKILL)
    exit_code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    with suppress(OSError):
        os.write(leash, str(exit_code).encode())
    os.close(leash)
