"""Python functions as tools.

Each listing and call has a process of its own, which holds none of our keys, can be ended at its
time limit, and cannot take the app down with it.
"""

import asyncio
import json
import os
import re
import signal
import subprocess
import sys
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from planexec.settings import Settings
from planexec.sources.tool import Identity, Tool, ToolError

TOOLS = "PLANEXEC_TOOLS"
MAX_RESULT_BYTES = 50_000_000
_INHERITED = re.compile(
    r"PATH|PATHEXT|HOME|USER|USERPROFILE|APPDATA|SYSTEMROOT|TMPDIR|TEMP|TZ|LANG|LC_\w+"
    r"|LD_LIBRARY_PATH|PYTHONPATH|SSL_CERT_(FILE|DIR)|(HTTPS?|ALL|NO)_PROXY",
    re.IGNORECASE,
)


def tool_settings(settings: Settings) -> dict[str, str]:
    """The only settings that a tool can be given."""
    every = {**settings.saved, **settings.outside}
    return {name: value for name, value in every.items() if name.startswith("TOOL_")}


def entries(text: str) -> list[str]:
    names = (name.strip().strip('"') for name in re.split(r"[,\n]", text))
    return list(dict.fromkeys(name for name in names if name and name.lower() != "off"))


@dataclass(frozen=True)
class ToolFile:
    name: str
    """The path of a .py file, or the name of a module."""
    changed: int
    """When the file last changed, so that an edit is listed at once."""
    variables: dict[str, str]

    async def tools(self) -> tuple[list[Tool], list[str]]:
        listed = await self._ask({})
        tools = [
            Tool(**tool | {"origin": self.name, "hidden": tuple(tool["hidden"])})
            for tool in listed["tools"]
        ]
        return tools, listed["problems"]

    async def call(self, tool: Tool, arguments: dict[str, Any], identity: Identity) -> object:
        job = {"tool": tool.name, "arguments": arguments, "identity": asdict(identity)}
        answer = await self._ask(job)
        if "columns" in answer:
            from planexec.sources.tool_results import Columns

            return Columns(answer["columns"])
        return answer["value"]

    async def _ask(self, job: dict[str, Any]) -> dict[str, Any]:
        variables = {name: text for name, text in os.environ.items() if _INHERITED.fullmatch(name)}
        paths = [variables.get("PYTHONPATH"), str(Path(__file__).parents[2])]
        variables |= self.variables | {"PYTHONPATH": os.pathsep.join(filter(None, paths))}
        with TemporaryFile() as question, TemporaryFile() as output:
            question.write(json.dumps(job | {"origin": self.name}).encode())
            question.seek(0)
            try:
                process = await asyncio.create_subprocess_exec(
                    *(sys.executable, "-P", "-m", "planexec.sources.tool_process"),
                    stdin=question,
                    stdout=output,
                    stderr=subprocess.DEVNULL,
                    env=variables,
                    start_new_session=True,
                )
            except OSError as error:
                raise ToolError(f"it could not be started ({error.strerror}).", False) from None
            try:
                await process.wait()
            except asyncio.CancelledError:
                await _end(process)
                raise
            output.seek(0)
            return _read(output.read(MAX_RESULT_BYTES + 1))


def tool_files(settings: Settings) -> list[ToolFile]:
    return [
        ToolFile(name, _changed(name), tool_settings(settings))
        for name in entries(settings.get(TOOLS))
    ]


def _changed(name: str) -> int:
    try:
        return Path(name).expanduser().stat().st_mtime_ns
    except (OSError, RuntimeError, ValueError):
        return 0


async def _end(process: asyncio.subprocess.Process) -> None:
    with suppress(ProcessLookupError):
        if sys.platform == "win32":
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGKILL)
    await process.wait()


def _read(output: bytes) -> dict[str, Any]:
    if len(output) > MAX_RESULT_BYTES:
        raise ToolError(f"it returned more than {MAX_RESULT_BYTES / 1e6:g} MB. Ask for less.")
    try:
        answer: dict[str, Any] = json.loads(output)
    except ValueError:
        raise ToolError("its process ended without an answer.") from None
    if "error" in answer:
        raise ToolError(answer["error"], answer["started"])
    return answer
