"""A chart of one table. Its code is the spec, and its result the columns that are drawn."""

import pyarrow as pa
import pyarrow.parquet as pq

from planexec.errors import Refused
from planexec.plan.chart import MAX_CHART_ROWS, chart_problem, parse_chart
from planexec.sandbox import CodeError, Outcome
from planexec.steps.work import StepKind, Work


def execute(work: Work) -> Outcome:
    try:
        spec = parse_chart(work.code)
    except Refused as error:
        raise CodeError.plain("error", str(error)) from None
    (path,) = work.tables.values()
    with pq.ParquetFile(path) as file:
        first = next(file.iter_batches(MAX_CHART_ROWS + 1), None)
        table = pa.Table.from_batches([first] if first else [], file.schema_arrow)
    if problem := chart_problem(spec, table.to_pylist()):
        raise CodeError.plain("error", problem)
    return Outcome(table.select(list(dict.fromkeys(spec.columns))), "", {})


KIND = StepKind(("yaml", "yml", "json"), execute)
