"""Stored results as a report reads them."""

from collections.abc import Mapping
from pathlib import PurePath

from planexec.plan.model import Plan
from planexec.report.results import Source
from planexec.store import Store
from planexec.store.rows import Result


def report_sources(store: Store, plan: Plan, results: Mapping[str, Result]) -> dict[str, Source]:
    prose = {
        name: store.artifacts.rows(result.content, 1)["text"][0].as_py()
        for name, result in results.items()
        if plan.by_id[name].kind == "think"
    }
    return {
        name: Source(
            kind=plan.by_id[name].kind,
            path=store.artifacts.table(result.content),
            title=plan.by_id[name].label,
            code=result.code if plan.by_id[name].kind == "chart" else result.trace.get("query", ""),
            searched=_searched(plan, name),
            prose=tuple(prose[up] for up in plan.upstream(name) if up in prose) if prose else (),
        )
        for name, result in results.items()
    }


def _searched(plan: Plan, name: str) -> tuple[str, ...]:
    step = plan.by_id[name]
    needs = step.needs if step.kind == "lookup" else ()
    return tuple(PurePath(plan.inputs[need].file).name for need in needs if need in plan.inputs)
