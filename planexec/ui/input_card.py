"""How a file was read."""

import streamlit as st

from planexec.plan.model import LIBRARY
from planexec.plan.reading import Profile, Reading
from planexec.store.rows import Source
from planexec.ui.corrections import Correct, correction_form, offer_other_kind
from planexec.ui.document_card import document_facts, show_document_input
from planexec.ui.labels import listed
from planexec.ui.tables import show_table
from planexec.ui.text import plain
from planexec.ui.words import counted, later, relayed, say, told

NOTES_SHOWN = 7
NOTES_HEIGHT = 210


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
            show_document_input(name, source, reading, correct)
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
