"""From a finished run to a plan that can take other data."""

import re
from collections.abc import Iterator, Mapping
from datetime import date

import pyarrow.parquet as pq
import yaml
from sqlalchemy import select

from planexec.engine.progress import Progress, measure
from planexec.errors import Refused
from planexec.plan.chart import parse_chart
from planexec.plan.edits import REWRITTEN
from planexec.plan.hashing import digest
from planexec.plan.lifting import lift_dates
from planexec.plan.model import UNJUDGED, Plan, Step, Value, mentions
from planexec.plan.periods import periods_in, unit_of
from planexec.plan.recipe import Recipe
from planexec.plan.references import quote_name, split_template
from planexec.report.markdown import escape
from planexec.report.rendering import plain_template
from planexec.runs.access import reading
from planexec.runs.comparing import contents_of
from planexec.runs.files import is_library
from planexec.runs.last_time import figures_of, shown_steps
from planexec.runs.recipe_expecting import afresh, expected_of
from planexec.runs.recipe_filters import about_old_rows, conditions_in
from planexec.runs.recipe_runs import LAST_TIME
from planexec.runs.workspace import Person
from planexec.store import Ledger
from planexec.store.rows import Attempt, Change, Report

MOST_PICKS = 10
SINGLED_OUT = "This singles out rows of last time's data: {}"


def make_recipe(who: Person, run_id: str, lasting: bool) -> Plan:
    """With `lasting`, people's guidance and filters hold for any data, and are not asked again."""
    with reading(who, run_id) as ledger:
        progress = measure(ledger)
        if not progress.reported:
            raise Refused(
                "A recipe is made from a finished run that has steps. This run has "
                + ("no plan." if not progress.revision else "yet to finish.")
            )
        report = ledger.one(Report, key=progress.report_key)
        shown = shown_steps(progress, report.document)
        asked = [
            c.text for c in ledger.all(Change, Change.asked_by.is_not(None), state="applied")
        ] + [" ".join(pair) for pair in ledger.run.clarifications]
        first_run = _as_first_run(ledger)
    figures = figures_of(who, progress, report.document)
    plan, earlier = progress.plan, progress.plan.recipe or Recipe()
    if skipped := [now.step for now in progress.steps.values() if now.skipped]:
        shown += [step.id for step in skipped if step.code or step.kind == "think"]
    steps = [_with_code(progress, step) for step in plan.steps]
    drafted = [new.id for old, new in zip(plan.steps, steps, strict=True) if new.code != old.code]
    columns = {
        name: pq.read_schema(who.store.artifacts.table(content))
        for name, content in contents_of(progress).items()
    }
    fields = [field for schema in columns.values() for field in schema]
    made = lift_dates(
        plan.replace(steps=steps, inputs={n: afresh(i) for n, i in plan.inputs.items()}),
        {column.name for source in progress.sources.values() for column in source.profile.columns},
        {field.name for field in fields if field.type in ("string", "large_string")},
    )
    dates = [
        name
        for name, value in made.values.items()
        if name in earlier.dates or name not in plan.parameters or _is_period(name, value)
    ]
    own = bool(plan.report) and digest(plan.report) != earlier.stand_in
    layout = plain_template([(name, plan.by_id[name].label) for name in dict.fromkeys(shown)])
    if dates:
        used = (f"{escape(name)}: {{{{ {name} }}}}" for name in dates)
        layout = f"{' · '.join(used)}\n\n{layout}".strip()
    about_data = [] if lasting else [said for said in asked if _about_data(said)]
    told = {step.id: [g for g in step.guidance if g != REWRITTEN] for step in plan.steps}
    filters = _filters(progress, made, first_run)
    decisions = _decisions(who, progress, {} if lasting else told, lasting)
    for name, lines in () if lasting else filters.items():
        decisions[name] = [*decisions.get(name, ()), *lines]
    names = {name: schema.names for name, schema in columns.items()}
    standing = [*earlier.standing, *(said for said in asked if said not in about_data)]
    if lasting:
        for notes in (*told.values(), *_carried(plan).values(), *filters.values(), earlier.asked):
            standing += notes
    recipe = Recipe(
        run=run_id,
        made=date.today().isoformat(),
        task=progress.run.task or earlier.task,
        strict=progress.run.strict,
        inputs={
            name: expected_of(progress, made, name, names, shown)
            for name, given in plan.inputs.items()
            if not is_library(given)
        },
        dates=dates,
        decisions=decisions,
        asked=[] if lasting else [*earlier.asked, *about_data],
        drafted=[name for name in plan.by_id if name in (*earlier.drafted, *drafted)],
        answers={step.id: step.answers for step in plan.steps if step.answers},
        standing=list(dict.fromkeys(standing)),
        wording="" if own else report.template if report.by_model else earlier.wording,
        stand_in="" if own else digest(layout),
        figures=figures,
    )
    parameters = {
        name: p.replace(options=(), description=p.description.partition(LAST_TIME)[0])
        if name in dates
        else p
        for name, p in made.parameters.items()
    }
    made = made.replace(parameters=parameters, recipe=recipe)
    return made.replace(report=_with_references(made, dates) if own else layout)


def _with_code(progress: Progress, step: Step) -> Step:
    result = progress.results.get(step.id)
    if step.kind == "think" or not result:
        return step.replace(answers={})
    code = step.code or result.code
    # A title such as "Sales are falling" is prose about the old data.
    if step.kind == "chart" and not step.code and (spec := parse_chart(code)).title:
        fields = spec.model_dump(mode="json", exclude_defaults=True, exclude={"title"})
        code = yaml.safe_dump(fields, allow_unicode=True, sort_keys=False)
    return step.replace(code=code, guidance=(), answers={})


def _about_data(words: str) -> bool:
    return bool(re.search(r"\d", words) or periods_in(words))


def _is_period(name: str, value: Value) -> bool:
    named = isinstance(value, str) and not value.isdigit() and unit_of(value, "month")
    return bool(named or unit_of(value, name) or periods_in(str(value)))


def _decisions(
    who: Person, progress: Progress, told: Mapping[str, list[str]], lasting: bool
) -> dict[str, list[str]]:
    plan = progress.plan
    earlier = {} if lasting else _carried(plan)
    found = {}
    for step in plan.steps:
        said = told.get(step.id, ())
        lines = [*earlier.get(step.id, ()), *(f"Last time: {words}" for words in said)]
        if step.kind in UNJUDGED and not step.code and plan.by_id.keys() & set(step.needs):
            lines.append("A model wrote this from last time's results.")
        elif copied := ", ".join(dict.fromkeys(_copied(who, progress, step))):
            lines.append(f"A model typed these in from last time's results: {copied}.")
        if lines:
            found[step.id] = lines
    return found


def _carried(plan: Plan) -> dict[str, list[str]]:
    """The decisions of the recipe that the run came from. Its filters are looked for afresh."""
    decisions = plan.recipe.decisions if plan.recipe else {}
    start = SINGLED_OUT.partition("{}")[0]
    return {step: [d for d in own if not d.startswith(start)] for step, own in decisions.items()}


def _as_first_run(ledger: Ledger) -> dict[str, Step]:
    """Each step with the code that first gave it a result."""
    ran = select(Attempt.step, Attempt.kind, Attempt.code).filter_by(run=ledger.run.id)
    ran = ran.where(Attempt.result.is_not(None), Attempt.kind.in_(("sql", "python")))
    attempts = ledger.session.execute(ran.order_by(Attempt.number.desc()))
    return {name: Step(id=name, kind=kind, code=code) for name, kind, code in attempts if code}


def _filters(progress: Progress, made: Plan, first_run: Mapping[str, Step]) -> dict[str, list[str]]:
    """For each step of `made`, where its code singles out rows, unless that was made lasting."""
    earlier, found = progress.plan.recipe or Recipe(), {}
    for step in made.steps:
        if not (conditions := conditions_in(step)):
            continue
        upstream = made.upstream(step.id)
        tables = [source.profile for name, source in progress.sources.items() if name in upstream]
        # What a model changed on a retry is no decision, and its guidance is asked about anyway.
        first = first_run.get(step.id) if progress.plan.by_id[step.id].code else None
        new = about_old_rows(conditions, first, tables)
        lines = [
            line
            for text in dict.fromkeys(condition.text for condition in conditions)
            if (line := SINGLED_OUT.format(text)) not in earlier.standing
            if text in new or line in earlier.decisions.get(step.id, ())
        ]
        if lines:
            found[step.id] = lines
    return found


def _copied(who: Person, progress: Progress, step: Step) -> Iterator[str]:
    """What an earlier step picked, such as the best region, and a model's code spells out."""
    if step.code or step.kind not in ("sql", "python") or step.id not in progress.results:
        return
    code = progress.results[step.id].code
    said = " ".join((progress.run.task, step.instruction, *step.guidance))
    for result in map(progress.results.get, step.needs):
        if result and result.row_count <= MOST_PICKS:
            for column in who.store.artifacts.rows(result.content, MOST_PICKS).columns:
                picks = [value for value in column.to_pylist() if isinstance(value, str)]
                if all(f"'{pick}'" in code or f'"{pick}"' in code for pick in picks):
                    yield from (pick for pick in picks if not mentions(said, pick))


def _with_references(plan: Plan, dates: list[str]) -> str:
    """A person's report, in which a date that became a parameter follows that parameter."""
    names = {str(plan.values[n]): n for n in dates if len(str(plan.values.get(n, ""))) >= 4}

    def refer(found: re.Match[str]) -> str:
        return f"{{{{ {quote_name(names[found[0]])} }}}}" if found[0] in names else found[0]

    return "".join(
        re.sub(r"(?<![\w.,-])\d{4}(?:-\d\d){1,2}(?![\d-])", refer, part)
        if isinstance(part, str)
        else part.written
        for part in split_template(plan.report)
    )
