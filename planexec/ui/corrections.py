"""The form in which an analyst says how a table is to be read."""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from planexec.plan.reading import ColumnReading, Reading
from planexec.store.rows import Source
from planexec.ui.words import later, named, relabelled, say

AUTOMATIC = later("Work it out")
COLUMN_READINGS = {
    AUTOMATIC: ColumnReading(),
    later("Text"): ColumnReading(type="text"),
    later("Numbers like 1,234.5"): ColumnReading(type="number", decimal="point"),
    later("Numbers like 1.234,5"): ColumnReading(type="number", decimal="comma"),
    later("Dates, day first"): ColumnReading(type="date", date_order="day-first"),
    later("Dates, month first"): ColumnReading(type="date", date_order="month-first"),
}
REPEATS = {
    None: later("Ask when it matters"),
    "keep": later("Keep them"),
    "drop": later("Drop the repeats"),
}
ROW_FIELDS = {
    "header_row": (
        later("Header starts in row"),
        0,
        None,
        later("0 means that there is no header."),
    ),
    "header_rows": (later("Rows in the header"), 1, 10, None),
    "last_row": (later("Last row of data"), 1, None, None),
}

Correct = Callable[[Reading], None]


def correction_form(key: str, reading: Reading, columns: Sequence[str], correct: Correct) -> None:
    def submit() -> None:
        typed = {
            name: st.session_state[f"{key}-{name}"]
            for name in Reading.model_fields
            if f"{key}-{name}" in st.session_state
        }
        fields: dict[str, Any] = {
            name: None if value == "" else value for name, value in typed.items()
        }
        if column := st.session_state.get(f"{key}-column"):
            how = COLUMN_READINGS[st.session_state[f"{key}-how"]]
            fields["columns"] = reading.columns | {column: how}
        correct(reading.model_copy(update=fields))

    with st.form(key, border=False):
        with st.container(horizontal=True):
            for name, (label, least, most, hint) in ROW_FIELDS.items():
                value = getattr(reading, name)
                st.number_input(
                    say(label),
                    least,
                    most,
                    value,
                    1,
                    key=f"{key}-{name}",
                    help=hint and say(hint),
                    placeholder=say(AUTOMATIC),
                )
        with st.container(horizontal=True):
            st.text_input(
                say("Encoding"),
                reading.encoding or "",
                key=f"{key}-encoding",
                placeholder=say(AUTOMATIC),
                help=say("Such as gbk or cp1252."),
            )
            st.text_input(
                say("Separator"),
                reading.separator or "",
                key=f"{key}-separator",
                placeholder=say(AUTOMATIC),
                help=say("One character, or tab."),
            )
            st.selectbox(
                say("Rows imported twice"),
                REPEATS,
                list(REPEATS).index(reading.repeats),
                named(REPEATS),
                key=relabelled(f"{key}-repeats"),
            )
        if columns:
            with st.container(horizontal=True):
                st.selectbox(
                    say("Read the column"),
                    columns,
                    None,
                    key=f"{key}-column",
                    placeholder=say("Choose an option"),
                )
                st.selectbox(
                    say("as"),
                    COLUMN_READINGS,
                    format_func=named({name: name for name in COLUMN_READINGS}),
                    key=relabelled(f"{key}-how"),
                )
        st.checkbox(say("Keep total rows as data"), reading.keep_totals, key=f"{key}-keep_totals")
        st.form_submit_button(say("Read it again"), on_click=submit)


def offer_other_kind(key: str, source: Source, correct: Correct) -> None:
    if all(name.lower().endswith((".txt", ".md")) for name, _ in source.files):
        is_table = source.profile.document is None
        label = (
            say("Read it as a document instead") if is_table else say("Read it as a table instead")
        )
        other = Reading(kind="document" if is_table else "table")
        st.button(label, f"{key}-kind", on_click=correct, args=(other,), type="tertiary")
