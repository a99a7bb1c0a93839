"""The run graph: one checkpoint thread for each run.

    triage and plan → [review plan] → run steps → compose → trace figures
     ↕ [clarify]   └→ quick answer ──↑    ↕ [budget]

A plan can be edited at any moment, so every gate leads back to `look`, which reads where the run
stands now. When no step can move the graph ends, and the next wake starts it again.

Node names and state keys are a stored format: a thread that waits at a renamed node is lost.
"""

from typing import Any, Literal, TypedDict

from langgraph.graph import END, START, StateGraph
from langgraph.runtime import Runtime

from planexec.engine import budgets, planning, quick, reporting, scheduler
from planexec.engine.drafting import Draft
from planexec.engine.job import Job
from planexec.engine.threads import Update, asking, gate
from planexec.plan.gates import Question

START_STATE: Update = {"question": None, "stage": "", "tried_at": 0, "over": None, "draft": None}
GATES = {"plan": "review_plan", "clarify": "clarify", "budget": "budget", "error": "resolve_error"}


class RunState(TypedDict):
    stage: Literal["plan", "run_steps", "compose", ""]
    tried_at: int
    """The wake at which the steps last had their turn."""
    over: str | None
    """The budget that stopped the last node."""
    draft: Draft | None
    question: dict[str, Any] | None
    answer: dict[str, Any]


def look(state: RunState, runtime: Runtime[Job]) -> Update:
    progress = runtime.context.progress()
    fresh: Update = {"stage": "", "over": None, "draft": None}
    if progress.run.cancelled or progress.replied:
        return fresh
    if not progress.revision:
        return fresh | {"stage": "plan"}
    if not progress.approved:
        with runtime.context.store.read(progress.run.id) as ledger:
            why = quick.why_not(ledger)
        return fresh | asking(planning.plan_question(progress, why))
    if state["tried_at"] != progress.run.wakes:
        return fresh | {"stage": "run_steps", "tried_at": progress.run.wakes}
    over = state["over"] if f"budget/{state['over']}" in progress.standing else None
    if not over and progress.complete and not progress.reported and not progress.run.paused:
        return fresh | {"stage": "compose"}
    if not (over := over or progress.budget_for_replan):
        return fresh
    limit, more = progress.run.budget[over], budgets.extended(progress.run, over)
    question = Question(
        kind="budget",
        basis=f"budget/{over}",
        budget=over,
        text=f"This run has reached a budget ({budgets.amount(over, limit)}).",
        evidence=(f"Extending raises it ({budgets.amount(over, more)}).",),
        actions=("extend", "finish", "stop"),
    )
    return fresh | asking(question)


def run_steps(state: RunState, runtime: Runtime[Job]) -> Update:
    return {"over": scheduler.run_steps(runtime.context)}


def gate_or(state: RunState, node: str) -> str:
    return GATES[state["question"]["kind"]] if state["question"] else node


def after_look(state: RunState) -> str:
    return gate_or(state, state["stage"] or END)


def after_plan(state: RunState) -> str:
    return gate_or(state, "look")


def after_compose(state: RunState) -> str:
    return gate_or(state, "trace_figures" if state["draft"] else "look")


def after_tracing(state: RunState) -> str:
    return "compose" if state["draft"] else "look"


builder = StateGraph(RunState, context_schema=Job)
builder.add_node("look", look)
builder.add_node("plan", planning.plan, input_schema=RunState)
builder.add_node("run_steps", run_steps)
builder.add_node("compose", reporting.compose, input_schema=RunState)
builder.add_node("trace_figures", reporting.trace_figures, input_schema=RunState)
for name in GATES.values():
    builder.add_node(name, gate)
    builder.add_edge(name, "look")

builder.add_edge(START, "look")
builder.add_conditional_edges(
    "look", after_look, ["plan", "review_plan", "run_steps", "budget", "compose", END]
)
builder.add_conditional_edges("plan", after_plan, ["clarify", "resolve_error", "look"])
builder.add_edge("run_steps", "look")
builder.add_conditional_edges("compose", after_compose, ["trace_figures", "resolve_error", "look"])
builder.add_conditional_edges("trace_figures", after_tracing, ["compose", "look"])
graph = builder.compile(name="run")
