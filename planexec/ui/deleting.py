"""Deleting a run, and the note that takes its place."""

import streamlit as st

from planexec import runs
from planexec.runs import deleting, finding
from planexec.store.audit_rows import Deletion
from planexec.ui import labels
from planexec.ui.links import link_to_history
from planexec.ui.narrow import narrow
from planexec.ui.session import attempt, show_refusal
from planexec.ui.text import plain
from planexec.ui.words import counted, relayed, say, told


def show_delete(view: runs.RunView) -> None:
    run_id = view.run.id
    key = f"delete-{run_id}"

    def delete() -> None:
        attempt(key, deleting.delete, run_id, st.session_state.get(f"{key}-reason", ""))

    with st.expander(say("Delete this run"), icon=":material/delete:", key=key, width=360):
        st.markdown(
            say(
                "This removes its plan, results, report and record, and the files that nothing "
                "else uses. **It cannot be undone.** A note says that you deleted it, and when."
            )
        )
        if view.status == "running":
            st.markdown(say("The run is stopped first."))
        st.text_input(say("Reason, kept in the note (optional)"), key=f"{key}-reason")
        st.button(say("Delete for good"), f"{key}-yes", on_click=delete, icon=":material/delete:")
        show_refusal(key)


def show_deletion(note: Deletion) -> None:
    with narrow():
        st.title(say("This run was deleted"), anchor=False)
        st.markdown(relayed(finding.deletion_text(note)))
        st.markdown(
            say(
                "{owner} started it on {when}. Its record had {events} and ended in this hash, "
                "by which a bundle that was exported from it can be checked:",
                owner=plain(note.owner),
                when=labels.moment(note.created_at),
                events=counted(note.events, "event"),
            )
        )
        st.code(note.head, "text", wrap_lines=True)
        if not note.cleared:
            st.info(told(finding.STILL_HELD), icon=":material/info:")
        link_to_history()
