import streamlit as st

from planexec import runs
from planexec.runs import defaults
from planexec.ui.connections import show_connections
from planexec.ui.models import connection_form
from planexec.ui.session import me
from planexec.ui.text import plain

with st.container(horizontal_alignment="center"), st.container(width=900):
    st.title("Settings", anchor=False)
    connection_form(me())
    show_connections()

    st.header("New runs", anchor=False)
    with st.form("defaults"):
        st.caption("A run that reaches a budget stops and asks whether to extend it.")
        with st.container(horizontal=True):
            budget = {
                name: st.number_input(
                    default.label,
                    0.0,
                    value=default.value,
                    step=1.0,
                    format="%g",
                    width=260,
                    disabled=default.fixed,
                )
                for name, default in defaults.budget(me()).items()
            }
        strict = st.toggle(
            "Start in strict mode: show the model no values", runs.strict_by_default(me())
        )
        if st.form_submit_button("Save these"):
            defaults.save(me(), budget, strict)
            st.success("Saved.")

    st.header("This computer", anchor=False)
    confined, how = defaults.confinement(me())
    (st.success if confined else st.warning)(plain(how), icon=":material/shield:")
    if (store := me().store).shared:
        files = plain(store.artifacts.address)
        st.markdown(f"Runs are kept in the team's database, and files in {files}.")
    else:
        st.markdown(f"Runs and files are kept in {plain(store.home)}.")
