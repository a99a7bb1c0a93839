"""The tools in the settings: typed Python functions and MCP servers."""

from __future__ import annotations

import asyncio
import threading
import time
from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from planexec.errors import Refused
from planexec.settings import Settings
from planexec.sources import mcp_config
from planexec.sources.mcp_config import Server
from planexec.sources.tool import Identity, Tool, ToolError, read_only
from planexec.sources.tool_files import ToolFile, tool_files
from planexec.sources.waiting import finish

if TYPE_CHECKING:
    import pyarrow as pa

__all__ = ["Identity", "Tool", "ToolError", "Toolbox", "forget_tools", "read_only"]

TIMEOUT = "PLANEXEC_TOOL_TIMEOUT"
LOAD_SECONDS = 30.0
KEEP_SECONDS = 600
KEEP_FAILURE_SECONDS = 120
MAX_DESCRIPTION = 1500

Origin = ToolFile | Server
Listing = tuple[list[Tool], list[str]]
_listings: dict[str, tuple[float, Listing]] = {}
"""By all that describes an origin, with the time at which each goes stale."""
_listing = threading.Lock()


def forget_tools() -> None:
    """Have every file and server asked again."""
    with _listing:
        _listings.clear()


class Toolbox:
    """Nothing is loaded until it is asked for, and lists are shared by the whole process."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    def tools(self) -> dict[str, Tool]:
        return {name: tool for name, (tool, _) in self._load()[0].items()}

    def problems(self) -> list[str]:
        """A sentence for each file, server or function that could not be loaded."""
        return self._load()[1]

    def check(self, name: str, arguments: Mapping[str, Any]) -> dict[str, Any]:
        """The arguments as they will be sent: valid, with defaults filled. Raises `Refused`."""
        from planexec.sources.tool_arguments import complete

        return complete(self._find(name)[0], arguments)

    def call(
        self, name: str, arguments: Mapping[str, Any], identity: Identity, stop: threading.Event
    ) -> pa.Table:
        """Call the tool once, never twice. Raises `ToolError` or `Stopped`."""
        from planexec.sources.tool_arguments import complete
        from planexec.sources.tool_results import as_table

        try:
            seconds = self._settings.number(TIMEOUT, 120, least=0.1)
            tool, origin = self._find(name, stop)
            checked = complete(tool, arguments)
        except Refused as refusal:
            raise ToolError(str(refusal), started=False) from None
        try:
            value = finish(asyncio.wait_for(origin.call(tool, checked, identity), seconds), stop)
        except TimeoutError:
            unsure = " It may have acted already, so check before trying again." * tool.changes
            raise ToolError(
                f"The tool {name} did not answer within {seconds:g} seconds ({TIMEOUT}).{unsure}"
            ) from None
        except ToolError as error:
            raise ToolError(f"The tool {name} failed: {error}", error.started) from None
        return as_table(name, value)

    def _find(self, name: str, stop: threading.Event | None = None) -> tuple[Tool, Origin]:
        offered, problems = self._load(stop)
        if name not in offered:
            known = f"The tools are: {', '.join(offered)}."
            advice = known if offered else "Add tools on the Settings page."
            raise Refused(" ".join([f"There is no tool called {name}.", advice, *problems]))
        return offered[name]

    def _load(
        self, stop: threading.Event | None = None
    ) -> tuple[dict[str, tuple[Tool, Origin]], list[str]]:
        servers, problems = mcp_config.servers(self._settings)
        origins: list[Origin] = [*tool_files(self._settings), *servers]
        offered: dict[str, tuple[Tool, Origin]] = {}
        for origin, (tools, troubles) in zip(origins, _listed(origins, stop), strict=True):
            problems += troubles
            for tool in tools:
                if tool.name in offered:
                    first = offered[tool.name][0].origin
                    problems.append(
                        f"The tool {tool.name} in {tool.origin} was left out: "
                        f"{first} has one of that name. Rename one of them."
                    )
                else:
                    offered[tool.name] = tool, origin
        return offered, problems


def _listed(origins: list[Origin], stop: threading.Event | None) -> list[Listing]:
    async def renew(origin: Origin) -> None:
        tools, problems = await _ask(origin)
        keep = KEEP_SECONDS if tools else KEEP_FAILURE_SECONDS
        _listings[repr(origin)] = time.monotonic() + keep, (tools, problems)

    async def renew_all() -> None:
        await asyncio.gather(*map(renew, stale))

    if not origins:
        return []
    with _listing:
        for key in [key for key, (until, _) in _listings.items() if until < time.monotonic()]:
            del _listings[key]
        if stale := [origin for origin in origins if repr(origin) not in _listings]:
            finish(renew_all(), stop or threading.Event())
        return [_listings[repr(origin)][1] for origin in origins]


async def _ask(origin: Origin) -> Listing:
    try:
        tools, problems = await asyncio.wait_for(origin.tools(), LOAD_SECONDS)
    except (TimeoutError, ToolError) as error:
        reason = str(error) or f"it did not answer within {LOAD_SECONDS:g} seconds."
        return [], [f"The tools of {origin.name} could not be loaded: {reason}"]
    short = [replace(tool, description=tool.description[:MAX_DESCRIPTION]) for tool in tools]
    return short, problems
