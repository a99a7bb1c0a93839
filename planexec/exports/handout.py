"""What every export is made from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from planexec.exports.record import Record
from planexec.exports.words import Words
from planexec.plan.document import Document, walk
from planexec.plan.model import Plan, Step
from planexec.report.limits import Limit
from planexec.report.phrases import language_of
from planexec.store.artifacts import Artifacts
from planexec.store.rows import Result, Revision, Run, Source


@dataclass(frozen=True)
class Handout:
    record: Record
    artifacts: Artifacts
    revision: Revision | None
    sources: Mapping[str, Source]
    results: Mapping[str, Result]
    """Of the steps that are done, in the plan's order."""
    document: Document | None
    """None unless the report is of the plan and the results as they are now."""
    by_model: bool
    limits: Sequence[Limit]
    problem: str
    """What is wrong with the record, if it does not verify."""

    @property
    def run(self) -> Run:
        return self.record.run

    @property
    def plan(self) -> Plan:
        assert self.revision
        return self.revision.plan

    @property
    def steps(self) -> tuple[Step, ...]:
        return self.plan.steps if self.revision else ()

    @property
    def title(self) -> str:
        return " ".join((self.run.goal or self.run.task or self.say("Report")).split())

    @cached_property
    def say(self) -> Words:
        """The language of the report's own sentences; values from the data do not count."""
        document, run = self.document or Document(), self.run
        prose = [s.text for b in walk(document.blocks) for s in b.spans if not s.figure]
        # Quoted sources may be in another language than the one that was asked in.
        if document.language != "en" or document.citations:
            return Words(document.language)
        return Words(language_of(" ".join((run.task or run.goal, *prose))))
