"""A report's text: taken over, written, revised in words, or rewritten once."""

import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NotRequired, TypedDict

from planexec.checks.asked import decimals_asked
from planexec.checks.criteria import Assessments, assess
from planexec.engine import budgets
from planexec.engine.material import Material
from planexec.engine.weighing import shortfall, weigh, weigh_unaided
from planexec.llm import ModelError
from planexec.plan.document import Document, Figure, Weighing, walk
from planexec.report.compose import compose as write_report
from planexec.store.rows import Report

STREAM_SECONDS = 0.3
UNCITED = "No fact is cited. End each sentence that uses a fact with its number, like [1]."
STRAY = "{} is not among the facts. Cite a fact by its number, or leave the point out."


class Draft(TypedDict):
    wording: str
    text: str
    by_model: bool
    criteria: list[dict[str, Any]]
    caveat: str
    problems: list[str]
    """What a rewrite should mend."""
    rewritten: bool
    weighing: NotRequired[dict[str, Any] | None]
    shortfall: NotRequired[str]
    """Why more evidence is wanted."""
    judged_before: NotRequired[bool]
    """Its verdicts are an earlier draft's, which has had its replan."""


def first_draft(material: Material) -> Draft:
    """From the last draft of the same results, if there is one."""
    progress, run = material.progress, material.progress.run
    for heeded in range(len(run.report_wishes), -1, -1):
        if earlier := _stored(material, progress.wording_under(run.report_wishes[:heeded])):
            break
    else:
        return _new(material)
    draft: Draft = {**earlier, "wording": progress.wording}
    weighing = _weighing_of(draft)
    settled = run.plain_report == progress.wording or (weighing and weighing.unanswered)
    if earlier["wording"] == progress.wording or settled:
        return draft
    material.job.guard(run, budgets.MODEL_CALL)
    previous = material.completed(draft["text"], draft["by_model"], rendered(material, draft))
    text = _write(material, draft, previous)
    return {**draft, "text": text, "by_model": True, "rewritten": False}


def rewrite(material: Material, draft: Draft) -> Draft:
    """The better of the draft and one rewrite. Without a rewrite, its faults stay marked."""
    kept: Draft = {**draft, "rewritten": True}
    try:
        material.job.guard(material.progress.run, budgets.MODEL_CALL)
        again: Draft = {**kept, "text": _write(material, draft, problems=draft["problems"])}
    except (ModelError, budgets.OverBudget):
        return kept
    left = problems_in(material, again["text"], rendered(material, again))
    return again if len(left) <= len(draft["problems"]) else kept


def problems_in(material: Material, text: str, document: Document) -> list[str]:
    """Only what the writer wrote: a figure inside a placed result may be a value to withhold."""
    placed = {i for block in walk(document.blocks) if block.step for i in block.figure_ids()}
    own = [figure for figure in document.figures if figure.id not in placed and figure.text in text]
    problems = [f.text for f in own if f.source == "unverified" or _too_round(material, f)]
    problems += [STRAY.format(stray) for stray in document.strays if stray in text]
    draws_on = any(block.step for block in document.blocks) or any(
        figure.step for figure in document.figures
    )
    if material.facts.places and not draws_on and material.facts.to_marks(text) == text:
        problems.append(UNCITED)
    return problems + document.broken


def _too_round(material: Material, figure: Figure) -> bool:
    """The writer has cut a figure that a step had rounded as the task asks."""
    asked = decimals_asked(material.progress.run.task)
    shown, exact = (len(text.partition(".")[2]) for text in (figure.text, figure.value))
    plain = figure.text.replace(",", "").replace(".", "").lstrip("-").isdigit()
    return figure.source == "match" and plain and shown < exact == asked


def _weighing_of(draft: Draft) -> Weighing | None:
    return Weighing.model_validate(stored) if (stored := draft.get("weighing")) else None


def rendered(material: Material, draft: Draft) -> Document:
    return material.render(draft["text"], draft["by_model"], _weighing_of(draft))


def _stored(material: Material, wording: str) -> Draft | None:
    with material.job.store.read(material.job.run_id) as ledger:
        for report in ledger.all(Report, wording=wording):
            weighing = report.document.weighing
            return Draft(
                wording=report.wording,
                text=report.template,
                by_model=report.by_model,
                criteria=report.criteria,
                caveat=report.caveat,
                problems=[],
                rewritten=True,
                weighing=weighing.model_dump(mode="json") if weighing else None,
                judged_before=True,
            )
    return None


def _new(material: Material) -> Draft:
    job, progress = material.job, material.progress
    plan, run, unaided = progress.plan, progress.run, weigh_unaided(material)
    draft = Draft(
        wording=progress.wording,
        text=plan.report,
        by_model=False,
        criteria=[{"text": c, "met": None, "reason": ""} for c in plan.criteria],
        caveat="",
        problems=[],
        rewritten=False,
        weighing=unaided.model_dump(mode="json") if unaided else None,
    )
    all_given = plan.report and all(step.code for step in plan.steps) and not run.report_wishes
    declined = run.plain_report == progress.wording
    if all_given or declined or not progress.results or not job.services.client.configured:
        return draft
    if unaided and unaided.unanswered:
        return {**draft, "shortfall": shortfall(material, unaided)}
    job.guard(run, budgets.MODEL_CALL)
    context = material.context
    with ThreadPoolExecutor(1) as pool:
        judging = plan.criteria and pool.submit(assess, job.model(), len(plan.criteria), context)
        if weighing := weigh(material):
            draft["weighing"] = weighing.model_dump(mode="json")
            draft["shortfall"] = shortfall(material, weighing)
        if (run.report_wishes or not plan.report) and not (weighing and weighing.unanswered):
            draft["text"], draft["by_model"] = _write(material, draft, plan.report), True
    try:
        if judging:
            _note_verdicts(draft, judging.result())
    except ModelError as error:
        for criterion in draft["criteria"]:
            criterion["reason"] = str(error)
    return draft


def _note_verdicts(draft: Draft, found: Assessments) -> None:
    all_met = all(assessment.met for assessment in found.criteria)
    draft["caveat"] = "" if all_met else found.caveat or ""
    for criterion, assessment in zip(draft["criteria"], found.criteria, strict=True):
        criterion.update(assessment.model_dump())


def _write(
    material: Material, draft: Draft, previous: str = "", problems: Sequence[str] = ()
) -> str:
    job, run, facts = material.job, material.progress.run, material.facts
    weighing = _weighing_of(draft) or Weighing()
    next_at = time.monotonic() + STREAM_SECONDS

    def template(text: str) -> str:
        return facts.to_references(text) if material.research else text

    def show(text: str) -> None:
        nonlocal next_at
        if time.monotonic() >= next_at:
            document = material.render(template(text), True, None, partial=True)
            with job.store.write(job.run_id) as ledger:
                if ledger.run.revision == run.revision and not job.stop.is_set():
                    ledger.run.draft = document
            next_at = time.monotonic() + STREAM_SECONDS

    context = material.context | {
        "claims": [
            f"{f.status}: {' '.join(f.text.split())} {facts.marks(f.facts)}".strip()
            for f in weighing.findings
        ],
        "missing": weighing.missing,
        "previous": facts.to_marks(previous),
        "report_wishes": run.report_wishes,
    }
    last = facts.to_marks(draft["text"]) if problems else ""
    return template(write_report(job.model(), material.sources, context, show, last, problems))
