"""Talking to an MCP server. Each listing and call connects afresh, so users share no session."""

import json
import re
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import asdict
from tempfile import TemporaryFile
from typing import Any, TextIO, cast

import httpx2
from mcp import Client, StdioServerParameters, stdio_client, types
from mcp.client.streamable_http import streamable_http_client

from planexec.sources.mcp_config import Server
from planexec.sources.tool import Identity, Tool, ToolError
from planexec.sources.tool_files import MAX_RESULT_BYTES

IDENTITY_KEY = "planexec/identity"


async def list_tools(server: Server) -> tuple[list[Tool], list[str]]:
    async with _connected(server) as client:
        page = await client.list_tools()
        listed = list(page.tools)
        while page.next_cursor:
            page = await client.list_tools(cursor=page.next_cursor)
            listed += page.tools
    usable = [tool for tool in listed if re.fullmatch(r"[\w./-]{1,128}", tool.name)]
    problems = [
        f"The server {server.name} has no tool called {name}, which is marked as only reading."
        for name in server.read_only
        if name not in {tool.name for tool in listed}
    ]
    if len(usable) < len(listed):
        problems.append(f"Tools of {server.name} were left out: their names are not valid.")
    return [_tool(server, tool) for tool in usable], problems


def _tool(server: Server, offered: types.Tool) -> Tool:
    schema = dict(offered.input_schema)
    if isinstance(properties := schema.get("properties"), dict):
        schema["properties"] = {k: v for k, v in properties.items() if k not in server.identity}
    if isinstance(required := schema.get("required"), list):
        schema["required"] = [name for name in required if str(name) not in server.identity]
    # A tool that does not list its arguments may read any of them.
    takes = properties if isinstance(properties, dict) else server.identity
    if schema.get("additionalProperties", False) is not False:
        takes = server.identity
    return Tool(
        f"{server.name}.{offered.name}",
        offered.description or "",
        schema,
        changes=offered.name not in server.read_only,
        origin=server.name,
        hidden=tuple(name for name in server.identity if name in takes),
    )


async def call_tool(
    server: Server, tool: Tool, arguments: dict[str, Any], identity: Identity
) -> object:
    who = asdict(identity)
    arguments = arguments | {name: who[server.identity[name]] for name in tool.hidden}
    result = None
    try:
        async with _connected(server) as client:
            name = tool.name.removeprefix(f"{server.name}.")
            result = await client.call_tool(name, arguments, meta=cast(Any, {IDENTITY_KEY: who}))
    except ToolError:
        # An answer stands even if hanging up fails: the action has been carried out.
        if result is None:
            raise
    return _value(server, result)


def _value(server: Server, result: types.CallToolResult) -> object:
    parts = [getattr(part, "resource", part) for part in result.content]
    texts = [text for part in parts if (text := getattr(part, "text", None)) is not None]
    if result.is_error:
        raise ToolError(_without_secrets(server, " ".join(texts))[:1000] or "it gave no reason.")
    if len(result.model_dump_json()) > 2 * MAX_RESULT_BYTES:
        raise ToolError("it returned too much. Ask for less.")
    if (value := result.structured_content) is not None:
        # Servers wrap what is not a mapping under this name.
        return value["result"] if isinstance(value, dict) and list(value) == ["result"] else value
    if parts and not texts:
        raise ToolError("it returned only pictures, sound or links, which cannot be a table.")
    values = [_parsed(text) for text in texts]
    return values[0] if len(values) == 1 else values


def _parsed(text: str) -> object:
    with suppress(ValueError, RecursionError):
        value = json.loads(text)
        if isinstance(value, dict | list) or json.dumps(value) == text:
            return value
    return text


@asynccontextmanager
async def _connected(server: Server) -> AsyncIterator[Client]:
    started = False
    statuses: list[int] = []

    async def note(reply: httpx2.Response) -> None:
        statuses.append(reply.status_code)

    with TemporaryFile("w+", encoding="utf-8", errors="replace") as complaints:
        try:
            async with AsyncExitStack() as stack:
                if server.url:
                    http = httpx2.AsyncClient(
                        headers=server.headers, timeout=None, event_hooks={"response": [note]}
                    )
                    await stack.enter_async_context(http)
                    transport = streamable_http_client(
                        server.url, http_client=http, max_sse_event_size=2 * MAX_RESULT_BYTES
                    )
                else:
                    # The library adds only PATH, HOME and the like to this environment.
                    program = StdioServerParameters(
                        command=server.command, args=[*server.args], env=server.env, cwd=server.cwd
                    )
                    transport = stdio_client(program, cast(TextIO, complaints))
                client = Client(transport, validate_tool_results=False)
                await stack.enter_async_context(client)
                started = True
                yield client
        except Exception as error:
            complaints.seek(0)
            last_words = "".join(complaints.read().strip().splitlines()[-1:])
            reason = _reason(server, error, statuses, "" if started else last_words)
            raise ToolError(_without_secrets(server, reason)[:1000], started) from None


def _reason(server: Server, error: BaseException, statuses: list[int], last_words: str) -> str:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    if statuses and statuses[-1] in (401, 403):
        return "the server did not accept the key. Check its headers."
    if isinstance(error, httpx2.HTTPError | httpx2.InvalidURL):
        return "the server could not be reached. Check its address and headers."
    if isinstance(error, OSError) and server.command:
        return f"{server.command} could not be started ({error.strerror}). Check the command."
    if last_words:
        return f"the server stopped, saying: {last_words}"
    return str(error) or "the server stopped answering."


def _without_secrets(server: Server, text: str) -> str:
    for value in (server.url, *server.env.values(), *server.headers.values()):
        for secret in (word for word in value.split() if len(word) >= 8):
            text = text.replace(secret, "…")
    return text
