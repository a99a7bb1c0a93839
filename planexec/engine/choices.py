"""What a plan leaves open: doubts about a file, and parameters that have no value yet."""

from collections.abc import Iterator, Mapping

from planexec.checks import columns_used
from planexec.plan.gates import Choice, Topic
from planexec.plan.model import Plan, Step, mentions
from planexec.plan.references import referenced_names
from planexec.store.rows import Source


def _only_in_report(plan: Plan, name: str) -> bool:
    in_steps = any(name in plan.parameters_of(step) for step in plan.steps)
    return not in_steps and name in referenced_names(plan.report)


def open_choices(
    plan: Plan, sources: Mapping[str, Source], step: Step, code: str
) -> Iterator[Choice]:
    """The questions that must be answered before `step` runs `code` (empty if not written yet)."""
    check_text = "\n".join(check.sql for check in step.checks)
    for name, parameter in plan.parameters.items():
        if parameter.value is None and (
            name in plan.parameters_of(step)
            or mentions(check_text, name)
            or (step.id == plan.order[0].id and _only_in_report(plan, name))
        ):
            yield Choice(
                id=name,
                text=parameter.description or f"Which {name}?",
                options=tuple(map(str, parameter.options)),
                topic=Topic(kind="parameter", name=name),
            )
    for name in step.needs:
        if name not in sources or not (profile := sources[name].profile).doubts:
            continue
        columns = [column.name for column in profile.columns]
        if code and step.kind != "chart":
            in_use = columns_used(step.kind, code, name, columns)
        else:
            in_use = {c for c in columns if mentions(code or step.instruction, c)}
        in_use |= {column for column in columns if mentions(check_text, column)}
        for doubt in profile.doubts:
            if doubt.column is None or doubt.column in in_use:
                yield Choice(
                    id=f"{name}.{doubt.column or doubt.setting}",
                    text=f"{profile.file}: {doubt.question}",
                    options=doubt.options,
                    labels=doubt.labels,
                    topic=Topic(kind="reading", name=name, doubt=doubt.id),
                )
