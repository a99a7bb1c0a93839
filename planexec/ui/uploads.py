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

    def read(self, reading: Reading | None = None) -> None:
        try:
            if reading or len(self.files) > 1:
                self.tables = runs.one_table(me(), self.files, reading or Reading())
            else:
                self.tables = runs.tables_in(me(), self.files)
            self.problem = ""
        except Refused as error:
            self.problem = str(error)


def show_uploads() -> dict[str, Input] | None:
    """The inputs to plan with; None while a file cannot be read."""
    state = st.session_state
    files: list[runs.StoredFile] = state.setdefault("files", [])
    parts: dict[Files, Part] = state.setdefault("parts", {})
    drop = state.setdefault("drop", 0)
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
    tables = tuple(file for file in files if not _is_document(file))
    stack = len(tables) > 1 and st.toggle(
        say("Stack the tables in these files as one (they need the same columns)")
        if len(tables) < len(files)
        else say("Stack these files as one table (they need the same columns)"),
        key="stack",
        persist_state="session",
    )
    groups = [tables] * stack + [(file,) for file in files if not (stack and file in tables)]
    unread = [group for group in groups if group not in parts]
    for group in with_progress(unread, say("Reading your files…")):
        (part := Part(group)).read()
        parts[group] = part
    shown = [parts[group] for group in groups]
    inputs: dict[str, Input] = {}
    cards: list[tuple[Part, str, str]] = []
    for part in shown:
        if part.problem:
            _show_problem(part)
        for own_name, given in part.tables.items():
            inputs[name := free_name(own_name, inputs)] = given
            cards.append((part, own_name, name))
    rows = st.container(gap="xsmall")
    with st.container(horizontal=True, vertical_alignment="center"):
        page = page_of(len(cards), CARDS_SHOWN, "cards")
        if len(cards) > 1:
            everything = say("Remove all {count:,}", count=len(cards))
            st.button(everything, "forget-uploads", on_click=forget_uploads, type="tertiary")
    for part, own_name, name in cards[page]:
        with rows.container(horizontal=True, wrap=False):
            given = inputs[name]
            correct = partial(attempt, "files", _correct, part, own_name)
            show_input(name, runs.source_of(me(), given), given.reading, correct, len(cards) == 1)
            st.button(
                say("Remove"),
                f"remove-{name}",
                on_click=_remove,
                args=(part, own_name),
                type="tertiary",
            )
    return None if any(part.problem for part in shown) else inputs


def forget_uploads() -> None:
    for key in ("files", "file-kinds", "parts", "stack"):
        st.session_state.pop(key, None)


def _is_document(file: runs.StoredFile) -> bool:
    kinds: dict[runs.StoredFile, bool] = st.session_state.setdefault("file-kinds", {})
    if file not in kinds:
        kinds[file] = is_document(me(), file, Reading())
    return kinds[file]


def _take(who: runs.Person, key: str) -> None:
    state = st.session_state
    state["drop"] += 1
    for upload in state[key]:
        if (file := runs.add_file(who, upload.name, upload)) not in state["files"]:
            state["files"].append(file)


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
