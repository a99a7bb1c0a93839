import streamlit as st

from planexec import runs
from planexec.errors import Refused
from planexec.runs import access
from planexec.runs.finding import deletion_of
from planexec.ui.deleting import show_deletion
from planexec.ui.depth import show_depth, show_follow_up
from planexec.ui.editor import preload_fields, show_editor
from planexec.ui.focus import focus_on
from planexec.ui.gate_choice import choose_gate, open_from_link
from planexec.ui.gates import show_gates
from planexec.ui.layout import reveal, slot
from planexec.ui.lineage import show_lineage
from planexec.ui.links import link_to_history
from planexec.ui.past_view import show_past
from planexec.ui.plan_cards import SIDE, mark_card, show_plan
from planexec.ui.problems import show_problem
from planexec.ui.record_panel import show_record
from planexec.ui.redrawing import redraw_when_changed
from planexec.ui.report_panel import show_report
from planexec.ui.run_header import show_change_box, show_header
from planexec.ui.run_panel import show_panel
from planexec.ui.session import me
from planexec.ui.text import plain
from planexec.ui.words import say

RUNNING_SECONDS = 0.25
RESTING_SECONDS = 1

run_id = st.query_params.get("id", "")
if not run_id:
    st.switch_page("pages/history.py")
try:
    view = runs.view(me(), run_id)
except Refused as refusal:
    if note := deletion_of(me(), run_id):
        show_deletion(note)
        st.stop()
    show_problem(refusal)
    link_to_history()
    st.stop()
if at := st.query_params.get("at"):
    show_past(run_id, at)
    st.stop()
progress, focus = view.progress, focus_on(run_id)
focus.rights = access.rights(me(), run_id)
if gate_id := st.query_params.pop("gate", None):
    open_from_link(focus, gate_id)
gate = choose_gate(progress, focus)

show_header(view, focus)
left, right = st.columns([2, 3], gap="medium")
with left:
    lineage = slot("lineage")
    if progress.revision:
        with slot("plan"):
            show_plan(progress, focus)
        show_change_box(view, focus)
    else:
        st.subheader(say("Your task"), anchor=False)
        st.container(border=True).markdown(plain(view.run.task))


@st.fragment(key=SIDE)
def show_side() -> None:
    show_depth(view, focus.may_change)
    with slot("editor"):
        if not focus.may_change:
            focus.editing = None
        if focus.editing:
            show_editor(progress, focus, focus.editing)
    show_gates(progress, focus, gate)
    with slot("panel"):
        if progress.revision:
            figure = show_panel(progress, focus)
            with lineage, st.container():
                show_lineage(progress, focus, figure)
        elif progress.replied:
            show_report(progress, focus)
            if st.toggle(say("Show the record")):
                show_record(progress)
        elif view.status == "running":
            st.info(
                say(
                    "The model is making a plan. You can close this tab; it will wait in the inbox."
                ),
                icon=":material/progress_activity:",
            )
        else:
            st.subheader(say("Record"), anchor=False)
            show_record(progress)
    show_follow_up(view)
    reveal(*focus.revealed, mark_card(progress, focus))


with right:
    show_side()
preload_fields()
seconds = RUNNING_SECONDS if view.run.status == "running" else RESTING_SECONDS
redraw_when_changed("run", view.version, seconds, run_id)
