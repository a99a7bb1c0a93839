"""What the planner may choose between for one task, and what its choice amounts to."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Self

from planexec.engine import playbooks, quick
from planexec.engine.job import Job, Services
from planexec.engine.progress import Progress, measure
from planexec.engine.proposal_forms import PlanDraft
from planexec.engine.proposals import build_plan
from planexec.engine.proposed_steps import Setting, one_to_a_line
from planexec.errors import Refused
from planexec.plan.document import Document
from planexec.plan.gates import Choice, Topic
from planexec.plan.model import Input, Plan
from planexec.report.rendering import render
from planexec.sources.tools import Toolbox
from planexec.sources.web import provider_name
from planexec.store import Ledger
from planexec.store.rights import expect_origin
from planexec.store.rows import Run, Source

MAX_CLARIFICATIONS = 3
DESCRIPTION_LENGTH = 300


def setting_of(services: Services, sources: Mapping[str, Source], task: str) -> Setting:
    profiles = {name: source.profile for name, source in sources.items()}
    return Setting(
        columns={n: [c.name for c in p.columns] for n, p in profiles.items() if not p.document},
        task=task,
        python=services.sandbox.confinement().ok,
        documents=[name for name, profile in profiles.items() if profile.document],
        search=bool(provider_name(services.settings)),
        tools={
            name: " ".join(tool.description.split())[:DESCRIPTION_LENGTH]
            for name, tool in Toolbox(services.settings).tools().items()
        },
    )


def check_playbook(services: Services, name: str, inputs: Mapping[str, Input]) -> None:
    """Raises `Refused` unless the playbook can be used with these files."""
    with services.store.reading() as session:
        sources = {n: session.get_one(Source, given.source) for n, given in inputs.items()}
    playbook = playbooks.load(services.settings.home, name)
    playbooks.fitted(playbook, inputs, setting_of(services, sources, "task"), ())


@dataclass(frozen=True)
class Triage:
    run: Run
    inputs: dict[str, Input]
    setting: Setting
    playbooks: dict[str, Plan]
    earlier: Progress | None
    """The run that this one follows up, if it is still there and has results."""

    @classmethod
    def of(cls, job: Job, progress: Progress) -> Self:
        """Raises `Refused` for a follow-up whose owner may no longer read the run before it."""
        run, home = progress.run, job.services.settings.home
        inputs = {name: Input.model_validate(given) for name, given in run.inputs.items()}
        setting = setting_of(job.services, progress.sources, run.task)
        earlier, offered = None, {}
        if run.follow_up and run.parent:
            with job.store.read(run.id) as ledger:
                expect_origin(ledger)
                with suppress(Refused):
                    earlier = measure(Ledger(ledger.session, run.parent))
        if run.playbook:
            offered = {run.playbook: playbooks.load(home, run.playbook)}
        elif run.depth in ("", "plan") and not run.follow_up:
            offered = playbooks.on_offer(home, inputs, setting)
        return cls(run, inputs, setting, offered, earlier if earlier and earlier.results else None)

    @property
    def may_ask(self) -> bool:
        return len(self.run.clarifications) < MAX_CLARIFICATIONS

    def shape(self) -> dict[str, Any]:
        """The reply's schema, narrowed to what can be used here."""
        shape = PlanDraft.model_json_schema()
        fields, depth = shape["properties"], self.run.depth
        kinds = [kind for kind in self.setting.kinds if depth != "quick" or kind in quick.KINDS]
        names = [*self.inputs, *(self.earlier.results if self.earlier else ())]
        shape["required"] = ["depth", "goal", "step", "assumptions", "criteria"]
        shape["$defs"]["StepDraft"]["properties"]["kind"]["enum"] = kinds
        lone = shape["$defs"]["LoneStep"]["properties"]
        lone["kind"]["enum"] = [kind for kind in kinds if kind != "chart" or self.earlier]
        lone["needs"] |= {"maxItems": len(names)}
        if names:
            lone["needs"]["items"]["enum"] = names
        fields["playbook"] = {"type": "string", "enum": list(self.playbooks)}
        fields["queries"]["maxItems"] = lone["queries"]["maxItems"] = 5
        if depth:
            fields["depth"]["enum"] = [depth]
        if depth == "reply" or self.run.playbook:
            fields["step"] = {"type": "array", "maxItems": 0}
            shape["required"] += ["playbook", "queries"] if self.run.playbook else ["reply"]
        unusable = {"playbook": not self.playbooks, "queries": not self.playbooks}
        unusable |= {"reuse": not self.earlier, "reply": depth not in ("", "reply")}
        shape["properties"] = {name: fields[name] for name in fields if not unusable.get(name)}
        return shape

    def playbook_in(self, draft: PlanDraft) -> str:
        """Steps of the model's own outrank a playbook that it also names."""
        named = draft.playbook or ""
        return self.run.playbook or (named if named in self.playbooks and not draft.step else "")

    def outcome(self, draft: PlanDraft) -> Plan | Document | Choice:
        """A plan, a direct reply or a question. Raises what the model must put right."""
        run = self.run
        if run.depth == "reply" or (not run.depth and draft.depth == "reply" and not draft.step):
            if not draft.reply.strip():
                raise ValueError('Add "reply", with your answer to the analyst.')
            return render(draft.reply, {}, {}, run.task)
        if draft.question:
            if not self.may_ask or draft.question.text in dict(run.clarifications):
                raise ValueError("Ask nothing more. Plan, and list what you assume.")
            options = tuple(dict.fromkeys(draft.question.options))
            return Choice(text=draft.question.text, options=options, topic=Topic(kind="task"))
        if name := self.playbook_in(draft):
            queries = one_to_a_line(draft.queries).splitlines()
            made = playbooks.fitted(self.playbooks[name], self.inputs, self.setting, queries)
            made = made.replace(assumptions=(*made.assumptions, *filter(None, draft.assumptions)))
        else:
            made = build_plan(draft, self.inputs, self.setting, self._finished())
        review = made.review if run.review == "failures" else run.review
        return made.replace(goal=draft.goal or run.task, review=review)

    def _finished(self) -> Plan | None:
        if not self.earlier:
            return None
        steps = [step for step in self.earlier.plan.steps if step.id in self.earlier.results]
        return self.earlier.plan.replace(steps=steps, report="")
