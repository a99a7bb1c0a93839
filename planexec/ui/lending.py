"""Sharing a document, a note or a recipe, and those that others have shared."""

import streamlit as st

from planexec import runs
from planexec.runs import access, lending, people
from planexec.runs.items import Kind
from planexec.ui.document_card import show_passages
from planexec.ui.labels import shortened
from planexec.ui.problems import keep_success, show_success
from planexec.ui.session import attempt, has_role, me, on_team, page_of, show_refusal
from planexec.ui.text import plain
from planexec.ui.words import say

SHOWN = 10


def show_lend(kind: Kind, name: str) -> None:
    if not on_team():
        return
    key = f"lend-{kind}-{name}"
    holders = lending.given(me(), kind).get(name, [])

    def change(who: runs.Person) -> None:
        chosen = st.session_state[key]
        for person in set(holders).symmetric_difference(chosen):
            (lending.share if person in chosen else lending.unshare)(who, kind, name, person)

    label = say("Shared with {count}", count=len(holders)) if holders else say("Share")
    menu = st.popover(label, icon=":material/group:", key=f"{key}-menu", on_change="rerun")
    if not menu.open:
        return
    with menu:
        who = me()
        others = [m.name for m in people.members(who) if access.TAKING_PART.intersection(m.roles)]
        st.session_state[key] = holders
        st.multiselect(
            say("Who can read it and take a copy"),
            sorted({*others, *holders} - {who.name}),
            key=key,
            on_change=attempt,
            args=(key, change),
            placeholder=say("Nobody but the auditors"),
            width=400,
        )
        show_refusal(key)


def show_lent(kind: Kind) -> None:
    if not on_team():
        return
    if not (found := lending.received(me(), kind)):
        if not has_role("analyst"):
            st.markdown(say("Nothing has been shared with you. What others share appears here."))
        return
    st.header(say("From other people"), anchor=False)
    if may_take := has_role("analyst"):
        st.caption(
            say("Your runs do not use these. Read one, and take a copy if you want it used.")
        )
    show_refusal("lent")
    show_success("lent")
    cards = st.container(gap="xsmall")
    for lent in found[page_of(len(found), SHOWN, f"lent-{kind}")]:
        key = f"lent-{kind}-{lent.owner}-{lent.name}"
        title = shortened(lent.text, 60) if kind == "note" else lent.name
        label = f"**{plain(title)}** · {plain(lent.owner)}"
        with cards.expander(label, key=key, on_change="rerun") as card:
            if not card.open:
                continue
            if lent.source:
                show_passages(lent.source, key)
            else:
                st.code(lent.text, "yaml" if kind == "recipe" else "text", wrap_lines=True)
            if may_take:
                st.button(
                    say("Take a copy"), f"{key}-take", on_click=attempt, args=("lent", _take, lent)
                )


def _take(who: runs.Person, lent: lending.Lent) -> None:
    lending.take(who, lent.kind, lent.owner, lent.name)
    keep_success("lent", say("The copy is among your own."))
