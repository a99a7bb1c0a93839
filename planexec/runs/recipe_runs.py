"""Starting a run from a recipe: what carries over to new data, and what is asked again."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from planexec.errors import Refused
from planexec.plan.hashing import digest
from planexec.plan.model import EVIDENCE, Plan, Step
from planexec.plan.periods import periods_in, unit_of
from planexec.plan.recipe import Note, Recipe
from planexec.plan.references import Reference, referenced_names, split_template
from planexec.plan.values import with_values
from planexec.report.limits import UNCHECKED
from planexec.runs.access import require
from planexec.runs.files import source_of
from planexec.runs.privacy import has_model
from planexec.runs.recipe_drift import Drift, drift_of, open_dates
from planexec.runs.recipe_inputs import Misfit, misfits
from planexec.runs.second_person import recipe_authors
from planexec.runs.starting import NO_MODEL, Options, start
from planexec.runs.workspace import Person
from planexec.store import Ledger
from planexec.store.access_rows import policy_in
from planexec.store.recipe_rows import RecipeRun

LAST_TIME = " Last time: "
LEFT_OUT = "(Left out: this needs a model.)"
NOT_FOLLOWED = "It is not followed, since the team's policy has a second person approve plans."
LAYOUT = (
    "Follow the layout, length and language of last time's report, given below. It was about other "
    "data: keep none of its claims, and choose each reference afresh from the results.\n"
)


def all_misfits(
    who: Person, plan: Plan, chosen: Mapping[str, Mapping[str, str]] | None = None
) -> list[Misfit]:
    return [
        misfit
        for name, expected in _recipe(plan).inputs.items()
        if name in plan.inputs
        for misfit in misfits(
            name, source_of(who, plan.inputs[name]).profile, expected, (chosen or {}).get(name, {})
        )
    ]


def model_needs(plan: Plan) -> Iterator[tuple[str, str]]:
    """Each part that needs a model, and what becomes of it without one."""
    recipe, gone = _recipe(plan), _needing_a_model(plan)
    for step in plan.steps:
        if step.id in gone:
            yield f"“{step.label}”", "is left out"
        elif step.kind in EVIDENCE and step.instruction:
            yield f"“{step.label}”", "gives whole passages instead of facts"
    if recipe.wording and digest(plan.report) == recipe.stand_in:
        yield "The report's wording", "is left out, since it was about the old data"


def start_recipe(
    who: Person,
    plan: Plan,
    options: Options,
    values: Mapping[str, str] | None = None,
    allow_model: bool = False,
    chosen: Mapping[str, Mapping[str, str]] | None = None,
) -> str:
    """`plan` has its inputs read, and `chosen` is the mapping of columns that they were read with.

    Unless `allow_model`, the run has nothing in it that would call one.
    """
    require(who, "analyst")
    if found := all_misfits(who, plan, chosen):
        raise Refused(" ".join(misfit.problem for misfit in found))
    if allow_model and not has_model(who):
        raise Refused(f"A model was allowed, but {NO_MODEL}")
    recipe = _recipe(plan)
    left_out = set() if allow_model else _needing_a_model(plan)
    plan = _for_new_data(plan, drift_of(who, plan), values or {}, left_out)
    wishes: list[str] = []
    if not allow_model:
        plan = _without_model(plan)
    elif digest(plan.report) == recipe.stand_in:
        plan, wishes = _for_a_model(who, plan)

    def link(ledger: Ledger) -> None:
        ledger.add(RecipeRun(recipe=recipe.run))

    return start(
        who,
        recipe.task if allow_model else "",
        {},
        replace(options, strict=options.strict or recipe.strict),
        plan.replace(review=options.review or plan.review),
        prepare=link if recipe.run else None,
        authors=recipe_authors(who, recipe.run),
        reason="From a recipe",
        report_wishes=wishes,
    )


def _recipe(plan: Plan) -> Recipe:
    return plan.recipe or Recipe()


def _for_new_data(saved: Plan, drift: Drift, values: Mapping[str, str], left_out: set[str]) -> Plan:
    from planexec.plan.lifting import periods_left

    recipe, plan = _recipe(saved), with_values(saved, values)
    parameters, covers = dict(plan.parameters), ""
    if drift.latest:
        covers = " The data now runs from {} to {}.".format(*drift.latest[1])
    for name, options in open_dates(saved, drift).items():
        if name not in values:
            about = parameters[name].description or f"The value of {name}."
            parameters[name] = parameters[name].replace(
                value=None, options=options, description=f"{about}{LAST_TIME}{options[-1]}.{covers}"
            )
    reset = [old for n in recipe.dates if (old := saved.values.get(n)) != plan.values.get(n)]

    def stale(periods: list[str]) -> str:
        return ", ".join(
            period
            for period in periods
            if drift.moved(unit := unit_of(period, "year"))
            or (reset and (unit != "year" or any(str(old) == period for old in reset)))
        )

    touched = [s.id for s in plan.order if reset or {*drift.changed} & {*plan.upstream(s.id)}]
    first = next((name for name in touched if name not in left_out), None)
    steps, decisions = [], {}
    for step in plan.steps:
        differs = step.id in touched
        decisions[step.id] = [*recipe.decisions.get(step.id, ())] if differs else []
        decisions[step.id] += [f"Last time: {said}" for said in recipe.asked if step.id == first]
        if named := stale(periods_left(step)):
            decisions[step.id].append(f"It names a period that is not a parameter: {named}.")
        answers = {} if differs else recipe.answers.get(step.id, {}) | step.answers
        steps.append(step.replace(answers=answers))
    prose = (part for part in split_template(plan.report) if isinstance(part, str))
    named = stale(periods_in(" ".join((plan.goal, *(s.title for s in steps), *prose))))
    assumptions = plan.assumptions
    if recipe.task and drift.changed:
        assumptions = tuple(text.removesuffix(UNCHECKED) + UNCHECKED for text in assumptions)
    recipe = recipe.model_copy(
        update={
            "confirm": {name: tuple(why) for name, why in decisions.items() if why},
            "notes": tuple(_notes(plan, drift, named)),
        }
    )
    return plan.replace(parameters=parameters, steps=steps, assumptions=assumptions, recipe=recipe)


def _notes(plan: Plan, drift: Drift, stale: str) -> Iterator[Note]:
    recipe = _recipe(plan)
    if stale:
        text = f"The goal, a title or the report says {stale}, as last time. The data has changed."
        yield Note(heading="Wording from last time", text=text, serious=True)
    for name, expected in recipe.inputs.items():
        if name not in drift.changed:
            yield Note(heading="Same file", text=f"{name} is what the recipe was saved with.")
        elif row := expected.reading.last_row:
            text = f"Last time {name} was cut at row {row:,}. This time its end was found afresh."
            yield Note(heading="Table bounds", text=text)
    for name, given in plan.inputs.items():
        for old, new in given.reading.names.items():
            yield Note(
                heading="Column mapped", text=f"In {name}, a column “{old}” is read as “{new}”."
            )
        for column, how in given.reading.columns.items():
            if how.type in ("number", "date") and name in drift.changed:
                text = f"In {name}, a value of “{column}” that is no {how.type} counts as missing."
                yield Note(heading="Column type", text=text)
    for said in recipe.standing:
        yield Note(heading="Decided earlier", text=said)


def _for_a_model(who: Person, plan: Plan) -> tuple[Plan, list[str]]:
    """The plan without its stand-in report, and what the model is asked of the new one."""
    recipe, plan = _recipe(plan), plan.replace(report="")
    if not recipe.wording:
        return plan, []
    with who.store.reading() as session:
        if not policy_in(session).plans:
            return plan, [LAYOUT + recipe.wording]
    # Anyone can type into a recipe file, and no reviewer would see these words.
    notes = (*recipe.notes, Note(heading="Wording from last time", text=NOT_FOLLOWED))
    return plan.replace(recipe=recipe.model_copy(update={"notes": notes})), []


def _needing_a_model(plan: Plan) -> set[str]:
    gone: set[str] = set()
    for step in plan.order:
        if not step.code or gone.intersection(step.needs):
            gone.add(step.id)
    return gone


def _without_model(plan: Plan) -> Plan:
    recipe, gone = _recipe(plan), _needing_a_model(plan)
    if len(gone) == len(plan.steps):
        raise Refused("Every step of this recipe needs a model. Allow one to run it.")
    steps: list[Step] = [
        step.replace(instruction="") if step.kind in EVIDENCE else step
        for step in plan.steps
        if step.id not in gone
    ]
    report = "".join(
        part
        if isinstance(part, str)
        else LEFT_OUT
        if isinstance(part, Reference) and part.name in gone
        else part.written
        for part in split_template(plan.report)
    )
    stands_in = not report or digest(plan.report) == recipe.stand_in
    if stands_in:
        from planexec.report.rendering import plain_template

        needed = {need for step in steps if step.kind != "chart" for need in step.needs}
        ends = [(s.id, s.label) for s in steps if s.id not in needed | referenced_names(report)]
        report = f"{report}\n\n{plain_template(ends)}".strip()
    notes = [
        Note(heading="No model", text=f"{what} {fate}.", serious=what.startswith("“"))
        for what, fate in model_needs(plan)
    ]
    changes = {"notes": (*notes, *recipe.notes), "stand_in": digest(report) * stands_in}
    return plan.replace(steps=steps, report=report, recipe=recipe.model_copy(update=changes))
