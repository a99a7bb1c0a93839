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
    "run_forked": "forked run {parent}",
    "run_moved": "moved this run to the server and gave it to {owner}",
    "versions_noted": "noted the versions of the software in use",
    "triaged": "chose {depth}",
    "replied": "replied directly, with no plan and no review",
    "quick_outgrown": "turned the quick answer into a plan that needs approval",
    "search_sent": "searched the web in step {step}",
    "code_drafted": "drafted the code of {step} while the plan was being read",
    "tool_called": "called the tool {tool} for {step}",
    "result_inherited": "took over the result of {step} from run {parent}",
    "report_change_asked": "asked for the report to be revised: {text}",
    "report_restored": "went back to draft {draft} of the report",
    "run_shared": "let {person} {level} the run",
    "run_unshared": "stopped sharing the run with {person}",
    "step_commented": "commented on {step}: {text}",
    "built_on": "built on the work of {people}",
    "second_needed": "changed a plan over a check, so a second person must approve it",
}
# In the place of a kind's usual sentence, when its data has this field and value.
VARIANTS = {
    ("run_shared", "level", "review"): "assigned {person} as a reviewer",
    ("run_moved", "handed_over", True): "gave this run to {owner}",
    ("run_started", "follow_up", True): "asked a follow-up to run {parent}",
    ("plan_approved", "quick", True): "let revision {revision} run as a quick answer, not reviewed",
    ("versions_noted", "changed", True): "noted that the software in use has changed",
    ("result_inherited", "state", "rejected"): (
        "took over the rejection of a result of {step} from run {parent}"
    ),
}
DEPTHS = {"reply": "a direct reply", "quick": "a quick answer", "plan": "a full plan"}
ANSWERS = {
    "extend": "extend the budget",
    "finish": "finish with what there is",
    "other": "something else",
}
"""For the actions whose own names say too little."""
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
    variants = (
        v for (k, f, value), v in VARIANTS.items() if (k, value) == (event.kind, data.get(f))
    )
    template = next(variants, SENTENCES.get(event.kind, ""))
    step = f"“{titles.get(event.step or '', event.step)}”"
    try:
        choice = data["choice"] if "{choice}" in template else ""
        text = template.format_map(
            data
            | {
                "step": step,
                "choice": choice if data.get("picked") else ANSWERS.get(choice, choice),
                "people": ", ".join(data.get("people", ())),
                "outcome": "passes" if data.get("passed") else "fails",
                "closing": CLOSINGS.get(data.get("state", "")),
                "depth": DEPTHS.get(data.get("depth", ""), "how to answer"),
            }
        ).replace("(1 rows)", "(1 row)")
    except (LookupError, TypeError, ValueError):
        # An altered event must still be shown.
        text = template = ""
    text = text or f"recorded: {event.kind.replace('_', ' ')}" + f" ({step})" * bool(event.step)
    why = next((data[k] for k in ("error", "note", "reason") if data.get(k)), "")
    return f"{text}: {why}" if why and "{reason}" not in template else text
