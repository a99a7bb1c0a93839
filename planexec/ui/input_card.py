"""How a file was read, and the analyst's corrections."""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from planexec.plan.model import LIBRARY
from planexec.plan.reading import ColumnReading, Profile, Reading
from planexec.store.rows import Source
from planexec.ui.labels import counted
from planexec.ui.library_card import document_facts, offer_other_kind, show_document
from planexec.ui.tables import show_table
from planexec.ui.text import plain

NOTES_SHOWN = 7
NOTES_HEIGHT = 210
AUTOMATIC = "Work it out"
COLUMN_READINGS = {
    AUTOMATIC: ColumnReading(),
    "Text": ColumnReading(type="text"),
    "Numbers like 1,234.5": ColumnReading(type="number", decimal="point"),
    "Numbers like 1.234,5": ColumnReading(type="number", decimal="comma"),
    "Dates, day first": ColumnReading(type="date", date_order="day-first"),
    "Dates, month first": ColumnReading(type="date", date_order="month-first"),
}
REPEATS = {None: "Ask when it matters", "keep": "Keep them", "drop": "Drop the repeats"}
ROW_FIELDS = {
    "header_row": ("Header starts in row", 0, None, "0 means that there is no header."),
    "header_rows": ("Rows in the header", 1, 10, None),
    "last_row": ("Last row of data", 1, None, None),
}

Correct = Callable[[Reading], None]


def where_from(profile: Profile) -> str:
    if profile.document and profile.file == LIBRARY:
        return "Library"
    return profile.file + (f", sheet {profile.sheet}" if profile.sheet else "")


def cautions(profile: Profile) -> list[str]:
    """What a reviewer should know about an input, in a few words each."""
    unread = sum(len(f.unread_pages) for f in profile.document.files) if profile.document else 0
    found = {
        "scanned and not searched": counted(unread, "page") * bool(unread),
        "set aside": counted(profile.set_aside_count, "row") * bool(profile.set_aside_count),
        "repeated exactly": counted(profile.duplicates, "row") * bool(profile.duplicates),
    }
    return [f"{amount} {what}" for what, amount in found.items() if amount]


def show_input(
    name: str, source: Source, reading: Reading, correct: Correct | None, expanded: bool
) -> None:
    profile = source.profile
    facts = [counted(profile.row_count, "row"), counted(len(profile.columns), "column")]
    facts = document_facts(profile.document) if profile.document else facts
    label = f"**{plain(where_from(profile))}** · {plain(', '.join(facts + cautions(profile)))}"
    key = f"input-{name}"
    # A correction changes the label, which would otherwise fold the card.
    st.session_state[key] = st.session_state.get(key, expanded)
    icon = ":material/description:" if profile.document else ":material/table:"
    card = st.expander(label, key=key, icon=icon, on_change="rerun")
    if not card.open:
        return
    with card:
        if profile.document:
            show_document(name, source, reading, correct)
            return
        title = f", titled “{plain(profile.title)}”" if profile.title else ""
        st.caption(f"How I read your file. Steps call this table **{plain(name)}**{title}.")
        height = NOTES_HEIGHT if len(profile.notes) > NOTES_SHOWN else None
        st.container(height=height or "content").markdown(
            "\n".join(f"- {plain(note)}" for note in profile.notes)
        )
        for doubt in profile.doubts:
            st.warning(
                f"{plain(doubt.question)} You will be asked if the plan uses it.",
                icon=":material/help:",
            )
        tabs = ["Rows", "Columns", f"Set aside ({profile.set_aside_count:,})"]
        rows, columns, aside, *corrections = st.tabs(tabs + ["Correct it"] * bool(correct))
        with rows:
            show_table(source.content, profile.row_count, f"{key}-rows")
        columns.dataframe(
            [
                {"Column": c.name, "Type": c.type, "Missing": c.missing, "Distinct": c.distinct}
                | {"Lowest": c.low, "Highest": c.high, "Most common": ", ".join(c.common[:5])}
                for c in profile.columns
            ],
            placeholder="",
        )
        with aside:
            _set_aside(profile)
        if not correct:
            return
        with corrections[0]:
            names = [column.name for column in profile.columns]
            correction_form(f"{key}-{source.id}", reading, names, correct)
            offer_other_kind(key, source, correct)


def correction_form(
    key: str, reading: Reading, columns: Sequence[str], correct: Callable[[Reading], object]
) -> None:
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
                    label,
                    least,
                    most,
                    value,
                    1,
                    key=f"{key}-{name}",
                    help=hint,
                    placeholder=AUTOMATIC,
                )
        with st.container(horizontal=True):
            st.text_input(
                "Encoding",
                reading.encoding or "",
                key=f"{key}-encoding",
                placeholder=AUTOMATIC,
                help="Such as gbk or cp1252.",
            )
            st.text_input(
                "Separator",
                reading.separator or "",
                key=f"{key}-separator",
                placeholder=AUTOMATIC,
                help="One character, or tab.",
            )
            st.selectbox(
                "Rows imported twice",
                REPEATS,
                list(REPEATS).index(reading.repeats),
                REPEATS.__getitem__,
                key=f"{key}-repeats",
            )
        if columns:
            with st.container(horizontal=True):
                st.selectbox("Read the column", columns, None, key=f"{key}-column")
                st.selectbox("as", COLUMN_READINGS, key=f"{key}-how")
        st.checkbox("Keep total rows as data", reading.keep_totals, key=f"{key}-keep_totals")
        st.form_submit_button("Read it again", on_click=submit)


def _set_aside(profile: Profile) -> None:
    if not profile.set_aside:
        st.caption("Every row of the file is in the table.")
        return
    st.dataframe([{"Row": r.row, "Why": r.reason, "Content": r.text} for r in profile.set_aside])
    if more := profile.set_aside_count - len(profile.set_aside):
        st.caption(f"And {more:,} more.")
