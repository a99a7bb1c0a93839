"""What a person can set about web search and tools. No key or secret is ever given back."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

from planexec.errors import Refused
from planexec.runs.access import require
from planexec.runs.workspace import Person
from planexec.sources import mcp_config, tool_files, web
from planexec.sources.fetch_guard import unreadable_hosts
from planexec.sources.mcp_config import MCP
from planexec.sources.tool_files import TOOLS
from planexec.sources.tools import Tool, Toolbox, forget_tools
from planexec.sources.web import ALLOW, SEARCH, TAVILY_ADDRESS, TAVILY_KEY


@dataclass(frozen=True)
class Connections:
    choice: str
    """`tavily`, `duckduckgo`, `off`, or "" for Tavily whenever there is a key."""
    provider: str
    """Who gets the queries now; "" if nobody."""
    key_source: str
    """`environment`, `saved`, or ""."""
    allowed_hosts: str
    tool_files: list[str]
    servers: list[str]
    fixed: list[str]
    """Settings in the environment or `.env`, which outrank the page."""


def current(who: Person) -> Connections:
    require(who, "admin")
    settings = who.workspace.settings
    choice = settings.get(SEARCH).strip().lower()
    key_source = "saved" if web.tavily_account(settings)[1] else ""
    try:
        servers = list(mcp_config.read_file(settings))
    except Refused:
        servers = []
    names = (SEARCH, TAVILY_KEY, TAVILY_ADDRESS, ALLOW, TOOLS, MCP)
    return Connections(
        choice if choice in ("", *web.PROVIDERS) else "off",
        web.provider_name(settings),
        "environment" if TAVILY_KEY in settings.outside else key_source,
        settings.get(ALLOW),
        tool_files.entries(settings.get(TOOLS)),
        servers,
        [name for name in names if name in settings.outside],
    )


def save_search(who: Person, choice: str, key: str, allowed_hosts: str) -> None:
    """A blank key keeps the saved one."""
    require(who, "admin")
    settings, key = who.workspace.settings, key.strip()
    if choice not in ("", "off", *web.PROVIDERS):
        raise Refused(f"There is no search engine called {choice}. Pick Tavily or DuckDuckGo.")
    if not all("!" <= character <= "~" for character in key):
        raise Refused("The Tavily key holds a space or an unusual character. Copy it again.")
    if ALLOW not in settings.outside and (wrong := unreadable_hosts(allowed_hosts)):
        raise Refused(
            f"{wrong[0]} is not a host with a port. Write it like wiki.example.com:443, "
            "with 443 for https or 80 for http."
        )
    account = web.tavily_account(settings)
    if choice == "tavily" and not key and account == (web.TAVILY, ""):
        raise Refused("Tavily needs a key. Enter one, or pick DuckDuckGo.")
    if key:
        # The key is saved beside the address that it is for, and the old key is gone by then.
        address = "" if account[0] == web.TAVILY else account[0]
        who.workspace.save_settings({TAVILY_KEY: ""})
        who.workspace.save_settings({TAVILY_ADDRESS: address, TAVILY_KEY: key})
    changes = {SEARCH: choice, ALLOW: allowed_hosts.strip()}
    who.workspace.save_settings(
        {name: value for name, value in changes.items() if name not in settings.outside}
    )


def forget_key(who: Person) -> None:
    require(who, "admin")
    who.workspace.save_settings({TAVILY_KEY: "", TAVILY_ADDRESS: ""})


def tools(who: Person) -> tuple[list[Tool], list[str]]:
    """The tools on offer, and a sentence for each thing that could not be loaded."""
    require(who, "admin")
    toolbox = Toolbox(who.workspace.settings)
    return list(toolbox.tools().values()), toolbox.problems()


def reload_tools(who: Person) -> None:
    require(who, "admin")
    forget_tools()


def save_tool_files(who: Person, text: str) -> None:
    require(who, "admin")
    _refuse_if_fixed(who, TOOLS)
    # A saved path must mean the same file whichever folder planexec is next started in.
    names = [
        str(Path(name).absolute()) if name.endswith(".py") and not name.startswith("~") else name
        for name in tool_files.entries(text)
    ]
    who.workspace.save_settings({TOOLS: ",".join(names)})
    forget_tools()


def add_servers(who: Person, pasted: str) -> None:
    """A server replaces a saved one of the same name."""
    require(who, "admin")
    added = mcp_config.read_entries(pasted, "What was pasted")
    for name, entry in added.items():
        mcp_config.read_server(name, entry, who.workspace.settings)
    with who.workspace.saving():
        _save_servers(who, _saved_servers(who) | added)


def remove_server(who: Person, name: str) -> None:
    require(who, "admin")
    with who.workspace.saving():
        _save_servers(who, {n: entry for n, entry in _saved_servers(who).items() if n != name})


def mark_read_only(who: Person, server: str, names: list[str]) -> None:
    """Let exactly these tools of a saved server be called without an approval of each call."""
    require(who, "admin")
    with who.workspace.saving():
        saved = _saved_servers(who)
        if server not in saved:
            raise Refused(f"The server {server} has been removed. Add it again first.")
        saved[server]["readOnly"] = [name.removeprefix(f"{server}.") for name in names]
        _save_servers(who, saved)


def _refuse_if_fixed(who: Person, name: str) -> None:
    if name in who.workspace.settings.outside:
        raise Refused(f"{name} is set in the environment or .env. Change it there.")


def _saved_servers(who: Person) -> dict[str, dict[str, Any]]:
    _refuse_if_fixed(who, MCP)
    settings = who.workspace.settings
    listed = {k: v for k, v in settings.saved.items() if k == mcp_config.SAVED_SETTING}
    return mcp_config.read_file(replace(settings, saved=listed))


def _save_servers(who: Person, servers: Mapping[str, Any]) -> None:
    if who.store.shared:
        who.workspace.save_settings(
            {mcp_config.SAVED_SETTING: json.dumps({"mcpServers": servers}) * bool(servers)}
        )
        return
    home = who.workspace.settings.home
    with who.workspace.saving():
        # A temporary file can be read only by its owner, and takes the old one's place at once.
        with NamedTemporaryFile("w", dir=home, delete=False) as file:
            json.dump({"mcpServers": servers}, file, indent=2)
        (home / file.name).replace(home / mcp_config.SAVED_FILE)
