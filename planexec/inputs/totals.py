"""Telling total rows from data. A label alone is not enough: Total is also a company."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from planexec.inputs.cells import Cells, matches, present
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
    amounts = [_amounts(cells) for cells in numeric]
    is_data = np.ones(height, bool)
    is_data[list(labels)] = False
    found, since = Totals({}), 0
    for row in sorted({*labels, *([last] if unlabelled else [])}):
        label = labels.get(row, "")
        bare = bool(_BARE.fullmatch(label))
        stretches = [slice(since, row), slice(0, row)] if row else [slice(1, height)]
        filled = [n for n, column in enumerate(amounts) if np.nan_to_num(column[row])]
        agree = [
            numeric[n].name
            for n in filled
            if any(
                _adds_up(amounts[n][part][is_data[part]], amounts[n][row], label)
                for part in stretches
            )
        ]
        # A total has no date, code or name of its own, so it leaves usually full columns empty.
        is_thin = bare and _is_thin(columns, row, shape, label)
        if agree and (bare or len(agree) >= len(filled) / 2):
            what = "average" if _MEAN.fullmatch(label) else "sum"
            found.certain[row] = f"a total: its “{agree[0]}” is the {what} of the rows it covers"
        elif is_thin and (row == last or not is_data[row + 1 :].any() or found.certain):
            found.certain[row] = "labelled as a total, although it is not the sum of the rows above"
        elif bare and row == last and any(amounts[n][row] >= np.nanmax(amounts[n]) for n in filled):
            found.unmatched = row
        elif label:
            is_data[row] = True
            found.kept = row if found.kept is None else found.kept
        since = row + 1 if row in found.certain else since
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
            if len(found) <= min(height / 2, 5_000):
                rows += list(map(int, found))
        for row in rows:
            text = _cell(cells, row)
            if len(text) < 60 and (
                TOTAL.search(text) or (row >= height - 3 and _MEAN.fullmatch(text))
            ):
                labels.setdefault(row, text)
    return labels


def _amounts(cells: Cells) -> NDArray[np.float64]:
    numbers = plain_numbers(cells.values) if cells.values.type == pa.string() else cells.values
    if numbers is None:
        written = Numbers(cells.values)
        numbers = written.read(written.proven() or "point")
    floats = pc.fill_null(numbers.cast(pa.float64(), safe=False), np.nan)
    return np.asarray(cells.spread(np.asarray(floats)))


def _adds_up(parts: NDArray[np.float64], total: float, label: str) -> bool:
    parts = parts[np.isfinite(parts)]
    # One row makes a total only under a label that is not also the start of a name.
    if len(parts) < (2 if not label or re.match(r"(?i)(total|sum) \w", label) else 1):
        return False
    expected = parts.mean() if _MEAN.fullmatch(label) else parts.sum()
    # Parts that were rounded for display may miss their total by a little.
    slack = min(abs(total) * 0.002, np.sqrt(len(parts))) if label else abs(total) * 1e-9
    return bool(abs(expected - total) <= slack)


def _is_thin(columns: dict[int, Cells], row: int, shape: Shape, label: str) -> bool:
    for index, cells in columns.items():
        text = _cell(cells, row)
        if index in shape.typed and text == label:
            return True
        is_word = shape.typed.get(index) != "number"
        if is_word and kind_of(text) in ("empty", "missing"):
            filled = cells.spread(present(cells.values))
            if np.delete(filled, row).mean() > 0.9:
                return True
    return False
