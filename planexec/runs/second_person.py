"""The policy: what takes a second person, who can be one, and who may give which answer."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass

from sqlalchemy import func, select

from planexec.engine.progress import Progress, measure
from planexec.errors import Refused
from planexec.plan.gates import Question
from planexec.plan.keys import check_key
from planexec.plan.model import Plan
from planexec.runs.access import LACKING, UNNAMED, reading, rights_in
from planexec.runs.workspace import Person
from planexec.store import Ledger
from planexec.store.access_rows import ItemShare, Member, RunShare, policy_in
from planexec.store.recipe_rows import SavedRecipe
from planexec.store.rows import Change, Event, Gate, Result, Revision, Verdict

REVIEWERS_MAY = {
    "plan": ("approve", "reject"),
    "result": ("approve", "stop"),
    "failed_check": ("accept", "skip", "stop"),
}


@dataclass(frozen=True)
class Say:
    """What one person can do at one gate."""

    actions: tuple[str, ...]
    amends: bool
    """They may give what goes into the plan: a picked option, or guidance."""
    reserved: tuple[str, ...]
    """The actions that take a second person."""
    seconds: tuple[str, ...]
    """The assigned reviewers who count as one."""
    why: str
    """Why some answers are not theirs, and whose they are; empty if all are."""


def say_at(who: Person, gate: Gate) -> Say:
    with reading(who, gate.run) as ledger:
        return say_in(ledger, who, gate.question)


def say_in(ledger: Ledger, who: Person, question: Question) -> Say:
    rights, reserved = rights_in(ledger.session, who, ledger.run.id), _reserved(ledger, question)
    changes = "change" in rights
    allowed: set[str] = set(question.actions if changes else ())
    if "review" in rights and not question.change:
        allowed.update(REVIEWERS_MAY.get(question.kind, ()))
    seconds = _seconds(ledger) if reserved else ()
    is_second = "review" in rights and who.name in seconds
    allowed = allowed.union(reserved) if is_second else allowed.difference(reserved)
    why = ""
    if who.holds_home and not changes:
        why = UNNAMED
    elif reserved and not is_second:
        why = _whose(ledger, who, question, reserved, seconds)
    elif not allowed:
        why = f"This waits for {ledger.run.owner}. {LACKING['change']}"
    actions = tuple(action for action in question.actions if action in allowed)
    return Say(actions, changes, reserved, seconds, why)


def contributors(ledger: Ledger) -> set[str]:
    """All who own the run, or wrote or asked for any part of a plan of it, or of its origin."""
    authors = ledger.session.scalars(select(Revision.author).filter_by(run=ledger.run.id))
    names = {ledger.run.owner, *authors}
    names |= {c.asked_by for c in ledger.all(Change, state="applied") if c.asked_by}
    for gate in ledger.all(Gate, state="answered"):
        if gate.closed_by and gate.answer and gate.answer.words:
            names.add(gate.closed_by)
    for event in ledger.all(Event, Event.kind.in_(("run_started", "run_moved", "built_on"))):
        names.update(event.data.get("people", ()))
        names.add(event.data["before"] if event.kind == "run_moved" else event.actor)
    return names


def recipe_authors(who: Person, origin: str) -> set[str]:
    """Whoever lent the recipe, and the contributors to its run if the person can see that."""
    same = (ItemShare.owner == SavedRecipe.owner) & (ItemShare.name == SavedRecipe.name)
    lenders = select(SavedRecipe.owner).filter_by(origin=origin).join(ItemShare, same)
    with who.store.reading() as session:
        names = set(session.scalars(lenders.filter_by(kind="recipe", person=who.name)))
    with suppress(Refused), reading(who, origin) as ledger:
        names |= contributors(ledger)
    return names


def credit(ledger: Ledger, names: Collection[str]) -> None:
    """Record whose work a new run builds on, while the run that it came from is still there."""
    others = Member.name.in_(names), Member.name != ledger.run.owner
    if people := sorted(ledger.session.scalars(select(Member.name).where(*others))):
        ledger.record("built_on", people=people)


def plan_needs_second(ledger: Ledger) -> bool:
    """Whether the current revision, if it is not approved yet, takes a second person."""
    policy = policy_in(ledger.session)
    return policy.plans or (policy.checks and (_is_referred(ledger) or _is_failing(ledger)))


def gets_round_a_check(ledger: Ledger, plan: Plan) -> bool:
    """Whether going on with `plan` could spare the owner a second person's say on a check."""
    if not policy_in(ledger.session).checks or not ledger.run.revision:
        return False
    if _is_referred(ledger) or _is_failing(ledger):
        return True
    tested = ledger.session.scalar(select(Verdict.run).filter_by(run=ledger.run.id).limit(1))
    before = ledger.one(Revision, number=ledger.run.revision).plan
    return bool(tested and _checks(before) - _checks(plan))


def refer(ledger: Ledger) -> None:
    """From here on, no revision runs until a second person has approved one."""
    if not _is_referred(ledger):
        ledger.record("second_needed")


def _reserved(ledger: Ledger, question: Question) -> tuple[str, ...]:
    if question.kind == "plan":
        return ("approve",) if not question.change and plan_needs_second(ledger) else ()
    if not policy_in(ledger.session).checks:
        return ()
    progress = measure(ledger)
    checked = {name for name, now in progress.steps.items() if now.step.checks and not now.finished}
    checked |= _failing(ledger, progress)
    # A skip takes every later step with it, and so their checks too.
    lost = question.step in checked or any(
        question.step in progress.plan.upstream(name) for name in checked
    )
    takes = {"accept": True, "skip": lost or question.kind == "failed_check", "finish": checked}
    return tuple(action for action in question.actions if takes.get(action))


def _checks(plan: Plan) -> set[tuple[str, str]]:
    return {(step.id, check_key(plan, check)) for step in plan.steps for check in step.checks}


def _is_referred(ledger: Ledger) -> bool:
    marks = ledger.all(Event, Event.kind.in_(("second_needed", "plan_approved")))
    return bool(marks) and marks[-1].kind == "second_needed"


def _is_failing(ledger: Ledger) -> bool:
    return bool(_failing(ledger, measure(ledger)))


def _failing(ledger: Ledger, progress: Progress) -> set[str]:
    """The unfinished steps that have failed a check since they last had a result accepted."""
    of_run = select(Result.step).filter_by(run=ledger.run.id).group_by(Result.step)
    accepted = of_run.add_columns(func.max(Result.at)).where(Result.state == "accepted")
    failed = (
        of_run.add_columns(func.max(Verdict.at))
        .join(Verdict, (Verdict.run == Result.run) & (Verdict.result == Result.id))
        .where(~Verdict.passed, Verdict.overridden_by.is_(None))
    )
    since: dict[str, float] = dict(ledger.session.execute(accepted).all())
    return {
        step
        for step, at in ledger.session.execute(failed)
        if step in progress.steps and not progress.steps[step].finished and at > since.get(step, 0)
    }


def _seconds(ledger: Ledger) -> tuple[str, ...]:
    assigned = select(Member).join(RunShare, RunShare.person == Member.name)
    found = ledger.session.scalars(assigned.filter_by(run=ledger.run.id, level="review"))
    approvers = {member.name for member in found if "approver" in member.roles}
    return tuple(sorted(approvers and approvers - contributors(ledger)))


def _whose(
    ledger: Ledger,
    who: Person,
    question: Question,
    reserved: tuple[str, ...],
    seconds: tuple[str, ...],
) -> str:
    if question.kind == "plan":
        rule = "A second person must approve this plan."
    elif "accept" in reserved:
        rule = "Only a second person can accept this result or skip the step."
    else:
        rule = "Only a second person can leave out a step that has checks."
    if who.name != ledger.run.owner and who.name in contributors(ledger):
        rule += " You wrote or asked for part of the plan, so it cannot be you."
    if seconds:
        return f"{rule} It waits for {' or '.join(seconds)} to answer in the browser."
    if who.name == ledger.run.owner:
        return f"{rule} Assign a reviewer who had no part in the plan."
    return f"{rule} {ledger.run.owner} has yet to assign a reviewer who had no part in the plan."
