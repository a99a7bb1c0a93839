"""A run as it stood at an earlier event. Nothing here can change it."""

from datetime import datetime

import streamlit as st

from planexec import runs
from planexec.engine.progress import StepProgress
from planexec.errors import Refused
from planexec.runs.past import Past, as_it_stood
from planexec.store import SYSTEM
from planexec.store.rows import Gate
from planexec.ui import labels
from planexec.ui.differences import show_differences
from planexec.ui.document import show_unlinked
from planexec.ui.focus import focus_on
from planexec.ui.problems import show_problem
from planexec.ui.retelling import (
    acceptance,
    check_label,
    choice_text,
    evidence_of,
    limit_line,
    option_text,
    question_text,
)
from planexec.ui.session import me, page_of
from planexec.ui.tables import show_table
from planexec.ui.text import plain
from planexec.ui.words import counted, say, told

STEPS_SHOWN = 15


def show_past(run_id: str, at: str) -> None:
    try:
        if not at.isdecimal() or len(at) > 9:
            raise Refused(
                say("This address names no event. Open the run, and pick one in its record.")
            )
        past = as_it_stood(me(), run_id, int(at))
    except Refused as refusal:
        show_problem(refusal)
        _back(run_id)
        return
    view, run = past.view, past.view.run
    _banner(past)
    st.header(plain(labels.run_title(run.goal or run.task, 200)), anchor=False)
    facts = [counted(run.tokens, "token")]
    if revision := view.progress.revision:
        facts.insert(
            0,
            say("revision {number}, {approval}", number=revision.number, approval=_approval(past)),
        )
    st.markdown(f"{_badge(view.status)} :gray[{' · '.join(facts)}]")
    left, right = st.columns([2, 3], gap="medium")
    with left:
        st.subheader(say("Plan") if revision else say("Task"), anchor=False)
        if not revision:
            st.markdown(plain(run.task or say("The plan had not been read yet.")))
        steps = list(view.progress.steps.values())
        for now in steps[page_of(len(steps), STEPS_SHOWN, "past-steps")]:
            _step(past, now)
    with right:
        if view.error:
            show_problem(view.error)
        for gate in view.progress.gates:
            _gate(gate)
        _report(view)


def _banner(past: Past) -> None:
    event = past.event
    when = say("{at:%d %b %Y, %H:%M:%S}", at=datetime.fromtimestamp(event.at))
    with st.container(border=True, key="past", gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(
                ":material/history: "
                + say(
                    "**As it stood on {when}**, after event {number:,} of {last:,}. Read-only.",
                    when=when,
                    number=event.number,
                    last=past.last,
                ),
                width="stretch",
            )
            for label, icon, to in ((say("Earlier"), "left", -1), (say("Later"), "right", 1)):
                st.button(
                    label,
                    icon=f":material/chevron_{icon}:",
                    on_click=st.query_params.update,
                    args=({"at": str(event.number + to)},),
                    disabled=not 1 <= event.number + to <= past.last,
                )
            _back(event.run)
        st.markdown(f"**{plain(event.actor)}** {plain(labels.shortened(told(past.text), 400))}")


def _back(run_id: str) -> None:
    def go_back() -> None:
        focus_on(run_id).tab = "Record"
        st.query_params.pop("at", None)

    st.button(say("Back to now"), on_click=go_back, type="primary")


def _approval(past: Past) -> str:
    revision = past.view.progress.revision
    assert revision
    if revision.approved_by == SYSTEM:
        return say("a quick answer, not reviewed")
    return say(
        "approved by {who}" if revision.approved_by else "not approved",
        who=plain(revision.approved_by),
    )


def _badge(status: str, activity: str = "") -> str:
    return labels.badge(
        status, say("Waiting for a person") if status == "waiting" else told(activity)
    )


def _step(past: Past, now: StepProgress) -> None:
    step, result = now.step, past.results.get(now.step.id)
    label = f"**{plain(step.label)}** {_badge(now.status, now.activity)}"
    with st.expander(label, key=f"past-{step.id}", on_change="rerun") as box:
        if not box.open:
            return
        for text in filter(None, (step.instruction, *step.guidance, told(now.skipped or ""))):
            st.markdown(plain(text))
        if code := step.code or (result.code if result else ""):
            st.code(code, labels.LANGUAGES[step.kind], wrap_lines=True)
        if result:
            if now.status != "done":
                st.caption(say("This result had not been accepted."))
            show_table(result.content, result.row_count, f"past-result-{result.id}")
        for verdict in sorted(past.verdicts.get(step.id, ()), key=lambda v: v.passed):
            mark = labels.badge("done", say("Passed")) if verdict.passed else labels.badge("failed")
            accepted = f" {acceptance(verdict)}" if verdict.overridden_by else ""
            st.markdown(f"{mark} {plain(check_label(verdict))}{accepted}")


def _gate(gate: Gate) -> None:
    question = gate.question
    with st.container(border=True):
        st.markdown(f"{labels.gate_badge(question)}  \n**{plain(question_text(question))}**")
        for evidence in evidence_of(question):
            st.text(evidence)
        show_differences(question.differences)
        if question.code:
            st.code(question.code, "text", wrap_lines=True)
        for choice in filter(None, (question.choice, *question.together)):
            options = " / ".join(option_text(choice, option) for option in choice.options)
            st.text(f"{choice_text(choice)} {options}")
        st.caption(say("Open since {when}.", when=labels.moment(gate.at)))


def _report(view: runs.RunView) -> None:
    st.subheader(say("Report"), anchor=False)
    if not (report := runs.report(me(), view.progress)):
        outdated = say("The last report was out of date, as the plan or a result had changed.")
        st.caption(outdated if view.run.report else say("There was no report yet."))
        return
    show_unlinked(report.document, f"past-{view.run.id}")
    st.markdown("\n".join(f"- {limit_line(limit)}" for limit in report.limits))
