"""Starts the warm process, and asks it for one child a step."""

import socket
import subprocess
import threading
from collections.abc import Sequence
from contextlib import suppress

from planexec.sandbox import interpreter


class Child:
    """One step's process. It is killed when `leash` closes, so it cannot outlive the product."""

    def __init__(self, channel: socket.socket, leash: socket.socket) -> None:
        self.channel = channel
        self._leash = leash

    def end(self) -> int | None:
        """Kill it and wait for its exit code, which is None if the warm process has gone."""
        with suppress(OSError, ValueError):
            self._leash.settimeout(10)
            self._leash.shutdown(socket.SHUT_WR)
            return int(self._leash.recv(16))
        return None

    def close(self) -> None:
        self.channel.close()
        self._leash.close()


class Launcher:
    def __init__(self, preload: Sequence[str] = ()) -> None:
        self._preload = preload
        self._lock = threading.RLock()
        self._running: tuple[subprocess.Popen[bytes], socket.socket] | None = None

    def start(self) -> socket.socket:
        """The socket of a live warm process, which may still be importing."""
        with self._lock:
            if self._running is None or self._running[0].poll() is not None:
                self.close()
                self._running = self._spawn()
            return self._running[1]

    def _spawn(self) -> tuple[subprocess.Popen[bytes], socket.socket]:
        ours, theirs = socket.socketpair()
        with theirs:
            process = interpreter.start(
                "server", *self._preload, stdin=theirs, stdout=subprocess.DEVNULL, cwd="/"
            )
        return process, ours

    def launch(self) -> Child:
        channel, their_channel = socket.socketpair()
        leash, their_leash = socket.socketpair()
        # If the warm process has just died, the child's channel simply reads as ended.
        with their_channel, their_leash, self._lock, suppress(ConnectionError):
            socket.send_fds(self.start(), [b"."], [their_channel.fileno(), their_leash.fileno()])
        return Child(channel, leash)

    def close(self) -> None:
        with self._lock:
            if self._running:
                process, requests = self._running
                self._running = None
                requests.close()
                process.terminate()
                process.wait()
