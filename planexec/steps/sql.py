"""One query over the step's needs."""

from planexec.plan.model import with_dates
from planexec.sandbox import Outcome
from planexec.steps.work import StepKind, Work


def execute(work: Work) -> Outcome:
    return work.sandbox.run_sql(work.code, work.tables, with_dates(work.parameters), work.stop)


KIND = StepKind(("sql", "duckdb"), execute)
