"""What may be approved with nobody reading it."""

from planexec.engine.progress import Progress
from planexec.store.rows import Gate


def plan_to_approve(progress: Progress) -> Gate | None:
    """A plan, or a proposed change that drops no step or check and overrides nobody."""
    plans = [g for g in progress.gates if g.question.kind == "plan" and not g.question.weakens]
    return plans[-1] if plans else None
