"""A run's record: who decided what, what ran, and all that was sent out."""

import time

import streamlit as st

from planexec.engine.progress import Progress
from planexec.runs import chronicle
from planexec.runs.particulars import particulars
from planexec.runs.verifying import verify
from planexec.store.rows import Event, Run
from planexec.ui import labels
from planexec.ui.session import me, page_of
from planexec.ui.tables import show_table
from planexec.ui.text import plain
from planexec.ui.time_chart import show_time_chart, span

EVENTS_SHOWN = 30
LINE_LENGTH = 400
SELECTIONS = {
    "decisions": ("Decisions", "Nothing has been decided yet."),
    "work": ("Steps and checks", "No step has run yet."),
    "sent": ("Sent out", "Nothing was sent to a model, a search engine or a tool in this run."),
    "everything": ("Everything", "The record is empty."),
}
FORMS = labels.LANGUAGES | {"diff": "diff"}


def show_record(progress: Progress) -> None:
    run = progress.run
    summary = chronicle.summary(me(), run.id)
    show_time_chart(summary.bars)
    _facts(run, summary)
    chosen = st.pills(
        "Show",
        SELECTIONS,
        default="decisions",
        required=True,
        format_func=lambda name: SELECTIONS[name][0],
        key="record-selection",
        persist_state="session",
        label_visibility="collapsed",
    )
    events = st.container(gap="xsmall", key="events")
    part = page_of(chronicle.count(me(), run.id, chosen), EVENTS_SHOWN, f"events-{chosen}")
    lines, day = chronicle.lines(me(), run.id, chosen, part), ""
    with events:
        for line in lines:
            moment = time.localtime(line.event.at)
            if day != (day := time.strftime("%A %d %B %Y", moment)):
                st.caption(day)
            _line(line, time.strftime("%H:%M:%S", moment))
        if not lines:
            st.caption(SELECTIONS[chosen][1])
    _verification(run)


def _facts(run: Run, summary: chronicle.Summary) -> None:
    facts = [f"{labels.duration(run.seconds)} of work"]
    facts.append(f"{span(summary.waited)} waiting for people")
    for model in summary.models:
        used = f"{labels.counted(model.calls, 'call')}, {labels.counted(model.tokens, 'token')}"
        price = "" if model.cost is None else f", cost {model.cost:.4f}"
        facts.append(f"{plain(model.name)}: {used}{price}")
    st.markdown(f":small[{' · '.join(facts)}]")
    with st.expander(":small[Software used]", type="compact"):
        for since, versions in summary.versions:
            listed = ", ".join(f"{name} {version}" for name, version in versions.items())
            st.markdown(f":small[From {labels.moment(since)}: {plain(listed)}]")
        if not summary.versions:
            st.markdown(":small[No versions were recorded for this run.]")


def _line(line: chronicle.Line, when: str) -> None:
    event = line.event
    what = plain(labels.shortened(line.text, LINE_LENGTH))
    label = f":gray[{when}] **{plain(event.actor)}** {what}"
    key = f"event-{event.number}"
    with st.expander(label, key=key, on_change="rerun", type="compact") as box:
        if box.open:
            with st.container(border=True, gap="xsmall"):
                _particulars(event)


def _particulars(event: Event) -> None:
    st.page_link(
        "pages/run.py",
        label=f"See the run as it stood here (event {event.number:,})",
        icon=":material/history:",
        query_params={"id": event.run, "at": str(event.number)},
    )
    for number, part in enumerate(particulars(me(), event.run, event.number)):
        with st.container(gap="xxsmall"):
            st.caption(plain(part.heading))
            if part.table:
                key = f"event-{event.number}-{number}"
                show_table(part.table.content, part.table.row_count, key)
            elif part.form == "words":
                st.text(part.text)
            else:
                st.code(part.text, FORMS.get(part.form, "text"), wrap_lines=True)


def _verification(run: Run) -> None:
    """On a click, since it reads every file and table."""
    key = f"verified-{run.id}"
    with st.container(horizontal=True, vertical_alignment="center"):
        if st.button("Verify the record", icon=":material/verified_user:"):
            with st.spinner("Checking events, files and results…"):
                st.session_state[key] = (run.head, verify(me(), run.id))
        st.caption(
            f"{labels.counted(run.events, 'event')}, each holding the hash of the one before."
        )
    head, found = st.session_state.get(key, (None, None))
    if not found or head != run.head:
        return
    if found.ok:
        checked = {"event": found.events, "file": found.files, "table": found.tables}
        amounts = ", ".join(labels.counted(count, noun) for noun, count in checked.items())
        st.success(f"Nothing was altered. Checked: {amounts}.", icon=":material/verified_user:")
        st.caption("The record's head. Keep it elsewhere to show later that nothing was cut off:")
        st.code(found.head, "text", wrap_lines=True)
    else:
        st.error(f"**The record was altered.** {plain(found.problem)}", icon=":material/gpp_bad:")
    for note in found.notes:
        st.caption(plain(note))
