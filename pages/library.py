import streamlit as st

from planexec.ui.lending import show_lent
from planexec.ui.library import show_library
from planexec.ui.narrow import narrow
from planexec.ui.session import has_role
from planexec.ui.words import say

with narrow():
    st.title(say("Library"), anchor=False)
    if has_role("analyst"):
        show_library()
    show_lent("document")
