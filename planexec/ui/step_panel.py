"""One step: its result, checks, code and attempts."""

import streamlit as st

from planexec import runs
from planexec.engine.progress import Progress, StepProgress
from planexec.plan.chart import MAX_CHART_ROWS
from planexec.plan.model import EVIDENCE, UNJUDGED, Step
from planexec.store.rows import Result, Verdict
from planexec.ui import labels
from planexec.ui.chart import show_chart
from planexec.ui.editor import show_arranging
from planexec.ui.facts import show_facts
from planexec.ui.focus import Focus
from planexec.ui.retelling import acceptance, check_evidence, check_label
from planexec.ui.session import attempt, me, on_team
from planexec.ui.sharing import show_comments
from planexec.ui.tables import show_table
from planexec.ui.text import plain
from planexec.ui.words import counted, later, relayed, say, told

ATTEMPTS_SHOWN = 20
OUTCOMES = {
    "new": later("Result not accepted. {reason}"),
    "checked": later("Result checked. {reason}"),
    "accepted": later("Result accepted. {reason}"),
    "rejected": later("Result rejected. {reason}"),
}


def show_step(progress: Progress, focus: Focus) -> None:
    step_id = focus.step_in(progress)
    now = progress.steps[step_id]
    step, detail = now.step, runs.step_detail(me(), progress, step_id)
    with st.container(horizontal=True, vertical_alignment="center", key="step-title"):
        st.subheader(plain(step.label), anchor=False)
        if focus.may_change:
            show_arranging(progress, focus, step_id)
    with st.container(key="step-facts"):
        st.markdown(_status_line(progress, now, detail))
        if step.instruction:
            st.markdown(plain(step.instruction))
        for said in (*step.guidance, *(f"{q} {a}" for q, a in step.answers.items())):
            st.markdown(f":material/chat: {plain(said)}")
        if detail.result:
            _result(step, detail.result)
        for verdict in sorted(detail.verdicts, key=lambda v: v.passed):
            if verdict.source != "built in" or not verdict.passed:
                _verdict(verdict)
        if routine := [v for v in detail.verdicts if v.source == "built in" and v.passed]:
            with st.expander(
                say("{checks} passed", checks=counted(len(routine), "built-in check")),
                icon=":material/check:",
            ):
                for verdict in routine:
                    _verdict(verdict)
        if step.checks:
            with st.expander(say("The plan's checks"), expanded=not progress.approved):
                for check in step.checks:
                    st.code(
                        f"-- {check.title}\n{check.sql}".removeprefix("-- \n"),
                        "sql",
                        wrap_lines=True,
                    )
        _code(progress, now, detail.result)
        if len(detail.attempts) > 1 or any(a.error for a, _ in detail.attempts):
            _attempts(detail)
    with st.container(key="step-actions"):
        if now.finished and now.key and not progress.run.cancelled and focus.may_change:
            _actions(progress.run.id, now)
    with st.container(key="step-comments"):
        show_comments(progress.run.id, step_id, on_team() and "comment" in focus.rights)


def _status_line(progress: Progress, now: StepProgress, detail: runs.StepDetail) -> str:
    facts = [relayed(now.skipped)] if now.skipped else []
    if not progress.approved:
        facts.append(say("Nothing runs until the plan is approved"))
    elif now.held_by and not now.skipped:
        facts.append(
            say(
                "Waits for {steps}",
                steps=plain(labels.listed(progress.plan.by_id[n].label for n in now.held_by)),
            )
        )
    if any(attempt.ended_at for attempt, _ in detail.attempts):
        seconds = sum(a.ended_at - a.at for a, _ in detail.attempts if a.ended_at)
        facts.append(labels.duration(seconds + sum(use.seconds for use in detail.usage)))
    if detail.usage:
        facts.append(counted(sum(use.tokens for use in detail.usage), "token"))
    if cost := sum(use.cost or 0 for use in detail.usage):
        facts.append(say("cost {cost:.4f}", cost=cost))
    if (result := detail.result) and result.decided_by:
        facts.append(
            say(
                "rejected by {who}" if result.state == "rejected" else "accepted by {who}",
                who=plain(result.decided_by),
            )
        )
    return (
        f"{labels.badge(now.status, told(now.activity))} :small[:gray[{' · '.join(facts) or ' '}]]"
    )


def _result(step: Step, result: Result) -> None:
    if step.kind == "think":
        st.caption(say("The model's own reasoning, not evidence. Its figures are unverified."))
        st.text(runs.table_rows(me(), result.content, 1)["text"][0].as_py())
    elif step.kind in EVIDENCE:
        show_facts(result)
    elif step.kind == "chart":
        rows = runs.table_rows(me(), result.content, MAX_CHART_ROWS).to_pylist()
        show_chart(result.code, rows, f"chart-{result.id}")
    else:
        show_table(result.content, result.row_count, f"result-{result.id}")
    if result.printed:
        with st.expander(say("What the code printed")):
            st.code(result.printed, "text")


def _verdict(verdict: Verdict) -> None:
    mark = labels.badge("done", say("Passed")) if verdict.passed else labels.badge("failed")
    lines = [f"{mark} {plain(check_label(verdict))}"]
    if verdict.evidence:
        lines.append(f":small[{plain(' '.join(check_evidence(verdict).split()))}]")
    if verdict.overridden_by:
        lines.append(acceptance(verdict))
    st.markdown("  \n".join(lines))


def _code(progress: Progress, now: StepProgress, result: Result | None) -> None:
    step = now.step
    failed = [gate.question.code for gate in progress.gates if gate.question.step == step.id]
    if code := step.code or (result.code if result else "".join(failed[:1])) or now.draft:
        what = (
            say("Query")
            if step.kind in EVIDENCE
            else say("Call")
            if step.kind == "tool"
            else say("Code")
        )
        label = say(
            "{code}, as given in the plan"
            if step.code
            else "{code}, written by the model after approval",
            code=what,
        )
        if code == now.draft:
            label = say("{code}, drafted by the model while the plan was being read", code=what)
        with st.expander(label, expanded=not progress.approved, icon=":material/code:"):
            st.code(code, labels.LANGUAGES[step.kind], wrap_lines=True)
    elif step.kind in UNJUDGED and not progress.approved:
        st.caption(say("The model works out what to ask for after you approve."))
    elif step.kind != "think" and not progress.approved:
        st.caption(
            say(
                "The model writes this step's code after you approve. It runs with no network, and "
                "sees only what the step needs."
            )
        )


def _attempts(detail: runs.StepDetail) -> None:
    with st.expander(counted(len(detail.attempts), "attempt"), icon=":material/history:"):
        for number, (tried, result) in list(enumerate(detail.attempts, 1))[::-1][:ATTEMPTS_SHOWN]:
            outcome = told(tried.error or "")
            if result:
                reason = result.reason if result.decided_by else told(result.reason)
                outcome = say(OUTCOMES[result.state], reason=reason)
            st.markdown(
                say(
                    "**Attempt {number}** :small[:gray[revision {revision} · {when}]]",
                    number=number,
                    revision=tried.revision,
                    when=labels.moment(tried.at),
                )
            )
            if tried.code:
                st.code(tried.code, labels.LANGUAGES[tried.kind], wrap_lines=True)
            st.text(outcome or say("Not finished."))


def _actions(run_id: str, now: StepProgress) -> None:
    def review(approve: bool) -> None:
        assert now.result
        reason = st.session_state.get(f"reason-{now.result.id}", "")
        attempt(run_id, runs.review_result, run_id, now.result.id, approve, reason)

    with st.container(horizontal=True, gap="xsmall"):
        if result := now.result:
            signed = bool(result.decided_by)
            st.button(
                say("Approve result"),
                f"sign-{result.id}",
                on_click=review,
                args=(True,),
                icon=":material/check:",
                disabled=signed,
            )
            with st.popover(
                say("Reject result"), icon=":material/close:", key=f"reject-{result.id}"
            ):
                st.text_area(say("What is wrong with it?"), key=f"reason-{result.id}", width=360)
                st.button(
                    say("Reject"),
                    f"refuse-{result.id}",
                    on_click=review,
                    args=(False,),
                    type="primary",
                )
        st.button(
            say("Run again"),
            f"again-{now.thread}",
            on_click=attempt,
            args=(run_id, runs.run_again, run_id, now.step.id),
            icon=":material/replay:",
        )
