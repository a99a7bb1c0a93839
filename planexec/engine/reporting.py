"""The nodes that write the report and trace its figures."""

from typing import Any

from langgraph.runtime import Runtime

from planexec.engine import budgets, records
from planexec.engine.drafting import Draft, first_draft, problems_in, rendered, rewrite
from planexec.engine.job import Job
from planexec.engine.material import Material
from planexec.engine.progress import Progress, measure
from planexec.engine.threads import Update, asking, outage
from planexec.llm import ModelError
from planexec.plan.hashing import digest
from planexec.store import Ledger
from planexec.store.rows import Report


def compose(state: Any, runtime: Runtime[Job]) -> Update:
    job = runtime.context
    progress = job.progress()
    if not progress.complete:
        return {"draft": None}
    draft, material = state["draft"], Material(job, progress)
    try:
        with job.about(progress.report_basis):
            if draft and draft["wording"] == progress.wording:
                return {"draft": rewrite(material, draft)}
            if isinstance(early := job.written.pop(progress.wording, None), ModelError):
                raise early
            return {"draft": early or first_draft(material)}
    except budgets.OverBudget as over:
        return {"draft": None, "over": over.name}
    except ModelError as error:
        text = "The results are ready, but the report could not be written."
        instead = ["finish", "stop"]
        if progress.run.report_wishes:
            text, instead = "The report could not be revised. The request is kept.", ["finish"]
        return {"draft": None} | asking(outage(progress.report_basis, text, error, *instead))


def trace_figures(state: Any, runtime: Runtime[Job]) -> Update:
    """Store the report, unless a model's text has faults to mend and one rewrite left."""
    job = runtime.context
    draft: Draft = state["draft"]
    progress = job.progress()
    if not progress.complete or draft["wording"] != progress.wording:
        return {"draft": None}
    material, text, by_model = Material(job, progress), draft["text"], draft["by_model"]
    document = rendered(material, draft)
    if by_model and not draft["rewritten"] and (problems := problems_in(material, text, document)):
        return {"draft": {**draft, "problems": problems}}
    if (whole := material.completed(text, by_model, document)) != text:
        document = rendered(material, {**draft, "text": whole})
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
            _make_current(ledger, now)
        # After a skip, the gap is what the analyst chose.
        if (why := _why_replan(draft)) and len(now.results) == len(now.steps):
            records.want_replan(ledger, now.report_basis, why)
    return {"draft": None}


def _make_current(ledger: Ledger, now: Progress) -> None:
    run, report = ledger.run, ledger.one(Report, key=now.report_key)
    run.previous_report, run.report, run.draft = run.report, report.key, None
    wishes: dict[str, Any] = {"wishes": run.report_wishes} if run.report_wishes else {}
    ledger.record(
        "report_made",
        report=report.key,
        revision=run.revision,
        text=digest(report.document.text),
        results={name: result.content for name, result in now.results.items()},
        unverified=report.document.unverified,
        criteria=report.criteria,
        **wishes,
    )


def _why_replan(draft: Draft) -> str:
    if draft.get("judged_before"):
        return ""
    unmet = [f"{c['text']} ({c['reason']})" for c in draft["criteria"] if c["met"] is False]
    heading = "These success criteria are not met:" * bool(unmet)
    return "\n".join(filter(None, (heading, *unmet, draft.get("shortfall"))))
