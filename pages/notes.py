import streamlit as st

from planexec.ui.lending import show_lent
from planexec.ui.narrow import narrow
from planexec.ui.notes import show_notes
from planexec.ui.session import has_role
from planexec.ui.words import say

with narrow():
    st.title(say("Standing notes"), anchor=False)
    if has_role("analyst"):
        show_notes()
    show_lent("note")
