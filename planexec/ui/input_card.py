"""How a file was read, and the analyst's corrections."""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from planexec.plan.model import LIBRARY
from planexec.plan.reading import ColumnReading, Profile, Reading
from planexec.store.rows import Source
from planexec.ui.labels import listed
from planexec.ui.library_card import document_facts, offer_other_kind, show_document
from planexec.ui.tables import show_table
from planexec.ui.text import plain
from planexec.ui.words import counted, later, named, relabelled, relayed, say, told

NOTES_SHOWN = 7
NOTES_HEIGHT = 210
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


def where_from(profile: Profile) -> str:
    if profile.document and profile.file == LIBRARY:
        return say("Library")
    return (
        say("{file}, sheet {sheet}", file=profile.file, sheet=profile.sheet)
        if profile.sheet
        else profile.file
    )


def cautions(profile: Profile) -> list[str]:
    """What a reviewer should know about an input, in a few words each."""
    unread = sum(len(f.unread_pages) for f in profile.document.files) if profile.document else 0
    found = {
        later("{amount} scanned and not searched"): counted(unread, "page") * bool(unread),
        later("{amount} set aside"): counted(profile.set_aside_count, "row")
        * bool(profile.set_aside_count),
        later("{amount} repeated exactly"): counted(profile.duplicates, "row")
        * bool(profile.duplicates),
    }
    return [say(what, amount=amount) for what, amount in found.items() if amount]


def show_input(
    name: str, source: Source, reading: Reading, correct: Correct | None, expanded: bool
) -> None:
    profile = source.profile
    facts = [counted(profile.row_count, "row"), counted(len(profile.columns), "column")]
    facts = document_facts(profile.document) if profile.document else facts
    label = f"**{plain(where_from(profile))}** · {plain(listed(facts + cautions(profile)))}"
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
        st.caption(
            say(
                "How I read your file. Steps call this table **{name}**, titled “{title}”."
                if profile.title
                else "How I read your file. Steps call this table **{name}**.",
                name=plain(name),
                title=plain(profile.title),
            )
        )
        height = NOTES_HEIGHT if len(profile.notes) > NOTES_SHOWN else None
        st.container(height=height or "content").markdown(
            "\n".join(f"- {relayed(note)}" for note in profile.notes)
        )
        for doubt in profile.doubts:
            st.warning(
                say(
                    "{question} You will be asked if the plan uses it.",
                    question=relayed(doubt.question),
                ),
                icon=":material/help:",
            )
        tabs = [
            say("Rows"),
            say("Columns"),
            say("Set aside ({count:,})", count=profile.set_aside_count),
        ]
        rows, columns, aside, *corrections = st.tabs(tabs + [say("Correct it")] * bool(correct))
        with rows:
            show_table(source.content, profile.row_count, f"{key}-rows")
        columns.dataframe(
            [
                {
                    say("Column"): c.name,
                    say("Type"): told(c.type, parts=True),
                    say("Missing"): c.missing,
                    say("Distinct"): c.distinct,
                }
                | {
                    say("Lowest"): c.low,
                    say("Highest"): c.high,
                    say("Most common"): ", ".join(c.common[:5]),
                }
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


def _set_aside(profile: Profile) -> None:
    if not profile.set_aside:
        st.caption(say("Every row of the file is in the table."))
        return
    st.dataframe(
        [
            {say("Row"): r.row, say("Why"): told(r.reason, parts=True), say("Content"): r.text}
            for r in profile.set_aside
        ]
    )
    if more := profile.set_aside_count - len(profile.set_aside):
        st.caption(say("And {count:,} more.", count=more))
