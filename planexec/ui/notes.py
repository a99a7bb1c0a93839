"""A person's standing notes."""

import streamlit as st

from planexec import runs
from planexec.runs import notes
from planexec.ui import labels
from planexec.ui.lending import show_lend
from planexec.ui.session import attempt, me, show_refusal
from planexec.ui.words import say, told


def show_notes() -> None:
    def add(who: runs.Person) -> None:
        notes.add(who, st.session_state["new-note"])
        st.session_state["new-note"] = ""

    st.markdown(
        say(
            "The model reads these whenever it plans one of your tasks: how you define a metric, a "
            "client's profile. Your answers to its questions are remembered here too."
        )
    )
    with st.form("notes", border=False):
        st.text_area(
            say("New note"),
            key="new-note",
            placeholder=say("Revenue means net sales, after returns. Our year starts in April."),
        )
        st.form_submit_button(say("Add the note"), on_click=attempt, args=("notes", add))
    show_refusal("notes")
    for note in reversed(notes.all_of(me())):
        with st.container(border=True, horizontal=True, wrap=False, vertical_alignment="center"):
            with st.container(gap="xxsmall"):
                st.text(told(note.text) if note.remembered else note.text)
                st.caption(
                    say(
                        "Remembered from an answer on {when}"
                        if note.remembered
                        else "Written on {when}",
                        when=labels.moment(note.at),
                    )
                )
            show_lend("note", note.id)
            with st.popover(
                say("Delete"), icon=":material/delete:", type="tertiary", key=f"forget-{note.id}"
            ):
                st.markdown(say("Delete this note? Runs that have started keep it."))
                args = ("notes", notes.remove, note.id)
                st.button(say("Yes, delete"), f"forget-{note.id}-yes", on_click=attempt, args=args)
