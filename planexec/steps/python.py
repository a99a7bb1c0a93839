"""Python over the step's needs, confined."""

from planexec.sandbox import Outcome
from planexec.steps.mending import mend_python
from planexec.steps.work import StepKind, Work


def execute(work: Work) -> Outcome:
    return work.sandbox.run_python(
        work.code, work.tables, work.parameters, work.step.answers, work.stop
    )


KIND = StepKind(("python", "py", "python3"), execute, mend_python)
