"""What a step's checkpoints hold: small, plain JSON. Results live in the store."""

from typing import Any, Literal, NotRequired, TypedDict

from planexec.engine.job import StepJob
from planexec.engine.threads import Update, asking
from planexec.plan.gates import Question

FailureKind = Literal[
    "code",  # it raised, or ran past a limit
    "column",  # it named a column that is not there
    "refused",  # it may not run on this machine
    "check",  # a check in code failed
    "verdict",  # the judge found the code wrong
    "plan",  # the judge found the instruction wrong
    "rejected",  # a person rejected the result
    "model",  # no model answered
]


class Failure(TypedDict):
    kind: FailureKind
    evidence: list[str]
    safe_evidence: list[str]
    """The same without data values."""
    column: str


class StepState(TypedDict):
    code: str
    reviewed: bool
    """`permit` put `code` before a person."""
    permitted: NotRequired[list[Any]]
    """What `permit` let pass or asked about: the filled-in code, and how often it had been sent."""
    result: str
    checked_for: str
    """The basis under which `result` was checked."""
    tries: int
    """Retries that no person asked for."""
    failure: Failure | None
    lessons: list[str]
    """What went wrong with `code`, for the model that rewrites it."""
    question: dict[str, Any] | None
    answer: dict[str, Any]


def failing(
    kind: FailureKind,
    evidence: list[str],
    safe: list[str] | None = None,
    column: str = "",
) -> Update:
    safe = evidence if safe is None else safe
    failure = Failure(kind=kind, evidence=evidence, safe_evidence=safe, column=column)
    return {"failure": failure}


def step_asking(job: StepJob, **fields: Any) -> Update:
    return asking(Question(**{"basis": job.now.basis, "step": job.now.step.id} | fields))
