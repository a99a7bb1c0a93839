"""The local model's own process. Run as a script; it imports nothing from the package.

It reads one line of JSON, prints its address, and lives until its input closes, which the system
sees to however the app ends.
"""

import json
import os
import sys
import threading
from importlib import import_module
from typing import Any


def serve() -> None:
    order = json.loads(sys.stdin.readline())
    watcher = threading.Thread(target=_end_with_the_app)
    watcher.start()
    try:
        server = _load(order["path"], order["key"], order["context"])
    except Exception as error:
        print(error, file=sys.stderr, flush=True)
        os._exit(1)
    print(f"\nready {server.listening_address}", flush=True)
    watcher.join()


def _end_with_the_app() -> None:
    sys.stdin.read()
    os._exit(0)


def _load(path: str, key: str, context: int) -> Any:
    xllamacpp = import_module("xllamacpp")

    params = xllamacpp.CommonParams()
    params.model.path = path
    params.hostnames = ["127.0.0.1"]
    params.port = 0
    params.api_keys = [key]
    params.cors_origins = "http://127.0.0.1"
    params.ui = params.endpoint_slots = False
    params.n_ctx = context
    params.n_parallel = 1
    params.cache_ram_mib = 1024
    params.verbosity = 1
    # On a laptop, reasoning would add minutes to every step.
    params.default_template_kwargs = {"enable_thinking": "false"}
    # Large counts include hyper-threads and efficiency cores, which slow generation down.
    cores = os.cpu_count() or 1
    threads = min(cores, max(4, cores // 2))
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = threads
    return xllamacpp.Server(params)


if __name__ == "__main__":
    serve()
