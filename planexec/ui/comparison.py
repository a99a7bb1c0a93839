"""Two runs side by side."""

import streamlit as st

from planexec.runs import comparing
from planexec.runs.comparing import Comparison, TablePair
from planexec.ui.differences import show_differences
from planexec.ui.document import show_document
from planexec.ui.reusing import show_figures
from planexec.ui.session import me, page_of
from planexec.ui.text import plain

TABLES_SHOWN = 20
STATES = {
    "same": "the same",
    "different": "**differs**",
    "only_first": "only in the first",
    "only_second": "only in the second",
}


def show_comparison(found: Comparison) -> None:
    differing = sum(table.state != "same" for table in found.tables)
    figures, tables, plan = st.tabs(
        [
            "Figures and reports",
            f"Tables ({differing:,} of {len(found.tables):,} differ)",
            f"Plan and code ({len(found.plan) + len(found.code):,})",
        ]
    )
    with figures:
        _reports(found)
    with tables:
        pairs = sorted(found.tables, key=lambda pair: (pair.state == "same", pair.is_input))
        for pair in pairs[page_of(len(pairs), TABLES_SHOWN, "pairs")]:
            _table(pair)
        if not pairs:
            st.markdown("Neither run has a table yet.")
    with plan:
        if found.plan or found.code:
            st.caption("A line after − is the first run's, and a line after + the second's.")
        else:
            st.markdown("The plans and their code are the same.")
        show_differences(found.plan)
        if found.code:
            st.subheader("Code that a model wrote", anchor=False)
            show_differences(found.code)


def _reports(found: Comparison) -> None:
    if found.figures:
        show_figures(
            ("Figure", "First", "Second"), ((m.label, m.old, m.new) for m in found.figures)
        )
    elif found.figures is not None:
        st.markdown("No figure differs.")
    sides = zip(st.columns(2, border=True), ("First", "Second"), found.reports, strict=True)
    for column, side, report in sides:
        with column:
            st.caption(side)
            if not report:
                st.markdown("This run has no report.")
                continue
            show_document(report.document, f"compare-{side}")
            for limit in report.limits:
                st.caption(f"**{plain(limit.heading)}:** {plain(limit.text)}")


def _table(pair: TablePair) -> None:
    label = f"{'Input' if pair.is_input else 'Step'} {plain(pair.title)}: {STATES[pair.state]}"
    if pair.state != "different":
        st.markdown(label)
        return
    card = st.expander(label, key=f"pair-{pair.name}", on_change="rerun")
    if not card.open:
        return
    with card:
        changes = comparing.changes_in(me(), pair)
        st.markdown(plain(changes.summary))
        paired = f" Rows are paired by {', '.join(changes.keys)}." * bool(changes.keys)
        st.caption(plain(f"Rows: {changes.old_rows:,} and {changes.new_rows:,}.{paired}"))
        heads = {"row": "Row", "column": "Column", "old": "First", "new": "Second"}
        for title, rows, count in (
            ("Changed cells", changes.cells, sum(changes.by_column.values())),
            ("Rows only in the first", changes.gone, changes.gone_count),
            ("Rows only in the second", changes.added, changes.added_count),
        ):
            if rows:
                part = f" ({len(rows):,} of {count:,})" * (count > len(rows))
                st.markdown(f"**{title}**{part}")
                st.dataframe(rows, column_config=heads if rows is changes.cells else None)
