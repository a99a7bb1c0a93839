"""Other people on a run's page: sharing it, assigning reviewers, and comments."""

from collections.abc import Sequence

import streamlit as st

from planexec import runs
from planexec.errors import Refused
from planexec.runs import sharing
from planexec.runs.sharing import Comment, Level
from planexec.ui import labels
from planexec.ui.asking import show_ask_box
from planexec.ui.session import attempt, me, page_of, show_refusal
from planexec.ui.text import plain
from planexec.ui.words import later, named, relabelled, say

COMMENTS_SHOWN = 20
LEVELS: dict[Level, str] = {
    "view": later("Can view"),
    "edit": later("Can edit"),
    "review": later("Reviews"),
}


def show_share(run_id: str) -> None:
    menu = st.popover(say("Share"), icon=":material/group:", key="share", on_change="rerun")
    if not menu.open:
        return
    circle = sharing.circle(me(), run_id)
    with menu, st.container(width=480, gap="xsmall"):
        held: dict[str, list[str]] = {}
        for share in circle.shares:
            held.setdefault(share.person, []).extend(
                say(w) for n, w in LEVELS.items() if n == share.level
            )
        for name, levels in held.items():
            with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
                st.markdown(f"{plain(name)} :gray[· {labels.listed(levels)}]", width="stretch")
                args = ("share", sharing.unshare, run_id, name)
                st.button(
                    say("Remove"), f"unshare-{name}", on_click=attempt, args=args, type="tertiary"
                )
        if not held:
            st.markdown(say("Only you and the auditors can see this run."))
        level = st.radio(
            say("Add someone"), LEVELS, 0, named(LEVELS), horizontal=True, key=relabelled("level")
        )
        _picker("share", say("Person"), say("Share"), run_id, level, circle)


def show_assign(run_id: str) -> None:
    circle = sharing.circle(me(), run_id)
    if circle.candidates["review"]:
        _picker("assign", say("Reviewer"), say("Ask to review"), run_id, "review", circle)
    else:
        st.caption(say("There is no approver to assign. An admin can give someone that role."))


def _picker(
    key: str, label: str, action: str, run_id: str, level: Level, circle: sharing.Circle
) -> None:
    field = f"{key}-{run_id}-{level}"

    def share(who: runs.Person) -> None:
        if not st.session_state.get(field):
            raise Refused(say("Choose a person first."))
        sharing.share(who, run_id, st.session_state[field], level)
        st.session_state[field] = None

    with st.container(horizontal=True, wrap=False, vertical_alignment="bottom"):
        st.selectbox(
            label, circle.candidates[level], None, key=field, placeholder=say("Choose a person")
        )
        st.button(action, f"{key}-go", type="primary", on_click=attempt, args=(key, share))
    seen = [say("They will see this run's files, results and record.")]
    if circle.notes:
        seen.append(say("The record holds the standing notes that the run started with."))
    if circle.library_documents and level == "edit":
        seen.append(say("They can read your whole library, as this run took it."))
    elif circle.library_documents:
        seen.append(say("Of your library, they see the documents' names and the passages found."))
    st.caption(" ".join(seen))
    show_refusal(key)


def show_latest(comments: Sequence[Comment]) -> None:
    """On a step's card."""
    *earlier, last = comments
    more = say(" (and {count} earlier)", count=f"{len(earlier):,}") * bool(earlier)
    text = plain(labels.shortened(last.text, 160))
    st.markdown(f":small[:material/comment: **{plain(last.by)}:** {text} :gray[{more or ' '}]]")


def show_comments(run_id: str, step_id: str, may_add: bool) -> None:
    comments = sharing.comments(me(), run_id).get(step_id, [])
    with st.container(gap="xsmall"):
        # The first page has the latest.
        part = page_of(len(comments), COMMENTS_SHOWN, f"comments-{run_id}-{step_id}")
        for said in reversed(comments[::-1][part]):
            when = say(
                "{when}, on revision {number}", when=labels.moment(said.at), number=said.revision
            )
            st.markdown(
                f":material/comment: **{plain(said.by)}** :small[:gray[{when}]]  \n"
                + plain(said.text)
            )
    if may_add:
        show_ask_box(
            f"comment-{run_id}-{step_id}",
            say("Comment on this step"),
            say("Comment"),
            lambda who, words: sharing.comment(who, run_id, step_id, words),
            max_chars=sharing.COMMENT_LENGTH,
        )
