"""Running a recipe: its files, a mapping if their columns differ, and its parameters."""

from dataclasses import replace

import streamlit as st

from planexec import runs
from planexec.errors import Refused
from planexec.plan.model import Plan
from planexec.runs import recipe_runs, recipes
from planexec.runs.recipe_drift import drift_of, open_dates
from planexec.runs.recipe_inputs import Misfit, NewFiles, WhichSheet
from planexec.ui.input_card import cautions, where_from
from planexec.ui.links import open_run
from planexec.ui.problems import problems_shown
from planexec.ui.retelling import parameter_text
from planexec.ui.session import attempt, me, show_refusal
from planexec.ui.text import plain
from planexec.ui.words import counted, relabelled, relayed, say


def show_recipe_form(plan: Plan, key: str) -> None:
    state = st.session_state
    given = {name: _files(plan, name, f"{key}-{name}") for name in recipes.file_inputs(plan)}
    complete = {name: new for name, new in given.items() if new}
    ready, chosen = None, dict[str, dict[str, str]]()
    if len(complete) == len(given):
        with problems_shown(), st.spinner(say("Reading your files…")):
            ready = _fitted(plan, complete, chosen, key)
    values = _values(ready, key) if ready else {}
    allowed = _model(plan, key)

    def uploaded() -> list[object]:
        return [state.get(f"{key}-{name}-stored") for name in given]

    drawn = uploaded()

    def start(who: runs.Person) -> None:
        if not ready or uploaded() != drawn:
            raise Refused(say("Your files were still being read. Check them, and try again."))
        typed = {name: str(state[at]) for name, at in values.items() if state[at] is not None}
        options = runs.Options(strict=runs.strict_by_default(who))
        open_run(recipe_runs.start_recipe(who, ready, options, typed, allowed, chosen))

    show_refusal(key)
    st.button(
        say("Review and run"),
        f"{key}-run",
        type="primary",
        disabled=not ready,
        on_click=attempt,
        args=(key, start),
    )


def _files(plan: Plan, name: str, key: str) -> NewFiles | None:
    def take(who: runs.Person) -> None:
        stored = [runs.add_file(who, upload.name, upload) for upload in st.session_state[key]]
        st.session_state[f"{key}-stored"] = stored

    was = plan.inputs[name].file
    uploads = st.file_uploader(
        say("New file for **{name}** (last time {file})", name=plain(name), file=plain(was)),
        accept_multiple_files=True,
        key=key,
        help=say("Several files of the same shape are stacked as one table."),
        on_change=attempt,
        args=(key, take),
    )
    show_refusal(key)
    if uploads and (stored := st.session_state.get(f"{key}-stored")):
        return NewFiles(stored, len(stored) > 1 or "*" in was)
    old = recipes.files_last_time(me(), plan, name)
    return old if old and st.checkbox(say("Use last time's file"), key=f"{key}-old") else None


def _fitted(
    plan: Plan, given: dict[str, NewFiles], chosen: dict[str, dict[str, str]], key: str
) -> Plan | None:
    """The recipe with its files read, once they fit. The mapping is added to `chosen`."""
    keys = {name: f"{key}-{name}-{new.files[0].sha256}" for name, new in given.items()}
    while True:
        try:
            read = recipes.with_files(me(), plan, given)
            break
        except WhichSheet as which:
            label = say("Which sheet holds the data for **{name}**?", name=plain(which.input))
            sheet = st.selectbox(
                label,
                which.sheets,
                None,
                key=keys[which.input],
                placeholder=say("Choose an option"),
            )
            if not sheet:
                return None
            given[which.input] = replace(given[which.input], sheet=sheet)
    if misfits := recipe_runs.all_misfits(me(), read):
        with st.container(border=True, key="mapping"):
            st.warning(
                say("The columns differ from last time's. Say which to use."),
                icon=":material/rule:",
            )
            picks = [_pick(misfit, keys[misfit.input]) for misfit in misfits]
        for misfit, pick in zip(misfits, picks, strict=True):
            if pick is None:
                return None
            chosen.setdefault(misfit.input, {})[misfit.column] = pick
        mapped = {name: replace(new, columns=chosen.get(name, {})) for name, new in given.items()}
        read = recipes.with_files(me(), plan, mapped)
        if left := recipe_runs.all_misfits(me(), read, chosen):
            raise Refused(" ".join(misfit.problem for misfit in left))
    for name in given:
        profile = runs.source_of(me(), read.inputs[name]).profile
        size = [] if profile.document else [counted(profile.row_count, "row"), *cautions(profile)]
        facts = " · ".join(
            (say("**{file}** fits the recipe", file=plain(where_from(profile))), *size)
        )
        st.markdown(f":green[:material/check:] {facts}")
    return read


def _pick(misfit: Misfit, key: str) -> str | None:
    same = say(
        "{column}, read as last time; what cannot be read so counts as missing",
        column=misfit.column,
    )
    return st.selectbox(
        relayed(misfit.problem),
        misfit.candidates,
        None,
        lambda other: same if other == misfit.column else other,
        key=relabelled(f"{key}-map-{misfit.column}"),
        placeholder=say("Choose a column")
        if misfit.candidates
        else say("The file has no other column"),
    )


def _values(plan: Plan, key: str) -> dict[str, str]:
    """Draw a field for each parameter, and return their keys."""
    suggested = open_dates(plan, drift_of(me(), plan))
    keys = {}
    for name, parameter in plan.parameters.items():
        label = " · ".join(filter(None, (f"**{plain(name)}**", plain(parameter_text(plan, name)))))
        keys[name] = at = f"{key}-value-{name}-{suggested.get(name)}"
        if options := suggested.get(name):
            st.selectbox(
                say("{label} Last time: {value}.", label=label, value=plain(options[-1])),
                list(map(str, options)),
                None,
                key=at,
                placeholder=say("The dates have changed: choose a value, or type one"),
                accept_new_options=True,
            )
        elif parameter.options:
            known = parameter.value in parameter.options
            index = parameter.options.index(parameter.value) if known else None
            st.selectbox(label, list(map(str, parameter.options)), index, key=at)
        else:
            st.text_input(label, str(parameter.value), key=at)
    return keys


def _model(plan: Plan, key: str) -> bool:
    if not (needs := list(recipe_runs.model_needs(plan))):
        st.caption(say("This recipe needs no model."))
        return False
    allowed = runs.has_model(me()) and st.toggle(say("Allow the model"), key=f"{key}-model")
    if allowed:
        strict = runs.strict_by_default(me()) or bool(plan.recipe and plan.recipe.strict)
        st.caption(relayed(runs.disclosure(me(), strict)))
    else:
        lines = ("- " + relayed(f"{what} {fate}.") for what, fate in needs)
        st.info("\n".join((say("Without a model:"), *lines)), icon=":material/info:")
    return allowed
