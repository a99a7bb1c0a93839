import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from planexec.llm import langsmith


class Collector(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(b"{}")

    def do_POST(self):
        self.server.received.append(self.rfile.read(int(self.headers["Content-Length"])).decode())
        self.do_GET()

    def log_message(self, *_):
        pass


def test_our_own_switch_sends_traces_without_the_models_key(serve, connect):
    with ThreadingHTTPServer(("127.0.0.1", 0), Collector) as collector:
        collector.received = []
        threading.Thread(target=collector.serve_forever, args=(0.01,), daemon=True).start()
        address = f"http://127.0.0.1:{collector.server_port}"
        tracing = {"LANGSMITH_ENDPOINT": address, "LANGSMITH_API_KEY": "ls"}
        connect(serve("Untraced"), **tracing).text()
        connect(serve("North"), PLANEXEC_TRACING="on", OPENAI_API_KEY="sk-mine", **tracing).text()
        langsmith._client(address, "ls").flush(timeout=20)
        collector.shutdown()
    sent = "".join(collector.received)
    assert "North" in sent
    assert "Untraced" not in sent
    assert "sk-mine" not in sent
