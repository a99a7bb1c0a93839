"""A run as it stood at an earlier event. Nothing here can change it."""

import time

import streamlit as st

from planexec import runs
from planexec.engine.progress import StepProgress
from planexec.errors import Refused
from planexec.runs.past import Past, as_it_stood
from planexec.store import SYSTEM
from planexec.store.rows import Gate
from planexec.ui import labels
from planexec.ui.differences import show_differences
from planexec.ui.document import show_document
from planexec.ui.focus import focus_on
from planexec.ui.session import me, page_of
from planexec.ui.tables import show_table
from planexec.ui.text import plain

STEPS_SHOWN = 15


def show_past(run_id: str, at: str) -> None:
    try:
        if not at.isdecimal() or len(at) > 9:
            raise Refused("This address names no event. Open the run, and pick one in its record.")
        past = as_it_stood(me(), run_id, int(at))
    except Refused as refusal:
        st.error(plain(refusal), icon=":material/error:")
        _back(run_id)
        return
    view, run = past.view, past.view.run
    _banner(past)
    st.header(plain(labels.shortened(run.goal or run.task or "Untitled plan", 200)), anchor=False)
    facts = [labels.counted(run.tokens, "token")]
    if revision := view.progress.revision:
        facts.insert(0, f"revision {revision.number}, {_approval(past)}")
    st.markdown(f"{_badge(view.status)} :gray[{' · '.join(facts)}]")
    left, right = st.columns([2, 3], gap="medium")
    with left:
        st.subheader("Plan" if revision else "Task", anchor=False)
        if not revision:
            st.markdown(plain(run.task or "The plan had not been read yet."))
        steps = list(view.progress.steps.values())
        for now in steps[page_of(len(steps), STEPS_SHOWN, "past-steps")]:
            _step(past, now)
    with right:
        if view.error:
            st.error(plain(view.error), icon=":material/error:")
        for gate in view.progress.gates:
            _gate(gate)
        _report(view)


def _banner(past: Past) -> None:
    event = past.event
    when = time.strftime("%d %b %Y, %H:%M:%S", time.localtime(event.at))
    with st.container(border=True, key="past", gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(
                f":material/history: **As it stood on {when}**, after event {event.number:,} of "
                f"{past.last:,}. Read-only.",
                width="stretch",
            )
            for label, icon, to in (("Earlier", "left", -1), ("Later", "right", 1)):
                st.button(
                    label,
                    icon=f":material/chevron_{icon}:",
                    on_click=st.query_params.update,
                    args=({"at": str(event.number + to)},),
                    disabled=not 1 <= event.number + to <= past.last,
                )
            _back(event.run)
        st.markdown(f"**{plain(event.actor)}** {plain(labels.shortened(past.text, 400))}")


def _back(run_id: str) -> None:
    def go_back() -> None:
        focus_on(run_id).tab = "Record"
        st.query_params.pop("at", None)

    st.button("Back to now", on_click=go_back, type="primary")


def _approval(past: Past) -> str:
    revision = past.view.progress.revision
    assert revision
    if revision.approved_by == SYSTEM:
        return "a quick answer, not reviewed"
    return f"approved by {plain(revision.approved_by)}" if revision.approved_by else "not approved"


def _badge(status: str, activity: str = "") -> str:
    return labels.badge(status, "Waiting for a person" if status == "waiting" else activity)


def _step(past: Past, now: StepProgress) -> None:
    step, result = now.step, past.results.get(now.step.id)
    label = f"**{plain(step.label)}** {_badge(now.status, now.activity)}"
    with st.expander(label, key=f"past-{step.id}", on_change="rerun") as box:
        if not box.open:
            return
        for text in filter(None, (step.instruction, *step.guidance, now.skipped)):
            st.markdown(plain(text))
        if code := step.code or (result.code if result else ""):
            st.code(code, labels.LANGUAGES[step.kind], wrap_lines=True)
        if result:
            if now.status != "done":
                st.caption("This result had not been accepted.")
            show_table(result.content, result.row_count, f"past-result-{result.id}")
        for verdict in sorted(past.verdicts.get(step.id, ()), key=lambda v: v.passed):
            mark = labels.badge("done", "Passed") if verdict.passed else labels.badge("failed")
            by = verdict.overridden_by
            accepted = f" **Accepted by {plain(by)}:** {plain(verdict.reason)}" if by else ""
            st.markdown(f"{mark} {plain(verdict.label)}{accepted}")


def _gate(gate: Gate) -> None:
    question = gate.question
    with st.container(border=True):
        st.markdown(f"{labels.gate_badge(question)}  \n**{plain(question.text)}**")
        for evidence in question.evidence:
            st.text(evidence)
        show_differences(question.differences)
        if question.code:
            st.code(question.code, "text", wrap_lines=True)
        for choice in filter(None, (question.choice, *question.together)):
            st.text(f"{choice.text} {' / '.join(map(choice.label, choice.options))}")
        st.caption(f"Open since {labels.moment(gate.at)}.")


def _report(view: runs.RunView) -> None:
    st.subheader("Report", anchor=False)
    if not (report := runs.report(me(), view.progress)):
        outdated = "The last report was out of date, as the plan or a result had changed."
        st.caption(outdated if view.run.report else "There was no report yet.")
        return
    if figure := show_document(report.document, f"past-{view.run.id}"):
        st.info(plain(f"{figure.text}: {figure.note or figure.label}"), icon=":material/info:")
    st.markdown("\n".join(f"- **{limit.heading}:** {plain(limit.text)}" for limit in report.limits))
