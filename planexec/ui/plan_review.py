"""What could be wrong with a plan, shown before it is approved."""

from collections.abc import Iterator

import streamlit as st

from planexec import runs
from planexec.engine.progress import Progress
from planexec.plan.diff import diff
from planexec.plan.model import LIBRARY
from planexec.runs import privacy
from planexec.ui.differences import show_differences
from planexec.ui.input_card import cautions, where_from
from planexec.ui.labels import listed
from planexec.ui.retelling import (
    headed,
    parameter_text,
)
from planexec.ui.session import me
from planexec.ui.text import plain
from planexec.ui.words import relayed, say


def show_plan_review(progress: Progress) -> None:
    st.markdown("\n".join(f"- {line}" for line in _worth_a_look(progress)))
    _since_approval(progress)


def _worth_a_look(progress: Progress) -> Iterator[str]:
    plan, run = progress.plan, progress.run
    # The model is given these words too, and this reviewer did not write them.
    if run.task not in ("", plan.goal) and (plan.recipe or run.owner != me().name):
        yield say("**The task:** {task}", task=plain(run.task))
    for note in plan.recipe.notes if plan.recipe else ():
        yield headed(note.heading, relayed(note.text))
    if run.playbook:
        yield say("**Follows the playbook** {name}.", name=plain(run.playbook.replace("_", " ")))
    for assumption in plan.assumptions:
        yield say("**Assumes:** {assumption}", assumption=plain(assumption))
    for name, value in plan.values.items():
        about = plain(parameter_text(plan, name))
        yield say(
            "**Sets** {name} to **{value}**. {about}",
            name=plain(name),
            value=plain(value),
            about=about,
        )
    used = {need for step in plan.steps for need in step.needs}
    for name, source in progress.sources.items():
        if name not in used:
            if plan.inputs[name].file != LIBRARY:
                yield say(
                    "**Does not use** {file} ({name}).",
                    file=plain(where_from(source.profile)),
                    name=plain(name),
                )
        elif found := cautions(source.profile):
            yield say(
                "**{file}:** {cautions}. See Files.",
                file=plain(where_from(source.profile)),
                cautions=listed(found),
            )
    if all(step.kind == "think" for step in plan.steps):
        yield say("**Computes nothing:** the answer will be the model's own knowledge.")
    if plan.criteria:
        yield say(
            "**Succeeds if:** {criteria}",
            criteria=plain("; ".join(c.rstrip(".。") for c in plan.criteria)),
        )
    contacts = privacy.outside_contacts(me(), plan)
    yield from (
        say("**Leaves this computer.** {what}", what=relayed(contact)) for contact in contacts
    )
    if privacy.needs_no_model(plan):
        if not contacts:
            yield say("**Leaves this computer:** nothing. This plan needs no model.")
    else:
        yield say("**Who sees what:** {what}", what=relayed(runs.disclosure(me(), run.strict)))


def _since_approval(progress: Progress) -> None:
    approved = [
        revision for revision in runs.revisions(me(), progress.run.id) if revision.approved_by
    ]
    if approved:
        st.markdown(
            say(
                "**Changed since revision {number}, the last that could run:**",
                number=approved[-1].number,
            )
        )
        show_differences(diff(approved[-1].plan, progress.plan))
