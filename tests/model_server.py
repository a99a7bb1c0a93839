"""A scripted OpenAI-compatible server on loopback, for tests and benchmarks."""

import contextlib
import json
import socket
import threading
import time
import traceback
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any


@dataclass
class Reply:
    content: Any = ""
    """Text, or a value sent as JSON text. With an error status: the message, or the whole body."""
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)
    finish_reason: str | None = "stop"
    """None ends a stream early, as a broken connection does."""
    chunk_delay: float = 0
    chunk_size: int | None = None
    """Characters in a chunk: 16 with a delay, otherwise 256."""
    reasoning: str = ""
    usage: bool = True
    prompt_tokens: int | None = None
    stream: bool | None = None
    """Overrides what the request asked for."""


class ModelServer:
    """`script(body)` runs on the request's own thread and returns a `Reply`, or its content."""

    def __init__(self, script, port=0):
        self.script = script
        self.requests = []
        self.headers = []
        self.paths = []
        self._lock = threading.Lock()
        self._connections = set()
        self._http = _Server(("127.0.0.1", port), _Handler)
        self._http.owner = self
        self.port = self._http.server_port
        self.url = f"http://127.0.0.1:{self.port}/v1"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._http.shutdown()
        self._http.server_close()
        # A client's kept-alive connections would otherwise still be answered.
        for connection in self._connections.copy():
            with contextlib.suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)


class _Server(ThreadingHTTPServer):
    request_queue_size = 128


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        connections = self.server.owner._connections
        connections.add(self.connection)
        with contextlib.suppress(ConnectionError):
            super().handle()
        connections.discard(self.connection)

    def log_message(self, *_):
        pass

    def do_POST(self):
        owner = self.server.owner
        size = int(self.headers["Content-Length"])
        if len(raw := self.rfile.read(size)) < size:
            raise ConnectionError
        body = json.loads(raw)
        with owner._lock:
            owner.requests.append(body)
            owner.headers.append({name.lower(): value for name, value in self.headers.items()})
            owner.paths.append(self.path)
        try:
            reply = owner.script(body)
        except Exception as error:
            traceback.print_exc()
            reply = Reply(f"The script raised {error!r}", status=400)
        if not isinstance(reply, Reply):
            reply = Reply(reply)
        if reply.status == 200:
            self._answer(body, reply)
        elif isinstance(reply.content, str):
            self._send(reply, {"error": {"message": reply.content}})
        else:
            self._send(reply, reply.content)

    def _answer(self, body, reply):
        text = reply.content
        if not isinstance(text, str):
            text = json.dumps(text, ensure_ascii=False)
        prompt = "".join(message["content"] for message in body["messages"])
        read = reply.prompt_tokens or _tokens(prompt)
        written = _tokens(reply.reasoning + text)
        counts = {"prompt_tokens": read, "completion_tokens": written}
        usage = {"usage": counts | {"total_tokens": read + written}} if reply.usage else {}
        head = {"id": "scripted", "created": 0, "model": body["model"]}
        opening = {"role": "assistant", "content": ""}
        if reply.reasoning:
            opening["reasoning_content"] = reply.reasoning

        if not (body.get("stream") if reply.stream is None else reply.stream):
            message = opening | {"content": text}
            choice = {"index": 0, "message": message, "finish_reason": reply.finish_reason}
            self._send(reply, head | {"object": "chat.completion", "choices": [choice]} | usage)
            return

        def event(delta, finish_reason=None):
            choice = {"index": 0, "delta": delta, "finish_reason": finish_reason}
            return self._event(head | {"choices": [choice]})

        head["object"] = "chat.completion.chunk"
        self._start(reply, {"Content-Type": "text/event-stream", "Transfer-Encoding": "chunked"})
        self.wfile.write(event(opening))
        size = reply.chunk_size or (16 if reply.chunk_delay else 256)
        for start in range(0, len(text), size):
            time.sleep(reply.chunk_delay)
            self.wfile.write(event({"content": text[start : start + size]}))
        ending = b""
        if reply.finish_reason:
            ending += event({}, reply.finish_reason)
            if usage and body.get("stream_options", {}).get("include_usage"):
                ending += self._event(head | {"choices": []} | usage)
            ending += self._event("[DONE]")
        self.wfile.write(ending + b"0\r\n\r\n")

    def _event(self, value):
        data = f"data: {value if isinstance(value, str) else json.dumps(value)}\n\n".encode()
        return b"%x\r\n%s\r\n" % (len(data), data)

    def _start(self, reply, headers):
        self.send_response(reply.status)
        for name, value in (headers | reply.headers).items():
            self.send_header(name, value)
        self.end_headers()

    def _send(self, reply, value):
        data = json.dumps(value).encode()
        self._start(reply, {"Content-Type": "application/json", "Content-Length": str(len(data))})
        self.wfile.write(data)


def _tokens(text):
    return -(-len(text.encode(errors="replace")) // 4)
