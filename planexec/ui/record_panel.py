"""A run's record: who decided what, what ran, and all that was sent out."""

from datetime import datetime

import streamlit as st

from planexec.engine.progress import Progress
from planexec.runs import chronicle
from planexec.runs.particulars import particulars
from planexec.runs.verifying import verify
from planexec.store.rows import Event, Run
from planexec.ui import labels
from planexec.ui.links import link
from planexec.ui.retelling import particular_text
from planexec.ui.session import me, page_of
from planexec.ui.tables import show_table
from planexec.ui.text import plain
from planexec.ui.time_chart import show_time_chart
from planexec.ui.words import counted, later, named, relabelled, relayed, say, told

EVENTS_SHOWN = 30
LINE_LENGTH = 400
SELECTIONS = {
    "decisions": (later("Decisions"), later("Nothing has been decided yet.")),
    "work": (later("Steps and checks"), later("No step has run yet.")),
    "sent": (
        later("Sent out"),
        later("Nothing was sent to a model, a search engine or a tool in this run."),
    ),
    "everything": (later("Everything"), later("The record is empty.")),
}
FORMS = labels.LANGUAGES | {"diff": "diff"}


def show_record(progress: Progress) -> None:
    run = progress.run
    summary = chronicle.summary(me(), run.id)
    show_time_chart(summary.bars)
    _facts(run, summary)
    chosen = st.pills(
        say("Show"),
        SELECTIONS,
        default="decisions",
        required=True,
        format_func=named({name: words[0] for name, words in SELECTIONS.items()}),
        key=relabelled("record-selection"),
        persist_state="session",
        label_visibility="collapsed",
    )
    events = st.container(gap="xsmall", key="events")
    part = page_of(chronicle.count(me(), run.id, chosen), EVENTS_SHOWN, f"events-{chosen}")
    lines, day = chronicle.lines(me(), run.id, chosen, part), ""
    with events:
        for line in lines:
            moment = datetime.fromtimestamp(line.event.at)
            if day != (day := say("{day:%A %d %B %Y}", day=moment)):
                st.caption(day)
            _line(line, f"{moment:%H:%M:%S}")
        if not lines:
            st.caption(say(SELECTIONS[chosen][1]))
    _verification(run)


def _facts(run: Run, summary: chronicle.Summary) -> None:
    facts = [say("{time} of work", time=labels.duration(run.seconds))]
    facts.append(say("{time} waiting for people", time=labels.duration(summary.waited)))
    for model in summary.models:
        used = [counted(model.calls, "call"), counted(model.tokens, "token")]
        used += [] if model.cost is None else [say("cost {cost:.4f}", cost=model.cost)]
        facts.append(f"{plain(model.name)}: {labels.listed(used)}")
    st.markdown(f":small[{' · '.join(facts)}]")
    with st.expander(say(":small[Software used]"), type="compact"):
        for since, versions in summary.versions:
            listed = ", ".join(f"{name} {version}" for name, version in versions.items())
            st.markdown(
                say(
                    ":small[From {when}: {versions}]",
                    when=labels.moment(since),
                    versions=plain(listed),
                )
            )
        if not summary.versions:
            st.markdown(say(":small[No versions were recorded for this run.]"))


def _line(line: chronicle.Line, when: str) -> None:
    event = line.event
    what = plain(labels.shortened(told(line.text), LINE_LENGTH))
    label = f":gray[{when}] **{plain(event.actor)}** {what}"
    key = f"event-{event.number}"
    with st.expander(label, key=key, on_change="rerun", type="compact") as box:
        if box.open:
            with st.container(border=True, gap="xsmall"):
                _particulars(event)


def _particulars(event: Event) -> None:
    words = say("See the run as it stood here (event {number:,})", number=event.number)
    link("run", words, "history", id=event.run, at=str(event.number))
    for number, part in enumerate(particulars(me(), event.run, event.number)):
        with st.container(gap="xxsmall"):
            st.caption(relayed(part.heading))
            if part.table:
                key = f"event-{event.number}-{number}"
                show_table(part.table.content, part.table.row_count, key)
            elif part.form == "words":
                st.text(particular_text(part))
            else:
                st.code(particular_text(part), FORMS.get(part.form, "text"), wrap_lines=True)


def _verification(run: Run) -> None:
    """On a click, since it reads every file and table."""
    key = f"verified-{run.id}"
    with st.container(horizontal=True, vertical_alignment="center"):
        if st.button(say("Verify the record"), icon=":material/verified_user:"):
            with st.spinner(say("Checking events, files and results…")):
                st.session_state[key] = (run.head, verify(me(), run.id))
        st.caption(
            say(
                "{events}, each holding the hash of the one before.",
                events=counted(run.events, "event"),
            )
        )
    head, found = st.session_state.get(key, (None, None))
    if not found or head != run.head:
        return
    if found.ok:
        amounts = labels.listed(
            (
                counted(found.events, "event"),
                counted(found.files, "file"),
                counted(found.tables, "table"),
            )
        )
        st.success(
            say("Nothing was altered. Checked: {amounts}.", amounts=amounts),
            icon=":material/verified_user:",
        )
        st.caption(
            say("The record's head. Keep it elsewhere to show later that nothing was cut off:")
        )
        st.code(found.head, "text", wrap_lines=True)
    else:
        st.error(
            say("**The record was altered.** {why}", why=relayed(found.problem)),
            icon=":material/gpp_bad:",
        )
    for note in found.notes:
        st.caption(relayed(note))
