"""What a person can look at."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import bindparam, func, select

from planexec.engine import budgets
from planexec.engine.progress import Progress, measure
from planexec.engine.usage import usage_of
from planexec.runs.access import answerable, reading, visible
from planexec.runs.finding import status_of as status_of
from planexec.runs.timeline import CLOSINGS
from planexec.runs.workspace import Person
from planexec.store import Ledger, first_break
from planexec.store.rows import (
    Attempt,
    Change,
    Event,
    Gate,
    Result,
    Revision,
    Run,
    RunStatus,
    Usage,
    Verdict,
)

_EXECUTIONS = (
    select(Attempt.step, func.count()).filter_by(run=bindparam("run")).group_by(Attempt.step)
)


@dataclass(frozen=True)
class RunView:
    progress: Progress
    executions: dict[str, int]
    change_note: str
    """Why the last request for a change came to nothing, if it did and the plan has stood since."""
    error: str

    @property
    def run(self) -> Run:
        return self.progress.run

    @property
    def status(self) -> RunStatus:
        return status_of(self.run)

    @property
    def version(self) -> tuple[int, str]:
        return self.run.version, self.error

    @property
    def seconds(self) -> float:
        return budgets.seconds_worked(self.run)


@dataclass(frozen=True)
class StepDetail:
    result: Result | None
    """The accepted result, or else the one under review."""
    verdicts: list[Verdict]
    attempts: list[tuple[Attempt, Result | None]]
    usage: list[Usage]


def view(who: Person, run_id: str) -> RunView:
    with reading(who, run_id) as ledger:
        progress = measure(ledger)
        return RunView(
            progress=progress,
            executions=dict(ledger.session.execute(_EXECUTIONS, {"run": run_id}).all()),
            change_note=_change_note(ledger, progress),
            error=_error(who, ledger),
        )


def _change_note(ledger: Ledger, progress: Progress) -> str:
    change = next(reversed(ledger.all(Change)), None)
    if not change or not progress.revision or change.at < progress.revision.at:
        return ""
    if change.state not in ("empty", "loop") or (
        change.trigger and change.trigger not in progress.standing
    ):
        return ""
    # The report says what is missing, and there is nothing more to do about it.
    if change.state == "empty" and change.trigger == progress.report_basis:
        return ""
    return f"The model {CLOSINGS[change.state]}. {change.reason}".strip()


def version(who: Person, run_id: str) -> tuple[int, str]:
    """Differs whenever anything about the run does."""
    with reading(who, run_id) as ledger:
        return ledger.run.version, _error(who, ledger)


def _error(who: Person, ledger: Ledger) -> str:
    return ledger.run.error or who.workspace.worker.holdup(ledger)


def step_detail(who: Person, progress: Progress, step_id: str) -> StepDetail:
    now = progress.steps[step_id]
    with reading(who, progress.run.id) as ledger:
        results = {result.id: result for result in ledger.all(Result, step=step_id)}
        latest = [r for r in results.values() if (r.key, r.generation) == (now.key, now.generation)]
        result = now.result if now.status == "done" else next(reversed(latest), now.result)
        verdicts = ledger.all(Verdict, result=result.id) if result else []
        return StepDetail(
            result=result,
            verdicts=[v for v in verdicts if v.applies(progress.plan, now.step)],
            attempts=[(a, results.get(a.result or "")) for a in ledger.all(Attempt, step=step_id)],
            usage=usage_of(ledger, step_id),
        )


def stored_result(who: Person, run_id: str, result_id: str) -> Result:
    with reading(who, run_id) as ledger:
        return ledger.one(Result, id=result_id)


def find_gate(who: Person, run_id: str, gate_id: str) -> Gate | None:
    """A gate that a page was showing, or that a link names, whatever has become of it."""
    with reading(who, run_id) as ledger:
        return ledger.get(Gate, id=gate_id)


def history(who: Person) -> Sequence[Run]:
    """Every run, newest first. `finding.search` filters and pages."""
    with who.store.reading() as session:
        return session.scalars(
            select(Run).where(visible(session, who)).order_by(Run.created_at.desc())
        ).all()


def inbox(who: Person, count: int | None = None, start: int = 0) -> list[tuple[Gate, Run]]:
    """The open gates of the runs that one can change or review, the longest waiting first."""
    query = select(Gate, Run).join(Run).where(Gate.state == "open").order_by(Gate.at)
    with who.store.reading() as session:
        query = query.where(answerable(session, who))
        return [(gate, run) for gate, run in session.execute(query.offset(start).limit(count))]


def inbox_count(who: Person) -> int:
    query = select(func.count()).select_from(Gate).join(Run)
    with who.store.reading() as session:
        return session.scalar(query.where(Gate.state == "open", answerable(session, who))) or 0


def revisions(who: Person, run_id: str) -> list[Revision]:
    with reading(who, run_id) as ledger:
        return ledger.all(Revision)


def record(who: Person, run_id: str) -> tuple[list[Event], int | None]:
    """A run's events, and the number of the first that breaks the chain, if one does."""
    with reading(who, run_id) as ledger:
        events = ledger.all(Event)
        return events, first_break(ledger.run, events)


def events_after(who: Person, run_id: str, number: int) -> list[Event]:
    with reading(who, run_id) as ledger:
        return ledger.all(Event, Event.number > number)
