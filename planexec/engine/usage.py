"""Putting a model call on the record, and reading back what a step has cost."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from planexec.store import Ledger
from planexec.store.rows import Event, Usage

if TYPE_CHECKING:
    from planexec import llm


def record_call(
    ledger: Ledger, call: "llm.Call", step: str | None, shares: Mapping[str, float] | None
) -> None:
    """A call for several steps has no `step`, but the share of it that each one had."""
    run, tokens = ledger.run, call.input_tokens + call.output_tokens
    told = call.model_dump(mode="json") | ({"shares": shares} if shares else {})
    ledger.record("model_call", step, by=call.model, **told)
    bill = {"tokens": tokens, "cost": call.cost, "seconds": call.seconds}
    ledger.add(Usage(event=run.events, step=step, **bill))
    run.calls += 1
    run.tokens += tokens
    if call.cost is not None:
        run.cost = (run.cost or 0) + call.cost


def usage_of(ledger: Ledger, step: str) -> list[Usage]:
    """The step's own calls, then its part of those that it shared."""
    found = ledger.all(Usage, step=step)
    for event in ledger.all(Event, kind="model_call", step=None):
        if share := event.data.get("shares", {}).get(step):
            whole = ledger.one(Usage, event=event.number)
            part = {
                "tokens": round(whole.tokens * share),
                "cost": whole.cost and whole.cost * share,
            }
            found.append(Usage(event=event.number, step=step, seconds=whole.seconds, **part))
    return found
