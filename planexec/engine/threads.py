"""Moving one checkpoint thread, and keeping its interrupt in step with the stored gate."""

from collections.abc import Mapping
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.graph.state import CompiledStateGraph
from langgraph.types import Command, Interrupt, interrupt

from planexec.engine import records
from planexec.engine.job import Job
from planexec.llm import ModelError, tracing
from planexec.plan.gates import WITHDRAWN, Answer, Question
from planexec.plan.hashing import digest
from planexec.store import storage_errors
from planexec.store.rows import Gate

Graph = CompiledStateGraph[Any, Any, Any, Any]
Update = dict[str, Any]


def asking(question: Question) -> Update:
    return {"question": question.model_dump(mode="json", exclude_defaults=True)}


def outage(basis: str, text: str, error: ModelError, *instead: str, **fields: object) -> Question:
    question = Question(kind="error", basis=basis, text=text, actions=("retry",), outage=True)
    return question.replace(evidence=[str(error)], actions=("retry", *instead), **fields)


def gate(state: Any) -> Update:
    """The node behind every gate. It does nothing else, since it runs again on resuming.

    What an answer changes was stored together with the answer; the graph only routes on it.
    """
    answer = interrupt(state["question"], response_schema=Answer)
    return {"question": None, "answer": answer.model_dump()}


def said(state: Mapping[str, Any], action: str) -> bool:
    answer = state["answer"]
    return bool(answer["choice"] == action and not answer["picked"])


def advance(graph: Graph, thread: str, start: Update, job: Job) -> None:
    """Take a thread to its end or its next gate, from wherever it was left."""
    config: RunnableConfig = {"configurable": {"thread_id": f"{job.run_id}/{thread}"}}
    graph = graph.copy({"checkpointer": job.services.saver})
    with storage_errors(), tracing(job.services.settings):
        snapshot = graph.get_state(config)
        # After a crash, `next` can be empty while a task is unfinished.
        entry: Any = None if snapshot.tasks else start
        waiting = next((t.interrupts[0] for t in snapshot.tasks if t.interrupts), None)
        while True:
            if waiting:
                answer = _answer(job, thread, waiting)
                if answer is None:
                    return
                entry = Command(resume={waiting.id: answer.model_dump()})
            end = graph.invoke(entry, config, context=job, durability="sync")
            if not (waiting := next(iter(end.get("__interrupt__", ())), None)):
                return


def _answer(job: Job, thread: str, waiting: Interrupt) -> Answer | None:
    """The answer to resume with, or None if the gate is open. Opens it if it is new."""
    gate_id = digest(thread, waiting.id)[:8]
    with job.store.read(job.run_id) as ledger:
        stored = ledger.get(Gate, id=gate_id)
    if stored is None:
        with job.store.write(job.run_id) as ledger:
            records.open_gate(ledger, gate_id, thread, Question.model_validate(waiting.value))
    if stored is None or stored.state == "open":
        return None
    return stored.answer or Answer(choice=WITHDRAWN)
