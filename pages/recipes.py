import re

import streamlit as st

from planexec import runs
from planexec.errors import Refused
from planexec.plan.file import parse_plan
from planexec.runs import recipes
from planexec.store.recipe_rows import SavedRecipe
from planexec.ui import labels
from planexec.ui.downloads import download
from planexec.ui.lending import show_lend, show_lent
from planexec.ui.links import link, link_to_history, open_recipe
from planexec.ui.narrow import narrow
from planexec.ui.problems import problems_shown
from planexec.ui.recipe_form import show_recipe_form
from planexec.ui.session import attempt, has_role, me, page_of, show_refusal
from planexec.ui.sifting import sifted
from planexec.ui.text import plain
from planexec.ui.words import say

RECIPES_SHOWN = 20
RUNS_SHOWN = 24

state = st.session_state


def add(who: runs.Person) -> None:
    if not state["recipe-file"]:
        raise Refused(say("Choose a recipe's file first."))
    open_recipe(recipes.save(who, state["recipe-name"], state["recipe-file"].getvalue()))


def delete(who: runs.Person, name: str) -> None:
    recipes.delete(who, name)
    st.switch_page("pages/recipes.py")


def show_list() -> None:
    saved = recipes.saved(me())
    if not saved:
        st.markdown(
            say(
                "A recipe runs a finished analysis again on new files, with no model. To save one, "
                "open a finished run and choose **More**, then **Save as a recipe**."
            )
        )
        link_to_history()
    found = sifted(saved, RECIPES_SHOWN, say("Find a recipe"), lambda r: f"{r.name} {r.goal}")
    rows = st.container(gap="xsmall")
    for recipe in found[page_of(len(found), RECIPES_SHOWN, "recipes")]:
        with rows.container(border=True, gap="xxsmall"):
            link("recipes", f"**{plain(recipe.name)}**", name=recipe.name)
            facts = [
                plain(labels.shortened(recipe.goal, 100)),
                say("saved {when}", when=labels.moment(recipe.at)),
            ]
            st.caption(" · ".join(facts[recipe.goal in ("", recipe.name) :]))
    with st.expander(say("Add a recipe from a file"), icon=":material/upload:"):
        with st.form("add-recipe", border=False):
            st.file_uploader(say("A recipe or plan file"), ["yaml", "yml"], key="recipe-file")
            st.text_input(
                say("Name"), key="recipe-name", placeholder=say("Its goal, if you leave this empty")
            )
            st.form_submit_button(say("Add"), on_click=attempt, args=("recipes", add))
        show_refusal("recipes")


def show_recipe(recipe: SavedRecipe) -> None:
    plan = parse_plan(recipe.text)
    link("recipes", say("All recipes"), "arrow_back")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.header(plain(recipe.name), anchor=False)
        file_name = re.sub(r"\W+", "-", recipe.name).strip("-") or "recipe"
        download(
            say("Download"),
            recipe.text.encode,
            f"{file_name}.yaml",
            "download-recipe",
            icon=":material/download:",
            help=say("It holds column names and last time's figures, but no input file."),
        )
        show_lend("recipe", recipe.name)
        with st.popover(say("Delete"), icon=":material/delete:"):
            st.markdown(say("Delete this recipe? Its runs are kept."))
            st.button(say("Yes, delete"), on_click=attempt, args=("recipes", delete, recipe.name))
    steps = labels.shortened(" → ".join(step.label for step in plan.steps), 300)
    st.caption(say("Saved {when} · {steps}", when=labels.moment(recipe.at), steps=plain(steps)))
    show_recipe_form(plan, f"run-{recipe.origin}-{recipe.at}")
    if past := recipes.past_runs(me(), recipe, RUNS_SHOWN):
        st.subheader(say("Past runs"), anchor=False)
    for run in past:
        with st.container(horizontal=True, vertical_alignment="center"):
            link("run", labels.moment(run.created_at), id=run.id)
            st.markdown(labels.badge(runs.status_of(run)))


with narrow():
    chosen = None
    if name := st.query_params.get("name"):
        with problems_shown():
            chosen = recipes.find(me(), name)
    if chosen:
        show_recipe(chosen)
    else:
        st.title(say("Recipes"), anchor=False)
        if has_role("analyst"):
            show_list()
        show_lent("recipe")
