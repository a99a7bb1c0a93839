"""What a recipe expects of an input: the columns that it depends on, and how to read it."""

import re
from collections.abc import Iterator, Mapping

from planexec.checks import columns_used
from planexec.engine.progress import Progress
from planexec.plan.model import Input, Plan, mentions
from planexec.plan.reading import Reading
from planexec.plan.recipe import Expected
from planexec.runs.recipe_inputs import spans_of

WHOLE_ROWS = re.compile(r"(?i)distinct|duplicate|dropna|union|except|intersect|\ball\b|iloc|dtype")


def afresh(given: Input) -> Input:
    """Without the row numbers and answers that were about one file."""
    old = given.reading
    gone = dict.fromkeys(("last_row", "repeats", "long_rows", "unmatched_total", "effective"))
    header = {"header_row": 0 if old.header_row == 0 else None}
    return given.replace(reading=old.model_copy(update=gone | header))


def expected_of(
    progress: Progress, plan: Plan, name: str, columns: Mapping[str, list[str]], shown: list[str]
) -> Expected:
    source, given = progress.sources[name], progress.plan.inputs[name]
    files = [sha256 for _, sha256 in source.files]
    reading = Reading() if afresh(given) == given else given.reading
    if source.profile.document:
        return Expected(files=files, reading=reading)
    used = set(_depended_on(plan, name, columns, shown, {}))
    return Expected(
        files=files,
        columns={c.name: c.type for c in source.profile.columns if c.name in used},
        spans={column: span for column, span in spans_of(source.profile).items() if column in used},
        reading=reading,
    )


def _depended_on(
    plan: Plan,
    table: str,
    columns: Mapping[str, list[str]],
    shown: list[str],
    known: dict[str, set[str]],
) -> Iterator[str]:
    """A column that steps only hand on, and that nothing names or shows, is not depended on."""
    own = columns[table]
    if table in shown:
        yield from own
    for step in plan.steps:
        checks = [check.sql for check in step.checks]
        if step.id == table or table in step.needs:
            yield from (c for c in own if any(mentions(sql, c) for sql in checks))
        if table not in step.needs or step.kind == "think":
            continue
        if step.id not in columns:
            yield from (c for c in own if mentions(step.code + step.instruction, c))
            continue
        if step.id not in known:
            known[step.id] = set(_depended_on(plan, step.id, columns, shown, known))
        idle = set() if WHOLE_ROWS.search(step.code) else set(columns[step.id]) - known[step.id]
        for column in columns_used(step.kind, step.code, table, own):
            if column not in idle or mentions(step.code, column):
                yield column
