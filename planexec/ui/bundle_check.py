"""Checking an exported record."""

import streamlit as st

from planexec.errors import Refused
from planexec.ui.problems import show_problem
from planexec.ui.session import me
from planexec.ui.text import plain
from planexec.ui.words import relayed, say, told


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
        show_problem(error)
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
