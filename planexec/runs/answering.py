"""Answering a gate. The answer and all that it changes are stored in one transaction."""

import time
from collections.abc import Mapping
from contextlib import suppress

from planexec.engine.progress import measure
from planexec.errors import Conflict, Refused
from planexec.plan.gates import Answer, Question
from planexec.runs.access import LACKING, reading
from planexec.runs.acting import acting, close_gate, expect_revision, revise_own
from planexec.runs.amending import amended_plan
from planexec.runs.deciding import carry_out
from planexec.runs.second_person import gets_round_a_check, plan_needs_second, say_in
from planexec.runs.starting import typed
from planexec.runs.workspace import Person
from planexec.store import Ledger
from planexec.store.rows import Gate

SAME_MEANING = {"reject": "stop", "stop": "reject"}
NOTE_NEEDED = {
    "accept": "Say why this result can be accepted. The report will quote you.",
    "other": "Type your own answer.",
}


def answer(
    who: Person,
    run_id: str,
    gate_id: str,
    choice: str,
    note: str = "",
    together: Mapping[str, str] | None = None,
) -> None:
    """`together` answers the questions on a plan gate, by id. An answer counts once."""
    while True:
        with reading(who, run_id) as ledger:
            question, seen = _open_gate(ledger, gate_id).question, measure(ledger)
            given = _understand(question, choice, typed(note))
            _expect_say(ledger, who, question, given, bool(together))
        # Settling a reading parses a file again, which must not hold up the database.
        amended = amended_plan(who, seen, question, given, together or {})
        # If the plan moved on meanwhile and the gate still stands, amend the new plan instead.
        with suppress(Conflict), acting(who, run_id, "read") as ledger:
            gate, progress = _open_gate(ledger, gate_id), measure(ledger)
            _expect_say(ledger, who, question, given, bool(together))
            # Then the questions are all that is answered, and the plan they make waits anew.
            unapproved = False
            if amended and question.kind == "plan":
                unapproved = plan_needs_second(ledger) or gets_round_a_check(ledger, amended)
            if not unapproved:
                close_gate(ledger, gate, given)
            if amended:
                expect_revision(ledger, seen.run.revision)
                reason = f"Answer to: {question.text}" if question.step else "Questions answered"
                revise_own(ledger, amended, reason)
            if not unapproved:
                carry_out(ledger, progress, question, given)
            return


def _expect_say(
    ledger: Ledger, who: Person, question: Question, given: Answer, together: bool
) -> None:
    say = say_in(ledger, who, question)
    amends = given.picked or (together and given.choice == "approve")
    if not (say.amends if amends else given.choice in say.actions):
        raise Refused(say.why or LACKING["change"])


def _open_gate(ledger: Ledger, gate_id: str) -> Gate:
    gate = ledger.get(Gate, id=gate_id)
    if gate is None:
        waiting = ", ".join(gate.id for gate in ledger.all(Gate, state="open")) or "none"
        raise Refused(f"This run has no gate {gate_id!r}. Its open gates are: {waiting}.")
    when = time.strftime("%H:%M:%S on %d %b %Y", time.localtime(gate.closed_at))
    if gate.answer:
        raise Refused(
            f"{gate.closed_by} already answered this (“{gate.answer.choice}”) at {when}. "
            "An answer counts once, so this one was not applied."
        )
    if gate.state == "withdrawn":
        why = "cancelled the run" if ledger.run.cancelled else "made a change that replaced it"
        raise Refused(
            f"This question no longer stands: {gate.closed_by} {why} at {when}. "
            "Your answer was not applied."
        )
    return gate


def _understand(question: Question, choice: str, note: str) -> Answer:
    """Only an exact choice counts. Free text is never searched for a keyword."""
    options = question.choice.options if question.choice else ()
    if choice in options:
        return Answer(choice=choice, note=note, picked=True)
    if question.kind == "result" and choice == "accept":
        choice = "approve"
    if choice not in question.actions and SAME_MEANING.get(choice) in question.actions:
        choice = SAME_MEANING[choice]
    if choice not in question.actions:
        offered = ", ".join((*map(repr, options), *question.actions))
        own = " For your own words, answer `other` with a note." * ("other" in question.actions)
        raise Refused(f"{choice!r} is not an answer to this question. Choose: {offered}.{own}")
    if not note and choice in NOTE_NEEDED:
        raise Refused(NOTE_NEEDED[choice])
    if not note and choice == "reject" and question.step:
        raise Refused("Say what is wrong, so that the next attempt can do better.")
    return Answer(choice=choice, note=note)
