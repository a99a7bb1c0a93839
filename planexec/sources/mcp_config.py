"""The MCP servers in an `mcpServers` file. The `mcp` library loads when one is first used."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from planexec.errors import Refused
from planexec.settings import Settings
from planexec.sources.tool import Identity, Tool
from planexec.sources.tool_files import tool_settings

MCP = "PLANEXEC_MCP"
SAVED_FILE = "mcp.json"
SAVED_SETTING = "PLANEXEC_MCP_SERVERS"
"""In the place of that file, where several machines share the settings."""


@dataclass(frozen=True)
class Server:
    name: str
    command: str = ""
    args: tuple[str, ...] = ()
    env: dict[str, str] = field(default_factory=dict)
    cwd: str | None = None
    url: str = ""
    headers: dict[str, str] = field(default_factory=dict)
    read_only: tuple[str, ...] = ()
    identity: dict[str, Literal["user", "run", "step"]] = field(default_factory=dict)
    """By the name of the argument that carries it."""

    async def tools(self) -> tuple[list[Tool], list[str]]:
        from planexec.sources.mcp_client import list_tools

        return await list_tools(self)

    async def call(self, tool: Tool, arguments: dict[str, Any], identity: Identity) -> object:
        from planexec.sources.mcp_client import call_tool

        return await call_tool(self, tool, arguments, identity)


def servers(settings: Settings) -> tuple[list[Server], list[str]]:
    """The servers that are described well enough to try, and a sentence for each other one."""
    try:
        described = read_file(settings)
    except Refused as refusal:
        return [], [str(refusal)]
    found, problems = [], []
    for name, entry in described.items():
        try:
            if not entry.get("disabled"):
                found.append(read_server(name, entry, settings))
        except Refused as refusal:
            problems.append(str(refusal))
    return found, problems


def read_file(settings: Settings) -> dict[str, dict[str, Any]]:
    named = settings.get(MCP)
    if not named and (shared := settings.saved.get(SAVED_SETTING)):
        return read_entries(shared, "The saved list of servers")
    path = Path(named).expanduser() if named else settings.home / SAVED_FILE
    if named.lower() == "off" or not (named or path.exists()):
        return {}
    try:
        return read_entries(path.read_text("utf-8-sig", "replace"), f"The file {path}")
    except OSError as error:
        raise Refused(f"The file {path} cannot be opened: {error.strerror}. Check {MCP}.") from None


def read_entries(text: str, subject: str) -> dict[str, dict[str, Any]]:
    try:
        whole = json.loads(text)
    except json.JSONDecodeError as error:
        raise Refused(
            f"{subject} is not valid JSON. Look at line {error.lineno}, column {error.colno}."
        ) from None
    entries = whole.get("mcpServers") if isinstance(whole, dict) else None
    if not (isinstance(entries, dict) and all(isinstance(e, dict) for e in entries.values())):
        raise Refused(f'{subject} needs a part called "mcpServers" that lists servers by name.')
    return entries


def read_server(name: str, entry: Mapping[str, Any], settings: Settings) -> Server:
    """Messages never repeat a value, which may be a secret."""
    from pydantic import TypeAdapter, ValidationError

    def refusal(reason: str) -> Refused:
        return Refused(f"The server {name} cannot be used: {reason}.")

    def expand(reference: re.Match[str]) -> str:
        if not (value := tool_settings(settings).get(reference[1])):
            raise refusal(f"{reference[1]} is not set, or its name does not begin with TOOL_")
        return json.dumps(value)[1:-1]

    fields = {**entry, "name": name, "read_only": entry.get("readOnly", [])}
    try:
        server = TypeAdapter(Server).validate_json(
            re.sub(r"\$\{(\w+)\}", expand, json.dumps(fields))
        )
    except ValidationError as error:
        place = ".".join(map(str, error.errors()[0]["loc"])).replace("read_only", "readOnly")
        raise refusal(f"{place} is not valid ({error.errors()[0]['msg'].lower()})") from None
    if not re.fullmatch(r"[\w-]+", name):
        raise refusal("its name may hold only letters, digits, hyphens and underscores")
    if bool(server.command) == bool(server.url):
        raise refusal('give it either a "command" or a "url"')
    if server.url and not re.match("https?://", server.url):
        raise refusal("its url must begin with http:// or https://")
    if entry.get("type") == "sse":
        raise refusal("it uses the older SSE transport. Give its streamable HTTP address")
    return server
