"""Asking a model for edits to a plan, and weighing what it proposes."""

import json

from planexec.engine.briefing import finished_text, inputs_text, wishes
from planexec.engine.job import Job
from planexec.engine.progress import Progress
from planexec.engine.proposal_forms import WHOLE_TASK, ChangeDraft
from planexec.engine.proposals import apply_change
from planexec.engine.triage import setting_of
from planexec.llm.prompt import Model, prompt
from planexec.plan.hashing import digest
from planexec.plan.model import EVIDENCE, OUTWARD, Parameter, Plan, Step
from planexec.sources.web import read_queries
from planexec.store import Ledger
from planexec.store.rows import Change, Revision

MAX_TOKENS = 2000


def propose_edits(job: Job, model: Model, progress: Progress, change: Change) -> tuple[Plan, str]:
    """The plan as the model would have it, and its reason. Raises `ModelError`."""
    plan = progress.plan
    setting = setting_of(job.services, progress.sources, progress.run.task)
    if change.trigger and progress.run.depth == "quick":
        # Its replans are applied unread, so they keep to the analyst's own files.
        setting = setting._replace(search=False, tools={})
    unfinished = [name for name, now in progress.steps.items() if not now.finished]

    def applied(draft: ChangeDraft) -> Plan:
        new = apply_change(draft, plan, unfinished, setting)
        for name in progress.results if change.trigger else ():
            if not _stays(plan.by_id[name], new.by_id.get(name)):
                raise ValueError(f"Step {name!r} is finished and must stay. Add a step instead.")
            if new.parameters_of(new.by_id[name]) != plan.parameters_of(plan.by_id[name]):
                raise ValueError(f"Step {name!r} is finished, so its parameters must stay.")
        return new

    with job.store.read(job.run_id) as ledger:
        refused = [
            f"the analyst turned down this proposal: {old.reason} {old.feedback}".strip()
            for old in ledger.all(Change, state="rejected")
        ]
    messages = prompt(
        "change",
        tables=inputs_text(progress),
        results=finished_text(job.store, progress),
        task=progress.run.task,
        clarifications=progress.run.clarifications,
        plan=_plan_text(progress),
        earlier=[*wishes(job.store, progress), *refused],
        asked=bool(change.asked_by),
        text=change.text,
        notes=progress.run.notes,
        setting=setting,
    )
    shape = ChangeDraft.model_json_schema()
    shape["$defs"]["StepEdit"]["properties"]["id"]["enum"] = list(plan.by_id)
    shape["$defs"]["StepDraft"]["properties"]["kind"]["enum"] = setting.kinds
    shape["properties"]["edit"]["maxItems"] = len(plan.steps)
    # Nobody asked for a replan, and a gate is open anyway, so one is not worth many calls.
    effort = {} if change.asked_by else {"repairs": 0}
    draft = model.structured(
        "planner", messages, ChangeDraft, MAX_TOKENS, validate=applied, json_schema=shape, **effort
    )
    early = "The goal is already met, so the run can finish early. " if draft.finish_early else ""
    return applied(draft), early + draft.reason


def is_loop(ledger: Ledger, change: Change, plan: Plan) -> bool:
    """Whether a plan that does the same has been tried or proposed before."""
    earlier = [revision.plan for revision in ledger.all(Revision)]
    earlier += [c.proposal for c in ledger.all(Change) if c.proposal and c.id != change.id]
    return _substance(plan) in map(_substance, earlier)


def weakens(old: Plan, new: Plan) -> bool:
    """Whether `new` drops a step or a check, or changes what a person wrote."""
    for step in old.steps:
        after = new.by_id.get(step.id)
        if after is None or not set(step.checks) <= set(after.checks):
            return True
        if (step.code or step.edited) and not _stays(step, after):
            return True
    return any(new.parameters[name] != parameter for name, parameter in old.parameters.items())


def newly_sent(old: Plan, new: Plan) -> list[str]:
    """A sentence for each thing that a change would send out, and the plan did not."""

    def queries(plan: Plan) -> list[str]:
        searches = (step for step in plan.steps if step.kind == "search")
        return read_queries([line for step in searches for line in step.code.splitlines()])[0]

    def unwritten(plan: Plan) -> list[tuple[Step, dict[str, Parameter]]]:
        outward = (step for step in plan.steps if step.kind in OUTWARD and not step.code)
        return [(step, plan.parameters_of(step)) for step in outward]

    sent, asked = queries(old), unwritten(old)
    said = [f"Sends a new query to the web: “{q}”" for q in queries(new) if q not in sent]
    return said + [
        f"“{step.label}” sends out words that a model writes later, from: “{step.instruction}”"
        for step, parameters in unwritten(new)
        if (step, parameters) not in asked
    ]


def _stays(old: Step, new: Step | None) -> bool:
    """Prose may be given more to go on."""
    if new and old.kind == "think" and set(old.needs) <= set(new.needs):
        new = new.replace(needs=old.needs)
    return new == old


def _substance(plan: Plan) -> str:
    """What a plan does, whatever its steps are called and however often one is repeated."""
    meaning: dict[str, str] = {}
    for step in plan.order:
        words = " ".join(step.instruction.casefold().split())
        needs = sorted(meaning.get(need, need) for need in step.needs)
        checks = sorted(check.sql for check in step.checks)
        meaning[step.id] = digest(step.kind, words, step.code, step.guidance, needs, checks)
    return digest(sorted(set(meaning.values())), plan.values)


def _plan_text(progress: Progress) -> str:
    plan = progress.plan
    whole = plan.model_dump(
        include={"goal", "assumptions", "criteria", "parameters"}, exclude_defaults=True
    )
    steps = [
        step.model_dump(exclude_defaults=True, exclude={"answers", "review", "edited"})
        | ({"instruction": WHOLE_TASK} if step.instruction == progress.run.task else {})
        | {"status": progress.steps[step.id].status}
        | (
            {"code": found.code}
            if step.kind in EVIDENCE and (found := progress.results.get(step.id))
            else {}
        )
        | (
            {"written_by": "the analyst"}
            if step.edited or (step.code and step.kind not in EVIDENCE)
            else {}
        )
        for step in plan.steps
    ]
    return "\n".join(json.dumps(part, ensure_ascii=False) for part in (whole, *steps))
