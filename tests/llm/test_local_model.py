import hashlib
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Literal

import gguf
import httpx2
import numpy as np
import psutil
import pytest
from pydantic import BaseModel

from planexec.errors import Refused, Stopped
from planexec.llm import ModelError, download
from planexec.runs import models

SOURCE = "maker/tiny-GGUF/tiny.gguf"


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    """A real model file with random weights. Held to a schema, even that writes valid JSON."""
    path, width = tmp_path_factory.mktemp("model") / "tiny 模型.gguf", 32
    tokens = ["<unk>", "<s>", "</s>", *(f"<0x{byte:02X}>" for byte in range(256))]
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_context_length(1024)
    writer.add_embedding_length(width)
    writer.add_feed_forward_length(width)
    writer.add_block_count(1)
    writer.add_head_count(1)
    writer.add_layer_norm_rms_eps(1e-5)
    writer.add_tokenizer_model("llama")
    writer.add_add_space_prefix(False)
    writer.add_token_list(tokens)
    writer.add_token_types([2, 3, 3] + [6] * 256)
    square = ["attn_q", "attn_k", "attn_v", "attn_output", "ffn_gate", "ffn_up", "ffn_down"]
    shapes = {f"blk.0.{name}": (width, width) for name in square}
    shapes |= dict.fromkeys(["output_norm", "blk.0.attn_norm", "blk.0.ffn_norm"], (width,))
    shapes |= dict.fromkeys(["token_embd", "output"], (len(tokens), width))
    rng = np.random.default_rng(0)
    for name, shape in shapes.items():
        writer.add_tensor(f"{name}.weight", rng.standard_normal(shape, np.float32))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    return path


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        hub = self.server
        if self.path == "/maker/tiny-GGUF/resolve/main/tiny.gguf":
            self.send_response(302)
            self.send_header("Location", "/storage")
            self.send_header("X-Linked-Size", len(hub.content))
            self.send_header("X-Linked-Etag", f'"{hub.checksum}"')
            return self.end_headers()
        if self.path != "/storage":
            return self.send_error(404)
        start = int(self.headers.get("Range", "bytes=0-")[6:-1]) if hub.ranges else 0
        self.send_response(206 if start else 200)
        self.send_header("Content-Length", len(hub.content) - start)
        self.end_headers()
        if self.command == "GET":
            hub.starts.append(start)
            self.wfile.write(hub.content[start : hub.breaks_at])
        return None

    do_HEAD = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(tiny, settings_with):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as hub:
        hub.content, hub.starts, hub.breaks_at, hub.ranges = tiny.read_bytes(), [], None, True
        hub.checksum = hashlib.sha256(hub.content).hexdigest()
        hub.settings = settings_with(HF_ENDPOINT=f"http://127.0.0.1:{hub.server_port}")
        hub.file = download.model_file(hub.settings, SOURCE)
        threading.Thread(target=hub.serve_forever, args=(0.01,), daemon=True).start()
        yield hub
        hub.shutdown()


def fetch(hub, report=lambda *_: None, stop=None):
    download.download(hub.settings, SOURCE, report, stop or threading.Event())


def settled():
    for _ in range(3000):
        if not (status := models.local_model_status()).busy:
            return status
        time.sleep(0.02)
    raise AssertionError("The local model never settled")


def model_process(parent=None):
    children = psutil.Process(parent).children()
    (child,) = (c for c in children if c.status() != "zombie" and "llm/serve" in str(c.cmdline()))
    return child


class Pick(BaseModel):
    region: Literal["North", "South"]


def test_one_request_downloads_and_serves_a_model_on_loopback_with_a_key(
    hub, connect, monkeypatch, admin_of
):
    monkeypatch.setenv("TAVILY_API_KEY", "tvly-secret")
    hub.settings.save({"LLM_BACKUP_MODEL": "b", "LLM_BACKUP_BASE_URL": "https://b.example"})
    assert models.download_size(admin_of(hub.settings), SOURCE) == len(hub.content)
    assert not hub.starts
    models.use_local_model(admin_of(hub.settings), SOURCE)
    models.use_local_model(admin_of(hub.settings), SOURCE)
    assert settled().state == "ready"
    assert hub.starts == [0]

    caller = connect()
    assert [(d.model, d.local) for d in caller.client.destinations()] == [("tiny", True)]
    assert caller.structured(Pick, max_tokens=200).region in ("North", "South")
    assert httpx2.post(f"{caller.calls[0].address}/chat/completions", json={}).status_code == 401
    child = model_process()
    assert {connection.laddr.ip for connection in child.net_connections()} == {"127.0.0.1"}
    assert "TAVILY_API_KEY" not in child.environ()
    with pytest.raises(ModelError) as raised:
        caller.text(messages=[{"role": "user", "content": "x" * 5000}])
    assert raised.value.kind == "too_long"

    child.kill()
    while models.local_model_status().state == "ready":
        time.sleep(0.01)
    assert caller.structured(Pick, max_tokens=200).region in ("North", "South")
    child = model_process()
    models.stop_local_model()
    assert not child.is_running()


def test_the_model_dies_with_a_killed_app(tiny, tmp_path):
    code = (
        "import sys, threading, pathlib; from planexec.llm import local\n"
        "local.reach(pathlib.Path(sys.argv[1]), 512, threading.Event()); print(flush=True); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", code, tiny], **pipes) as app:
        app.stdout.readline()
        child = model_process(app.pid)
        app.kill()
    for _ in range(1000):
        try:
            if child.status() == "zombie":
                return
        except psutil.NoSuchProcess:
            return
        time.sleep(0.02)
    child.kill()
    raise AssertionError("The model outlived the app")


def test_a_file_that_is_no_model_is_explained_and_not_chosen(settings_with, tmp_path, admin_of):
    (tmp_path / "notes.gguf").write_text("Not a model")
    models.use_local_model(admin_of(settings_with()), str(tmp_path / "notes.gguf"))
    assert "notes.gguf could not be loaded" in settled().problem
    assert not models.destinations(admin_of(settings_with()))


def test_nothing_starts_unless_the_local_model_is_chosen(settings_with):
    models.start_local_model(settings_with())
    assert models.local_model_status().state == "off"


@pytest.mark.parametrize(("ranges", "starts"), [(True, [0, 5000]), (False, [0, 0])])
def test_an_interrupted_download_carries_on(hub, ranges, starts):
    hub.breaks_at, hub.ranges, seen = 5000, ranges, []
    with pytest.raises(Refused, match="what has arrived is kept"):
        fetch(hub)
    assert not hub.file.exists()
    hub.breaks_at = None
    fetch(hub, lambda done, total: seen.append(done / total))
    assert (hub.starts, hub.file.read_bytes(), seen[-1]) == (starts, hub.content, 1)


def test_a_damaged_or_cancelled_download_is_never_used(hub):
    stop = threading.Event()
    stop.set()
    with pytest.raises(Stopped):
        fetch(hub, stop=stop)
    hub.content = hub.content[::-1]
    with pytest.raises(Refused, match="damaged"):
        fetch(hub)
    assert not hub.file.exists()


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("maker/other/x.gguf", "error 404"),
        ("maker/../../x.gguf", "There is no file"),
        ("x" * 5000, "cannot be read"),
    ],
    ids=["unknown", "outside", "overlong"],
)
def test_a_wrong_name_is_refused(hub, source, words, admin_of):
    with pytest.raises(Refused, match=words):
        models.download_size(admin_of(hub.settings), source)
