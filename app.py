"""The web app. Start it with `planexec`, or `streamlit run app.py`."""

import streamlit as st

from planexec.ui import server, shell


def main() -> None:
    shell.show()


# Given a function, Streamlit sends every address through it, deep links into `pages/` included.
app = st.App(
    main,
    secrets=server.secrets(),
    lifespan=server.lifespan,
    routes=server.ROUTES,
    middleware=server.MIDDLEWARE,
    on_script_error=shell.show_error,
)
