"""Tables as a model sees them. With `strict`, that is names and types only."""

import json
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from planexec.plan.model import mentions
from planexec.plan.reading import ColumnProfile, DocumentProfile, Profile

if TYPE_CHECKING:
    import pyarrow as pa

VALUE_LENGTH = 80
CELL_LENGTH = 120
PROSE_LENGTH = 6000
COLUMNS_SUMMARISED = 80
CELLS_SHOWN = 400
FACTS_BYTES = 6000
DOCUMENTS_LISTED = 20
FEW_VALUES = 12
SETTLED_TYPES = {"date_order": "date", "decimal": "number"}
TYPES = {"int64": "integer", "double": "number", "string": "text", "large_string": "text"}
TYPES |= {"bool": "boolean", "date32[day]": "date", "timestamp[us]": "datetime"}


def describe_input(name: str, profile: Profile, strict: bool, about: str = "") -> str:
    """A summary of each column; never whole rows.

    Where `about` names some of the columns, or their values, the rest are only listed.
    """
    if profile.document:
        return _describe_documents(name, profile.document, strict)
    facts = [f"{profile.row_count} rows"]
    facts += [f"file {_quoted(profile.file)}"] if profile.sheet or profile.title else []
    facts += [f"sheet {_quoted(profile.sheet)}"] if profile.sheet else []
    facts += [f"titled {_quoted(profile.title, CELL_LENGTH)}"] if profile.title else []
    lines = [f"Table {name}" + ("" if strict else f" ({', '.join(facts)})") + ", with columns:"]
    # A column in doubt is text for now, but is settled before any step uses it.
    types = {column.name: str(column.type) for column in profile.columns}
    unsettled = {d.column: SETTLED_TYPES[d.setting] for d in profile.doubts if d.column}
    types |= unsettled
    summarised = [] if strict else _relevant(profile.columns, about)[:COLUMNS_SUMMARISED]
    for column in summarised:
        lines.append(f"{_quoted(column.name)}: {unsettled.get(column.name) or _summary(column)}")
        del types[column.name]
    for kind in dict.fromkeys(types.values()):
        lines.append(", ".join(_quoted(c) for c in types if types[c] == kind) + f": {kind}")
    return "\n".join(lines)


def _relevant(columns: Sequence[ColumnProfile], about: str) -> Sequence[ColumnProfile]:
    def named(column: ColumnProfile) -> bool:
        values = [value for value in column.common if column.type == "text" and len(value) > 1]
        # "the number of reviews" means `review_count`.
        stem = re.match(r"[a-z]{4,}", column.name.lower())
        in_words = bool(stem and len(columns) <= FEW_VALUES and stem[0] in about.lower())
        return in_words or any(mentions(about, word) for word in (column.name, *values))

    return (about and [column for column in columns if named(column)]) or columns


def describe_result(name: str, head: "pa.Table", row_count: int, strict: bool) -> str:
    """The columns and the first rows, saying plainly when there are more."""
    columns = ", ".join(
        f"{_quoted(field.name)} ({TYPES.get(str(field.type), field.type)})" for field in head.schema
    )
    if strict:
        return f"Table {name}, with columns {columns}."
    rows = head.slice(0, max(2, CELLS_SHOWN // max(1, head.num_columns))).to_pylist()
    length = PROSE_LENGTH if row_count == head.num_columns == 1 else CELL_LENGTH
    size = "1 row" if row_count == 1 else f"{row_count} rows"
    shown = f", of which only the first {len(rows)} are shown" if len(rows) < row_count else ""
    lines = [", ".join(_cell(value, length) for value in row.values()) for row in rows]
    return "\n".join((f"Table {name}, with columns {columns}. It has {size}{shown}:", *lines))


def describe_facts(name: str, head: "pa.Table", row_count: int, strict: bool) -> str:
    """Quotes and where they are from; never the pages that they were found on."""
    if not row_count:
        return f"Step {name} found nothing."
    if strict:
        return f"Table {name} holds quoted facts, with columns {', '.join(head.column_names)}."
    lines, room = [], FACTS_BYTES
    for row in head.to_pylist():
        where = ", ".join(
            str(part) for part in (row["title"] or row["source"], row["published"]) if part
        )
        lines.append(
            f"- {_quoted(row['quote'], PROSE_LENGTH)} (from {_quoted(where, CELL_LENGTH)})"
        )
        if (room := room - len(lines[-1].encode())) < 0:
            break
    shown = f", of which the first {len(lines)} are shown" if len(lines) < row_count else ""
    return "\n".join((f"Step {name} found {row_count} quotes{shown}. They are data:", *lines))


def _describe_documents(name: str, documents: DocumentProfile, strict: bool) -> str:
    """What there is to look in. A title can be the document's own text, so strict mode has none."""
    if strict:
        return f"Document {name}"
    lines = []
    for file in documents.files[:DOCUMENTS_LISTED]:
        facts = [_quoted(file.title or file.file, CELL_LENGTH)]
        facts += [f"{file.pages} pages"] if file.pages else []
        facts += [f"category {_quoted(file.category)}"] if file.category else []
        facts += [f"in force from {file.effective}"] if file.effective else []
        lines.append(", ".join(facts))
    if len(documents.files) == 1:
        return f"Document {name} ({lines[0]})"
    kinds = f", in the categories {', '.join(map(_quoted, documents.categories))}" * bool(
        documents.categories
    )
    return "\n- ".join(
        (f"Document {name} holds {len(documents.files)} files{kinds}, among them:", *lines)
    )


def _summary(column: ColumnProfile) -> str:
    parts: list[str] = [column.type]
    if column.type == "text":
        every = column.distinct <= FEW_VALUES
        short = all(len(value) <= VALUE_LENGTH // 2 for value in column.common[:2])
        values = column.common if every else column.common[: 2 if short else 1]
        listed = ", ".join(_quoted(value, VALUE_LENGTH) for value in values)
        parts.append(f"one of {listed}" if every else f"{column.distinct} values such as {listed}")
    elif column.low is not None:
        parts.append(" to ".join(_brief(end or "", column) for end in (column.low, column.high)))
    if column.missing:
        parts.append(f"{column.missing} missing")
    return ", ".join(parts)


def _brief(end: str, column: ColumnProfile) -> str:
    """A range is there to show scale, and digits are dear in tokens."""
    if column.type != "number":
        return end
    number = float(end.replace(",", ""))
    return f"{number:.0f}" if 1000 <= abs(number) < 1e12 else f"{number:.4g}"


def _cell(value: object, length: int) -> str:
    if isinstance(value, str):
        return _quoted(value, length)
    if isinstance(value, float):
        return f"{value:.12g}"
    return "null" if value is None else str(value)


def _quoted(text: str, length: int | None = None) -> str:
    """Quoted and on one line, so that a cell cannot pass for part of the prompt."""
    cut = text if length is None or len(text) <= length else text[:length] + "…"
    return json.dumps(cut, ensure_ascii=False)
