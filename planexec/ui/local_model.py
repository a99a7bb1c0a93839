"""The offer of a model on this computer, and the progress of its download."""

import streamlit as st

from planexec import runs
from planexec.runs import models
from planexec.ui.problems import problems_shown, show_problem
from planexec.ui.text import plain
from planexec.ui.words import say


def local_model_offer(who: runs.Person) -> None:
    """State the download's size, start it on one click, and rerun the page when it has ended."""
    status = models.local_model_status()
    with st.container(border=True):
        st.markdown(say("**Run a model on this computer**"))
        if status.busy:
            _progress(who)
        elif status.state == "ready":
            st.success(say("{model} is running.", model=plain(status.model)))
            if st.button(say("Stop it to free memory"), key="local-stop"):
                models.halt_local_model(who)
                st.rerun()
        else:
            st.markdown(
                say(
                    "No key or account is needed, and your data stays here. It is slower than a "
                    "hosted model and makes more mistakes, so read its plans with care."
                )
            )
            if status.problem:
                show_problem(status.problem)
            _offer(who)


def _offer(who: runs.Person) -> None:
    usual = models.local_model_source(who)
    action = st.container()
    with st.expander(say("Use another model file")):
        typed = st.text_input(
            say("A hub file as OWNER/REPOSITORY/FILE.gguf, or the path of a .gguf file"),
            placeholder=usual,
            key="local-source",
        )
    source = typed.strip().strip('"') or usual
    with action, problems_shown():
        # Remembered, because looking up a size is a request to the hub.
        size = st.session_state.get(f"local-size-{source}") or models.download_size(who, source)
        st.session_state[f"local-size-{source}"] = size
        st.caption(plain(source))
        if len(models.destinations(who)) > 1:
            st.caption(
                say("It will do every job: the saved backup and models for jobs are removed.")
            )
        label = (
            say("Download ({size}) and start", size=_size(size))
            if size
            else say("Start the local model")
        )
        if st.button(label, type="primary", key="local-start"):
            models.use_local_model(who, source)
            del st.session_state[f"local-size-{source}"]
            st.rerun()


@st.fragment(run_every=0.5)
def _progress(who: runs.Person) -> None:
    status = models.local_model_status()
    if not status.busy:
        st.rerun()
    if status.state == "starting":
        st.progress(1.0, say("Loading {model}…", model=plain(status.model)))
    elif status.total:
        sizes = say(
            "Downloading: {done} of {size}", done=_size(status.done), size=_size(status.total)
        )
        st.progress(min(status.done / status.total, 1.0), sizes)
    else:
        st.progress(0.0, say("Contacting the model hub…"))
    if st.button(say("Cancel"), key="local-cancel"):
        models.halt_local_model(who)
        st.rerun()


def _size(size: int) -> str:
    return f"{size / 1e9:.1f} GB" if size >= 1e9 else f"{size / 1e6:.0f} MB"
