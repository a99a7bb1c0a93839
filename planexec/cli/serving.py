"""Starting the web app, and a worker's health endpoint."""

import json
import runpy
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from planexec.errors import Refused

if TYPE_CHECKING:
    from planexec.runs import Workspace


def serve(port: int | None, host: str | None) -> None:
    """The same as `streamlit run app.py`, which finds the `.streamlit` folder beside the app."""
    from planexec.runs.paths import APP_FOLDER

    options = ["--server.port", str(port)] if port else []
    if host:
        # Streamlit's welcome would ask an outside service for this machine's address.
        options += ["--server.address", host, "--logger.hideWelcomeMessage", "true"]
    sys.argv = ["streamlit", "run", str(APP_FOLDER / "app.py"), *options]
    runpy.run_module("streamlit", run_name="__main__")


@contextmanager
def health_server(workspace: "Workspace", address: str) -> Iterator[None]:
    from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

    from planexec.runs import health

    class Handler(BaseHTTPRequestHandler):
        timeout = 10

        def do_GET(self) -> None:
            status, found = health.check(workspace) if self.path == health.PATH else (404, {})
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps(found).encode())

        def log_message(self, format: str, *args: object) -> None:
            pass

    host, _, port = address.rpartition(":")
    try:
        server = ThreadingHTTPServer((host or "127.0.0.1", int(port)), Handler)
    except (OSError, ValueError, OverflowError) as error:
        raise Refused(f"--health cannot listen at {address} ({error}). Name a free port.") from None
    with server:
        threading.Thread(target=server.serve_forever, args=(0.1,), daemon=True).start()
        try:
            yield
        finally:
            server.shutdown()
