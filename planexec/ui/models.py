"""Connecting a model: the settings form, and the offer of a local model."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from planexec import runs
from planexec.errors import Refused
from planexec.llm import ROLES, Destination
from planexec.llm.endpoints import LOCAL_MODEL, PRICES, preset_at
from planexec.llm.langsmith import SWITCH
from planexec.llm.presets import PRESETS, Preset
from planexec.runs import models
from planexec.runs.models import MAIN, Choice, Connection
from planexec.settings import Settings
from planexec.ui.text import plain

JOBS = {
    "planner": "Planner: drafts the plan",
    "executor": "Executor: writes each step",
    "judge": "Judge: checks results",
    "writer": "Writer: writes the report",
}
KEY_HINTS = {
    "environment": "The key from the environment is used",
    "saved": "A key is saved. Leave blank to keep it",
    "": "",
}


def connection_form(who: runs.Person) -> None:
    """The model part of the settings page. A saved key is never sent to the browser."""
    current = models.current_connection(who)
    in_use = models.destinations(who)
    st.subheader("Model")
    for destination in in_use:
        st.markdown(_describe(destination))
    if not in_use:
        st.markdown("No model is connected. Connect a provider, or run a model on this computer.")
    provider, here = st.tabs(["A provider or your own server", "On this computer"])
    with provider:
        _provider_form(who, current)
    with here:
        local_model_offer(who)


def _describe(destination: Destination) -> str:
    job = "In use" if destination.roles == ROLES else ", ".join(destination.roles).capitalize()
    place = "on this computer" if destination.local else f"at {plain(destination.host)}"
    return f"{'Backup' if destination.backup else job}: **{plain(destination.model)}** {place}"


def _provider_form(who: runs.Person, current: Connection) -> None:
    main, settings = current.models[MAIN], who.workspace.settings
    known = preset_at(main.address) if main.address else PRESETS[0]
    name = st.selectbox(
        "Provider",
        [preset.name for preset in PRESETS],
        PRESETS.index(known),
        key=_key("provider"),
        disabled="OPENAI_BASE_URL" in settings.outside,
    )
    preset = next(preset for preset in PRESETS if preset.name == name)
    st.caption(plain(preset.hint))
    shown = main if preset is known and main.address else _suggestion(settings, preset)
    # Each provider has its own fields, so that a key typed for one is not left in another's.
    choices = {MAIN: _fields(who, MAIN, shown, preset.name)}
    # Another provider would not know the names of this one's models.
    others = {
        slot: choice if preset is known or choice.address else Choice()
        for slot, choice in current.models.items()
    }
    with st.expander("A different model for some jobs"):
        st.caption("Blank fields use the main model, address and key.")
        for role, job in JOBS.items():
            st.markdown(job)
            choices[role] = _fields(who, role, others[role], preset.name)
    with st.expander("Backup model"):
        st.caption("Used when the first model does not answer. It is sent the same data.")
        choices["backup"] = _fields(who, "backup", others["backup"], preset.name)
    with st.expander("Prices and tracing"):
        prices = st.text_area(
            "Prices for a million tokens, read and written, one model a line",
            current.prices,
            placeholder="my-model=0.25/2",
            key=_key("prices"),
            disabled=PRICES in settings.outside,
        )
        tracing = st.checkbox(
            "Send every prompt and reply to LangSmith as well",
            current.tracing,
            key=_key("tracing"),
            disabled=SWITCH in settings.outside,
        )
        tracing_key = _secret("LangSmith key", "tracing-key", "Leave blank to keep a saved key")
    _overrides(settings)
    _buttons(who, Connection(choices, prices, tracing, tracing_key))


def _suggestion(settings: Settings, preset: Preset) -> Choice:
    return Choice(settings.outside.get("LLM_MODEL", preset.model), preset.address)


def _fields(who: runs.Person, slot: str, shown: Choice, provider: str) -> Choice:
    names, fixed = models.setting_names(slot), who.workspace.settings.outside
    owner = "" if slot == MAIN else f"{slot.capitalize()} "
    places = [st.container()] * 3 if slot == MAIN else st.columns(3)
    address = places[1].text_input(
        f"{owner}address".capitalize(),
        shown.address,
        key=_key(f"{provider}-{slot}-address"),
        disabled=names.address in fixed and bool(shown.address),
    )
    model = places[0].text_input(
        f"{owner}model".capitalize(),
        shown.model,
        key=_key(f"{provider}-{slot}-model"),
        disabled=names.model in fixed,
    )
    with places[2]:
        hint = KEY_HINTS[models.key_source(who, address)]
        key = _secret(f"{owner}key".capitalize(), f"{provider}-{slot}-key", hint)
    return Choice(model, address, key)


def _secret(label: str, name: str, hint: str) -> str:
    return st.text_input(
        label, type="password", placeholder=hint, autocomplete="off", key=_key(name)
    )


def _overrides(settings: Settings) -> None:
    names = [PRICES, SWITCH, LOCAL_MODEL]
    for slot in map(models.setting_names, (MAIN, *JOBS, "backup")):
        names += [slot.address, slot.model]
    if fixed := [name for name in names if name in settings.outside]:
        st.info(
            f"Set in the environment or .env, which overrides this page: {plain(', '.join(fixed))}."
        )


def _buttons(who: runs.Person, connection: Connection) -> None:
    with st.container(horizontal=True):
        save = st.button("Save", type="primary", key="model-save")
        test = st.button("Test connection", key="model-test")
        forget = st.button("Forget saved models and keys", type="tertiary", key="model-forget")
    if notice := st.session_state.pop("model-notice", None):
        st.success(notice)
    with _refusals():
        if test:
            with st.spinner("Sending a greeting. None of your data is sent."):
                outcomes = models.check_connection(who, connection)
            for destination, problem in outcomes:
                if problem:
                    st.error(plain(problem))
                else:
                    st.success(plain(f"{destination.model} at {destination.host} answered."))
        if save:
            models.save_connection(who, connection)
            _start_afresh("Saved.")
        if forget:
            models.forget_connection(who)
            _start_afresh("The saved models and keys were removed.")


def _key(name: str) -> str:
    return f"model-{st.session_state.get('model-form', 0)}-{name}"


def _start_afresh(notice: str) -> None:
    """New widget keys empty the key fields and show what was stored."""
    st.session_state["model-form"] = st.session_state.get("model-form", 0) + 1
    st.session_state["model-notice"] = notice
    st.rerun()


@contextmanager
def _refusals() -> Iterator[None]:
    try:
        yield
    except Refused as error:
        st.error(plain(error))


def local_model_offer(who: runs.Person) -> None:
    """State the download's size, start it on one click, and rerun the page when it has ended."""
    status = models.local_model_status()
    with st.container(border=True):
        st.markdown("**Run a model on this computer**")
        if status.busy:
            _progress(who)
        elif status.state == "ready":
            st.success(f"{plain(status.model)} is running.")
            if st.button("Stop it to free memory", key="local-stop"):
                models.halt_local_model(who)
                st.rerun()
        else:
            st.markdown(
                "No key or account is needed, and your data stays here. It is slower than a "
                "hosted model and makes more mistakes, so read its plans with care."
            )
            if status.problem:
                st.error(plain(status.problem))
            _offer(who)


def _offer(who: runs.Person) -> None:
    usual = models.local_model_source(who)
    action = st.container()
    with st.expander("Use another model file"):
        typed = st.text_input(
            "A hub file as OWNER/REPOSITORY/FILE.gguf, or the path of a .gguf file",
            placeholder=usual,
            key="local-source",
        )
    source = typed.strip().strip('"') or usual
    with action, _refusals():
        # Remembered, because looking up a size is a request to the hub.
        size = st.session_state.get(f"local-size-{source}") or models.download_size(who, source)
        st.session_state[f"local-size-{source}"] = size
        st.caption(plain(source))
        if len(models.destinations(who)) > 1:
            st.caption("It will do every job: the saved backup and models for jobs are removed.")
        label = f"Download ({_size(size)}) and start" if size else "Start the local model"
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
        st.progress(1.0, f"Loading {plain(status.model)}…")
    elif status.total:
        sizes = f"{_size(status.done)} of {_size(status.total)}"
        st.progress(min(status.done / status.total, 1.0), f"Downloading: {sizes}")
    else:
        st.progress(0.0, "Contacting the model hub…")
    if st.button("Cancel", key="local-cancel"):
        models.halt_local_model(who)
        st.rerun()


def _size(size: int) -> str:
    return f"{size / 1e9:.1f} GB" if size >= 1e9 else f"{size / 1e6:.0f} MB"
