"""Two runs side by side."""

import streamlit as st

from planexec.runs import comparing
from planexec.runs.comparing import Comparison, TablePair
from planexec.ui.differences import show_differences
from planexec.ui.document import show_unlinked
from planexec.ui.retelling import limit_line
from planexec.ui.session import me, page_of
from planexec.ui.tables import show_figures
from planexec.ui.text import plain
from planexec.ui.words import later, relayed, say

TABLES_SHOWN = 20
STATES = {
    "same": later("the same"),
    "different": later("**differs**"),
    "only_first": later("only in the first"),
    "only_second": later("only in the second"),
}


def show_comparison(found: Comparison) -> None:
    differing = sum(table.state != "same" for table in found.tables)
    figures, tables, plan = st.tabs(
        [
            say("Figures and reports"),
            say(
                "Tables ({differing:,} of {count:,} differ)",
                differing=differing,
                count=len(found.tables),
            ),
            say("Plan and code ({count:,})", count=len(found.plan) + len(found.code)),
        ]
    )
    with figures:
        _reports(found)
    with tables:
        pairs = sorted(found.tables, key=lambda pair: (pair.state == "same", pair.is_input))
        for pair in pairs[page_of(len(pairs), TABLES_SHOWN, "pairs")]:
            _table(pair)
        if not pairs:
            st.markdown(say("Neither run has a table yet."))
    with plan:
        if found.plan or found.code:
            st.caption(say("A line after − is the first run's, and a line after + the second's."))
        else:
            st.markdown(say("The plans and their code are the same."))
        show_differences(found.plan)
        if found.code:
            st.subheader(say("Code that a model wrote"), anchor=False)
            show_differences(found.code)


def _reports(found: Comparison) -> None:
    if found.figures:
        show_figures(
            (say("Figure"), say("First"), say("Second")),
            ((m.label, m.old, m.new) for m in found.figures),
        )
    elif found.figures is not None:
        st.markdown(say("No figure differs."))
    sides = zip(
        st.columns(2, border=True), (later("First"), later("Second")), found.reports, strict=True
    )
    for column, side, report in sides:
        with column:
            st.caption(say(side))
            if not report:
                st.markdown(say("This run has no report."))
                continue
            show_unlinked(report.document, f"compare-{side}")
            for limit in report.limits:
                st.caption(limit_line(limit))


def _table(pair: TablePair) -> None:
    label = say(
        "Input {name}: {state}" if pair.is_input else "Step {name}: {state}",
        name=plain(pair.title),
        state=say(STATES[pair.state]),
    )
    if pair.state != "different":
        st.markdown(label)
        return
    card = st.expander(label, key=f"pair-{pair.name}", on_change="rerun")
    if not card.open:
        return
    with card:
        with st.spinner(say("Comparing the rows…")):
            changes = comparing.changes_in(me(), pair)
        st.markdown(relayed(changes.summary))
        sizes = say("Rows: {old:,} and {new:,}.", old=changes.old_rows, new=changes.new_rows)
        paired = say("Rows are paired by {keys}.", keys=", ".join(changes.keys))
        st.caption(plain(f"{sizes} {paired}" if changes.keys else sizes))
        heads = {
            "row": say("Row"),
            "column": say("Column"),
            "old": say("First"),
            "new": say("Second"),
        }
        for title, rows, count in (
            (say("Changed cells"), changes.cells, sum(changes.by_column.values())),
            (say("Rows only in the first"), changes.gone, changes.gone_count),
            (say("Rows only in the second"), changes.added, changes.added_count),
        ):
            if rows:
                part = say(" ({shown:,} of {count:,})", shown=len(rows), count=count)
                st.markdown(f"**{title}**{part * (count > len(rows))}")
                st.dataframe(rows, column_config=heads if rows is changes.cells else None)
