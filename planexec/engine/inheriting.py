"""Taking over another run's results, so that unchanged work is not done twice.

Rows are copied, so the heir stays whole when its parent is deleted. Overrides keep the name of
whoever made them. A tool's result is inherited like any other, so its action is not repeated.
Skips are not inherited: the step is tried again.
"""

from collections.abc import Collection, Sequence
from typing import Any

from planexec.store import Ledger
from planexec.store.access_rows import policy_in
from planexec.store.rows import Gate, OfRun, Result, Track, Verdict

VERDICT_FIELDS = ("check", "source", "label", "passed", "evidence", "overridden_by", "reason")


def inherit(
    ledger: Ledger,
    parent_id: str,
    steps: Collection[str] | None = None,
    reopening: Gate | None = None,
) -> None:
    """Copy the results that the parent accepts now, of these steps or of all.

    What a person rejected is copied as rejected, so that the same table cannot pass unnoticed.
    `reopening` is a step's gate that the heir will ask again: its work is left as the gate found
    it. An inherited result has a negative attempt number.
    """
    parent = Ledger(ledger.session, parent_id)
    generations = {(t.step, t.key): t.generation for t in parent.all(Track)}
    verdicts: dict[str, list[Verdict]] = {}
    for verdict in parent.all(Verdict):
        verdicts.setdefault(verdict.result, []).append(verdict)
    results = [r for r in parent.all(Result) if steps is None or r.step in steps]
    if policy_in(ledger.session).checks:
        # Whoever accepted a failed check there may be no second person here, so it is asked again.
        waived = {name for name, own in verdicts.items() if any(v.overridden_by for v in own)}
        results = [r for r in results if r.state != "accepted" or r.id not in waived]
    reopened = reopening.thread.split("/") if reopening else []
    refused = {(r.step, r.content) for r in results if r.state == "rejected" and r.decided_by}
    for attempt, result in enumerate(results, -len(results)):
        own = verdicts.get(result.id, [])
        if [result.step, result.key] == reopened[:2]:
            assert reopening
            if result.id == reopening.question.result and result.state != "rejected":
                _copy_undecided(ledger, result, own, attempt, reopening)
        elif result.generation == generations.get((result.step, result.key), 0) and _stands(
            result, own, refused
        ):
            _copy(ledger, result, [_twin(verdict) for verdict in own], attempt=attempt)
    if reopened:
        _set_generation(ledger, reopened[0], reopened[1], int(reopened[2]))


def _stands(result: Result, verdicts: Sequence[Verdict], refused: set[tuple[str, str]]) -> bool:
    if result.state == "rejected":
        return bool(result.decided_by)
    pardoned = any(v.check == "rejected_before" and v.holds for v in verdicts)
    return result.state == "accepted" and (pardoned or (result.step, result.content) not in refused)


def _copy_undecided(
    ledger: Ledger, result: Result, verdicts: Sequence[Verdict], attempt: int, gate: Gate
) -> None:
    known = [_twin(v, overridden_by=None, reason="") for v in verdicts if v.at <= gate.at]
    state = "checked" if all(v.passed or v.source == "model" for v in known) else "new"
    _copy(ledger, result, known, attempt=attempt, state=state, decided_by=None, reason="")


def _copy(ledger: Ledger, result: Result, verdicts: Sequence[Verdict], **changes: Any) -> None:
    if ledger.get(Result, id=result.id):
        return
    copy = ledger.add(_twin(result, **changes))
    for verdict in verdicts:
        ledger.add(verdict)
    _set_generation(ledger, copy.step, copy.key, copy.generation)
    ledger.record(
        "result_inherited",
        copy.step,
        parent=result.run,
        result=copy.id,
        attempt=copy.attempt,
        key=copy.key,
        generation=copy.generation,
        content=copy.content,
        rows=copy.row_count,
        needs=copy.needs,
        code=copy.code,
        by_model=copy.by_model,
        state=copy.state,
        decided_by=copy.decided_by,
        reason=copy.reason,
        verdicts=[{name: getattr(v, name) for name in VERDICT_FIELDS} for v in verdicts],
    )


def _set_generation(ledger: Ledger, step: str, key: str, generation: int) -> None:
    if generation and not ledger.get(Track, step=step, key=key):
        ledger.add(Track(step=step, key=key, generation=generation))


def _twin(row: OfRun, **changes: Any) -> Any:
    fields = {column.key: getattr(row, column.key) for column in row.__table__.columns}
    return type(row)(**fields | changes)
