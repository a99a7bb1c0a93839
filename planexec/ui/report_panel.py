"""The report, the figures that moved, and the way back from a figure to its source."""

import streamlit as st

from planexec import runs
from planexec.engine.progress import Progress
from planexec.plan.document import Figure, Move
from planexec.runs.drafts import Draft, drafts
from planexec.ui import labels
from planexec.ui.document import figure_note, show_document
from planexec.ui.drafts import show_drafts, show_earlier_draft, show_revise_box, viewed_draft
from planexec.ui.fact_card import show_fact
from planexec.ui.focus import Focus
from planexec.ui.input_card import where_from
from planexec.ui.layout import slot
from planexec.ui.retelling import limit_line
from planexec.ui.session import me
from planexec.ui.text import plain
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
        rows = [
            f"| {plain(m.label)} | {plain(m.old)} | **{plain(m.new)}** |".replace("  \n", " ")
            for m in moves
        ]
        st.markdown("\n".join((say("| Figure | Was | Now |"), "|---|--:|--:|", *rows)))


def _cell(value: object) -> str:
    """Without the noise in a float's last digits."""
    if isinstance(value, float):
        return f"{value:,.2f}" if abs(value) >= 1e8 else f"{value:,.10g}"
    return say("missing") if value is None else labels.shortened(str(value), 60)


def show_lineage(progress: Progress, focus: Focus, figure: Figure | None) -> None:
    last, focus.figure = focus.figure, figure.id if figure else ""
    if not figure:
        return
    if figure.id != last:
        focus.reveal("lineage")
    with st.container(border=True, key="lineage", gap="xsmall"):
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            st.subheader(say("Where {figure} comes from", figure=plain(figure.text)), anchor=False)
            st.button(
                say("Close"),
                on_click=st.session_state.update,
                args=({f"report-{focus.run}-figure": ""},),
                type="tertiary",
                icon=":material/close:",
            )
        if figure.source != "quote":
            st.markdown(plain(figure_note(figure) or figure.label))
        result = progress.results.get(figure.step or "")
        if not result:
            return
        if figure.row is not None and figure.source != "unverified":
            row = runs.table_rows(me(), result.content, 1, figure.row).to_pylist()[0]
            if figure.source == "quote":
                show_fact(row, figure.value)
                st.caption(
                    say(
                        "Found by the step “{step}”.",
                        step=plain(progress.plan.by_id[result.step].label),
                    )
                )
                return
            st.markdown(
                say("Row {row:,} of {count:,}: ", row=figure.row + 1, count=result.row_count)
                + " · ".join(
                    (
                        "{} = :primary-background[**{}**]" if name == figure.column else "{} = {}"
                    ).format(plain(name), plain(_cell(value)))
                    for name, value in row.items()
                )
            )
        for name in (result.step, *reversed(progress.plan.upstream(result.step))):
            if source := progress.sources.get(name):
                hashes = ", ".join(sha256[:12] for _, sha256 in source.files[:3])
                profile = source.profile
                size = counted(profile.row_count, "passage" if profile.document else "row")
                file = say("File **{file}**", file=plain(where_from(profile)))
                st.markdown(f":material/table: {file} :small[:gray[{size} · SHA-256 {hashes}]]")
            else:
                step, made = progress.plan.by_id[name], progress.results[name]
                with st.expander(
                    say("Step **{step}**", step=plain(step.label)),
                    name == result.step,
                    icon=":material/code:",
                ):
                    st.code(
                        made.code or step.instruction, labels.LANGUAGES[step.kind], wrap_lines=True
                    )
