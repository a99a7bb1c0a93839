"""Downloading a run, and checking a bundle."""

import secrets
import threading
from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st
from streamlit import runtime

from planexec import runs
from planexec.errors import Refused, StorageError
from planexec.ui.door import let_download
from planexec.ui.session import me
from planexec.ui.text import plain
from planexec.ui.words import relayed, say, told

ICONS = {
    ".html": "language",
    ".docx": "description",
    ".md": "notes",
    ".xlsx": "table",
    ".ipynb": "code",
    ".yaml": "replay",
    ".zip": "folder_zip",
}
POLL_SECONDS = 1
KEPT_SECONDS = 60
MIME = "application/octet-stream"


def download(
    label: str, make: Callable[[], bytes], file_name: str, key: str, **options: Any
) -> None:
    """The one way by which a file leaves through the browser.

    `make` runs on the click, outside the session, so it must already know who is asking. The
    file is then served at an address made from its hash, to that person, for about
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


def show_export(view: runs.RunView) -> None:
    with st.container(width="content"):
        st.fragment(_menu)(view)


def _menu(view: runs.RunView) -> None:
    menu = st.popover(say("Export"), icon=":material/download:", key="export", on_change="rerun")
    # Streamlit hides why a download failed, so the reason is passed back through this list.
    refusals: list[str] = st.session_state.setdefault(f"export-refusals-{view.run.id}", [])
    if not menu.open:
        refusals.clear()
        return
    from planexec.runs import exporting

    def make(who: runs.Person, ending: str) -> bytes:
        refusals.clear()
        try:
            return exporting.download(who, view.run.id, ending)
        except (Refused, StorageError) as error:
            refusals.append(str(error))
            raise

    with menu, st.container(width=470, gap="xsmall"):
        st.caption(say("Check what a file reveals before you send it on."))
        for ending, form in exporting.FORMATS.items():
            why_not = exporting.not_ready(view.progress, ending)
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                download(
                    told(form.name),
                    partial(make, me(), ending),
                    exporting.download_name(view.progress, ending),
                    f"export-{ending[1:]}",
                    icon=f":material/{ICONS[ending]}:",
                    disabled=bool(why_not),
                    width=150,
                )
                st.caption(told(why_not or form.raw_data))
        st.fragment(_show_refusals, run_every=POLL_SECONDS)(refusals)


def _show_refusals(refusals: list[str]) -> None:
    for refusal in refusals:
        st.error(relayed(refusal), icon=":material/error:")


def show_bundle_check() -> None:
    menu = st.popover(say("Check a bundle"), icon=":material/verified_user:", on_change="rerun")
    if menu.open:
        with menu:
            st.fragment(_bundle_check)()


def _bundle_check() -> None:
    with st.form("bundle-check", border=False):
        bundle = st.file_uploader(say("A run's whole record, as exported"), type="zip")
        head = st.text_input(
            say("Head of the record (optional)"),
            help=say(
                "From the end of a report that reached you another way. With it, a record that "
                "was cut short or rewritten is caught too."
            ),
        )
        if not st.form_submit_button(say("Check"), icon=":material/verified_user:"):
            return
    from planexec.runs.verifying import verify_bundle

    try:
        if not bundle:
            raise Refused(say("Choose the zip file first."))
        with st.spinner(say("Checking…")):
            found = verify_bundle(me(), bundle, head)
    except Refused as error:
        st.error(relayed(error), icon=":material/error:")
        return
    if not found.ok:
        st.error(
            say("**It does not verify.** {why}", why=relayed(found.problem)),
            icon=":material/gpp_bad:",
        )
        return
    verdict, *notes = found.sentences
    st.success(relayed(verdict), icon=":material/verified_user:")
    st.caption(plain(" ".join(map(told, notes))))
    st.code(found.head, None, wrap_lines=True)
    if found.report:
        st.markdown(say("**The report as recorded:** {goal}", goal=plain(found.goal)))
        st.code(found.report, None, wrap_lines=True)
