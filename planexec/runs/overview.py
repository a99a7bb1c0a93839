"""How a period's runs went, taken together."""

import statistics
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from sqlalchemy import func, select

from planexec.runs.access import visible
from planexec.runs.finding import status_of, within
from planexec.runs.workspace import Person
from planexec.store.rows import Gate, Run, Verdict

Stretch = tuple[float, float]


@dataclass(frozen=True)
class Totals:
    statuses: Counter[str]
    unreviewed: int
    edited: int
    edits: int
    """Revisions after a run's first: edits, answers that changed the plan, and replans."""
    overridden: int
    overrides: int
    retried: int
    retries: int
    working: float
    waiting: float
    """Seconds in which a run had a question open. Two open at once count once."""
    usual_wait: float | None
    """The median time to an answer."""
    tokens: int
    cost: float | None
    unpriced: int
    """Runs that called a model for which no price is set."""

    @property
    def runs(self) -> int:
        return self.statuses.total()

    @property
    def ended(self) -> int:
        return sum(self.statuses[status] for status in ("done", "failed", "cancelled"))


@dataclass(frozen=True)
class Overview:
    total: Totals
    by_owner: dict[str, Totals]
    by_day: Counter[tuple[date, str]]
    """Runs started on each day, by their status now."""


def overview(who: Person, since: date | None = None, until: date | None = None) -> Overview:
    """Of the runs that were started in these days."""
    spent = (Run.revision, Run.retries, Run.seconds, Run.calls, Run.tokens, Run.cost)
    listed = select(Run.id, Run.created_at, Run.owner, Run.status, Run.cancelled, Run.depth, *spent)
    # What a fork took over was decided, and is counted, in the run that it came from.
    decided_here = Verdict.overridden_by.is_not(None), Verdict.at >= Run.created_at
    overriding = select(Verdict.run, func.count()).join(Run).where(*decided_here)
    asking = select(Gate.run, Gate.at, Gate.closed_at, Gate.state).join(Run)
    gates = defaultdict(list)
    with who.store.reading() as session:
        chosen = (visible(session, who), *within(Run.created_at, since, until))
        runs: Sequence[Any] = session.execute(listed.where(*chosen)).all()
        overrides = Counter(
            dict(session.execute(overriding.where(*chosen).group_by(Verdict.run)).all())
        )
        for run_id, *gate in session.execute(asking.where(*chosen)):
            gates[run_id].append(gate)
    by_owner = defaultdict(list)
    for run in runs:
        by_owner[run.owner].append(run)
    return Overview(
        total=_totals(runs, overrides, gates),
        by_owner={name: _totals(own, overrides, gates) for name, own in sorted(by_owner.items())},
        by_day=Counter((date.fromtimestamp(run.created_at), status_of(run)) for run in runs),
    )


def merged(stretches: Iterable[Stretch]) -> list[Stretch]:
    """In order, with those that overlap made one."""
    joined: list[Stretch] = []
    for start, end in sorted(stretches):
        if joined and start <= joined[-1][1]:
            joined[-1] = (joined[-1][0], max(end, joined[-1][1]))
        else:
            joined.append((start, end))
    return joined


def _totals(runs: Sequence[Any], overrides: Counter[str], gates: dict[str, list[Any]]) -> Totals:
    now = time.time()
    own = [gates[run.id] for run in runs if run.id in gates]
    waits = (s for asked in own for s in merged((at, end or now) for at, end, _ in asked))
    answers = [end - at for asked in own for at, end, state in asked if state == "answered"]
    costs = [run.cost for run in runs if run.cost is not None]
    return Totals(
        statuses=Counter(map(status_of, runs)),
        unreviewed=sum(run.depth in ("quick", "reply") for run in runs),
        edited=sum(run.revision > 1 for run in runs),
        edits=sum(max(run.revision - 1, 0) for run in runs),
        overridden=sum(run.id in overrides for run in runs),
        overrides=sum(overrides[run.id] for run in runs),
        retried=sum(run.retries > 0 for run in runs),
        retries=sum(run.retries for run in runs),
        working=sum(run.seconds for run in runs),
        waiting=sum(end - start for start, end in waits),
        usual_wait=statistics.median(answers) if answers else None,
        tokens=sum(run.tokens for run in runs),
        cost=sum(costs) if costs else None,
        unpriced=sum(run.calls > 0 and run.cost is None for run in runs),
    )
