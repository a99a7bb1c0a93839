"""The one way by which a file leaves through the browser."""

import secrets
import threading
from collections.abc import Callable
from typing import Any

import streamlit as st
from streamlit import runtime

from planexec.ui.door import let_download
from planexec.ui.session import me

KEPT_SECONDS = 60
MIME = "application/octet-stream"


def download(
    label: str, make: Callable[[], bytes], file_name: str, key: str, **options: Any
) -> None:
    """`make` runs on the click, outside the session, so it must already know who is asking.

    The file is then served at an address made from its hash, to that person, for about
    `KEPT_SECONDS`.
    """
    who = me()

    def make_and_keep() -> bytes:
        # Streamlit drops an unused file after two redraws, which on a live page can come before
        # the browser has asked for it. The same bytes, type and name are the same file.
        add, place = runtime.get_instance().media_file_mgr.add, secrets.token_hex(8)
        address = add(content := make(), MIME, place, file_name, is_for_static_download=True)
        let_download(who, address, KEPT_SECONDS)
        release = threading.Timer(KEPT_SECONDS, add, (b"", MIME, place))
        release.daemon = True
        release.start()
        return content

    st.download_button(label, make_and_keep, file_name, MIME, key, on_click="ignore", **options)
