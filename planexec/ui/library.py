"""The library page: adding documents, labelling them, and trying a search."""

from functools import partial

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from planexec import runs
from planexec.errors import Refused, StorageError
from planexec.inputs import MAX_DOCUMENT_BYTES
from planexec.plan.reading import Reading
from planexec.runs import library
from planexec.ui.document_card import (
    day_input,
    label_form,
    show_passage,
    show_passages,
    show_reading_notes,
)
from planexec.ui.labels import listed, moment
from planexec.ui.lending import show_lend
from planexec.ui.problems import show_problem
from planexec.ui.session import attempt, me, page_of, show_refusal
from planexec.ui.sifting import sifted
from planexec.ui.stepping import with_progress
from planexec.ui.text import plain
from planexec.ui.words import counted, say, told

DOCUMENTS_SHOWN = 15


def show_library() -> None:
    st.markdown(
        say(
            "Documents that every run of yours can look things up in, such as rules, policies and "
            "reports. Changing them never changes a past run."
        )
    )
    _show_uploader()
    entries = library.entries(me())
    if not entries:
        st.caption(say("Your library is empty. Add a document above."))
        return
    categories = sorted({entry.document.category for entry in entries} - {""})
    _show_search(categories)
    st.header(counted(len(entries), "document"), anchor=False)
    found = sifted(
        entries,
        DOCUMENTS_SHOWN,
        say("Find by name, title or category"),
        lambda entry: f"{entry.document.file} {entry.document.title} {entry.document.category}",
    )
    show_refusal("library")
    cards = st.container(gap="xsmall")
    for entry in found[page_of(len(found), DOCUMENTS_SHOWN, "library-page")]:
        with cards:
            _show_entry(entry, categories)


def _show_uploader() -> None:
    state = st.session_state
    uploads = st.file_uploader(
        say("Add documents: PDF, Word, Markdown or text"),
        accept_multiple_files=True,
        max_upload_size=MAX_DOCUMENT_BYTES // 2**20,
        key=f"library-drop-{state.setdefault('library-drop', 0)}",
    )
    with st.container():
        for problem in state.pop("library-problems", ()):
            show_problem(problem)
    if not uploads:
        return
    state["library-problems"] = _add(uploads)
    state["library-drop"] += 1
    st.rerun()


def _add(uploads: list[UploadedFile]) -> list[str]:
    """Returns why each document that is left out could not be added."""
    read, problems = [], []
    for upload in with_progress(uploads, say("Reading your documents…")):
        upload.seek(0)
        try:
            library.read(me(), file := runs.add_file(me(), upload.name, upload))
            read.append(file)
        except (Refused, StorageError) as error:
            problems.append(str(error))
    try:
        library.add(me(), read)
    except (Refused, StorageError) as error:
        problems.append(str(error))
    return problems


def _show_search(categories: list[str]) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        query = st.text_input(
            say("Try a search"),
            key="library-query",
            placeholder=say("A question, or a few words"),
            width=430,
        )
        category = st.selectbox(
            say("In category"), categories, None, key="library-category", placeholder=say("Any")
        )
        day = day_input(say("In force on"), "library-day")
    with st.container(gap="xsmall"):
        if not query.strip():
            return
        try:
            with st.spinner(say("Searching…")):
                hits = library.search(me(), query, category or "", day)
        except (Refused, StorageError) as error:
            show_problem(error)
            return
        for hit in hits:
            show_passage(hit.text, hit.source, hit.page, hit.title, hit.published)
        if not hits:
            st.info(
                say("Nothing was found. Try words that the documents use, in their language."),
                icon=":material/search_off:",
            )


def _show_entry(entry: library.Entry, categories: list[str]) -> None:
    document, newer = entry.document, entry.replaced_by
    facts = listed(told(fact, parts=True) for fact in document.facts)
    label = f"**{plain(document.file)}** · {plain(facts)}"
    if newer:
        label += " " + say(":gray-badge[:material/history: Replaced on {day}]", day=newer.effective)
    if unread := len(document.unread_pages):
        label += f" :orange-badge[:material/warning: {counted(unread, 'scanned page')}]"
    key = f"library-{document.file}"
    # Saving changes the label, which would otherwise fold the card.
    st.session_state[key] = st.session_state.get(key, False)
    card = st.expander(label, key=key, icon=":material/description:", on_change="rerun")
    if not card.open:
        return
    with card:
        st.caption(
            say("“{title}”, added {when}.", title=plain(document.title), when=moment(entry.added))
        )
        if newer:
            st.markdown(
                say(
                    "A search for what is in force on {day} or later uses **{file}** in its place.",
                    day=newer.effective,
                    file=plain(newer.file),
                )
            )
        show_reading_notes(entry.source)
        save = partial(attempt, "library", library.label, document.file)
        form = f"{key}-{document.category}-{document.effective}"
        label_form(form, document, categories, Reading(), save)
        show_passages(entry.source, key)
        show_lend("document", document.file)
        with st.popover(say("Remove from the library"), icon=":material/delete:"):
            st.markdown(say("New runs will no longer find it. Runs that used it keep their copy."))
            st.button(
                say("Remove it"),
                f"{key}-remove",
                on_click=attempt,
                args=("library", library.remove, document.file),
                type="primary",
            )
