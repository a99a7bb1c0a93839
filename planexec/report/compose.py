"""Having a model write a report's text, with references in place of figures."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence

import pyarrow.parquet as pq

from planexec.llm.prompt import Model, prompt
from planexec.report.results import Source

MAX_TOKENS = 2000
CELL_EXAMPLES = 6


def compose(
    model: Model,
    sources: Mapping[str, Source],
    context: Mapping[str, object],
    on_text: Callable[[str], None],
    draft: str = "",
    problems: Sequence[str] = (),
) -> str:
    examples = list(_examples(sources, strict=bool(context["strict"])))
    messages = prompt("report", **context, examples=examples, draft=draft, problems=problems)
    return model.text("writer", messages, MAX_TOKENS, on_text=on_text).strip()


def _examples(sources: Mapping[str, Source], strict: bool) -> Iterator[tuple[str, str]]:
    """References that work in this very report: a model copies those better than it reads rules."""
    cells, rows = [], []
    for name, source in reversed(list(sources.items())):
        if source.kind in ("chart", "think"):
            continue
        with pq.ParquetFile(source.path) as file:
            first, several = next(file.iter_batches(1), None), file.metadata.num_rows > 1
        if first is None:
            continue
        row = first.to_pylist()[0]
        label, last = first.column_names[0], first.column_names[-1]
        if not several:
            cells += [f"{name}.{_name(column)}" for column in row]
        elif not strict and label != last and row[label] is not None:
            value = json.dumps(row[label], ensure_ascii=False, default=str)
            rows.append(f"{name}[{_name(label)}={value}].{_name(last)}")
    for cell in cells[:CELL_EXAMPLES]:
        yield f"{{{{ {cell} }}}}", "is that value of a one-row table."
    for cell in rows[:1]:
        yield f"{{{{ {cell} }}}}", "is a value from the row that matches."
    if sources:
        yield (
            f"{{{{ {list(sources)[-1]} }}}}",
            "on a line of its own places a whole table or chart.",
        )
    if cells or rows:
        yield ":,.2f or :.1%", "before the closing braces formats a number."


def _name(column: str) -> str:
    return column if column.isidentifier() else json.dumps(column, ensure_ascii=False)
