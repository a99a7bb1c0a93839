"""The report, with its limits and the figures that moved."""

import streamlit as st

from planexec import runs
from planexec.engine.progress import Progress
from planexec.plan.document import Figure, Move
from planexec.runs.drafts import Draft, drafts
from planexec.ui.document import show_document
from planexec.ui.drafts import show_drafts, show_earlier_draft, show_revise_box, viewed_draft
from planexec.ui.focus import Focus
from planexec.ui.layout import slot
from planexec.ui.retelling import limit_line
from planexec.ui.session import me
from planexec.ui.tables import show_figures
from planexec.ui.words import counted, say

MOVES_SHOWN = 8


def show_report(progress: Progress, focus: Focus) -> Figure | None:
    run = progress.run
    report, kept = runs.report(me(), progress), drafts(me(), progress)
    figure = None
    with slot("report"):
        if earlier := viewed_draft(run.id, kept):
            figure = show_earlier_draft(run.id, earlier, focus.may_change)
        elif report:
            figure = _current(progress, report, kept)
        else:
            _pending(progress)
    weighing = report.document.weighing if report else None
    revisable = progress.complete and run.report and not (weighing and weighing.unanswered)
    with slot("revise"):
        if revisable and not earlier and focus.may_change and runs.has_model(me()):
            show_revise_box(run.id)
    show_drafts(run.id, kept)
    return figure


def _pending(progress: Progress) -> None:
    run = progress.run
    if progress.complete and run.draft:
        st.caption(say("Being written. This is a draft."))
        show_document(run.draft, "draft")
    elif progress.complete and run.status == "running":
        st.info(say("Writing the report…"), icon=":material/progress_activity:")
    elif progress.complete and run.report_wishes:
        st.info(
            say("The report has not been revised yet. Earlier drafts are listed below."),
            icon=":material/update:",
        )
    elif run.report:
        st.info(
            say(
                "The plan or its results have changed, so the last report is out of date. A new "
                "one follows when every step has finished."
            ),
            icon=":material/update:",
        )
    else:
        st.info(
            say("The report appears here when every step has finished."),
            icon=":material/description:",
        )


def _current(progress: Progress, report: runs.ReportView, kept: list[Draft]) -> Figure | None:
    document = report.document
    with slot("report-notices"):
        for limit in report.limits:
            if limit.leading:
                st.info(limit_line(limit), icon=":material/bolt:")
        if count := len(document.unverified):
            marked = counted(count, "figure")
            st.warning(
                say("**Unverified:** {figures} could not be traced to a result.", figures=marked),
                icon=":material/warning:",
            )
        # Such a report says nothing else.
        unanswered = document.weighing and document.weighing.unanswered
        for limit in report.limits:
            if limit.serious and not (unanswered and limit.heading == "Missing evidence"):
                st.warning(limit_line(limit), icon=":material/warning:")
        reworded = any(d.restorable and d.key == progress.run.previous_report for d in kept)
        moves = runs.moved_figures(me(), progress)
        if moves or (moves is not None and not (reworded and any(d.wishes for d in kept))):
            _moves(moves)
    figure = show_document(document, f"report-{progress.run.id}")
    if minor := [limit for limit in report.limits if not (limit.serious or limit.leading)]:
        st.markdown(say("#### Limits"), anchors=False)
        st.markdown("\n".join(f"- {limit_line(limit)}" for limit in minor))
    hint = say("Select an underlined figure to see where it comes from.") * bool(document.figures)
    if document.citations:
        hint = say("Select a citation or an underlined figure to see where it comes from.")
    if progress.revision:
        st.caption(say("The words are the model's. ") * report.by_model + hint)
    return figure


def _moves(moves: list[Move]) -> None:
    if not moves:
        st.caption(say("No figure has moved since the last report."))
        return
    title = say("{figures} moved since the last report", figures=counted(len(moves), "figure"))
    with st.expander(title, len(moves) <= MOVES_SHOWN, icon=":material/swap_horiz:"):
        rows = ((move.label, move.old, move.new) for move in moves)
        show_figures((say("Figure"), say("Was"), say("Now")), rows)
