"""Having a model write a report's text, with references in place of figures."""

import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence

from planexec.llm.prompt import Model, prompt
from planexec.plan.model import EVIDENCE
from planexec.report.results import Source
from planexec.store.slices import read_rows

MAX_TOKENS = 2000
CELL_EXAMPLES = 16
VALUES = "Values"
BLANK = "???"
REFERENCE = re.compile(r"\{\{.*?\}\}")


def compose(
    model: Model,
    sources: Mapping[str, Source],
    context: Mapping[str, object],
    on_text: Callable[[str], None],
    draft: str = "",
    problems: Sequence[str] = (),
) -> str:
    examples = list(_examples(sources, strict=bool(context["strict"])))
    messages = prompt("report", **context, examples=examples)
    if problems:
        # Shown its own wrong figure, a small model writes it again.
        figures = [problem for problem in problems if problem in draft]
        again = prompt(
            "rewrite",
            blank=BLANK,
            blanked=figures,
            problems=[problem for problem in problems if problem not in figures],
            values=[
                r for text, what in examples if what == VALUES for r in REFERENCE.findall(text)
            ],
        )
        messages += [
            {"role": "assistant", "content": _blanked(draft, figures, bool(context.get("facts")))},
            again[-1],
        ]
    text = model.text("writer", messages, MAX_TOKENS, on_text=on_text).strip()
    if problems and BLANK not in draft:
        # A point that the writer could not fill in is left out. The results follow as they are.
        text = "".join(line for line in text.splitlines(True) if BLANK not in line).strip()
    return text


def _blanked(draft: str, figures: Sequence[str], cites: bool) -> str:
    kept = REFERENCE.pattern + r"|\[[\d, ]+\]" * cites
    for figure in sorted(figures, key=len, reverse=True):
        alone = rf"(?<![\d.,]){re.escape(figure)}(?![.,]?\d)"
        draft = re.sub(rf"({kept})|{alone}", lambda found: found[1] or BLANK, draft)
    return draft


def _examples(sources: Mapping[str, Source], strict: bool) -> Iterator[tuple[str, str]]:
    """References that work in this very report: a model copies those better than it reads rules."""
    cells, rows, tables, numbers = [], [], [], []
    for name, source in reversed(list(sources.items())):
        if source.kind in ("chart", "think", *EVIDENCE):
            continue
        if not (first := read_rows(source.path, 2).to_pylist()):
            continue
        row = first[0]
        label, *others = row
        if len(first) == 1:
            cells += [f"{name}.{_name(column)}" for column in row]
            numbers += [f"{name}.{_name(c)}" for c in row if not strict and _is_long(row[c])]
            continue
        tables.append(name)
        if not strict and others and row[label] is not None:
            value = json.dumps(row[label], ensure_ascii=False, default=str)
            rows.append(f"{name}[{_name(label)}={value}].{_name(others[0])}")
    wholes = [name for name, source in sources.items() if source.kind in ("chart", "think")]
    for names, meaning in (
        (cells[:CELL_EXAMPLES], VALUES),
        (rows[:1], "A value from one row"),
        ([*wholes, *tables[:1]], "A whole table, chart or text, on a line of its own"),
        ([f"{number}:,.2f" for number in numbers[:1]], "With a format"),
    ):
        if names:
            yield " ".join(f"{{{{ {name} }}}}" for name in names), meaning


def _is_long(value: object) -> bool:
    """Only such a value is shown with a format: a model would copy it onto a rounded one too."""
    return isinstance(value, float) and abs(value) >= 1 and round(value, 6) != value


def _name(column: str) -> str:
    return column if column.isidentifier() else json.dumps(column, ensure_ascii=False)
