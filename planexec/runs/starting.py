"""Starting a run."""

import secrets
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

from planexec.engine import budgets, records
from planexec.errors import Refused
from planexec.plan.edits import as_edited
from planexec.plan.model import Depth, Input, Plan, Review
from planexec.runs.access import UNNAMED, require
from planexec.runs.holdings import bring_in
from planexec.runs.privacy import has_model
from planexec.runs.second_person import credit
from planexec.runs.workspace import Person
from planexec.store import Ledger
from planexec.store.access_rows import policy_in
from planexec.store.rows import Run

MAX_TEXT_LENGTH = 50_000
NO_MODEL = (
    "no model is connected. Connect one on the Settings page, or set OPENAI_API_KEY and "
    "LLM_MODEL (and OPENAI_BASE_URL for another provider) in .env."
)


@dataclass(frozen=True)
class Options:
    review: Review | None = None
    strict: bool = False
    budget: Mapping[str, float] = field(default_factory=dict)
    depth: Depth | None = None
    """For a task; triage picks if none is given."""
    playbook: str = ""


def start_plan(who: Person, plan: Plan, options: Options) -> str:
    """`plan` is one that `load_plan` returned."""
    if plan.recipe:
        from planexec.runs.recipe_runs import start_recipe

        return start_recipe(who, plan, options)
    needs_model(who, plan)
    plan = as_edited(None, plan)
    return start(who, "", {}, options, plan.replace(review=options.review or plan.review))


def needs_model(who: Person, plan: Plan, before: Plan | None = None) -> None:
    """Refuse new work for a model when there is none."""
    unwritten = [s for s in plan.steps if not s.code and not (before and s in before.steps)]
    if unwritten and not has_model(who):
        raise Refused(f"“{unwritten[0].label}” has no code, so it needs a model, and {NO_MODEL}")


def typed(text: str, if_empty: str | None = None) -> str:
    """A person's words, fit to be stored."""
    text = text.encode(errors="replace").decode().replace("\0", "").strip()
    if if_empty and not text:
        raise Refused(if_empty)
    if len(text) > MAX_TEXT_LENGTH:
        raise Refused(f"That is over {MAX_TEXT_LENGTH:,} characters. Put data in a file instead.")
    return text


def start(
    who: Person,
    task: str,
    inputs: Mapping[str, Input],
    options: Options,
    plan: Plan | None,
    *,
    prepare: Callable[[Ledger], None] | None = None,
    authors: Collection[str] = (),
    reason: str = "From a plan file",
    **columns: Any,
) -> str:
    """`columns` are further fields of the run. They go on the record too.

    `prepare` adds to the run in the transaction that makes it. `authors` wrote what it builds on.
    """
    require(who, "analyst")
    settings = who.workspace.settings
    run = Run(
        id=secrets.token_hex(5),
        owner=who.name,
        task=task,
        inputs={name: given.model_dump(mode="json") for name, given in inputs.items()},
        review=options.review or "failures",
        strict=options.strict,
        budget=budgets.starting_budget(settings, options.budget),
        **columns,
    )
    with who.store.writing() as session:
        if who.holds_home and any(policy_in(session)):
            raise Refused(UNNAMED)
        session.add(run)
        session.flush()
        ledger = Ledger(session, run.id, who.name)
        bring_in(ledger, who, inputs)
        bring_in(ledger, who, plan.inputs if plan else {})
        ledger.record(
            "run_started",
            task=task,
            strict=run.strict,
            budget=run.budget,
            inputs=records.fingerprints(ledger, inputs),
            **columns,
        )
        credit(ledger, authors)
        if prepare:
            prepare(ledger)
        if plan:
            records.revise(ledger, plan, reason, parent=None)
        records.wake(ledger)
    who.workspace.worker.wake(run.id)
    return run.id
