"""Tables on the page: a stored one, a page of rows at a time, and figures side by side."""

import math
from collections.abc import Iterable, Sequence

import pyarrow as pa
import streamlit as st

from planexec import runs
from planexec.ui.session import me, page_of
from planexec.ui.text import plain
from planexec.ui.words import counted, say

PAGE_ROWS = 500
MOST_DECIMALS = 8
BROWSER_DIGITS = 15


def show_table(content: str, row_count: int, key: str) -> None:
    grid = st.empty()
    with st.container(horizontal=True, vertical_alignment="center"):
        part = page_of(row_count, PAGE_ROWS, f"{key}-page")
        size = counted(row_count, "row")
        if row_count > PAGE_ROWS:
            size = say(
                "{first:,} to {last:,} of {rows}. Sorting and searching cover only the rows shown.",
                first=part.start + 1,
                last=min(part.stop, row_count),
                rows=size,
            )
        st.caption(size)
    rows = runs.table_rows(me(), content, PAGE_ROWS, part.start)
    formats = {}
    for at, field in enumerate(rows.schema):
        exact = pa.types.is_integer(field.type) or pa.types.is_decimal(field.type)
        if not (exact or pa.types.is_floating(field.type)):
            continue
        values = [float(v) for v in rows[at].to_pylist() if v and math.isfinite(v)]
        if exact and any(abs(value) >= 10**BROWSER_DIGITS for value in values):
            # The browser would change the last digits.
            rows = rows.set_column(at, field.name, rows[at].cast(pa.string()))
        elif not pa.types.is_integer(field.type):
            formats[field.name] = st.column_config.NumberColumn(format=number_format(values))
    grid.dataframe(rows, hide_index=True, column_config=formats, placeholder="", key=key)


def number_format(values: list[float]) -> str:
    """One format for a column: its points line up, and no value but zero looks like zero."""
    sizes = [abs(value) for value in values] or [1]
    enough = max(4 if min(sizes) < 1000 else 2, 3 - math.floor(math.log10(min(sizes))))
    if enough > MOST_DECIMALS or max(sizes) >= 10**BROWSER_DIGITS:
        return "plain" if min(sizes) > 1e-15 and max(sizes) < 10**BROWSER_DIGITS else "scientific"
    decimals = next(
        (
            n
            for n in range(enough)
            if all(math.isclose(round(s, n), s, rel_tol=1e-13) for s in sizes)
        ),
        enough,
    )
    # A year takes no separator.
    return f"%{',' * (max(sizes) >= 10_000)}.{decimals}f"


def show_figures(heads: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    lines = [" | ".join(heads), "--- " + "| --: " * (len(heads) - 1)]
    lines += [" | ".join(map(plain, row)).replace("  \n", " ") for row in rows]
    st.markdown("\n".join(f"| {line} |" for line in lines))
