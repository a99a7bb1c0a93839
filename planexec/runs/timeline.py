"""Events as sentences."""

from collections.abc import Mapping
from typing import Any

from planexec.store.rows import Event

SENTENCES = {
    "run_started": "started the run",
    "plan_revised": "made revision {revision} of the plan: {reason}",
    "plan_approved": "approved revision {revision}",
    "gate_opened": "asked: {question[text]}",
    "gate_answered": "answered “{choice}”",
    "gate_withdrawn": "made a change that closed an open question",
    "model_call": "was called as {role} ({input_tokens:,} tokens read, {output_tokens:,} written)",
    "step_started": "started {step}",
    "step_ended": "got no result from {step}",
    "step_reset": "asked for {step} to run again",
    "result_stored": "stored the result of {step} ({rows:,} rows)",
    "result_accepted": "accepted the result of {step}",
    "result_rejected": "rejected the result of {step}",
    "verdict": "found that {step} {outcome}: {label}",
    "check_overridden": "overrode a check on {step}: {label}",
    "change_asked": "asked for a change: {text}",
    "replan_wanted": "asked the model for a replan",
    "change_proposed": "proposed a change",
    "change_closed": "{closing}",
    "budget_extended": "extended the budget",
    "report_made": "made the report",
    "run_paused": "paused the run",
    "run_resumed": "resumed the run",
    "run_cancelled": "cancelled the run",
    "run_reopened": "reopened the run",
    "run_failed": "stopped the run",
}
CLOSINGS = {
    "applied": "applied the proposed change",
    "rejected": "turned down the proposed change",
    "empty": "proposed no change",
    "loop": "proposed a change that was tried before, so it was set aside as a loop",
    "dropped": "dropped a change that was no longer needed",
}


def sentence(event: Event, titles: Mapping[str, str]) -> str:
    """What the actor did, with their reason or the error if there is one."""
    data: dict[str, Any] = event.data
    template = SENTENCES.get(event.kind) or (
        "recorded: " + event.kind.replace("_", " ") + (" ({step})" if event.step else "")
    )
    text = template.format_map(
        data
        | {
            "step": f"“{titles.get(event.step or '', event.step)}”",
            "outcome": "passes" if data.get("passed") else "fails",
            "closing": CLOSINGS.get(data.get("state", "")),
        }
    ).replace("(1 rows)", "(1 row)")
    why = next((data[k] for k in ("error", "note", "reason") if data.get(k)), "")
    return f"{text}: {why}" if why and "{reason}" not in template else text
