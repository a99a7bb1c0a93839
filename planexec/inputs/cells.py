"""One column's text, held so that the work on it is done once for each distinct value."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from planexec.inputs.grid import Mask, is_ascii, is_unpadded, mask
from planexec.inputs.kinds import LOOKALIKES, PADDING

_SAMPLE = 10_000
_FEW = 50_000


@dataclass
class Cells:
    values: Any
    """Trimmed text, null where empty: the distinct values, or every row if few of them repeat."""
    codes: Any
    """Each row's index into `values`, or None if `values` has every row."""
    raw: Any
    trimmed: Mask
    name: str
    place: Callable[[int], str]
    """Names the file row behind a row of the table."""
    notes: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, column: pa.ChunkedArray, name: str, place: Callable[[int], str]) -> "Cells":
        if column.type != pa.string():
            return cls(column, None, column, np.zeros(0, bool), name, place)
        raw, codes = column, None
        if len(column) and _repeats_often(column):
            encoded = column.dictionary_encode()
            raw = encoded.chunks[-1].dictionary
            codes = pa.chunked_array([chunk.indices for chunk in encoded.chunks])
        values, lengths, trimmed = raw, pc.binary_length(raw), np.zeros(len(raw), bool)
        if not is_unpadded(raw):
            values = pc.utf8_trim(raw, PADDING)
            trimmed = mask(pc.not_equal(lengths, lengths := pc.binary_length(values)))
            values = values if trimmed.any() else raw
        empty = mask(pc.equal(lengths, 0))
        return cls(blank(values, empty), codes, column, trimmed & ~empty, name, place)

    @cached_property
    def filled(self) -> int:
        """How many rows have a value."""
        return int(np.count_nonzero(self.spread(present(self.values))))

    def spread(self, values: Any) -> Any:
        """From one entry for each of `values` to one for each row."""
        if self.codes is None:
            return values
        if isinstance(values, np.ndarray):
            return np.asarray(pa.array(values).take(self.codes))
        return values.take(self.codes)

    def example(self, chosen: Mask) -> tuple[int, str]:
        """The first chosen value's index, and the value and its row in words."""
        index = int(chosen.argmax())
        row = index if self.codes is None else pc.index(self.codes, index).as_py()
        return index, f"“{shorten(self.values[index].as_py() or '')}” in {self.place(row)}"

    def note(self, chosen: Mask, what: str, result: Any = None) -> None:
        """Say what was done to the chosen values, if there are any, with a count and an example."""
        if chosen.any():
            count = int(np.count_nonzero(self.spread(chosen)))
            index, example = self.example(chosen)
            became = "" if result is None else f", read as {display(result[index].as_py())}"
            many = "1 value:" if count == 1 else f"{count:,} values, such as"
            self.notes.append(f"“{self.name}”: {what} ({many} {example}{became}).")


def _repeats_often(column: pa.ChunkedArray) -> bool:
    if len(column) <= _FEW:
        return True
    # Short stretches from all over, because a sorted column repeats only locally.
    starts = range(0, len(column), len(column) // 20)
    parts = [chunk for start in starts for chunk in column.slice(start, _SAMPLE // 20).chunks]
    sample = pa.chunked_array(parts)
    if not re.match(r"-?\d+$|\d{4}-\d\d-\d\d|-?\d+\.\d+$", sample[0].as_py()):
        return bool(len(pc.unique(sample)) < _SAMPLE * 0.9)
    # Plain numbers and dates are converted faster than they are looked up.
    return (
        not matches(sample[::20], r"^(-?(0|[1-9]\d{0,14})(\.\d+)?|\d{4}-\d\d-\d\d.*|)$").all()
        and len(pc.unique(sample)) < _SAMPLE * 0.9
    )


def blank(values: Any, chosen: Mask) -> Any:
    return (
        pc.if_else(pa.array(chosen), pa.scalar(None, values.type), values)
        if chosen.any()
        else values
    )


def present(values: Any) -> Mask:
    return mask(pc.is_valid(values))


def matches(values: Any, pattern: str) -> Mask:
    return mask(pc.match_substring_regex(values, pattern))


def plain(values: Any) -> Any:
    """With full-width digits, typographic minus signs and special spaces as their ASCII twins."""
    if not is_ascii(values):
        for odd, usual in LOOKALIKES.items():
            if pc.any(pc.match_substring(values, odd)).as_py():
                values = pc.replace_substring(values, odd, usual)
    return values


def composed(values: Any) -> Any:
    """With each accent joined to its letter, so that labels which look the same are the same."""
    texts = [text and unicodedata.normalize("NFC", text) for text in values.to_pylist()]
    return pa.array(texts, pa.string())


def shorten(text: str, length: int = 80) -> str:
    return text if len(text) <= length else f"{text[: length - 1]}…"


def display(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"
    return str(value).lower() if isinstance(value, bool) else shorten(str(value))
