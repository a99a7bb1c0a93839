"""On a run's page: forking it, saving it as a recipe, and its figures beside last time's."""

import streamlit as st

from planexec import runs
from planexec.engine.progress import Progress
from planexec.runs import access, forking, recipes
from planexec.runs.last_time import last_time
from planexec.ui import labels
from planexec.ui.links import link, open_recipe, open_run
from planexec.ui.session import attempt, has_role, me, show_refusal
from planexec.ui.tables import show_figures
from planexec.ui.text import plain
from planexec.ui.words import relabelled, say, told

FIGURES_UNFOLDED = 30


def show_reuse(view: runs.RunView) -> None:
    run, analyst = view.run, has_role("analyst")
    if analyst and (run.revision or run.events > 1):
        with st.expander(say("Fork this run"), icon=":material/call_split:"):
            _fork_form(run.id)
    if analyst and view.progress.reported:
        with st.expander(say("Save as a recipe"), icon=":material/repeat:"):
            _recipe_form(view.progress)
    if run.parent:
        words = say("Compare with the run it came from")
        link("compare", words, "compare_arrows", first=run.parent, second=run.id)
    else:
        link("compare", say("Compare with another run"), "compare_arrows", first=run.id)


def show_origin(view: runs.RunView) -> None:
    """Nothing else on the page tells a run from the one that it came from."""
    if not (parent := view.run.parent) or not access.rights(me(), parent):
        return
    if view.run.follow_up:
        label = say("This is a follow-up. Open the run that it follows.")
        link("run", label, "reply", id=parent)
    else:
        label = say("This run was forked from run {run}. Compare the two.", run=parent)
        link("compare", label, "call_split", first=parent, second=view.run.id)


def show_last_time(progress: Progress) -> None:
    if not (before := last_time(me(), progress)) or not before.figures:
        return
    unfolded = len(before.figures) <= FIGURES_UNFOLDED
    with st.expander(
        say("Beside last time ({day})", day=plain(told(before.day, parts=True))),
        unfolded,
        icon=":material/history:",
    ):
        rows = ((f.label, f.last, f.now, f.change) for f in before.figures)
        show_figures((say("Figure"), say("Last time"), say("Now"), say("Change")), rows)
        if before.run:
            link("compare", say("Compare the two runs"), first=before.run, second=progress.run.id)
        else:
            st.caption(say("Last time's figures are those that the recipe was saved with."))


def _fork_form(run_id: str) -> None:
    state, key = st.session_state, f"fork-{run_id}"
    points = {p.gate or p.revision: p for p in reversed(forking.points(me(), run_id))}
    if not points:
        st.markdown(say("There is no plan or question to start from yet."))
        return

    def fork(who: runs.Person) -> None:
        point = points[state[key]]
        revision = None if point.gate else point.revision
        open_run(forking.fork(who, run_id, revision, point.gate))

    st.caption(say("A fork is a new run that reuses unchanged results. This run stays as it is."))
    latest = next((at for at, point in enumerate(points.values()) if not point.gate), 0)
    st.selectbox(
        say("Start from"),
        points,
        latest,
        {at: _point(point) for at, point in points.items()}.__getitem__,
        key=relabelled(key),
        width=460,
    )
    st.button(say("Fork"), f"{key}-go", type="primary", on_click=attempt, args=(key, fork))
    show_refusal(key)


def _point(point: forking.Point) -> str:
    text = labels.shortened(told(point.text), 70)
    if not point.gate:
        return say("Revision {number}: {text}", number=point.revision, text=text)
    answer = f" ({labels.shortened(point.answer, 30)})" if point.answer else ""
    return say("Question: {text}", text=text) + answer


def _recipe_form(progress: Progress) -> None:
    state, run_id = st.session_state, progress.run.id
    key = f"recipe-{run_id}"

    def save(who: runs.Person) -> None:
        text = recipes.recipe_text(who, run_id, state.get(f"{key}-lasting", False))
        open_recipe(recipes.save(who, state[key], text))

    st.caption(say("A recipe runs the same code on new files, with no model."))
    with st.form(f"{key}-form", border=False, width=460):
        st.text_input(say("Name"), labels.shortened(progress.run.goal, 80), key=key)
        st.checkbox(
            say("My guidance and filters hold for any data: do not ask again"), key=f"{key}-lasting"
        )
        st.form_submit_button(
            say("Save the recipe"), type="primary", on_click=attempt, args=(key, save)
        )
    show_refusal(key)
