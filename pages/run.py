import streamlit as st

from planexec import runs
from planexec.ui.focus import focus_on
from planexec.ui.gates import open_from_link, show_gates
from planexec.ui.plan_cards import show_plan
from planexec.ui.record_panel import show_record
from planexec.ui.run_header import show_change_box, show_header
from planexec.ui.run_panel import show_panel
from planexec.ui.session import me, redraw_when_changed, show_refusal
from planexec.ui.text import plain

RUNNING_SECONDS = 0.25
RESTING_SECONDS = 1

run_id = st.query_params.get("id", "")
if not run_id:
    st.switch_page("pages/history.py")
view = runs.view(me(), run_id)
progress, focus = view.progress, focus_on(run_id)
if gate_id := st.query_params.pop("gate", None):
    open_from_link(focus, gate_id)

show_header(view)
show_gates(progress, focus)
show_refusal(run_id)
if progress.revision:
    left, right = st.columns([2, 3], gap="medium")
    with left:
        show_plan(progress, focus)
        show_change_box(view)
    with right:
        show_panel(progress, focus)
else:
    with st.container(border=True):
        st.caption("Your task")
        st.markdown(plain(view.run.task))
    if view.status == "running":
        st.info(
            "The model is making a plan. You can close this tab; it will wait in the inbox.",
            icon=":material/progress_activity:",
        )
    else:
        show_record(progress)

seconds = RUNNING_SECONDS if view.run.status == "running" else RESTING_SECONDS
redraw_when_changed(lambda: runs.version(me(), run_id), view.version, seconds)
