"""The settings form that connects a model."""

import streamlit as st

from planexec import runs
from planexec.llm import ROLES, Destination
from planexec.llm.endpoints import LOCAL_MODEL, PRICES, preset_at
from planexec.llm.langsmith import SWITCH
from planexec.llm.presets import PRESETS, Preset
from planexec.runs import models
from planexec.runs.models import MAIN, Choice, Connection
from planexec.settings import Settings
from planexec.ui.labels import listed
from planexec.ui.local_model import local_model_offer
from planexec.ui.problems import keep_success, problems_shown, show_problem, show_success
from planexec.ui.text import plain
from planexec.ui.words import later, named, relabelled, relayed, say, told

JOBS = {
    "planner": later("Planner: drafts the plan"),
    "executor": later("Executor: writes each step"),
    "judge": later("Judge: checks results"),
    "writer": later("Writer: writes the report"),
}
KEY_HINTS = {
    "environment": later("The key from the environment is used"),
    "saved": later("A key is saved. Leave blank to keep it"),
    "": "",
}


def connection_form(who: runs.Person) -> None:
    """The model part of the settings page. A saved key is never sent to the browser."""
    current = models.current_connection(who)
    in_use = models.destinations(who)
    st.subheader(say("Model"), anchor=False)
    for destination in in_use:
        st.markdown(_describe(destination))
    if not in_use:
        st.markdown(
            say("No model is connected. Connect a provider, or run a model on this computer.")
        )
    provider, here = st.tabs([say("A provider or your own server"), say("On this computer")])
    with provider:
        _provider_form(who, current)
    with here:
        local_model_offer(who)


def _describe(destination: Destination) -> str:
    jobs = listed(told(role, parts=True) for role in destination.roles).capitalize()
    job = say("In use") if destination.roles == ROLES else jobs
    return say(
        "{job}: **{model}** on this computer"
        if destination.local
        else "{job}: **{model}** at {host}",
        job=say("Backup") if destination.backup else job,
        model=plain(destination.model),
        host=plain(destination.host),
    )


def _provider_form(who: runs.Person, current: Connection) -> None:
    main, settings = current.models[MAIN], who.workspace.settings
    known = preset_at(main.address) if main.address else PRESETS[0]
    name = st.selectbox(
        say("Provider"),
        [preset.name for preset in PRESETS],
        PRESETS.index(known),
        named({preset.name: preset.name for preset in PRESETS}, told),
        key=relabelled(_key("provider")),
        disabled="OPENAI_BASE_URL" in settings.outside,
    )
    preset = next(preset for preset in PRESETS if preset.name == name)
    st.caption(relayed(preset.hint))
    shown = main if preset is known and main.address else _suggestion(settings, preset)
    # Each provider has its own fields, so that a key typed for one is not left in another's.
    choices = {MAIN: _fields(who, MAIN, shown, preset.name)}
    # Another provider would not know the names of this one's models.
    others = {
        slot: choice if preset is known or choice.address else Choice()
        for slot, choice in current.models.items()
    }
    with st.expander(say("A different model for some jobs")):
        st.caption(say("Blank fields use the main model, address and key."))
        for role, job in JOBS.items():
            st.markdown(say(job))
            choices[role] = _fields(who, role, others[role], preset.name)
    with st.expander(say("Backup model")):
        st.caption(say("Used when the first model does not answer. It is sent the same data."))
        choices["backup"] = _fields(who, "backup", others["backup"], preset.name)
    with st.expander(say("Prices and tracing")):
        prices = st.text_area(
            say("Prices for a million tokens, read and written, one model a line"),
            current.prices,
            placeholder="my-model=0.25/2",
            key=_key("prices"),
            disabled=PRICES in settings.outside,
        )
        tracing = st.checkbox(
            say("Send every prompt and reply to LangSmith as well"),
            current.tracing,
            key=_key("tracing"),
            disabled=SWITCH in settings.outside,
        )
        tracing_key = _secret(
            say("LangSmith key"), "tracing-key", say("Leave blank to keep a saved key")
        )
    _overrides(settings)
    _buttons(who, Connection(choices, prices, tracing, tracing_key))


def _suggestion(settings: Settings, preset: Preset) -> Choice:
    return Choice(settings.outside.get("LLM_MODEL", preset.model), preset.address)


def _fields(who: runs.Person, slot: str, shown: Choice, provider: str) -> Choice:
    names, fixed = models.setting_names(slot), who.workspace.settings.outside
    job = "" if slot == MAIN else told(slot, parts=True).capitalize()
    places = [st.container()] * 3 if slot == MAIN else st.columns(3)
    address = places[1].text_input(
        say("{job} address" if job else "Address", job=job),
        shown.address,
        key=_key(f"{provider}-{slot}-address"),
        disabled=names.address in fixed and bool(shown.address),
    )
    model = places[0].text_input(
        say("{job} model" if job else "Model", job=job),
        shown.model,
        key=_key(f"{provider}-{slot}-model"),
        disabled=names.model in fixed,
    )
    with places[2]:
        hint = say(KEY_HINTS[models.key_source(who, address)])
        key = _secret(say("{job} key" if job else "Key", job=job), f"{provider}-{slot}-key", hint)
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
            say(
                "Set in the environment or .env, which overrides this page: {names}.",
                names=plain(", ".join(fixed)),
            )
        )


def _buttons(who: runs.Person, connection: Connection) -> None:
    with st.container(horizontal=True):
        save = st.button(say("Save"), type="primary", key="model-save")
        test = st.button(say("Test connection"), key="model-test")
        forget = st.button(say("Forget saved models and keys"), type="tertiary", key="model-forget")
    show_success("model")
    with problems_shown():
        if test:
            with st.spinner(say("Sending a greeting. None of your data is sent.")):
                outcomes = models.check_connection(who, connection)
            for destination, problem in outcomes:
                if problem:
                    show_problem(problem)
                else:
                    model, host = plain(destination.model), plain(destination.host)
                    st.success(say("{model} at {host} answered.", model=model, host=host))
        if save:
            models.save_connection(who, connection)
            _start_afresh(say("Saved."))
        if forget:
            models.forget_connection(who)
            _start_afresh(say("The saved models and keys were removed."))


def _key(name: str) -> str:
    return f"model-{st.session_state.get('model-form', 0)}-{name}"


def _start_afresh(notice: str) -> None:
    """New widget keys empty the key fields and show what was stored."""
    st.session_state["model-form"] = st.session_state.get("model-form", 0) + 1
    keep_success("model", notice)
    st.rerun()
