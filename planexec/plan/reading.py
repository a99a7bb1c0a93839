"""How a file is read: the analyst's corrections, the open questions, and what was found.

These are a stored format. Add fields with defaults; do not rename them.
"""

from datetime import date
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field

from planexec.errors import Refused

ColumnType = Literal["integer", "number", "text", "date", "datetime", "boolean"]


class _Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class ColumnReading(_Frozen):
    """Corrections for one column. None means "work it out"."""

    type: Literal["text", "number", "date"] | None = None
    date_order: Literal["day-first", "month-first", "year-first"] | None = None
    decimal: Literal["point", "comma"] | None = None


class Reading(_Frozen):
    """Corrections for one input. Rows are numbered as a spreadsheet shows them, from 1."""

    encoding: str | None = None
    separator: str | None = None
    header_row: Annotated[int, Field(ge=0)] | None = None
    """The first row of the header; 0 if there is none."""
    header_rows: Annotated[int, Field(ge=1, le=10)] | None = None
    last_row: Annotated[int, Field(ge=1)] | None = None
    keep_totals: bool = False
    repeats: Literal["keep", "drop"] | None = None
    """What to do with a block of rows that looks imported twice."""
    long_rows: Literal["keep", "drop"] | None = None
    """What to do with lines that have more values than the header has names."""
    unmatched_total: Literal["keep", "drop"] | None = None
    """What to do with a last row that is labelled as a total but is not the sum."""
    columns: dict[str, ColumnReading] = {}
    names: dict[str, str] = {}
    """For a column of the file, the name that steps know it by. `columns` goes by that name."""
    kind: Literal["table", "document"] | None = None
    """Which of the two a text file is."""
    category: str | None = None
    """Of a document. Empty means none, whatever the document says of itself."""
    effective: date | Literal["undated"] | None = None
    """The day on which a document took effect."""

    def with_column(self, name: str, **changes: str | None) -> Self:
        column = self.columns.get(name, ColumnReading()).model_dump() | changes
        return self.model_copy(
            update={"columns": self.columns | {name: ColumnReading.model_validate(column)}}
        )


class Doubt(_Frozen):
    """Something the file cannot settle. A doubted column stays text until it is settled."""

    id: str
    setting: Literal["date_order", "decimal", "repeats", "long_rows", "unmatched_total"]
    """The field of `ColumnReading` or `Reading` that an option is a value of."""
    column: str | None = None
    question: str
    options: tuple[str, ...]
    labels: tuple[str, ...]

    def settle(self, reading: Reading, option: str) -> Reading:
        if option not in self.options:
            raise Refused(f"{option!r} is not an answer here. Choose {' or '.join(self.options)}.")
        if self.column is None:
            return reading.model_copy(update={self.setting: option})
        return reading.with_column(self.column, **{self.setting: option})


class SetAside(_Frozen):
    """A row of the file that is not in the table."""

    row: int
    reason: str
    text: str
    file: str | None = None
    """Which file, when several are stacked."""


class ColumnProfile(_Frozen):
    name: str
    type: ColumnType
    missing: int = 0
    distinct: int = 0
    low: str | None = None
    high: str | None = None
    common: tuple[str, ...] = ()
    """The most common values, or all of them if there are at most 12."""


class DocumentFile(_Frozen):
    file: str
    title: str
    pages: int | None = None
    """None for a format that has no fixed pages."""
    passages: int = 0
    category: str = ""
    effective: date | None = None
    unread_pages: tuple[int, ...] = ()
    """Pages that are pictures, with no text to search."""

    @property
    def facts(self) -> list[str]:
        """What there is to say of it, in a few words each."""
        sizes = {"page": self.pages, "passage": self.passages}
        facts = [f"{n:,} {unit}{'s' * (n != 1)}" for unit, n in sizes.items() if n]
        facts += [f"category {self.category}"] * bool(self.category)
        return facts + [f"effective {self.effective}"] * bool(self.effective)

    def labelled(self, reading: Reading) -> Self:
        """With the category and date that the analyst gave, where they gave one."""
        category = self.category if reading.category is None else reading.category
        effective = None if reading.effective == "undated" else reading.effective or self.effective
        return self.model_copy(
            update={"category": " ".join(category.split()), "effective": effective}
        )


class DocumentProfile(_Frozen):
    """The documents in a table of passages: one, those that a glob matched, or the library's."""

    files: tuple[DocumentFile, ...]

    @property
    def pages(self) -> int:
        return sum(file.pages or 0 for file in self.files)

    @property
    def categories(self) -> list[str]:
        return sorted({file.category for file in self.files} - {""})


class Profile(_Frozen):
    """How a table was read. `title`, `notes`, `set_aside` and `doubts` quote the file's values."""

    name: str
    """Usable unquoted in SQL and as a Python variable; unique in its file."""
    file: str
    sheet: str | None = None
    table: int = 1
    """Its number on its sheet, from 1."""
    title: str | None = None
    row_count: int
    columns: tuple[ColumnProfile, ...]
    duplicates: int = 0
    """Rows that repeat an earlier row exactly."""
    notes: tuple[str, ...] = ()
    set_aside: tuple[SetAside, ...] = ()
    set_aside_count: int = 0
    """How many rows were set aside in all; `set_aside` lists only the first of a long run."""
    doubts: tuple[Doubt, ...] = ()
    document: DocumentProfile | None = None
    """Set when the rows are the passages of documents."""
