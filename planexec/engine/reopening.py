"""Bringing a fork to a question that its parent was asked."""

from typing import TYPE_CHECKING

from planexec.plan.gates import Question
from planexec.store import Ledger, storage_errors
from planexec.store.rows import Gate, Result

if TYPE_CHECKING:
    from langgraph.checkpoint.base import BaseCheckpointSaver


def reopen(ledger: Ledger, saver: "BaseCheckpointSaver[str]", gate: Gate) -> None:
    """Copy the checkpoint that led to `gate`, without the answer.

    The thread then asks the very same question, which a model asked afresh might not. If the
    result in question has been rejected since, the step starts from the beginning instead.
    """
    if gate.question.result and not ledger.get(Result, id=gate.question.result):
        return
    with storage_errors():
        for saved in list(saver.list({"configurable": {"thread_id": f"{gate.run}/{gate.thread}"}})):
            checkpoint = saved.checkpoint
            asked = checkpoint["channel_values"].get("question")
            if asked and Question.model_validate(asked) == gate.question:
                place = {"thread_id": f"{ledger.run.id}/{gate.thread}", "checkpoint_ns": ""}
                versions = checkpoint["channel_versions"]
                saver.put({"configurable": place}, checkpoint, saved.metadata, versions)
                return
