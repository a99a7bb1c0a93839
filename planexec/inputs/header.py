"""Where a run of rows has its header, and what the columns are called."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from planexec.inputs.grid import Rows
from planexec.inputs.kinds import YEAR, Kind, kind_of

_UNIT = re.compile(
    r"[(\[（].*[)\]）]|[-=:+_ ]+|[^\w\s]{1,2}|[a-zµ°/²³]{1,4}|[A-Z]{3}|[万亿]?[元个件人吨]", re.A
)
_LABELLED = re.compile(r"[:：]$|^#\s+\w+:|^sep=")


@dataclass(frozen=True)
class Shape:
    """What the rows of a table usually look like."""

    fill: int
    """How many cells a row usually fills."""
    typed: dict[int, Kind]
    """The columns of numbers or dates."""
    used: frozenset[int]
    years: frozenset[int]
    """The columns of numbers that hold years."""

    @classmethod
    def of(cls, rows: Rows) -> "Shape":
        fills = Counter(fill for fill in map(count_filled, rows) if fill > 1) or Counter([1])
        usual = max(fills, key=lambda fill: (fills[fill] * fill, fill))
        full = [row for row in rows if count_filled(row) > usual / 2]
        typed: dict[int, Kind] = {}
        years = set()
        for index, cells in enumerate(zip(*full[len(full) // 2 :][:40], strict=True)):
            kinds = Counter(map(kind_of, cells))
            kind: Kind = "date" if kinds["date"] > kinds["number"] else "number"
            if kinds[kind] and kinds[kind] >= kinds["text"]:
                typed[index] = kind
                if sum(bool(YEAR.fullmatch(cell)) for cell in cells) > kinds[kind] / 2:
                    years.add(index)
        used = frozenset(n for row in full for n, cell in enumerate(row) if cell)
        return cls(usual, typed, used, frozenset(years))

    def fits(self, row: list[str]) -> int:
        """How many cells hold the number or date that their column expects."""
        return sum(kind_of(row[n]) == kind for n, kind in self.typed.items())

    def clashes(self, row: list[str]) -> int:
        return sum(
            kind_of(row[n]) not in (kind, "empty", "missing") for n, kind in self.typed.items()
        )

    def is_names(self, row: list[str]) -> bool:
        """Whether the row has words, or years, where the table has other values."""
        values = {n: row[n] for n, kind in self.typed.items() if kind_of(row[n]) == kind}
        if not values:
            return self.clashes(row) > 0
        if all(map(YEAR.fullmatch, values.values())) and not self.years.issuperset(values):
            return len(values) > 1 or len(self.typed) == 1 or self.clashes(row) > 0
        return False

    def may_be_names(self, row: list[str], below: Rows) -> bool:
        """A weaker sign, for a table with no other header: names such as 1, 2, 3."""
        if self.clashes(row) >= max(self.fits(row), 1):
            return True
        return self._counts(row) and bool(below) and not any(map(self._counts, below[:5]))

    def _counts(self, row: list[str]) -> bool:
        numbers = [int(row[n]) for n in self.typed if row[n].isdecimal() and len(row[n]) < 9]
        steps = {b - a for a, b in pairwise(numbers)}
        is_labelled = kind_of(row[min(self.used)]) != "number" or numbers[:2] == [0, 1]
        return (
            is_labelled
            and len(numbers) == self.fits(row) > 2
            and len(steps) == 1
            and min(steps) > 0
        )


@dataclass(frozen=True)
class Head:
    """Positions within the rows that were looked at."""

    names: range
    """The header rows; empty if there are none."""
    first: int
    """The first row of data."""


def count_filled(row: list[str]) -> int:
    return len(row) - row.count("")


def is_labelled(row: list[str]) -> bool:
    """Whether the row reads like “Account: 123”."""
    return bool(_LABELLED.search(next((cell for cell in row if cell), "")))


def find_head(rows: Rows, shape: Shape) -> Head:
    main = _typed_header(rows, shape) if shape.typed else _text_header(rows, shape)
    if main is None:
        least = min(2, shape.fill)
        data = (
            n
            for n, row in enumerate(rows)
            if count_filled(row) >= least
            and (shape.fits(row) or not shape.typed)
            and not is_labelled(row)
        )
        first = next(data, 0)
        return Head(range(first, first), first)
    top = bottom = main
    while (
        bottom + 2 < len(rows)
        and bottom - top < 2
        and _completes(rows[top : bottom + 1], rows[bottom + 1], shape)
    ):
        bottom += 1
    while top and bottom - top < 3 and _groups(rows[top - 1], rows[top : bottom + 1], shape):
        top -= 1
    first = bottom + 1
    if first + 1 < len(rows) and _is_units(rows[first], shape):
        first += 1
    return Head(range(top, bottom + 1), first)


def _typed_header(rows: Rows, shape: Shape) -> int | None:
    """The fullest row of names above the first full row of data."""
    named: list[int] = []
    for index, row in enumerate(rows):
        fill, fits = count_filled(row), shape.fits(row)
        if fits and named and _is_complete(rows[named[-1]], shape):
            break
        is_wide = fill >= max(shape.fill / 2, min(shape.fill, 2)) or not row[min(shape.used)]
        if shape.is_names(row) or (
            not named and fill >= shape.fill and shape.may_be_names(row, rows[index + 1 :])
        ):
            named += [index] if is_wide else []
        elif fill >= shape.fill and fits and not is_labelled(row):
            break
    if shape.fill == 1:
        return named[-1] if named else None

    def merit(index: int) -> tuple[bool, int, bool, int]:
        row = rows[index]
        plain = all(kind_of(cell) in ("text", "empty") for cell in row)
        return not is_labelled(row), count_filled(row), plain, -index

    return max(named, key=merit, default=None)


def _is_complete(row: list[str], shape: Shape) -> bool:
    """Whether the row names every column of values, so that the next row of values is data."""
    is_full = count_filled(row) >= shape.fill - (not row[min(shape.used)])
    return is_full and not is_labelled(row) and _lacks_names([row], shape).isdisjoint(shape.typed)


def _text_header(rows: Rows, shape: Shape) -> int | None:
    """With only words to go by, the first full row, unless its words come again below it."""
    least = max(min(2, shape.fill), shape.fill * 0.6)
    full = [n for n, row in enumerate(rows) if count_filled(row) >= least]
    index = next((n for n in full if not is_labelled(rows[n])), full[0] if full else 0)
    below = [row for row in rows[index + 1 :] if row != rows[index]]
    again = sum(
        bool(cell) and any(row[n] == cell for row in below) for n, cell in enumerate(rows[index])
    )
    return None if again >= max(shape.fill / 3, 1) and shape.fill > 1 else index


def _lacks_names(header: Rows, shape: Shape) -> set[int]:
    """The columns that these header rows leave without a name of their own."""
    names = join_names(header)
    counts = Counter(names)
    return {n for n in shape.used if not names[n] or counts[names[n]] > 1}


def _completes(header: Rows, row: list[str], shape: Shape) -> bool:
    lacking = _lacks_names(header, shape)
    return shape.is_names(row) and any(row[n] and n in shape.typed for n in lacking)


def _groups(row: list[str], header: Rows, shape: Shape) -> bool:
    """Whether a row above the header is needed to tell columns apart. A lone title is not."""
    if is_labelled(row) or (not any(row[min(shape.used) + 1 :]) and count_filled(row) < 2):
        return False
    if len(header) == 1 and "" != row[min(shape.used)] == header[0][min(shape.used)]:
        return row != header[0]  # A name merged down over both rows.
    return len(_lacks_names([row, *header], shape)) < len(_lacks_names(header, shape))


def _is_units(row: list[str], shape: Shape) -> bool:
    """Whether the row under the header holds units, a rule, or the names in another language."""
    cells = [cell for cell in row if cell]
    if shape.fits(row) or not cells:
        return False
    if all(re.fullmatch(r"[-=:+ ]+", cell) for cell in cells):
        return True
    if not shape.clashes(row):
        return False
    words = [row[n] for n in shape.typed if kind_of(row[n]) == "text"]
    return all(map(_UNIT.fullmatch, cells)) or len(set(words)) == len(shape.typed) > 1


def join_names(header: Rows) -> list[str]:
    """One name a column. A group's name reaches right, over the columns named below it."""
    parts: Rows = [[] for _ in header[0]]
    starts: set[int] = set()
    for level, row in enumerate(header):
        group = ""
        for index, cell in enumerate(row):
            below = any(lower[index] and lower[index] != cell for lower in header[level + 1 :])
            name = cell or (group if below and index not in starts else "")
            group = name if below else ""
            if name and name not in parts[index][-1:]:
                parts[index].append(name)
        starts |= {index for index, cell in enumerate(row) if cell}
    return [tidy_name(" ".join(part)) for part in parts]


def tidy_name(name: str) -> str:
    return unicodedata.normalize("NFC", " ".join(re.sub(r"[\x00-\x1f\ufeff]", " ", name).split()))
