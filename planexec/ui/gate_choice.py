"""Which of a run's gates this tab shows, and what became of one that has closed."""

import streamlit as st

from planexec.engine.progress import Progress
from planexec.runs.views import find_gate
from planexec.store.rows import Gate
from planexec.ui import labels
from planexec.ui.focus import Focus
from planexec.ui.retelling import (
    question_text,
)
from planexec.ui.session import me
from planexec.ui.words import say, told


def open_from_link(focus: Focus, gate_id: str) -> None:
    if gate := find_gate(me(), focus.run, gate_id):
        go_to_gate(focus, gate)
        focus.gate_note = _what_became_of(gate)


def choose_gate(progress: Progress, focus: Focus) -> Gate | None:
    """One gate at a time, and it stays put when others open, so that typing is not disturbed."""
    gates = {gate.id: gate for gate in progress.gates}
    proposals = [gate.id for gate in progress.gates if gate.question.change]
    if focus.awaits_proposal and proposals:
        focus.awaits_proposal, focus.gate = False, proposals[-1]
        focus.reveal("gate")
    if focus.gate not in gates:
        if focus.gate and (closed := find_gate(me(), focus.run, focus.gate)):
            typed = st.session_state.get(f"answer-{closed.id}-note")
            if typed or (closed.answer and not closed.question.outage):
                unused = say(" What you typed here was not used: {words}", words=typed)
                focus.gate_note = _what_became_of(closed) + unused * bool(typed)
        focus.gate = next(iter((*proposals, *gates)), "")
        if gates and not focus.tab:
            focus.step = gates[focus.gate].question.step or focus.step
    return gates.get(focus.gate)


def _what_became_of(gate: Gate) -> str:
    if gate.closed_at is None:
        return ""
    asked = labels.shortened(question_text(gate.question), 80)
    facts = {"question": asked, "who": gate.closed_by, "when": labels.moment(gate.closed_at)}
    if not gate.answer:
        return say("{question} That was withdrawn after a change by {who} on {when}.", **facts)
    return say(
        "{question} {who} already answered “{answer}” on {when}. An answer counts once.",
        answer=gate.answer.choice if gate.answer.picked else told(gate.answer.choice, parts=True),
        **facts,
    )


def go_to_gate(focus: Focus, gate: Gate) -> None:
    focus.gate = gate.id
    if gate.question.step:
        focus.select(gate.question.step)
    focus.reveal("gate")
