"""Settings for web search and tools. A saved key or secret is never sent to the browser."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from planexec import runs
from planexec.runs import connections
from planexec.runs.connections import Connections
from planexec.sources.mcp_config import MCP
from planexec.sources.tool import Tool
from planexec.sources.tool_files import TOOLS
from planexec.sources.web import ALLOW, SEARCH
from planexec.ui.models import KEY_HINTS
from planexec.ui.problems import keep_success, show_success
from planexec.ui.session import attempt, me, show_refusal
from planexec.ui.text import plain
from planexec.ui.words import later, named, relabelled, relayed, say

CHOICES = {
    "": later("Tavily if there is a key, otherwise DuckDuckGo"),
    "tavily": later("Tavily"),
    "duckduckgo": later("DuckDuckGo"),
    "off": later("Do not search the web"),
}


def show_connections() -> None:
    now = connections.current(me())
    st.subheader(say("Web search"), anchor=False)
    _search(now)
    st.subheader(say("Tools"), anchor=False)
    _tools(now)


def _key(name: str) -> str:
    """Each form has its own count of saves, so that saving one keeps what is typed in another."""
    form = name.partition("-")[0]
    return f"connections-{name}-{st.session_state.get(f'connections-saves-{form}', 0)}"


def _save(form: str, action: Callable[..., None], *fields: str, first: Any = ()) -> None:
    def save(who: runs.Person) -> None:
        action(who, *first, *(st.session_state[_key(f"{form}-{name}")] for name in fields))
        # New widget keys empty the fields that held secrets, and show what was stored.
        saves = f"connections-saves-{form}"
        st.session_state[saves] = st.session_state.get(saves, 0) + 1
        keep_success(form, say("Saved."))

    attempt(form, save)


def _outcome(form: str) -> None:
    show_refusal(form)
    show_success(form)


def _overrides(names: list[str]) -> None:
    if names:
        st.caption(
            say(
                "The environment or .env overrides this page for {names}.",
                names=plain(", ".join(names)),
            )
        )


def _search(now: Connections) -> None:
    if now.provider:
        st.markdown(
            say(
                "Queries are sent to **{engine}**, and the pages found are read.",
                engine=now.provider,
            )
        )
    else:
        st.markdown(say("Web search is off, so no plan can search the web."))
    with st.form("connections-search"):
        left, right = st.columns(2)
        left.selectbox(
            say("Search engine"),
            CHOICES,
            list(CHOICES).index(now.choice),
            named(CHOICES),
            key=relabelled(_key("search-choice")),
            disabled=SEARCH in now.fixed,
        )
        right.text_input(
            say("Tavily key"),
            type="password",
            placeholder=say(KEY_HINTS[now.key_source]),
            autocomplete="off",
            key=_key("search-key"),
            disabled=now.key_source == "environment",
        )
        st.text_input(
            say("Allowed private hosts"),
            now.allowed_hosts,
            placeholder="wiki.example.com:443, 10.0.0.5:8080",
            key=_key("search-hosts"),
            disabled=ALLOW in now.fixed,
        )
        st.caption(
            say("Pages on this computer or a private network are read only from these hosts.")
        )
        _overrides([name for name in now.fixed if name not in (TOOLS, MCP)])
        with st.container(horizontal=True):
            st.form_submit_button(
                say("Save search settings"),
                on_click=_save,
                args=("search", connections.save_search, "choice", "key", "hosts"),
            )
            if now.key_source == "saved":
                st.form_submit_button(
                    say("Forget the Tavily key"),
                    type="tertiary",
                    on_click=_save,
                    args=("search", connections.forget_key),
                )
    _outcome("search")


def _tools(now: Connections) -> None:
    with st.container():
        with st.spinner(say("Loading the tools…")):
            tools, problems = connections.tools(me())
        for problem in problems:
            st.warning(relayed(problem), icon=":material/warning:")
        for tool in tools:
            _tool(tool)
        if tools or problems:
            st.button(
                say("Load the tools again"),
                on_click=attempt,
                args=("files", connections.reload_tools),
            )
        else:
            st.markdown(say("There are no tools yet. Add Python functions or an MCP server below."))
    st.caption(
        say(
            "Tools run on this computer, with the rights of planexec. "
            "Add only those that you trust."
        )
    )
    with st.expander(say("Python functions")):
        _files(now)
    with st.expander(say("MCP servers")):
        _servers(now, tools)


def _tool(tool: Tool) -> None:
    with st.container(border=True, gap=None):
        rule = (
            say(":orange-badge[:material/front_hand: Each call needs approval]")
            if tool.changes
            else say(":gray-badge[:material/visibility: Only reads]")
        )
        st.markdown(f"**{plain(tool.name)}** &nbsp; {rule}")
        summary = " ".join(tool.description.partition("\n\n")[0].split())
        st.caption(plain(summary or say("It has no description.")))


def _files(now: Connections) -> None:
    with st.form("connections-files", border=False):
        st.text_area(
            say("Python files or modules, one a line"),
            "\n".join(now.tool_files),
            key=_key("files-names"),
            disabled=TOOLS in now.fixed,
        )
        st.caption(say("Each public function with typed parameters becomes a tool."))
        _overrides([TOOLS] if TOOLS in now.fixed else [])
        st.form_submit_button(
            say("Save the files"),
            disabled=TOOLS in now.fixed,
            on_click=_save,
            args=("files", connections.save_tool_files, "names"),
        )
    _outcome("files")


def _servers(now: Connections, tools: list[Tool]) -> None:
    if MCP in now.fixed:
        st.markdown(plain(", ".join(now.servers) or say("There are no servers.")))
        _overrides([MCP])
        return
    with st.container():
        for name in now.servers:
            _server(name, [tool for tool in tools if tool.origin == name])
    _outcome("servers")
    with st.form("connections-add", border=False):
        st.text_area(
            say("To add a server, paste the “mcpServers” settings from its instructions"),
            key=_key("add-pasted"),
        )
        st.caption(
            say("They may hold keys, so they are not shown again. Paste anew to change them.")
        )
        st.form_submit_button(
            say("Add the server"), on_click=_save, args=("add", connections.add_servers, "pasted")
        )
    _outcome("add")


def _server(name: str, tools: list[Tool]) -> None:
    with st.container(border=True):
        st.markdown(f"**{plain(name)}**")
        if tools:
            reading = [tool.name for tool in tools if not tool.changes]
            # The key follows what is stored, so a list from before a change is never saved back.
            field = f"{name}-{hash(tuple(reading))}"
            st.multiselect(
                say("Tools that only read, and may be called without asking each time"),
                [tool.name for tool in tools],
                reading,
                key=_key(f"servers-{field}"),
                placeholder=say("Choose an option"),
                on_change=_save,
                args=("servers", connections.mark_read_only, field),
                kwargs={"first": (name,)},
            )
        st.button(
            say("Remove this server"),
            key=f"connections-remove-{name}",
            on_click=attempt,
            args=("servers", connections.remove_server, name),
        )
