"""A stored table on the page, a page of rows at a time."""

import streamlit as st

from planexec import runs
from planexec.ui.labels import counted
from planexec.ui.session import me, page_of

PAGE_ROWS = 500


def show_table(content: str, row_count: int, key: str) -> None:
    grid = st.empty()
    with st.container(horizontal=True, vertical_alignment="center"):
        part = page_of(row_count, PAGE_ROWS, f"{key}-page")
        showing = f"{part.start + 1:,} to {min(part.stop, row_count):,} of " * (
            row_count > PAGE_ROWS
        )
        st.caption(showing + counted(row_count, "row"))
    rows = runs.table_rows(me(), content, PAGE_ROWS, part.start)
    # The grid would otherwise round to four decimals, and show 0.00001 as 0.
    exact = {
        field.name: st.column_config.NumberColumn(format="plain")
        for field in rows.schema
        if field.type == "double"
    }
    grid.dataframe(rows, hide_index=True, column_config=exact, placeholder="", key=key)
