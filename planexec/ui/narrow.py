"""The column that a page of text and lists stands in."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator


def narrow(width: int = 900) -> DeltaGenerator:
    return st.container(horizontal_alignment="center").container(width=width)
