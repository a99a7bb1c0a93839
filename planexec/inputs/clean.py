"""The quickest way through a long, regular CSV: plain numbers and dates are typed as it is parsed.

It gives up at the first sign that reading those columns as text would have given another result.
"""

import re
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from planexec.inputs.grid import Rows, each
from planexec.inputs.kinds import DATE_NAME, EITHER, TIME_NAME, kind_of
from planexec.inputs.limits import MB, check_shape
from planexec.plan.reading import Reading

_BLOCK = 1 << 17
_PLAIN = {
    pa.int64(): r"-?(0|[1-9]\d{0,14})",
    pa.float64(): r"-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d+)?",
    pa.date32(): r"[12]\d{3}-\d\d-\d\d",
    pa.timestamp("us"): r"[12]\d{3}-\d\d-\d\d[ T]\d\d:\d\d(:\d\d(\.\d{1,6})?)?",
}


def read_clean(
    path: Path, encoding: str, separator: str, sample: Rows, reading: Reading
) -> pa.Table | None:
    """The cells, with nulls in place of the first row, which is `sample[0]`."""
    top = sample[0]
    is_even = len(sample) > 20 and all(len(row) == len(top) for row in sample)
    is_header = any(top) and all(kind_of(name.strip()) in ("text", "empty") for name in top)
    corrected = reading.header_row is not None or reading.header_rows or reading.columns
    if corrected or encoding != "utf-8" or not (is_even and is_header) or "\n" in "".join(top):
        return None
    quotes, has_zeros = _scan(path, separator)
    if quotes % 2:
        return None
    types = {
        str(n): _type(cells[0], cells[1:], has_zeros)
        for n, cells in enumerate(zip(*sample, strict=True))
    }
    # Watching for line breaks in cells is slow. Arrow fails if an unexpected one matters.
    has_breaks = any("\n" in cell for row in sample for cell in row)
    try:
        body = pyarrow.csv.read_csv(
            pa.memory_map(str(path)),
            pyarrow.csv.ReadOptions(
                column_names=list(types), skip_rows=1, block_size=block_size(len(top))
            ),
            pyarrow.csv.ParseOptions(
                delimiter=separator, newlines_in_values=has_breaks, ignore_empty_lines=False
            ),
            pyarrow.csv.ConvertOptions(column_types=types, null_values=[""]),
        )
    except pa.ArrowInvalid:
        return None
    if not all(each(_is_ordinary, body.columns, len(body))):
        return None
    first = [
        [name if kind == pa.string() else None]
        for name, kind in zip(top, types.values(), strict=True)
    ]
    return pa.concat_tables([pa.table(first, schema=body.schema), body])


def block_size(width: int) -> int:
    """Each block that Arrow parses is a chunk of every column, so it must hold many rows."""
    check_shape(1, width)
    return max(MB, 4096 * width)


def _type(name: str, cells: tuple[str, ...], has_zeros: bool) -> Any:
    values = set(cells) - {""}
    kind = next(
        (k for k, form in _PLAIN.items() if all(map(re.compile(form).fullmatch, values))), None
    )
    if kind is None or not values or (not name.strip() and not all(cells)):
        return pa.string()
    if kind in (pa.int64(), pa.float64()) and (DATE_NAME.search(name) or TIME_NAME.search(name)):
        return pa.string()
    if kind == pa.float64():
        fractions = [cell for cell in cells[:100] if "." in cell]
        if len(fractions) <= len(cells[:100]) / 2 or all(map(re.compile(EITHER).match, fractions)):
            return pa.string()
    return pa.string() if kind == pa.int64() and has_zeros else kind


def _scan(path: Path, separator: str) -> tuple[int, bool]:
    """How many quotation marks there are, and whether any field may begin like 007 or 0x7."""
    size = path.stat().st_size
    step = 64 * _BLOCK

    def scan(start: int) -> tuple[int, bool]:
        quotes, has_zeros = 0, False
        with path.open("rb") as stream:
            for offset in range(start, min(start + step, size), _BLOCK):
                stream.seek(offset)
                block = stream.read(_BLOCK + 2)
                codes = np.frombuffer(block, np.uint8)
                if b'"' in block:
                    quotes += int(np.count_nonzero(codes[:_BLOCK] == ord('"')))
                if not has_zeros:
                    # Line ends, tabs, spaces and quotes all sort before the comma.
                    found = codes[:-2] <= ord(",")
                    if separator > ",":
                        found |= codes[:-2] == ord(separator)
                    found &= codes[1:-1] == ord("0")
                    has_zeros = bool(found.any()) and _is_digit_or_x(codes[2:], found)
        return quotes, has_zeros

    found = each(scan, range(0, size, step), size // 100)
    return sum(quotes for quotes, _ in found), any(zeros for _, zeros in found)


def _is_digit_or_x(codes: Any, where: Any) -> bool:
    return bool((where & ((codes - np.uint8(ord("0")) < 10) | (codes | 32 == ord("x")))).any())


def _is_ordinary(column: pa.ChunkedArray) -> bool:
    """Without what would have needed a note: not-a-number, infinity, long digits, the year 0."""
    if column.type == pa.string() or column.null_count == len(column):
        return True
    if column.type == pa.float64():
        return bool(np.isfinite(pc.sum(column).as_py()))
    if column.type == pa.int64():
        return all(abs(end) < 1e15 for end in pc.min_max(column).as_py().values())
    return bool(pc.year(pc.min(column)).as_py() >= 1000)
