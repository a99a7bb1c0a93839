"""The step graph. Each step key gets a checkpoint thread of its own.

    write code → [approve action] → execute → check → judge → [review result]
        ↑─────────────── retry, with the reason ──────────┴→ [resolve failure]

Node names and state keys are a stored format: a thread that waits at a renamed node is lost.
"""

from collections.abc import Callable

from langgraph.graph import END, START, StateGraph

from planexec.engine import step_failures, step_review, step_work
from planexec.engine.job import StepJob
from planexec.engine.step_state import StepState
from planexec.engine.threads import Update, gate, said

START_STATE: Update = {"code": "", "result": "", "tries": 0, "failure": None, "question": None}
GATES = {
    "clarify": "clarify",
    "action": "approve_action",
    "result": "review_result",
    "failed_check": "resolve_failure",
    "error": "resolve_failure",
}


def then(node: str) -> Callable[[StepState], str]:
    """Go on to `node`, unless the last one has a question or has failed."""

    def route(state: StepState) -> str:
        if state["question"]:
            return GATES[state["question"]["kind"]]
        return "weigh_failure" if state["failure"] else node

    return route


def after_begin(state: StepState) -> str:
    return then("check" if state["result"] else "permit" if state["code"] else "write_code")(state)


def after_action(state: StepState) -> str:
    return "execute" if said(state, "approve") else "begin"


def after_executing(state: StepState) -> str:
    return then("check" if state["result"] else "permit")(state)


def after_failure(state: StepState) -> str:
    return "resolve_failure" if state["question"] else "retry" if state["failure"] else "begin"


def after_resolving(state: StepState) -> str:
    # Guidance makes a new key, and so a new thread; this one is reached again only by undo.
    return "retry" if said(state, "retry") and not state["answer"]["note"] else "begin"


def after_retry(state: StepState) -> str:
    return "judge" if state["result"] else "write_code"


builder = StateGraph(StepState, context_schema=StepJob)
builder.add_node("begin", step_work.begin)
builder.add_node("write_code", step_work.write_code)
builder.add_node("permit", step_work.permit)
builder.add_node("execute", step_work.execute)
builder.add_node("check", step_review.check)
builder.add_node("judge", step_review.judge)
builder.add_node("weigh_failure", step_failures.weigh_failure)
builder.add_node("retry", step_failures.retry)
for name in dict.fromkeys(GATES.values()):
    builder.add_node(name, gate)

FAILED = "weigh_failure"
builder.add_edge(START, "begin")
builder.add_conditional_edges("begin", after_begin, ["write_code", "permit", "check", FAILED])
builder.add_conditional_edges("write_code", then("permit"), ["permit", "clarify", FAILED])
builder.add_conditional_edges(
    "permit", then("execute"), ["execute", "clarify", "approve_action", FAILED]
)
builder.add_conditional_edges("approve_action", after_action, ["execute", "begin"])
builder.add_conditional_edges("execute", after_executing, ["check", "permit", "clarify", FAILED])
builder.add_conditional_edges("check", then("judge"), ["judge", FAILED])
builder.add_conditional_edges("judge", then(END), [END, "review_result", FAILED])
builder.add_conditional_edges(FAILED, after_failure, ["retry", "resolve_failure", "begin"])
builder.add_conditional_edges("resolve_failure", after_resolving, ["retry", "begin"])
builder.add_conditional_edges("retry", after_retry, ["write_code", "judge"])
builder.add_edge("clarify", "begin")
builder.add_edge("review_result", "begin")
graph = builder.compile(name="step")
