"""Finding, choosing and reading the tables of a file."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import PurePath

from planexec.errors import Refused
from planexec.inputs.block import Block, line
from planexec.inputs.cells import shorten
from planexec.inputs.columns import Habits
from planexec.inputs.convert import Table, finish, survey
from planexec.inputs.cutting import cut, whole
from planexec.inputs.formats import File, naming, read_grids
from planexec.inputs.grid import Grid
from planexec.inputs.layout import Span, corrected, find_spans
from planexec.inputs.limits import MAX_TABLES
from planexec.inputs.names import table_name
from planexec.inputs.stack import stacked
from planexec.plan.reading import Reading

_AS_FOUND = Reading()
_PLAIN_SHEET = re.compile(r"(?i)(sheet|tabelle|feuil|hoja|工作表) ?\d*")
_NOTES_SHEET = re.compile(r"(?i)notes?|read ?me|about|info|cover|instructions?|说明|备注")


@dataclass
class _Found:
    """The tables of one file, cut out but not converted."""

    blocks: list[Block]
    names: list[str]


def read_tables(file: File, reading: Reading = _AS_FOUND) -> list[Table]:
    """Every table in the file. Raises `Refused` if there is none, or the file cannot be read."""
    with naming(file):
        found = _find(file, reading, None, None)
        habits = Habits(found.blocks[0].grid.separator)
        surveyed = [survey(block, reading, habits) for block in found.blocks]
        return [
            finish(block, columns, reading, name, file.name)
            for block, columns, name in zip(found.blocks, surveyed, found.names, strict=True)
        ]


def read_table(
    files: Sequence[File],
    sheet: str | None,
    table: int | None,
    reading: Reading,
    stack: bool = False,
) -> Table:
    """One table, read just as `read_tables` reads it, or that table of each file stacked."""
    if not files:
        raise Refused("No file matches. Check the name, or add the file.")
    if len(files) > 1 and not stack:
        raise Refused("Several files were given for one table. Stack them, or choose one.")
    chosen, others = [], []
    for file in files:
        with naming(file):
            found = _find(file, reading, sheet, table)
            index = _choose(found.blocks, sheet, table, reading)
        chosen.append(found.blocks[index])
        chosen[-1].rename(reading.names)
        others += [block for block in found.blocks if block is not chosen[-1]]
    name, label = found.names[index], files[0].name
    block = stacked([file.name for file in files], chosen) if stack else chosen[0]
    if len(files) > 1:
        stems = [PurePath(file.name).stem for file in files]
        same = next(
            (n for n, part in enumerate(zip(*stems, strict=False)) if len(set(part)) > 1), None
        )
        shared = re.sub(r"[\W\d_]+$", "", stems[0][:same])
        # A letter or two in common is chance.
        name = table_name(shared if len(shared.encode()) > 2 else "files", set())
        label = f"{label} and {len(files) - 1:,} more"
    habits = Habits(block.grid.separator)
    for other in others:
        survey(other, reading, habits)
    return finish(block, survey(block, reading, habits), reading, name, label)


def _find(file: File, reading: Reading, sheet: str | None, table: int | None) -> _Found:
    blocks: list[Block] = []
    for name, group in groupby(read_grids(file, reading), lambda grid: grid.sheet):
        grids = list(group)
        if grids[0].names is not None:
            blocks += [whole(grid, number) for number, grid in enumerate(grids, 1) if grid.names]
            continue
        spans = [span for grid in grids for span in find_spans(grid)]
        if len(blocks) + len(spans) > MAX_TABLES:
            raise Refused(
                f"It holds more than {MAX_TABLES:,} tables. Save those you need separately."
            )
        for number, span in enumerate(spans, 1):
            span.number = number
        if spans and sheet in (None, name):
            spans = _correct(spans, reading, table)
        blocks += [cut(span, reading) for span in spans]
    blocks = [block for block in blocks if block.data.num_columns]
    if not blocks:
        raise Refused("It holds no table. Check that the export worked, and add it again.")
    blocks = _without_notes(blocks, sheet)
    return _Found(blocks, _names(file, blocks))


def _correct(spans: list[Span], reading: Reading, table: int | None) -> list[Span]:
    """Apply the analyst's row numbers to the chosen table, or else the one they fall in."""
    if (reading.header_row, reading.header_rows, reading.last_row) == (None, None, None):
        return spans
    row = reading.header_row or reading.last_row or 1
    at_row = next((span for span in spans if row <= span.end), spans[-1])
    return corrected(spans, next((span for span in spans if span.number == table), at_row), reading)


def _without_notes(blocks: list[Block], wanted: str | None) -> list[Block]:
    """Leave out sheets that hold only a few lines of text, unless asked for by name."""

    def is_notes(block: Block) -> bool:
        grid: Grid = block.grid
        if grid.sheet is None or grid.sheet == wanted or block.data.num_columns > 1:
            return False
        return not len(block.rows) or bool(_NOTES_SHEET.fullmatch(grid.sheet))

    kept = [block for block in blocks if not is_notes(block)]
    for block in blocks:
        if kept and is_notes(block):
            text = shorten(line(block.data.column_names))
            kept[0].notes.append(f"The sheet “{block.grid.sheet}” is left out as notes: “{text}”.")
    return kept or blocks


def _names(file: File, blocks: list[Block]) -> list[str]:
    stem = PurePath(file.name).stem
    on_sheet = Counter(block.grid.sheet for block in blocks)
    taken: set[str] = set()
    names = []
    for block in blocks:
        sheet = block.grid.sheet
        name = stem
        if sheet and len(on_sheet) > 1:
            name = (
                f"{stem} {sheet}"
                if _PLAIN_SHEET.fullmatch(sheet) or not sheet[0].isalpha()
                else sheet
            )
        if on_sheet[sheet] > 1:
            name = block.title or f"{name[:44]} {block.number}"
        names.append(table_name(name, taken))
    return names


def _choose(blocks: list[Block], sheet: str | None, table: int | None, reading: Reading) -> int:
    fitting = [
        index
        for index, block in enumerate(blocks)
        if sheet in (None, block.grid.sheet) and table in (None, block.number)
    ]
    if len(fitting) > 1 and reading.header_row:
        note = f"The header is row {reading.header_row:,}."
        fitting = [index for index in fitting if note in blocks[index].notes] or fitting
    if len(fitting) == 1:
        return fitting[0]
    choices = []
    for block in blocks[:30]:
        where = f"sheet “{block.grid.sheet}”, " if block.grid.sheet else ""
        about = shorten(block.title or ", ".join(block.data.column_names), 50)
        choices.append(f"{where}table {block.number} ({about}; {len(block.rows):,} rows)")
    problem = "It holds several tables" if fitting else "It has no such sheet or table"
    raise Refused(f"{problem}. Choose one of these: {'; '.join(choices)}.")
