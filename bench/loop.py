"""The usual plan-and-execute loop on LangGraph, as a baseline for waiting times and tokens."""

from typing import TypedDict

from langchain_openai import ChatOpenAI
from langgraph.graph import END, START, StateGraph

PLAN, EXECUTE, VALIDATE, SUMMARISE = "Make a plan", "Execute this", "Validate this", "Summarise"


class State(TypedDict):
    task: str
    steps: list[str]
    results: list[str]
    report: str


def usual_loop(url: str):
    """Returns a function that plans, and the graph that takes an approved plan to a report."""
    model = ChatOpenAI(base_url=url, api_key="none", model="scripted", use_responses_api=False)

    def ask(state, *lines):
        return model.invoke("\n".join((f"Task: {state['task']}", *lines))).text

    def execute(state):
        step = state["steps"][len(state["results"])]
        result = ask(state, "Results so far:", *state["results"], f"{EXECUTE} step: {step}")
        return {"results": [*state["results"], result]}

    def validate(state):
        step = state["steps"][len(state["results"]) - 1]
        ask(state, f"{VALIDATE} result of the step “{step}”:", state["results"][-1])
        return {}

    def summarise(state):
        return {"report": ask(state, *state["results"], f"{SUMMARISE} these results.")}

    def after_validating(state):
        return "execute" if len(state["results"]) < len(state["steps"]) else "summarise"

    builder = StateGraph(State).add_sequence([execute, validate]).add_node(summarise)
    builder.add_edge(START, "execute").add_edge("summarise", END)
    builder.add_conditional_edges("validate", after_validating)
    return lambda task: ask({"task": task}, f"{PLAN}."), builder.compile()
