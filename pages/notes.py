import streamlit as st

from planexec.ui.notes import show_notes

with st.container(horizontal_alignment="center"), st.container(width=900):
    st.title("Standing notes", anchor=False)
    show_notes()
