import streamlit as st

from planexec.ui.library import show_library

with st.container(horizontal_alignment="center"), st.container(width=900):
    st.title("Library", anchor=False)
    show_library()
