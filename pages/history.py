from functools import partial

import streamlit as st

from planexec.runs import finding
from planexec.ui import labels
from planexec.ui.bundle_check import show_bundle_check
from planexec.ui.downloads import download
from planexec.ui.history_filters import page_number, show_filters, show_pager
from planexec.ui.links import link, show_empty
from planexec.ui.narrow import narrow
from planexec.ui.session import me, on_team
from planexec.ui.text import plain
from planexec.ui.words import counted, say, told

RUNS_SHOWN = 20


def show_entry(entry: finding.Entry) -> None:
    facts = [plain(entry.owner), labels.moment(entry.created_at)]
    if entry.deletion:
        note = told(finding.deletion_text(entry.deletion))
        title = plain(labels.shortened(note, 140))
        marks = [say(":gray-badge[:material/delete: Deleted]")]
    else:
        title = f"**{plain(labels.run_title(entry.goal, 100))}**"
        waits = entry.status == "waiting" and on_team()
        marks = [labels.badge(entry.status, say("Waiting for a person") * waits)]
        marks += [say(":violet-badge[:material/bolt: Not reviewed]")] * entry.unreviewed
        marks += [say(":orange-badge[:material/warning: Override]")] * entry.overridden
        facts += [plain(labels.shortened(", ".join(entry.files), 60))] * bool(entry.files)
        facts += [counted(entry.tokens, "token")] * bool(entry.tokens)
    with st.container(border=True, gap="xxsmall"):
        link("run", title, id=entry.id)
        st.markdown(f"{' '.join(marks)} :small[:gray[{' · '.join(facts)}]]")


with narrow():
    heading = st.container(horizontal=True, vertical_alignment="center", gap="xsmall")
    heading.title(say("History"), anchor=False)
    wanted, page = show_filters(), page_number()
    entries = finding.search(me(), wanted, RUNS_SHOWN + 1, (page - 1) * RUNS_SHOWN, notes=True)
    with heading:
        make = partial(finding.as_csv, me(), wanted)
        download(
            say("Download this list"), make, "history.csv", "history-list", disabled=not entries
        )
        show_bundle_check()
    if not entries and wanted == finding.Filter() and page == 1:
        show_empty(say("No runs yet."))
    elif not entries:
        st.markdown(say("No run matches. Try fewer words, or clear a filter."))
    with st.container(gap="xsmall", key="runs"):
        for entry in entries[:RUNS_SHOWN]:
            show_entry(entry)
    with st.container(horizontal=True):
        show_pager(page, len(entries) > RUNS_SHOWN)
