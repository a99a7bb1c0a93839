"""Run planexec against a small web of invented pages, served on this computer only.

python examples/sample_web.py                        the app
python examples/sample_web.py run --example news     any other planexec command
"""

import json
import os
import subprocess
import sys
import threading
from contextlib import suppress
from datetime import date, timedelta
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import yaml

MATERIAL = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_bytes())
DAYS = {"day": 1, "week": 7, "month": 31, "year": 366}


class SampleWeb(ThreadingHTTPServer):
    """Answers searches as Tavily would, and serves the pages that they find."""

    request_queue_size = 128

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        host = f"127.0.0.1:{self.server_port}"
        self.url = f"http://{host}"
        self.variables = {
            "PLANEXEC_SEARCH": "tavily",
            "TAVILY_BASE_URL": self.url,
            "TAVILY_API_KEY": "tvly-sample-web",
            "PLANEXEC_FETCH_ALLOW": host,
        }
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    server: SampleWeb

    def do_POST(self) -> None:
        search = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        query, days = search["query"].lower(), DAYS.get(search.get("time_range"), float("inf"))
        if any(word in query for word in MATERIAL["failing"]):
            return self.send_error(503)
        hits = [
            {"url": f"{self.server.url}/{name}", "title": _title(page), "content": page["text"]}
            for name, page in MATERIAL["pages"].items()
            if page["days_old"] < days and any(word in query for word in page["words"])
        ]
        return self._send("application/json", json.dumps({"results": hits}))

    def do_GET(self) -> None:
        if not (page := MATERIAL["pages"].get(self.path.lstrip("/"))):
            return self.send_error(404)
        published = date.today() - timedelta(page["days_old"])
        paragraphs = "".join(f"<p>{escape(line)}</p>" for line in page["text"].splitlines())
        return self._send(
            "text/html; charset=utf-8",
            f"<!doctype html><html><head><title>{escape(_title(page))}</title>"
            f'<meta property="article:published_time" content="{published}"></head><body>'
            f"<article>{paragraphs}</article><footer>Invented sample material.</footer></body>",
        )

    def _send(self, kind: str, text: str) -> None:
        self.send_response(200)
        self.send_header("Content-Type", kind)
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_: Any) -> None:
        pass


def _title(page: dict[str, Any]) -> str:
    return f"{page['title']} (invented sample)"


def main() -> int:
    with SampleWeb() as web:
        print(f"Every search goes to invented sample pages at {web.url}.", file=sys.stderr)
        command = [sys.executable, "-m", "planexec", *sys.argv[1:]]
        planexec = subprocess.Popen(command, env=os.environ | web.variables)
        # Ctrl+C reaches planexec too, and it needs a moment to stop.
        while planexec.returncode is None:
            with suppress(KeyboardInterrupt):
                planexec.wait()
        return planexec.returncode


if __name__ == "__main__":
    sys.exit(main())
