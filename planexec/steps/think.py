"""Prose from a model. It is the model's own knowledge, never evidence."""

import pyarrow as pa

from planexec.llm.prompt import prompt
from planexec.sandbox import Outcome
from planexec.steps.work import StepKind, Work

MAX_TOKENS = 1500


def execute(work: Work) -> Outcome:
    messages = prompt("think", brief=work.brief(), lessons=work.lessons)
    text = work.model.text("executor", messages, MAX_TOKENS)
    return Outcome(pa.table({"text": [text.strip()]}), "", {})


KIND = StepKind((), execute)
