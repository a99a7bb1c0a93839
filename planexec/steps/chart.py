"""A chart of one table. Its code is the spec, and its result the columns that are drawn."""

from planexec.errors import Refused
from planexec.plan.chart import MAX_CHART_ROWS, chart_problem, parse_chart
from planexec.sandbox import CodeError, Outcome
from planexec.steps.work import StepKind, Work
from planexec.store.slices import read_rows


def execute(work: Work) -> Outcome:
    try:
        spec = parse_chart(work.code)
    except Refused as error:
        raise CodeError.plain("error", str(error)) from None
    (path,) = work.tables.values()
    table = read_rows(path, MAX_CHART_ROWS + 1)
    if problem := chart_problem(spec, table.to_pylist()):
        raise CodeError.plain("error", problem)
    return Outcome(table.select(list(dict.fromkeys(spec.columns))), "", {})


KIND = StepKind(("yaml", "yml", "json"), execute)
