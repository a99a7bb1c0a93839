import streamlit as st

from planexec import runs
from planexec.runs import defaults
from planexec.ui.connections import show_connections
from planexec.ui.models import connection_form
from planexec.ui.narrow import narrow
from planexec.ui.session import me
from planexec.ui.text import plain
from planexec.ui.words import relayed, say, told

with narrow():
    st.title(say("Settings"), anchor=False)
    connection_form(me())
    show_connections()

    st.subheader(say("New runs"), anchor=False)
    with st.form("defaults"):
        st.caption(say("A run that reaches a budget stops and asks whether to extend it."))
        with st.container(horizontal=True):
            budget = {
                name: st.number_input(
                    told(default.label),
                    0.0,
                    key=f"budget-{name}-{default.value}",
                    value=default.value,
                    step=1.0,
                    format="%g",
                    width=260,
                    disabled=default.fixed,
                )
                for name, default in defaults.budget(me()).items()
            }
        strict = st.toggle(
            say("Start in strict mode: show the model no values"), runs.strict_by_default(me())
        )
        if st.form_submit_button(say("Save these")):
            defaults.save(me(), budget, strict)
            st.success(say("Saved."))

    st.subheader(say("This computer"), anchor=False)
    confined, how = defaults.confinement(me())
    (st.success if confined else st.warning)(relayed(how), icon=":material/shield:")
    if (store := me().store).shared:
        files = plain(store.artifacts.address)
        st.markdown(say("Runs are kept in the team's database, and files in {place}.", place=files))
    else:
        st.markdown(say("Runs and files are kept in {place}.", place=plain(store.home)))
