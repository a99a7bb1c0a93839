from io import BytesIO

import pytest
from streamlit.testing.v1 import AppTest

from planexec import runs
from planexec.ui import session


def page():
    import streamlit as st

    from planexec.ui.session import attempt, show_refusal
    from planexec.ui.uploads import show_uploads, uploaded_inputs

    def start(_):
        st.session_state["started with"] = list(uploaded_inputs())

    show_uploads()
    show_refusal("task")
    st.button("Start", "start", on_click=attempt, args=("task", start))


@pytest.fixture
def start_while_reading(analyst, monkeypatch):
    """The files are stored, but the click comes before the page has been drawn with them."""
    monkeypatch.setattr(session, "workspace", lambda: analyst.who.workspace)
    who = runs.local_person(analyst.who.workspace)

    def start(**files):
        app = AppTest.from_function(page, default_timeout=60).run()
        app.session_state["files"] = [
            runs.add_file(who, f"{name}.csv", BytesIO(content)) for name, content in files.items()
        ]
        return app.button("start").click().run()

    return start


def test_a_run_started_while_files_are_being_read_has_them_all(start_while_reading):
    app = start_while_reading(north=b"n\n1\n", south=b"n\n2\n")
    assert app.session_state["started with"] == ["north", "south"]
    app.button("forget-uploads").click().run().button("start").click().run()
    assert app.session_state["started with"] == []


def test_no_run_starts_without_a_file_that_turns_out_unreadable(start_while_reading):
    app = start_while_reading(north=b"n\n1\n", empty=b"")
    assert "started with" not in app.session_state
    assert "cannot be read" in app.error[-1].value
