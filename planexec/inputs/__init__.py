"""Tables from the analyst's files, with an account of how each was read."""

import io
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
import pyarrow.csv
from python_calamine import CalamineWorkbook

from planexec.errors import Refused
from planexec.plan.reading import ColumnProfile, Profile, Reading

VERSION = 0
ENDINGS = (".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods", ".parquet", ".json", ".jsonl", ".html")
MAX_FILE_BYTES = 2 * 1024**3


@dataclass(frozen=True)
class File:
    name: str
    path: Path


@dataclass(frozen=True)
class Table:
    data: pa.Table
    profile: Profile


def read_tables(file: File, reading: Reading = Reading()) -> list[Table]:
    found = {}
    try:
        if file.name.endswith(".xlsx"):
            book = CalamineWorkbook.from_filelike(io.BytesIO(file.path.read_bytes()))
            for sheet in book.sheet_names:
                head, *rows = book.get_sheet_by_name(sheet).to_python()
                found[sheet] = pa.table([list(c) for c in zip(*rows)], names=head)
        else:
            found[None] = pyarrow.csv.read_csv(file.path)
    except Exception as error:
        raise Refused(f"{file.name} cannot be read: {error}. Save it as CSV.") from error
    kinds = {"int64": "integer", "double": "number", "date32[day]": "date", "bool": "boolean"}
    return [
        Table(
            data,
            Profile(
                name=re.sub(r"\W", "_", sheet or Path(file.name).stem),
                file=file.name,
                sheet=sheet,
                row_count=len(data),
                columns=[
                    ColumnProfile(name=f.name, type=kinds.get(str(f.type), "text"))
                    for f in data.schema
                ],
            ),
        )
        for sheet, data in found.items()
    ]


def read_table(
    files: Sequence[File],
    sheet: str | None,
    table: int | None,
    reading: Reading,
    stack: bool = False,
) -> Table:
    return next(t for t in read_tables(files[0], reading) if sheet in (None, t.profile.sheet))
