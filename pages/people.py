import streamlit as st

from planexec.runs import access, people
from planexec.store.access_rows import Member
from planexec.ui import labels
from planexec.ui.changes import roster
from planexec.ui.narrow import narrow
from planexec.ui.redrawing import redraw_when_changed
from planexec.ui.session import attempt, has_role, me, page_of, show_refusal
from planexec.ui.sifting import sifted
from planexec.ui.text import plain
from planexec.ui.words import relayed, say, told

PEOPLE_SHOWN = CHANGES_SHOWN = 20
POLL_SECONDS = 3
MEANINGS = {
    "analyst": say("An **analyst** starts and edits runs."),
    "approver": say("An **approver** reviews the runs assigned to them."),
    "auditor": say("An **auditor** reads everything and changes nothing."),
    "admin": say("An **admin** manages settings, keys, tools and roles."),
}

state = st.session_state


def switch_role(name: str, role: str) -> None:
    change = ([role], []) if state[f"role-{name}-{role}"] else ([], [role])
    attempt("people", people.change_roles, name, *change)


def switch_rule(name: str) -> None:
    attempt("policy", lambda who: people.set_policy(who, **{name: state[f"rule-{name}"]}))


def show_member(member: Member) -> None:
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        waiting = (" " + say(":orange-badge[:material/front_hand: No role]")) * (not member.roles)
        st.markdown(plain(member.name) + waiting, width="stretch")
        for role in access.ROLES:
            state[key := f"role-{member.name}-{role}"] = role in member.roles
            st.checkbox(
                told(role, parts=True).capitalize(),
                key=key,
                on_change=switch_role,
                args=(member.name, role),
                disabled=not admin,
            )


drawn, changes, admin = roster(me()), people.changes(me()), has_role("admin")
with narrow():
    st.title(say("People"), anchor=False)
    st.caption(" ".join((*MEANINGS.values(), say("People appear here once they have signed in."))))
    newest = sorted(people.members(me()), key=lambda member: -member.at)
    members = sifted(newest, PEOPLE_SHOWN, say("Find a person"), lambda member: member.name)
    show_refusal("people")
    rows = st.container(gap="xsmall")
    for member in members[page_of(len(members), PEOPLE_SHOWN, "people")]:
        with rows:
            show_member(member)

    st.header(say("Policy"), anchor=False)
    for name, required in people.policy(me())._asdict().items():
        state[f"rule-{name}"] = required
        st.toggle(
            say("Require a second person {to_act}", to_act=told(people.RULES[name], parts=True)),
            key=f"rule-{name}",
            on_change=switch_rule,
            args=(name,),
            disabled=not admin,
        )
    st.caption(
        say(
            "The second person is an approver whom the run's owner assigns, and who had no part in "
            "the plan. With either rule, quick answers are off."
        )
    )
    show_refusal("policy")

    st.header(say("Changes"), anchor=False)
    lines = st.container(gap="xxsmall")
    for change in changes[page_of(len(changes), CHANGES_SHOWN, "changes")]:
        when = labels.moment(change.at)
        lines.markdown(f":gray[{when}] **{plain(change.actor)}** {relayed(change.text)}")
redraw_when_changed("people", drawn, POLL_SECONDS)
