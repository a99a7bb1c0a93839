"""Telling total rows from data. A label alone is not enough: Total is also a company."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from planexec.inputs.cells import Cells, matches
from planexec.inputs.grid import as_text
from planexec.inputs.header import Shape
from planexec.inputs.kinds import kind_of
from planexec.inputs.numbers import Numbers, plain_numbers

_WORD = (
    r"(grand |sub-? ?)?totals?|totale|totaal|sum|summe|gesamt(summe)?"
    r"|[合总小共總] *[计計]|汇总|总和"
)
TOTAL = re.compile(rf"(?i)^({_WORD})($|[ :：,(（])|(^| )({_WORD}):?$|[合总小總][计計][:：]?$")
_BARE = re.compile(rf"(?i)({_WORD}) ?[:：]?")
_MEAN = re.compile(r"(?i)(average|mean|平均值?)[:：]?")

Amounts = NDArray[np.float64]


@dataclass
class Totals:
    certain: dict[int, str]
    """Rows, each with its evidence."""
    unmatched: int | None = None
    """A last row called Total that could be either."""
    kept: int | None = None
    """The first row that is labelled like a total, and is data."""


def find_totals(columns: dict[int, Cells], height: int, shape: Shape) -> Totals:
    """`columns` is keyed as in `shape`."""
    if height < 2:
        return Totals({})
    labels = _labels(columns, height, shape)
    words = [n for n in columns if shape.typed.get(n) != "number"]
    last = height - 1
    unlabelled = bool(words) and height > 2 and not any(_cell(columns[n], last) for n in words)
    if not labels and not unlabelled:
        return Totals({})
    numeric = [columns[n] for n in columns if shape.typed.get(n) == "number"]
    amounts = np.array([_amounts(cells) for cells in numeric]).reshape(-1, height)
    is_data = np.ones(height, bool)
    is_data[list(labels)] = False
    data_ends = int(np.flatnonzero(is_data).max(initial=0))

    def tally(start: int, stop: int) -> Amounts:
        """Each column's sum and count over the data among these rows."""
        part = amounts[:, start:stop]
        counted = np.isfinite(part) & is_data[start:stop]
        return np.array([part.sum(axis=1, where=counted), counted.sum(axis=1)]).T

    found, tallied = Totals({}), 0
    above = since_total = tally(0, 0)
    for row in sorted({*labels, *([last] if unlabelled else [])}):
        label = labels.get(row, "")
        bare = bool(_BARE.fullmatch(label))
        more, tallied = tally(tallied, row), row
        above, since_total = above + more, since_total + more
        stretches = [since_total, above] if row else [tally(1, height)]
        filled = np.flatnonzero(abs(amounts[:, row]) > 0).tolist()
        agree = [
            numeric[n].name
            for n in filled
            if any(_adds_up(part[n], amounts[n, row], label) for part in stretches)
        ]
        if agree and (bare or len(agree) >= len(filled) / 2):
            what = "average" if _MEAN.fullmatch(label) else "sum"
            found.certain[row] = f"a total: its “{agree[0]}” is the {what} of the rows it covers"
        elif bare and (row >= data_ends or found.certain) and _is_thin(columns, row, shape, label):
            found.certain[row] = "labelled as a total, although it is not the sum of the rows above"
        elif bare and row == last and any(amounts[n][row] >= np.nanmax(amounts[n]) for n in filled):
            found.unmatched = row
        elif label:
            is_data[row] = True
            found.kept = row if found.kept is None else found.kept
        if row in found.certain:
            since_total = np.zeros_like(above)
    return found


def _cell(cells: Cells, row: int) -> str:
    return as_text(cells.values[row if cells.codes is None else cells.codes[row].as_py()].as_py())


def _labels(columns: dict[int, Cells], height: int, shape: Shape) -> dict[int, str]:
    labels: dict[int, str] = {}
    for position, (index, cells) in enumerate(columns.items()):
        rows = list(range(max(height - 3, 0), height))
        # Searching every value of a long column costs too much, except where labels usually are.
        if cells.codes is not None or (position == 0 and index not in shape.typed):
            chosen = matches(cells.values, TOTAL.pattern)
            found = np.flatnonzero(cells.spread(chosen) if chosen.any() else chosen)
            # A word that fills a good part of a column is one of its categories.
            if len(found) <= height / 2:
                rows += list(map(int, found))
        for row in rows:
            text = _cell(cells, row)
            if len(text) < 60 and (
                TOTAL.search(text) or (row >= height - 3 and _MEAN.fullmatch(text))
            ):
                labels.setdefault(row, text)
    return labels


def _amounts(cells: Cells) -> Amounts:
    numbers = plain_numbers(cells.values) if cells.values.type == pa.string() else cells.values
    if numbers is None:
        written = Numbers(cells.values)
        numbers = written.read(written.proven() or "point")
    floats = pc.fill_null(numbers.cast(pa.float64(), safe=False), np.nan)
    return np.asarray(cells.spread(np.asarray(floats)))


def _adds_up(tally: Amounts, total: float, label: str) -> bool:
    added, count = tally.tolist()
    # One row makes a total only under a label that is not also the start of a name.
    if count < (2 if not label or re.match(r"(?i)(total|sum) \w", label) else 1):
        return False
    expected = added / count if _MEAN.fullmatch(label) else added
    # Parts that were rounded for display may miss their total by a little.
    slack = min(abs(total) * 0.002, count**0.5) if label else abs(total) * 1e-9
    return bool(abs(expected - total) <= slack)


def _is_thin(columns: dict[int, Cells], row: int, shape: Shape, label: str) -> bool:
    """A total has no date, code or name of its own, so it leaves usually full columns empty."""
    for index, cells in columns.items():
        text = _cell(cells, row)
        if index in shape.typed and text == label:
            return True
        is_blank = shape.typed.get(index) != "number" and kind_of(text) in ("empty", "missing")
        if is_blank and cells.filled - bool(text) > 0.9 * (len(cells.raw) - 1):
            return True
    return False
