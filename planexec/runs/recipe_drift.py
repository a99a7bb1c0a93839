"""How new data differs from what a recipe was saved with, and which dates that leaves open."""

import re
from dataclasses import dataclass, replace
from datetime import date

from planexec.plan.model import Plan, Value
from planexec.plan.periods import Unit, shifted, unit_of
from planexec.plan.recipe import Recipe
from planexec.runs.files import source_of
from planexec.runs.recipe_inputs import is_same, spans_of
from planexec.runs.workspace import Person

FINER_THAN_YEARS = re.compile(r"\d{4}-\d\d|\d\d?$")

Span = tuple[str, str]


@dataclass(frozen=True)
class Drift:
    changed: list[str]
    """The inputs that have other files, and the steps that fetch their data anew."""
    spans: list[tuple[Span, Span] | None]
    """Their dates, then and now; None where that cannot be told."""
    vague: bool = False
    """Some changed input's dates tell only its years."""
    fetched: tuple[Span, Span] | None = None
    """For what is fetched anew, the day on which the recipe was saved, and today."""

    def moved(self, unit: Unit | None) -> bool:
        """Whether the data covers other periods of this size."""
        size = {"year": 4, "quarter": 7, "month": 7}.get(unit or "")
        return (self.vague and unit != "year") or any(
            not pair or [end[:size] for end in pair[0]] != [end[:size] for end in pair[1]]
            for pair in (*self.spans, *filter(None, [self.fetched]))
        )

    @property
    def latest(self) -> tuple[Span, Span] | None:
        known = [pair for pair in self.spans if pair]
        return max(known, key=lambda pair: (len(pair[1][1]) >= 7, pair[1][1]), default=None)


def drift_of(who: Person, plan: Plan) -> Drift:
    drift, recipe = Drift([], []), plan.recipe or Recipe()
    for name, expected in recipe.inputs.items():
        source = source_of(who, plan.inputs[name]) if name in plan.inputs else None
        if source and not is_same(expected, source.files):
            now = spans_of(source.profile)
            drift.changed.append(name)
            drift.spans.extend(
                [(old, now[c]) if c in now else None for c, old in expected.spans.items()] or [None]
            )
            if not any(FINER_THAN_YEARS.match(high) for _, high in expected.spans.values()):
                drift = replace(drift, vague=True)
    if fetching := [step.id for step in plan.steps if step.kind in ("search", "tool")]:
        made, today = recipe.made, date.today().isoformat()
        fetched = (made, made), (today, today)
        return replace(drift, changed=drift.changed + fetching, fetched=fetched)
    return drift


def open_dates(plan: Plan, drift: Drift) -> dict[str, list[Value]]:
    """The dates that cannot be taken from last time, each with suggestions, the old value last."""
    found = {}
    for name in plan.recipe.dates if plan.recipe else ():
        if (old := plan.values.get(name)) is None:
            continue
        unit = unit_of(old, "year month quarter" if "quarter" not in name else "quarter")
        if drift.moved(unit):
            ends = (drift.latest or drift.fetched) if "excluded" not in name else None
            guess = shifted(old, unit, ends[0][1], ends[1][1]) if ends and unit else None
            found[name] = list(dict.fromkeys([old] if guess is None else [guess, old]))
    return found
