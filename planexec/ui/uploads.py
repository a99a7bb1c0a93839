"""The files for a new run. They are kept until it starts, also over a visit to another page."""

from dataclasses import dataclass, field
from functools import partial

import streamlit as st

from planexec import runs
from planexec.errors import Refused
from planexec.plan.edits import free_name
from planexec.plan.model import Input
from planexec.plan.reading import Reading
from planexec.runs.files import is_document
from planexec.ui.corrections import correction_form
from planexec.ui.input_card import show_input
from planexec.ui.problems import show_problem
from planexec.ui.session import attempt, me, page_of, show_refusal
from planexec.ui.stepping import with_progress
from planexec.ui.words import say

CARDS_SHOWN = 10

Files = tuple[runs.StoredFile, ...]


@dataclass
class Part:
    """The tables of one file, or of several stacked."""

    files: Files
    tables: dict[str, Input] = field(default_factory=dict)
    problem: str = ""

    @property
    def unread(self) -> bool:
        return not (self.tables or self.problem)

    def read(self, reading: Reading | None = None) -> None:
        try:
            if reading or len(self.files) > 1:
                self.tables = runs.one_table(me(), self.files, reading or Reading())
            else:
                self.tables = runs.tables_in(me(), self.files)
            self.problem = ""
        except Refused as error:
            self.problem = str(error)


def show_uploads() -> dict[str, Input]:
    """Returns those that could be read."""
    drop = st.session_state.setdefault("drop", 0)
    st.file_uploader(
        say(
            "Files (optional): tables (CSV, Excel, ODS, Parquet, JSON, HTML) and documents (PDF, "
            "Word, Markdown, text)"
        ),
        accept_multiple_files=True,
        key=f"drop-{drop}",
        on_change=attempt,
        args=("files", _take, f"drop-{drop}"),
    )
    show_refusal("files")
    if len(tables := _tables()) > 1:
        st.toggle(
            say("Stack the tables in these files as one (they need the same columns)")
            if len(tables) < len(_files())
            else say("Stack these files as one table (they need the same columns)"),
            key="stack",
            persist_state="session",
        )
    parts = _parts()
    for part in with_progress([part for part in parts if part.unread], say("Reading your files…")):
        part.read()
    for part in parts:
        if part.problem:
            _show_problem(part)
    cards = list(_named(parts).items())
    rows = st.container(gap="xsmall")
    with st.container(horizontal=True, vertical_alignment="center"):
        page = page_of(len(cards), CARDS_SHOWN, "cards")
        if len(cards) > 1:
            everything = say("Remove all {count:,}", count=len(cards))
            st.button(everything, "forget-uploads", on_click=forget_uploads, type="tertiary")
    for name, (part, own_name) in cards[page]:
        with rows.container(horizontal=True, wrap=False):
            given = part.tables[own_name]
            correct = partial(attempt, "files", _correct, part, own_name)
            show_input(name, runs.source_of(me(), given), given.reading, correct, len(cards) == 1)
            st.button(
                say("Remove"),
                f"remove-{name}",
                on_click=_remove,
                args=(part, own_name),
                type="tertiary",
            )
    return _inputs(parts)


def uploaded_inputs() -> dict[str, Input]:
    """For a callback. Its click may have come before the latest files were read and drawn."""
    parts = _parts()
    for part in parts:
        if part.unread:
            part.read()
        if part.problem:
            raise Refused(say("A file above cannot be read. Correct or remove it first."))
    return _inputs(parts)


def forget_uploads() -> None:
    for key in ("files", "file-kinds", "parts", "stack"):
        st.session_state.pop(key, None)


def _files() -> list[runs.StoredFile]:
    files: list[runs.StoredFile] = st.session_state.setdefault("files", [])
    return files


def _tables() -> Files:
    return tuple(file for file in _files() if not _is_document(file))


def _parts() -> list[Part]:
    kept: dict[Files, Part] = st.session_state.setdefault("parts", {})
    tables = _tables()
    stacked = tables if len(tables) > 1 and st.session_state.get("stack") else ()
    groups = filter(None, [stacked, *((file,) for file in _files() if file not in stacked)])
    return [kept.setdefault(group, Part(group)) for group in groups]


def _named(parts: list[Part]) -> dict[str, tuple[Part, str]]:
    """By the name that steps will use, each table's part and its own name there."""
    named: dict[str, tuple[Part, str]] = {}
    for part in parts:
        for own_name in part.tables:
            named[free_name(own_name, named)] = part, own_name
    return named


def _inputs(parts: list[Part]) -> dict[str, Input]:
    return {name: part.tables[own_name] for name, (part, own_name) in _named(parts).items()}


def _is_document(file: runs.StoredFile) -> bool:
    kinds: dict[runs.StoredFile, bool] = st.session_state.setdefault("file-kinds", {})
    if file not in kinds:
        kinds[file] = is_document(me(), file, Reading())
    return kinds[file]


def _take(who: runs.Person, key: str) -> None:
    state = st.session_state
    state["drop"] += 1
    for upload in state[key]:
        if (file := runs.add_file(who, upload.name, upload)) not in _files():
            _files().append(file)


def _correct(who: runs.Person, part: Part, name: str, reading: Reading) -> None:
    part.tables[name] = runs.reread(who, part.tables[name], reading)


def _remove(part: Part, name: str = "") -> None:
    part.tables.pop(name, None)
    if not part.tables:
        st.session_state["parts"].pop(part.files, None)
        st.session_state["files"] = [f for f in st.session_state["files"] if f not in part.files]


def _show_problem(part: Part) -> None:
    key = f"problem-{part.files}"
    with st.container(border=True):
        show_problem(part.problem)
        if len(part.files) > 1:
            st.markdown(
                say("Switch stacking off to read each file and sheet as a table of its own.")
            )
        if not _is_document(part.files[0]):
            with st.expander(say("Say how to read it")):
                correction_form(key, Reading(), (), part.read)
        label = say("Remove this file") if len(part.files) == 1 else say("Remove these files")
        st.button(label, f"{key}-remove", on_click=_remove, args=(part,))
