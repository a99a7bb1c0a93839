"""The right side of the run page: the report, a step, the files or the record."""

from functools import partial

import streamlit as st

from planexec import runs
from planexec.engine.progress import Progress
from planexec.plan.document import Figure
from planexec.plan.reading import Reading
from planexec.ui.editor import open_editor
from planexec.ui.focus import Focus
from planexec.ui.input_card import show_input
from planexec.ui.record_panel import show_record
from planexec.ui.report_panel import show_report
from planexec.ui.reusing import show_last_time
from planexec.ui.session import attempt, page_of
from planexec.ui.step_panel import show_step
from planexec.ui.words import later, say

FILES_SHOWN = 10
TABS = (later("Report"), later("Step"), later("Files"), later("Record"))


def show_panel(progress: Progress, focus: Focus) -> Figure | None:
    """Returns the figure that is selected in the report, if that is on show."""
    tab = focus.tab_for(progress)
    # Buttons hold no value, so a poll that is under way cannot put back the tab just left.
    with st.container(horizontal=True, gap="xxsmall", key="tabs"):
        for name in TABS:
            st.button(
                f":primary[**{say(name)}**]" if name == tab else say(name),
                f"tab-{name}",
                on_click=setattr,
                args=(focus, "tab", name),
                type="secondary" if name == tab else "tertiary",
            )
    with st.container(key=f"panel-{tab}"):
        if tab == "Report":
            figure = show_report(progress, focus)
            show_last_time(progress)
            return figure
        if tab == "Step":
            show_step(progress, focus)
        elif tab == "Files":
            _files(progress, focus)
        else:
            show_record(progress)
    return None


def _files(progress: Progress, focus: Focus) -> None:
    def correct(who: runs.Person, name: str, reading: Reading) -> None:
        given = runs.reread(who, progress.plan.inputs[name], reading)
        open_editor(focus, progress, "reading", name, given)

    sources = list(progress.sources.items())
    for name, source in sources[page_of(len(sources), FILES_SHOWN, "inputs")]:
        reading = progress.plan.inputs[name].reading
        correction = partial(attempt, focus.run, correct, name) if focus.may_change else None
        show_input(name, source, reading, correction, len(sources) == 1)
    if not sources:
        st.caption(say("This run has no files."))
