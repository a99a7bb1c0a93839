"""What a model is told about a run's data. Strict mode is applied here, for every prompt."""

import json

from planexec.engine.job import StepJob
from planexec.engine.progress import Progress
from planexec.llm.prompt import StepBrief
from planexec.llm.tables import describe_facts, describe_input, describe_result
from planexec.plan.model import EVIDENCE
from planexec.sources.tools import Toolbox
from planexec.store import Store
from planexec.store.rows import Change, Result, Revision

INSTRUCTION_LENGTH = 2000
ROWS_FOR_CODE = 5
ROWS_FOR_SUPPORT = 12
ROWS_FOR_READING = 30


def result_text(
    store: Store, name: str, result: Result, strict: bool, rows: int = ROWS_FOR_READING
) -> str:
    head = store.artifacts.rows(result.content, rows)
    return describe_result(name, head, result.row_count, strict)


def inputs_text(progress: Progress) -> str:
    return "\n\n".join(
        describe_input(name, source.profile, progress.run.strict)
        for name, source in progress.sources.items()
    )


def results_text(store: Store, progress: Progress) -> str:
    """Every finished result but facts: more of the final ones, less of those that led to them."""
    final = {step.id for step in progress.final_steps if step.kind != "chart"}
    parts = []
    for name, result in progress.results.items():
        step = progress.plan.by_id[name]
        if step.kind in EVIDENCE:
            continue
        rows = ROWS_FOR_READING if name in final else ROWS_FOR_SUPPORT
        what = {"chart": "a chart: ", "think": "a model's prose, not evidence: "}.get(step.kind, "")
        table = result_text(store, name, result, progress.run.strict, rows)
        asked = step.instruction.removeprefix(progress.run.task).strip()[:INSTRUCTION_LENGTH]
        if not asked or (progress.run.task and step.instruction.startswith(progress.run.task)):
            asked = step.label
        parts.append(f"Step {name} ({what}{asked})\n{table}")
    return "\n\n".join(parts)


def finished_text(store: Store, progress: Progress) -> str:
    """Every finished result, facts included."""
    facts = [
        facts_text(store, name, result, progress.run.strict)
        for name, result in progress.results.items()
        if progress.plan.by_id[name].kind in EVIDENCE
    ]
    return "\n\n".join(filter(None, (results_text(store, progress), *facts)))


def facts_text(store: Store, name: str, result: Result, strict: bool) -> str:
    head = store.artifacts.rows(result.content, ROWS_FOR_READING)
    return describe_facts(name, head, result.row_count, strict)


def wishes(store: Store, progress: Progress) -> list[str]:
    """What the analyst has asked for since giving the task, as far as the plan still follows it."""
    with store.read(progress.run.id) as ledger:
        parents = {revision.number: revision for revision in ledger.all(Revision)}
        applied = ledger.all(Change, Change.asked_by.is_not(None), state="applied")
    plans, revision = [], progress.revision
    while revision:
        plans.append(revision.plan)
        revision = parents.get(revision.parent or 0)
    said = [change.text for change in applied if change.proposal in plans]
    for step in progress.plan.steps:
        own = (step.instruction,) if step.edited and progress.run.task else ()
        said += [f"in step {step.id}: {words}" for words in (*own, *step.guidance)]
    return said


def step_brief(job: StepJob, code: str = "") -> StepBrief:
    """Only the step's own needs are described, in most detail where it or `code` uses them."""
    progress, step = job.seen, job.now.step
    # In strict mode a think step runs only after a person has approved sending these values.
    strict = progress.run.strict and step.kind != "think"
    rows = ROWS_FOR_READING if step.kind == "think" else ROWS_FOR_CODE
    about = "\n".join((step.instruction, *step.guidance, code))
    about += progress.run.task if len(progress.plan.steps) == 1 else ""
    tables, facts = [], False
    for name in step.needs:
        if source := progress.sources.get(name):
            tables.append(
                describe_input(name, source.profile, strict, "" if step.kind == "think" else about)
            )
        elif (result := progress.steps[name].latest) and progress.plan.by_id[name].kind in EVIDENCE:
            tables.append(facts_text(job.store, name, result, strict))
            facts = True
        elif result:
            # Code that tests a short table's labels needs to see them all.
            count = max(rows, ROWS_FOR_SUPPORT if result.row_count <= ROWS_FOR_SUPPORT else 0)
            tables.append(result_text(job.store, name, result, strict, count))
    # A query for the web is written from what the plan shows, and nothing else of the analyst's.
    public = step.kind == "search"
    tools = Toolbox(job.services.settings).tools().values() if step.kind == "tool" else ()
    return StepBrief(
        task="" if public else progress.run.task,
        clarifications=() if public else progress.run.clarifications,
        notes=() if public else progress.run.notes,
        facts=facts,
        tools=[
            f"{t.name}: {t.description} Arguments: {json.dumps(t.schema, ensure_ascii=False)}"
            for t in tools
        ],
        step=step,
        only_step=len(progress.plan.steps) == 1,
        parameters=progress.plan.parameters_of(step),
        tables="\n\n".join(tables),
        strict=strict,
    )
