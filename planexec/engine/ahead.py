"""Model calls made early, so that nobody waits for them later. None of them runs anything.

A step's code is drafted while its plan is being read, and the report while the last verdicts are
out. Each is found again only by the key of what it was written for, so a stale one is never used.
"""

import logging

from planexec.engine import budgets, records
from planexec.engine.briefing import step_brief
from planexec.engine.choices import open_choices
from planexec.engine.drafting import first_draft
from planexec.engine.job import Job, StepJob
from planexec.engine.material import Material
from planexec.engine.progress import Progress, StepProgress
from planexec.errors import Refused, Stopped, StorageError
from planexec.llm import ModelError
from planexec.steps import write

DRAFTED_KINDS = ("sql", "python", "chart", "lookup", "search")
MOST_DRAFTS = 20
"""For a plan: one that is rejected should not have cost much."""

log = logging.getLogger(__name__)


def to_draft(progress: Progress) -> list[StepProgress]:
    """The steps whose inputs are known, and that leave nothing to be asked first."""
    if progress.approved or progress.run.paused or progress.run.cancelled:
        return []
    unwritten = [
        now
        for now in progress.steps.values()
        if now.key and now.step.kind in DRAFTED_KINDS
        if not (now.step.code or now.result or now.skipped or now.generation)
        if not any(open_choices(progress.plan, progress.sources, now.step, ""))
    ]
    return [now for now in unwritten[:MOST_DRAFTS] if not now.draft]


def draft_code(job: StepJob) -> None:
    """If this fails, or the model has a question, the step starts afresh after approval."""
    now, model = job.now, job.model(job.now.step.id)
    try:
        job.ask_leave(budgets.MODEL_CALL)
        if isinstance(code := write(model, step_brief(job), "", (), 0), str):
            with job.store.write(job.run_id, model.name) as ledger:
                records.track(ledger, now).draft = code
                ledger.record("code_drafted", now.step.id, key=now.key, code=code)
    except (ModelError, Stopped):
        pass
    except (Refused, StorageError) as error:
        log.warning("A draft was given up. %s", error, extra={"run": job.run_id})
    except Exception:
        log.exception("A draft stopped on an unexpected error", extra={"run": job.run_id})


def draft_report(job: Job, hoped: Progress) -> None:
    """`compose` takes it up if the results turn out as hoped."""
    try:
        job.written[hoped.wording] = first_draft(Material(job, hoped))
    except ModelError as error:
        job.written[hoped.wording] = error
    except budgets.OverBudget:
        pass
