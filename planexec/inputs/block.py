"""One table as it is being read, with its notes, its doubts and the rows set aside."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from planexec.inputs.cells import Cells, shorten
from planexec.inputs.grid import Grid, Indexes, Mask, as_text, each, runs
from planexec.plan.reading import Doubt, SetAside

MAX_LISTED = 200


@dataclass
class Block:
    """A table's cells under its column names, not yet converted."""

    data: pa.Table
    rows: NDArray[np.int32]
    """Each row's number in its file."""
    grid: Grid
    exact: set[str]
    number: int = 1
    title: str | None = None
    sources: list[tuple[int, str]] = field(default_factory=list)
    """For stacked files, the first row of each and its name."""
    notes: list[str] = field(default_factory=list)
    set_aside: list[SetAside] = field(default_factory=list)
    set_aside_count: int = 0
    doubts: list[Doubt] = field(default_factory=list)

    @cached_property
    def cells(self) -> dict[str, Cells]:
        names = self.data.column_names
        found = each(
            lambda name: Cells.of(self.data[name], name, self.place), names, len(self.rows)
        )
        return dict(zip(names, found, strict=True))

    def source(self, row: int) -> str | None:
        return next((name for start, name in reversed(self.sources) if start <= row), None)

    def place(self, row: int) -> str:
        return f"row {self.rows[row]:,}" + (f" of {self.source(row)}" if self.sources else "")

    def text(self, row: int) -> str:
        return line([as_text(column[row].as_py()) for column in self.data.columns])

    def list_aside(self, rows: Indexes, reason: str) -> None:
        """Record that these rows of the table are left out."""
        self.set_aside_count += len(rows)
        self.set_aside += [
            SetAside(
                row=int(self.rows[row]), reason=reason, text=self.text(row), file=self.source(row)
            )
            for row in rows[: max(MAX_LISTED - len(self.set_aside), 1)].tolist()
        ]

    def rename(self, wanted: dict[str, str]) -> None:
        """A column whose own name is given to another gets the ending `_in_file`."""
        names = {old: new for old, new in wanted.items() if old in self.data.column_names}
        if not names:
            return
        self.notes += [f"The column “{old}” is read as “{new}”." for old, new in names.items()]
        names = {new: f"{new}_in_file" for new in names.values()} | names
        self.data = self.data.rename_columns([names.get(c, c) for c in self.data.column_names])
        self.exact = {names.get(name, name) for name in self.exact}
        self.__dict__.pop("cells", None)

    def keep(self, chosen: Mask) -> None:
        if not chosen.all():
            kept = runs(chosen)
            if 0 < len(kept) < 50:  # Slices share memory; a filter copies the table.
                self.data = pa.concat_tables(self.data[start:stop] for start, stop in kept)
            else:
                self.data = self.data.filter(pa.array(chosen))
            self.rows = self.rows[chosen]
            self.__dict__.pop("cells", None)

    def drop(self, reasons: dict[int, str]) -> None:
        for row, reason in list(reasons.items())[:MAX_LISTED]:
            self.list_aside(np.array([row]), reason)
        self.set_aside_count += max(len(reasons) - MAX_LISTED, 0)
        if reasons:
            self.keep(~np.isin(np.arange(len(self.rows)), list(reasons)))

    def ask(
        self,
        setting: Literal["repeats", "long_rows", "unmatched_total"],
        question: str,
        keep: str,
        drop: str,
    ) -> None:
        doubt = Doubt(
            id=setting.replace("_", "-"),
            setting=setting,
            question=question,
            options=("keep", "drop"),
            labels=(keep, drop),
        )
        self.doubts.append(doubt)


def line(cells: list[str]) -> str:
    return shorten(" | ".join(cell.strip() for cell in cells if cell.strip()), 500)
