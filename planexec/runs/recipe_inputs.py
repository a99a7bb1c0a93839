"""Reading new files for a recipe, and finding whether their columns fit it."""

import difflib
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from planexec.errors import Refused
from planexec.plan.model import Input
from planexec.plan.periods import periods_in, unit_of
from planexec.plan.reading import ColumnType, Profile
from planexec.plan.recipe import Expected
from planexec.runs.files import StoredFile, read_input, source_of, tables_in
from planexec.runs.workspace import Person

TYPE_WORDS: dict[ColumnType, str] = {
    "integer": "numbers",
    "number": "numbers",
    "text": "text",
    "date": "dates",
    "datetime": "dates with times",
    "boolean": "yes or no",
}
READ_AS = {"integer": "number", "number": "number", "text": "text", "date": "date"}
READ_AS["datetime"] = "date"
DOUBTED = {"date_order": ("date", "datetime"), "decimal": ("integer", "number")}


@dataclass(frozen=True)
class NewFiles:
    files: Sequence[StoredFile]
    stack: bool = False
    sheet: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    """For a column that the recipe expects, the one to take. It is read as the expected type."""


@dataclass(frozen=True)
class Misfit:
    input: str
    column: str
    problem: str
    candidates: list[str]
    """The file's columns that could stand for it, likeliest first."""


class WhichSheet(Refused):
    def __init__(self, file: str, sheets: list[str]) -> None:
        super().__init__(f"{file} has several sheets that fit: {', '.join(sheets)}. Choose one.")
        self.sheets = sheets
        self.input = ""


def read_for(who: Person, given: Input, expected: Expected, new: NewFiles) -> Input:
    """Last time's files are read just as they were. In others, its columns find the table."""
    if is_same(expected, new.files) and not new.sheet:
        if "reading" in expected.model_fields_set:
            given = given.replace(reading=expected.reading)
        return read_input(who, given, new.files, new.stack)
    given = given.replace(sheet=new.sheet or given.sheet)
    if expected.columns:
        given = _located(who, given, expected, new)
    given = read_input(who, given, new.files, new.stack)
    if (row := expected.reading.header_row) and _fit(who, given, expected) < len(expected.columns):
        # Last time's header row counts only if the very names are found there.
        with suppress(Refused):
            lower = _reread(who, given, new, header_row=row)
            given = lower if _fit(who, lower, expected) > _fit(who, given, expected) else given
    return _mapped(who, given, expected, new)


def is_same(expected: Expected, files: Sequence[Sequence[str]]) -> bool:
    return list(expected.files) == [sha256 for _, sha256 in files]


def misfits(
    name: str, profile: Profile, expected: Expected, chosen: Mapping[str, str]
) -> list[Misfit]:
    """The columns that are missing, or hold something else than they did."""
    found = {column.name: column for column in profile.columns}
    spare = [column for column in found if column not in expected.columns]
    doubted = {doubt.column: DOUBTED.get(doubt.setting, ()) for doubt in profile.doubts}
    listed = []
    for column, kind in expected.columns.items():
        wanted, now = TYPE_WORDS[kind], found.get(column)
        if now is None:
            problem = f"{profile.file} has no column “{column}” ({wanted})."
        elif column in chosen and now.missing == profile.row_count:
            problem = f"In {profile.file}, nothing in “{chosen[column]}” can be read as {wanted}."
        elif _holds(kind, now.type, column in chosen) or kind in doubted.get(column, ()):
            continue
        else:
            problem = (
                f"In {profile.file}, “{column}” holds {TYPE_WORDS[now.type]}; "
                f"last time it held {wanted}."
            )
        likeliest = sorted(
            spare,
            key=lambda other: (
                not _holds(kind, found[other].type, True),
                -difflib.SequenceMatcher(None, column.lower(), other.lower()).ratio(),
            ),
        )
        listed.append(Misfit(name, column, problem, [column] * bool(now) + likeliest))
    return listed


def spans_of(profile: Profile) -> dict[str, tuple[str, str]]:
    return {
        column.name: (column.low, column.high)
        for column in profile.columns
        if column.low and column.high and column.high[0].isdigit()
        if unit_of(column.high.replace(",", ""), column.name)
    }


def _holds(old: ColumnType, new: ColumnType, chosen: bool) -> bool:
    # Times are not harmless in a column of days: `<= the 31st` would then miss most of that day.
    if (old, new) == ("date", "datetime"):
        return chosen
    return READ_AS.get(old, old) == READ_AS.get(new, new)


def _fit(who: Person, given: Input, expected: Expected) -> int:
    names = {_bare(column.name) for column in source_of(who, given).profile.columns}
    return sum(_bare(column) in names for column in expected.columns)


def _bare(name: str) -> str:
    return re.sub(r"[\s_]+", "", name.casefold())


def _located(who: Person, given: Input, expected: Expected, new: NewFiles) -> Input:
    try:
        tables = list(tables_in(who, new.files[:1]).values())
    except Refused:  # The file may only be readable with the recipe's corrections.
        return given
    if new.sheet and not (tables := [table for table in tables if table.sheet == new.sheet]):
        raise Refused(f"{new.files[0].name} has no table on a sheet named {new.sheet!r}.")
    fits = [_fit(who, table, expected) for table in tables]
    best = [table for table, fit in zip(tables, fits, strict=True) if fit == max(fits)]
    # A sheet named "January" may still be there in February.
    dated = periods_in(given.sheet or "") or unit_of(given.sheet, "month")
    named = [table for table in tables if table.sheet == given.sheet]
    if named and not dated:
        best = [table for table in best if table in named] or named
    if len(sheets := list(dict.fromkeys(table.sheet or "" for table in best))) > 1:
        raise WhichSheet(new.files[0].name, sheets)
    chosen = next((table for table in best if table.table == given.table), best[0])
    if len(best) > 1 and chosen.table != given.table:
        return given.replace(sheet=chosen.sheet)
    several = len({table.sheet for table in tables}) > 1 or new.sheet
    return given.replace(sheet=chosen.sheet if several else None, table=chosen.table)


def _mapped(who: Person, given: Input, expected: Expected, new: NewFiles) -> Input:
    profile = source_of(who, given).profile
    types = {column.name: column.type for column in profile.columns}
    for column, other in new.columns.items():
        if other not in types:
            raise Refused(
                f"{profile.file} has no column “{other}” to take as “{column}”. "
                f"It has: {', '.join(types)}."
            )
    if len(set(new.columns.values())) < len(new.columns):
        raise Refused("One column of the file cannot stand for two of the recipe.")
    alike = {_bare(name): name for name in types if name not in expected.columns}
    taken = {c: alike[_bare(c)] for c in expected.columns if c not in types and _bare(c) in alike}
    reading = given.reading
    for column, other in new.columns.items():
        kind = expected.columns[column]
        if not _holds(kind, types[other], True) and kind in READ_AS:
            reading = reading.with_column(column, type=READ_AS[kind])
    names = {
        other: column for column, other in (taken | dict(new.columns)).items() if other != column
    }
    if not names and reading == given.reading:
        return given
    return _reread(who, given, new, names=reading.names | names, columns=reading.columns)


def _reread(who: Person, given: Input, new: NewFiles, **changes: object) -> Input:
    corrected = given.replace(reading=given.reading.model_copy(update=changes))
    return read_input(who, corrected, new.files, new.stack)
