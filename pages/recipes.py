import streamlit as st

st.title("Recipes", anchor=False)
