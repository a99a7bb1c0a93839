"""The nodes that write the report and trace its figures."""

import time
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypedDict

from langgraph.runtime import Runtime

from planexec.checks.criteria import assess
from planexec.engine import budgets, records
from planexec.engine.briefing import results_text, wishes
from planexec.engine.job import Job
from planexec.engine.planning import outage
from planexec.engine.progress import Progress, measure
from planexec.engine.report_sources import report_sources
from planexec.engine.threads import Update, asking
from planexec.llm import ModelError
from planexec.plan.document import Document, walk
from planexec.plan.hashing import digest
from planexec.report import Source, plain_template, render
from planexec.report.compose import compose as write_report
from planexec.store.rows import Report

STREAM_SECONDS = 0.3


class Draft(TypedDict):
    wording: str
    text: str
    by_model: bool
    criteria: list[dict[str, Any]]
    caveat: str
    problems: list[str]
    """What a rewrite should mend."""
    rewritten: bool


def compose(state: Any, runtime: Runtime[Job]) -> Update:
    job = runtime.context
    progress = job.progress()
    if not progress.complete:
        return {"draft": None}
    draft = state["draft"]
    try:
        with job.about(progress.report_basis):
            if draft and draft["wording"] == progress.wording:
                return {"draft": _rewrite(job, progress, draft)}
            return {"draft": _earlier_draft(job, progress) or _first_draft(job, progress)}
    except budgets.OverBudget as over:
        return {"draft": None, "over": over.name}
    except ModelError as error:
        text = "The results are ready, but the report could not be written."
        return {"draft": None} | asking(
            outage(progress.report_basis, text, error, "finish", "stop")
        )


def trace_figures(state: Any, runtime: Runtime[Job]) -> Update:
    """Store the report, unless a model's text has figures without a source and one rewrite left."""
    job = runtime.context
    draft: Draft = state["draft"]
    progress = job.progress()
    if not progress.complete or draft["wording"] != progress.wording:
        return {"draft": None}
    sources, text = _sources(job, progress), draft["text"]
    document = _render(progress, sources, text)
    if draft["by_model"] and not draft["rewritten"] and (problems := _problems(document, text)):
        return {"draft": {**draft, "problems": problems}}
    if not progress.plan.report and (left_out := _left_out(progress, document)):
        text = f"{text}\n\n{plain_template(left_out)}".strip()
        document = _render(progress, sources, text)
    with job.store.write(job.run_id) as ledger:
        now, run = measure(ledger), ledger.run
        if not now.complete or now.report_key != progress.report_key:
            return {"draft": None}
        if not ledger.get(Report, key=now.report_key):
            ledger.add(
                Report(
                    key=now.report_key,
                    wording=now.wording,
                    revision=run.revision,
                    template=draft["text"],
                    by_model=draft["by_model"],
                    document=document,
                    results={name: result.id for name, result in now.results.items()},
                    criteria=draft["criteria"],
                    caveat=draft["caveat"],
                )
            )
        if run.report != now.report_key:
            run.previous_report, run.report, run.draft = run.report, now.report_key, None
            ledger.record(
                "report_made",
                report=now.report_key,
                revision=run.revision,
                text=digest(ledger.one(Report, key=now.report_key).document.text),
                results={name: result.content for name, result in now.results.items()},
                unverified=document.unverified,
                criteria=draft["criteria"],
            )
        unmet = [f"{c['text']} ({c['reason']})" for c in draft["criteria"] if c["met"] is False]
        # After a skip, the gap is what the analyst chose.
        if unmet and len(now.results) == len(now.steps):
            why = "\n".join(("These success criteria are not met:", *unmet))
            records.want_replan(ledger, now.report_basis, why)
    return {"draft": None}


def _earlier_draft(job: Job, progress: Progress) -> Draft | None:
    with job.store.read(job.run_id) as ledger:
        for report in ledger.all(Report, wording=progress.wording):
            return Draft(
                wording=report.wording,
                text=report.template,
                by_model=report.by_model,
                criteria=report.criteria,
                caveat=report.caveat,
                problems=[],
                rewritten=True,
            )
    return None


def _first_draft(job: Job, progress: Progress) -> Draft:
    plan = progress.plan
    draft = Draft(
        wording=progress.wording,
        text=plan.report,
        by_model=False,
        criteria=[{"text": c, "met": None, "reason": ""} for c in plan.criteria],
        caveat="",
        problems=[],
        rewritten=False,
    )
    all_given = plan.report and all(step.code for step in plan.steps)
    declined = progress.run.plain_report == progress.wording
    if all_given or declined or not progress.results or not job.services.client.configured:
        return draft
    job.guard(progress.run, budgets.MODEL_CALL)
    context = _context(job, progress)
    with ThreadPoolExecutor(1) as pool:
        judging = plan.criteria and pool.submit(assess, job.model(), len(plan.criteria), context)
        if not plan.report:
            sources = _sources(job, progress)
            draft["text"] = write_report(job.model(), sources, context, _streaming(job, progress))
            draft["by_model"] = True
    try:
        if judging:
            found = judging.result()
            all_met = all(assessment.met for assessment in found.criteria)
            draft["caveat"] = "" if all_met else found.caveat or ""
            for criterion, assessment in zip(draft["criteria"], found.criteria, strict=True):
                criterion.update(assessment.model_dump())
    except ModelError as error:
        for criterion in draft["criteria"]:
            criterion["reason"] = str(error)
    return draft


def _rewrite(job: Job, progress: Progress, draft: Draft) -> Draft:
    """The better of the draft and one rewrite. Without a rewrite, its figures stay marked."""
    kept: Draft = {**draft, "rewritten": True}
    sources, context = _sources(job, progress), _context(job, progress)
    try:
        job.guard(progress.run, budgets.MODEL_CALL)
        show = _streaming(job, progress)
        text = write_report(job.model(), sources, context, show, draft["text"], draft["problems"])
    except (ModelError, budgets.OverBudget):
        return kept
    better = len(_problems(_render(progress, sources, text), text)) <= len(draft["problems"])
    return {**kept, "text": text} if better else kept


def _problems(document: Document, text: str) -> list[str]:
    """Only what the writer wrote: a figure inside a placed result may be a value to withhold."""
    return [figure for figure in document.unverified if figure in text] + document.broken


def _left_out(progress: Progress, document: Document) -> list[tuple[str, str]]:
    """The final results that the text does not draw on. They are shown after it as they are."""
    used = {figure.step for figure in document.figures if figure.source != "row_count"}
    used |= {block.step for block in walk(document.blocks)}
    return [(s.id, s.label) for s in progress.final_steps if s.id not in used]


def _context(job: Job, progress: Progress) -> dict[str, object]:
    return {
        "results": results_text(job.store, progress),
        "skipped": [now.step.label for now in progress.steps.values() if now.skipped],
        "task": progress.run.task,
        "clarifications": progress.run.clarifications,
        "plan": progress.plan,
        "wishes": wishes(job.store, progress),
        "strict": progress.run.strict,
    }


def _sources(job: Job, progress: Progress) -> dict[str, Source]:
    return report_sources(job.store, progress.plan, progress.results)


def _render(
    progress: Progress, sources: Mapping[str, Source], text: str, partial: bool = False
) -> Document:
    run = progress.run
    said = "\n".join((run.task, *(answer for _, answer in run.clarifications)))
    return render(text, sources, progress.plan.values, said or progress.plan.goal, partial)


def _streaming(job: Job, progress: Progress) -> Callable[[str], None]:
    sources = _sources(job, progress)
    next_at = time.monotonic() + STREAM_SECONDS

    def show(text: str) -> None:
        nonlocal next_at
        if time.monotonic() >= next_at:
            document = _render(progress, sources, text, partial=True)
            with job.store.write(job.run_id) as ledger:
                if ledger.run.revision == progress.run.revision:
                    ledger.run.draft = document
            next_at = time.monotonic() + STREAM_SECONDS

    return show
