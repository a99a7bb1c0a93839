"""A document on a page: what was read from it, and its category and date."""

import re
from collections.abc import Sequence
from datetime import date

import streamlit as st

from planexec import runs
from planexec.inputs import page_ranges
from planexec.plan.model import LIBRARY
from planexec.plan.reading import DocumentFile, DocumentProfile, Reading
from planexec.runs.holdings import has_table
from planexec.store.rows import Source
from planexec.ui.corrections import Correct, offer_other_kind
from planexec.ui.session import me, page_of
from planexec.ui.text import plain
from planexec.ui.words import counted, relayed, say, told

PASSAGES_SHOWN = 5
PASSAGES_HEIGHT = 340
EARLIEST, LATEST = date(1900, 1, 1), date(2200, 1, 1)


def document_facts(documents: DocumentProfile) -> list[str]:
    if len(documents.files) == 1:
        return [told(fact, parts=True) for fact in documents.files[0].facts]
    return [counted(len(documents.files), "document")]


def show_document_input(
    name: str, source: Source, reading: Reading, correct: Correct | None
) -> None:
    """The inside of an input's card."""
    profile, key = source.profile, f"input-{name}-{source.id}"
    assert profile.document
    if profile.file == LIBRARY:
        st.caption(
            say("The library as this run took it. Later changes to it do not reach this run.")
        )
    else:
        st.caption(
            say("How I read your file. Steps look things up in it as **{name}**.", name=plain(name))
        )
    show_reading_notes(source)
    if source.stacked:
        details, passages = st.tabs([say("Documents"), say("Passages")])
        rows = [
            {
                say("File"): f.file,
                say("Pages"): f.pages,
                say("Category"): f.category,
                say("Effective"): f.effective,
            }
            | {say("Scanned pages"): page_ranges(f.unread_pages)}
            for f in profile.document.files
        ]
        details.dataframe(rows, placeholder="")
    elif not correct:
        (passages,) = st.tabs([say("Passages")])
    else:
        passages, details = st.tabs([say("Passages"), say("Correct it")])
        with details:
            label_form(key, profile.document.files[0], (), reading, correct)
            offer_other_kind(key, source, correct)
    with passages:
        if has_table(me(), source.content):
            show_passages(source, key)
        else:
            st.caption(
                say("The library is its owner's. The steps show the passages that they found.")
            )


def show_reading_notes(source: Source) -> None:
    if source.profile.notes:
        st.markdown("\n".join(f"- {relayed(note)}" for note in source.profile.notes))


def show_passages(source: Source, key: str) -> None:
    count = source.profile.row_count
    shown = st.container(height=PASSAGES_HEIGHT if count > 1 else "content", border=False)
    part = page_of(count, PASSAGES_SHOWN, f"{key}-passages")
    with shown:
        for row in runs.table_rows(me(), source.content, PASSAGES_SHOWN, part.start).to_pylist():
            show_passage(row["text"], row["source"], row["page"], row["heading"], row["published"])


def show_passage(
    text: str, file: str, page: int | None, heading: str | None, effective: date | None
) -> None:
    heading = None if heading and file.startswith(heading) else heading
    place = (
        file,
        page and say("page {page}", page=page),
        heading,
        effective and say("effective {day}", day=effective),
    )
    with st.container(border=True, gap="xxsmall"):
        st.caption(" · ".join(plain(part) for part in place if part))
        st.text(re.sub(r"(?m)^#+ |^\s*\n", "", text))


def label_form(
    key: str, document: DocumentFile, categories: Sequence[str], reading: Reading, correct: Correct
) -> None:
    def submit() -> None:
        state = st.session_state
        labels = {"category": state[f"{key}-category"] or ""}
        labels["effective"] = state[f"{key}-effective"] or "undated"
        correct(reading.model_copy(update=labels))

    choices = sorted({*categories, document.category} - {""})
    st.session_state.setdefault(f"{key}-category", document.category or None)
    with st.form(key, border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        st.selectbox(
            say("Category"),
            choices,
            None,
            key=f"{key}-category",
            placeholder=say("Choose or type one"),
            accept_new_options=True,
        )
        day_input(say("Takes effect on"), f"{key}-effective", document.effective)
        st.form_submit_button(say("Save"), on_click=submit)


def day_input(label: str, key: str, day: date | None = None) -> date | None:
    # A widget can be emptied again only if it starts out empty.
    st.session_state.setdefault(key, day)
    first, last = min(EARLIEST, day or EARLIEST), max(LATEST, day or LATEST)
    return st.date_input(label, None, first, last, key=key, format="YYYY-MM-DD")
