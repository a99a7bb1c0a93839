"""Asking for the report to be revised, and its earlier drafts."""

from collections.abc import Sequence

import streamlit as st

from planexec import runs
from planexec.plan.document import Figure
from planexec.runs import people
from planexec.runs.drafts import (
    MAX_WISH_LENGTH,
    NEEDS_APPROVAL,
    Draft,
    draft_document,
    restore_draft,
    revise_report,
)
from planexec.ui import labels
from planexec.ui.asking import show_ask_box
from planexec.ui.document import show_document
from planexec.ui.session import attempt, me, page_of, show_refusal
from planexec.ui.text import plain
from planexec.ui.words import relayed, say

DRAFTS_SHOWN = 10


def viewed_draft(run_id: str, drafts: Sequence[Draft]) -> Draft | None:
    number = st.session_state.get(f"viewed-draft-{run_id}")
    return next((draft for draft in drafts if draft.number == number and not draft.current), None)


def _view(run_id: str, number: int | None) -> None:
    st.session_state.update({f"viewed-draft-{run_id}": number, f"report-{run_id}-figure": ""})


def show_earlier_draft(run_id: str, draft: Draft, may_change: bool) -> Figure | None:
    def go_back(who: runs.Person) -> None:
        restore_draft(who, run_id, draft.number)
        _view(run_id, None)

    stale = "" if draft.restorable else " " + say("It is of an earlier plan or of other results.")
    st.info(
        say("This is draft {number}, not the current report.", number=draft.number) + stale,
        icon=":material/history:",
    )
    with st.container(horizontal=True):
        if draft.restorable and may_change:
            args = (f"restore-{run_id}", go_back)
            st.button(say("Go back to this draft"), type="primary", on_click=attempt, args=args)
        st.button(say("Show the current report"), on_click=_view, args=(run_id, None))
    show_refusal(f"restore-{run_id}")
    figure = show_document(draft_document(me(), run_id, draft.number), f"report-{run_id}")
    # The way back leads through today's results.
    return figure if draft.restorable else None


def show_revise_box(run_id: str) -> None:
    if people.policy(me()).plans:
        st.caption(relayed(NEEDS_APPROVAL))
        return
    show_ask_box(
        f"revise-{run_id}",
        say("Revise the wording"),
        say("Revise"),
        lambda who, words: revise_report(who, run_id, words),
        max_chars=MAX_WISH_LENGTH,
        placeholder=say("Make it shorter, and lead with the risks"),
        help=say("Only the report is written again. No step runs, and this draft is kept."),
    )


def show_drafts(run_id: str, drafts: Sequence[Draft]) -> None:
    """Only if there is one besides the current report."""
    if all(draft.current for draft in drafts):
        return
    viewed = viewed_draft(run_id, drafts)
    with st.expander(say("Drafts ({count})", count=len(drafts)), icon=":material/history:"):
        for draft in drafts[::-1][page_of(len(drafts), DRAFTS_SHOWN, f"drafts-{run_id}")]:
            asked = "  \n".join(
                say("{who} asked: {words}", who=plain(r.by), words=plain(r.words))
                for r in draft.requests
            )
            origin = asked or say("Made from revision {number} of the plan.", number=draft.revision)
            title = say(
                "**Draft {number}** · current" if draft.current else "**Draft {number}**",
                number=draft.number,
            )
            with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
                st.markdown(
                    f"{title} :gray[· {labels.moment(draft.at)}]  \n{origin}",
                    width="stretch",
                )
                st.button(
                    say("View"),
                    f"view-draft-{draft.number}",
                    on_click=_view,
                    args=(run_id, draft.number),
                    disabled=draft == viewed or (draft.current and not viewed),
                )
