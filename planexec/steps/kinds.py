"""The kinds of step."""

from planexec.plan.model import Kind
from planexec.steps import chart, python, sql, think
from planexec.steps.work import StepKind

KINDS: dict[Kind, StepKind] = {
    "sql": sql.KIND,
    "python": python.KIND,
    "chart": chart.KIND,
    "think": think.KIND,
}
