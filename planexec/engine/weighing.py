"""How far a run's facts answer its task, and going back for more when they fall short."""

from planexec.checks.claims import list_claims
from planexec.engine import budgets
from planexec.engine.material import Material
from planexec.llm import ModelError
from planexec.plan.document import Weighing
from planexec.plan.model import EVIDENCE
from planexec.report.facts import read_facts
from planexec.report.results import Source, open_results
from planexec.store.rows import Change, Report, Result


def weigh_unaided(material: Material) -> Weighing | None:
    """What is plain without a model."""
    if not material.gathered:
        return None
    empty = material.fruitless == material.gathered
    return Weighing(unanswered=empty and _rests_on_facts(material))


def weigh(material: Material) -> Weighing | None:
    facts = material.facts
    if not facts.places:
        return weigh_unaided(material)
    try:
        weighing = list_claims(material.job.model(), facts.places, material.context)
    except ModelError as error:
        return Weighing(unchecked=str(error), unread=facts.unread)
    weighing.unread = facts.unread
    grounded = any(finding.facts for finding in weighing.findings)
    if not grounded and (weighing.missing or not weighing.findings) and _rests_on_facts(material):
        # What is left of the claims would be an answer out of the model's head.
        weighing.unanswered, weighing.findings = True, []
    return weighing


def shortfall(material: Material, weighing: Weighing | None) -> str:
    """Why to ask for more evidence; nothing if there is enough, or asking would be no use."""
    if not weighing:
        return ""
    gaps = weighing.missing
    if not gaps and (weighing.unanswered or material.fruitless == material.gathered):
        gaps = ["Nothing that was found so far bears on the task."]
    if not gaps or budgets.reached(material.progress.run, budgets.REPLAN) or _dry(material):
        return ""
    kinds = "lookup" if material.progress.run.depth == "quick" else "lookup or search"
    advice = f"Add {kinds} steps with other queries, if they could find it."
    return "\n".join(("Key evidence is missing:", *gaps, advice))


def _rests_on_facts(material: Material) -> bool:
    """Whether there is no other result. Prose or an empty table made from the facts is none."""
    plan, gathered = material.progress.plan, {step.id for step in material.gathered}
    planning = {name for step in gathered for name in plan.upstream(step)}

    def counts(name: str, result: Result) -> bool:
        kind, derived = plan.by_id[name].kind, gathered.intersection(plan.upstream(name))
        if kind == "think":
            return not derived and name not in planning
        return kind not in EVIDENCE and bool(result.row_count or not derived)

    return not any(counts(name, result) for name, result in material.progress.results.items())


def _dry(material: Material) -> bool:
    """Whether the last replan for a report was applied, and brought no new fact."""
    store = material.job.store
    with store.read(material.job.run_id) as ledger:
        replans = ledger.all(Change, Change.trigger.startswith("report/"), state="applied")
        wording = (replans[-1].trigger or "").removeprefix("report/") if replans else ""
        before = next(iter(ledger.all(Report, wording=wording)), None)
        if not before:
            return False
        contents = {
            name: ledger.one(Result, id=id_).content for name, id_ in before.results.items()
        }
    known = {
        step.id: Source(step.kind, store.artifacts.table(contents[step.id]), "")
        for step in material.gathered
        if material.progress.results[step.id].content == contents.get(step.id)
    }
    return _quotes(material.sources) <= _quotes(known)


def _quotes(sources: dict[str, Source]) -> set[tuple[str, str]]:
    return {(fact.source, fact.quote) for fact in read_facts(open_results(sources)).values()}
