"""The kinds of step."""

from planexec.plan.model import Kind
from planexec.steps import chart, lookup, python, search, sql, think, tool
from planexec.steps.work import StepKind

KINDS: dict[Kind, StepKind] = {
    "sql": sql.KIND,
    "python": python.KIND,
    "chart": chart.KIND,
    "think": think.KIND,
    "lookup": lookup.KIND,
    "search": search.KIND,
    "tool": tool.KIND,
}
