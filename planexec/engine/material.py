"""What a report is made from: for the model that writes it, and for filling it in."""

from functools import cached_property

from planexec.engine.briefing import results_text, wishes
from planexec.engine.job import Job
from planexec.engine.progress import Progress
from planexec.engine.report_sources import report_sources
from planexec.plan.document import Document, Weighing, walk
from planexec.plan.model import EVIDENCE, Step
from planexec.plan.references import Reference, quote_name, split_template
from planexec.report.numbering import Numbered
from planexec.report.phrases import language_of
from planexec.report.rendering import Framing, plain_template, render
from planexec.report.results import Source

FACT_TOKENS = 3000
"""With the rules, a draft and the reply, this fits a context of 8,000."""


class Material:
    def __init__(self, job: Job, progress: Progress) -> None:
        self.job, self.progress = job, progress
        self.research = any(step.kind in EVIDENCE for step in progress.plan.steps)
        done = [step for step in progress.plan.steps if step.id in progress.results]
        self.gathered = [step for step in done if step.kind in EVIDENCE]
        self.fruitless = [s for s in self.gathered if not progress.results[s.id].row_count]

    @cached_property
    def sources(self) -> dict[str, Source]:
        return report_sources(self.job.store, self.progress.plan, self.progress.results)

    @cached_property
    def facts(self) -> Numbered:
        """Those that a model may see."""
        tokens = self.job.services.settings.number("REPORT_FACT_TOKENS", FACT_TOKENS, least=1000)
        return Numbered({} if self.progress.run.strict else self.sources, tokens)

    @cached_property
    def context(self) -> dict[str, object]:
        store, progress, run = self.job.store, self.progress, self.progress.run
        found = [step for step in self.gathered if step not in self.fruitless]
        return {
            "results": results_text(store, progress),
            "facts": self.facts.lines,
            "withheld": [f"{{{{ {quote_name(step.id)} }}}}" for step in found if run.strict],
            "fruitless": [step.label for step in self.fruitless],
            "skipped": [now.step.label for now in progress.steps.values() if now.skipped],
            "task": run.task,
            "notes": run.notes,
            "clarifications": run.clarifications,
            "plan": progress.plan,
            "wishes": wishes(store, progress),
            "strict": run.strict,
        }

    def render(
        self, text: str, by_model: bool, weighing: Weighing | None, partial: bool = False
    ) -> Document:
        run, plan = self.progress.run, self.progress.plan
        task = run.task or plan.goal
        notes = self.progress.own_notes
        said = [task, *(answer for _, answer in run.clarifications), *notes, *run.report_wishes]
        framing = Framing(language_of(task), by_model, weighing) if self.research else None
        return render(text, self.sources, plan.values, "\n".join(said), partial, framing)

    def completed(self, text: str, by_model: bool, document: Document) -> str:
        """The text, followed by the final results that it does not draw on."""
        progress = self.progress
        used = {figure.step for figure in document.figures if figure.source != "row_count"}
        used |= {block.step for block in walk(document.blocks)}
        named = {part.name for part in split_template(text) if isinstance(part, Reference)}
        cites = any(step.id in named for step in self.gathered if step not in self.fruitless)
        # What an analyst had taken out is not put back.
        revised = by_model and progress.run.report_wishes and (used - {None} or cites)
        unanswered = document.weighing and document.weighing.unanswered
        if revised or unanswered or (progress.plan.report and not by_model):
            return text
        steps = [step for step in progress.final_steps if step.kind not in EVIDENCE]
        steps += [] if cites else [step for step in self.gathered if step.id not in named]
        if progress.run.follow_up and (text or not all(map(self._inherited, steps))):
            steps = [step for step in steps if not self._inherited(step)]
        left_out = [
            (step.id, step.label) for step in steps if step.id not in used or step.kind in EVIDENCE
        ]
        return f"{text}\n\n{plain_template(left_out)}".strip() if left_out else text

    def _inherited(self, step: Step) -> bool:
        return self.progress.results[step.id].attempt < 0
