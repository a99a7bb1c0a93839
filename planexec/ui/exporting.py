"""The menu of the forms in which a run can be downloaded."""

from functools import partial

import streamlit as st

from planexec import runs
from planexec.errors import Refused, StorageError
from planexec.ui.downloads import download
from planexec.ui.problems import show_problem
from planexec.ui.session import me
from planexec.ui.words import say, told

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
        show_problem(refusal)
