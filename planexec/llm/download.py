"""Fetching a model file from the hub.

The hub's own client starts an interrupted download again and does not verify it, which matters
for gigabytes on an office line.
"""

import hashlib
import re
import shutil
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from planexec.errors import Refused, Stopped
from planexec.settings import Settings

if TYPE_CHECKING:
    from httpx2 import Client

DEFAULT_MODEL = "Qwen/Qwen3-4B-GGUF/Qwen3-4B-Q4_K_M.gguf"
DEFAULT_BYTES = 2_497_280_256
HUB = "https://huggingface.co"
_HUB_FILE = re.compile(r"(\w[\w.-]*/\w[\w.-]*)/((?:\w[\w.+-]*/)*\w[\w.+-]*\.gguf)", re.ASCII)


def on_hub(source: str) -> bool:
    return bool(_HUB_FILE.fullmatch(source)) and not Path(source).is_file()


def model_file(settings: Settings, source: str) -> Path:
    """Where `OWNER/REPOSITORY/FILE.gguf` is kept once downloaded; anything else is a path."""
    try:
        path = settings.home / "models" / source if on_hub(source) else Path(source).expanduser()
        path.is_file()
    except (OSError, RuntimeError):
        raise Refused("The local model's path cannot be read. Check it, then try again.") from None
    return path.absolute()


def size_on_hub(settings: Settings, source: str) -> int:
    with _hub(settings, source) as (client, url):
        return _describe(client, url)[0]


def download(
    settings: Settings, source: str, report: Callable[[int, int], None], stop: threading.Event
) -> None:
    """Carry on from any earlier attempt. The file gets its name only once whole and verified."""
    from filelock import FileLock

    path = model_file(settings, source)
    with _hub(settings, source) as (client, url):
        size, checksum = _describe(client, url)
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_suffix(".part")
        with FileLock(path.with_suffix(".lock"), timeout=3):
            if path.is_file():
                return
            partial.touch()
            if (missing := size - partial.stat().st_size) > shutil.disk_usage(path.parent).free:
                raise Refused(
                    f"The model needs {missing / 1e9:.1f} GB more in {path.parent}. "
                    "Free some space, then try again."
                )
            if missing > 0:
                _fetch(client, url, partial, lambda done: report(done, size), stop)
            if partial.stat().st_size < size:
                raise Refused("The download was interrupted. Try again to carry on from there.")
            with partial.open("rb") as file:
                damaged = checksum and hashlib.file_digest(file, "sha256").hexdigest() != checksum
            if damaged or partial.stat().st_size > size:
                partial.unlink()
                raise Refused("The download arrived damaged and was removed. Try again.")
            partial.replace(path)


def _fetch(
    client: "Client", url: str, partial: Path, report: Callable[[int], None], stop: threading.Event
) -> None:
    with client.stream("GET", url, headers={"Range": f"bytes={partial.stat().st_size}-"}) as reply:
        reply.raise_for_status()
        with partial.open("ab" if reply.status_code == 206 else "wb") as file:
            for block in reply.iter_bytes():
                if stop.is_set():
                    raise Stopped
                file.write(block)
                report(file.tell())


def _describe(client: "Client", url: str) -> tuple[int, str]:
    """The size and SHA-256, which the hub states before it redirects to its storage."""
    last = client.head(url)
    reply = next((r for r in last.history if "x-linked-size" in r.headers), last)
    if reply is last:
        reply.raise_for_status()
    size = reply.headers.get("x-linked-size") or reply.headers.get("content-length", "")
    if not size.isdecimal():
        raise Refused("The hub did not say how large the file is. Check HF_ENDPOINT.")
    checksum = re.search(r"\b[0-9a-f]{64}\b", reply.headers.get("x-linked-etag", ""))
    return int(size), checksum[0] if checksum else ""


@contextmanager
def _hub(settings: Settings, source: str) -> Iterator[tuple["Client", str]]:
    import httpx2
    from filelock import Timeout

    if not (match := _HUB_FILE.fullmatch(source)):
        raise Refused(
            f"There is no file at {source}. Give the full path of a .gguf file, "
            f"or a hub file such as {DEFAULT_MODEL}."
        )
    url = f"{settings.get('HF_ENDPOINT', HUB).rstrip('/')}/{match[1]}/resolve/main/{match[2]}"
    timeout = httpx2.Timeout(30, connect=5)
    headers = {"Accept-Encoding": "identity"}
    try:
        with httpx2.Client(follow_redirects=True, timeout=timeout, headers=headers) as client:
            yield client, url
    except httpx2.HTTPStatusError as error:
        raise Refused(
            f"The hub did not give out {source} (error {error.response.status_code}). Check the "
            "name. If the model needs a sign-in, download it in a browser and give its path."
        ) from None
    except (httpx2.HTTPError, httpx2.InvalidURL):
        raise Refused(
            "The connection to the model hub failed. Try again; what has arrived is kept. "
            "If the hub is blocked where you are, set HF_ENDPOINT to a mirror."
        ) from None
    except Timeout:
        raise Refused("Another copy of planexec is downloading this model. Wait for it.") from None
    except OSError as error:
        raise Refused(f"The model cannot be saved: {error.strerror}. Check the disk.") from None
