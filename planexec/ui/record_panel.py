"""A run's record: who decided what, and all that was sent to a model."""

import time

import streamlit as st

from planexec import runs
from planexec.engine.progress import Progress
from planexec.plan.diff import diff
from planexec.plan.file import dump_plan
from planexec.store import SYSTEM
from planexec.store.rows import Event
from planexec.ui.differences import show_differences
from planexec.ui.session import me, page_of
from planexec.ui.text import plain

EVENTS_SHOWN = 30
ROUTINE = ("model_call", "verdict", "step_started", "result_stored", "step_ended", "gate_withdrawn")
FILTERS = {
    "Decisions": lambda e: e.kind not in ROUTINE and (e.actor != SYSTEM or e.kind == "gate_opened"),
    "Sent to a model": lambda e: e.kind == "model_call",
    "Everything": lambda e: True,
}


def show_record(progress: Progress) -> None:
    events, broken_at = runs.record(me(), progress.run.id)
    if broken_at:
        st.error(
            f"The record was altered: its chain of hashes breaks at event {broken_at}.",
            icon=":material/gpp_bad:",
        )
    chosen = st.pills(
        "Show", FILTERS, default="Decisions", required=True, label_visibility="collapsed"
    )
    matching = list(filter(FILTERS[chosen], events))
    titles = {name: now.step.label for name, now in progress.steps.items()}
    with st.container(gap="xsmall", key="events"):
        for event in matching[page_of(len(matching), EVENTS_SHOWN, f"events-{chosen}")]:
            when = time.strftime("%d %b %H:%M:%S", time.localtime(event.at))
            what = " ".join(runs.sentence(event, titles).split())
            line = f":gray[{when}] **{plain(event.actor)}** {plain(what)}"
            if event.kind in ("plan_revised", "model_call") or _texts(event):
                with st.expander(
                    line, key=f"event-{event.number}", on_change="rerun", type="compact"
                ) as box:
                    if box.open:
                        _details(event)
            else:
                st.markdown(line)
    if not matching:
        st.caption("Nothing was sent to a model in this run.")
    if not broken_at:
        st.caption(
            f"{len(events):,} events. Each holds the hash of the one before, and the chain is "
            "whole."
        )


def _texts(event: Event) -> list[str]:
    shown = event.data.get("question", event.data)
    evidence = shown.get("evidence", [])
    texts = [evidence] if isinstance(evidence, str) else evidence
    return [text for text in (*texts, shown.get("code")) if text]


def _details(event: Event) -> None:
    if event.kind == "plan_revised":
        plans = [revision.plan for revision in runs.revisions(me(), event.run)]
        *earlier, plan = plans[: event.data["revision"]]
        if earlier:
            show_differences(diff(earlier[-1], plan))
        else:
            st.code(dump_plan(plan), "yaml", wrap_lines=True)
    elif event.kind == "model_call":
        st.caption(
            plain(f"Sent to {event.data['address']}" + " (the backup model)" * event.data["backup"])
        )
        st.code("\n\n".join(m["content"] for m in event.data["messages"]), "text", wrap_lines=True)
        st.caption("Reply")
        st.code(event.data["reply"], "text", wrap_lines=True)
    for text in _texts(event):
        st.code(text, "text", wrap_lines=True)
