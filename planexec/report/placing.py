"""What a reference stands for: a value, a table, a chart, a model's prose or facts."""

from collections.abc import Mapping
from dataclasses import dataclass

from planexec.errors import Refused
from planexec.plan.chart import MAX_CHART_ROWS, chart_problem, parse_chart, plain_value
from planexec.plan.document import Block, Figure
from planexec.plan.references import Reference, quote_name
from planexec.report.draft import clean
from planexec.report.facts import MAX_FACTS, Place
from planexec.report.results import PLACED_ROWS, Result, Row, listing
from planexec.report.values import exact, show, show_column

PLACED_COLUMNS = 40


@dataclass(frozen=True)
class Value:
    """One cell or parameter, as it will read."""

    figure: Figure
    raw: object


@dataclass(frozen=True)
class Table:
    """A table or chart whose cells are still to be entered as figures."""

    block: Block
    header: list[str]
    rows: list[list[Value]]


@dataclass(frozen=True)
class Prose:
    step: str
    title: str
    text: str


@dataclass(frozen=True)
class Cited:
    """A fact's citation, after its `fact` or `quote` if that column is named."""

    place: Place
    column: str | None


@dataclass(frozen=True)
class FactList:
    result: Result
    rows: list[int]
    count: int


Placed = Value | Table | Prose | Cited | FactList


def resolve(
    reference: Reference, results: Mapping[str, Result], parameters: Mapping[str, object]
) -> Placed:
    """Refuses with what is available. Messages name steps and columns, never values."""
    result = results.get(reference.name)
    if result is None:
        return _parameter(reference, results, parameters)
    column = None if reference.column is None else result.column(reference.column)
    if reference.fact and not result.holds_facts:
        raise Refused(f"Only a lookup or a search has facts to cite. {_how_to_pick(result)}")
    if result.source.kind == "think":
        texts = [str(value or "") for row in result.first for value in row.values()]
        return Prose(result.step, result.title, clean("\n\n".join(texts)))
    rows, count = dict(enumerate(result.first)), result.count
    if reference.conditions:
        rows, count = result.find(reference.conditions, PLACED_ROWS)
        if not count:
            raise Refused(f"No row of {result.step} meets that condition. {_how_to_pick(result)}")
    if reference.fact:
        if reference.fact > min(count, MAX_FACTS):
            raise Refused(f"{result.step} found no such fact.")
        rows, count = result.rows([reference.fact - 1]), 1
    if result.holds_facts:
        rows = {position: row for position, row in rows.items() if position < MAX_FACTS}
        if column is None and not reference.fact:
            return FactList(result, list(rows), count)
        if count == len(rows) == 1 and column in (None, "fact", "quote"):
            return Cited((result.step, min(rows)), column)
        if count != len(rows) or count > 1:
            raise Refused(f"Name one fact, as in {quote_name(result.step)}[1].{column}.")
    if column is None:
        if result.source.kind == "chart" and not reference.conditions:
            return _chart(result)
        if count != 1 or len(result.types) != 1:
            if reference.format:
                raise Refused(f"A format needs one cell. Columns: {listing(list(result.types))}.")
            return _table(result, rows, count, list(result.types))
        (column,) = result.types
    if count == 0:
        raise Refused(f"{result.step} has no rows.")
    if count > 1:
        raise Refused(f"It fits several rows of {result.step}. {_how_to_pick(result)}")
    ((position, row),) = rows.items()
    return _value(result, position, row, column, show(row[column], column, reference.format))


def cell_figure(result: Result, position: int, row: Row, column: str, text: str) -> Figure:
    return Figure(
        text=clean(text),
        source="reference",
        step=result.step,
        row=position,
        column=column,
        label=clean(result.describe(row, column)),
        value=clean(exact(row[column])),
    )


def parameter_figure(name: str, value: object, text: str) -> Figure:
    return Figure(
        text=clean(text),
        source="parameter",
        column=name,
        label=f"Parameter {name}",
        value=clean(exact(value)),
    )


def _value(result: Result, position: int, row: Row, column: str, text: str) -> Value:
    return Value(cell_figure(result, position, row, column, text), row[column])


def _parameter(
    reference: Reference, results: Mapping[str, Result], parameters: Mapping[str, object]
) -> Value:
    name = reference.name
    if name not in parameters:
        names = listing([*results, *parameters])
        raise Refused(f"There is no result or parameter named {name}. Available: {names}.")
    if reference.column or reference.conditions or reference.fact:
        raise Refused(f"{name} is a parameter, so it has no rows or columns.")
    value = parameters[name]
    return Value(parameter_figure(name, value, show(value, name, reference.format)), value)


def _how_to_pick(result: Result) -> str:
    names = result.labels or list(result.types)
    example = ", ".join(f'{quote_name(name)}="…"' for name in names[:3])
    return f"Pick one row by its values, as in {quote_name(result.step)}[{example}]."


def _table(result: Result, rows: Mapping[int, Row], count: int, columns: list[str]) -> Table:
    notes = ["No rows."] if not count else []
    if count > len(rows):
        notes.append(f"The first {len(rows)} of {count:,} rows.")
    if len(columns) > PLACED_COLUMNS:
        notes.append(f"The first {PLACED_COLUMNS} of {len(columns):,} columns.")
        columns = columns[:PLACED_COLUMNS]
    texts = {name: show_column([row[name] for row in rows.values()], name) for name in columns}
    block = Block(
        kind="table",
        step=result.step,
        title=clean(result.title),
        note=" ".join(notes),
        numeric=[name in result.numeric and name not in result.labels for name in columns],
    )
    values = [
        [_value(result, position, row, name, texts[name][at]) for name in columns]
        for at, (position, row) in enumerate(rows.items())
    ]
    return Table(block, [show(clean(name)) for name in columns], values)


def _chart(result: Result) -> Table:
    spec = parse_chart(result.source.code)
    rows = result.head(MAX_CHART_ROWS + 1)
    if problem := chart_problem(spec, rows):
        raise Refused(problem)
    table = _table(result, dict(enumerate(result.first)), result.count, spec.columns)
    table.block.kind = "chart"
    table.block.title = show(clean(spec.title or result.title))
    table.block.spec = result.source.code
    table.block.data = [{name: plain_value(row[name]) for name in spec.columns} for row in rows]
    return table
