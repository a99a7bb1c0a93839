"""One request through langchain-openai. Slow to import, so it is loaded on first use.

Requests run on one background event loop, because only there can a request that is waiting for
its first byte be cancelled. That closes the connection, which stops the model too.
"""

import asyncio
import json
import ssl
import threading
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any

import httpx2
import openai
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGenerationChunk
from langchain_openai import ChatOpenAI
from pydantic import SecretStr

from planexec.llm.calls import Message
from planexec.llm.endpoints import Endpoint
from planexec.llm.faults import Failure
from planexec.llm.progress import Progress

CONNECT_SECONDS = 5
_HEADERS = {"host", "accept", "accept-encoding", "connection", "content-length", "content-type"}
_HEADERS |= {"authorization", "user-agent", "x-stainless-raw-response"}
_OPENAI_HEADERS = {"openai-organization", "openai-project"}

_loop = asyncio.new_event_loop()
threading.Thread(target=_loop.run_forever, name="model-requests", daemon=True).start()


class _Chat(ChatOpenAI):
    def _convert_chunk_to_generation_chunk(
        self, chunk: dict[str, Any], default_chunk_class: type, base_generation_info: Any
    ) -> ChatGenerationChunk | None:
        """Keep the reasoning that the base class drops: it counts against the reply's limit."""
        result = super()._convert_chunk_to_generation_chunk(
            chunk, default_chunk_class, base_generation_info
        )
        if result and chunk.get("choices"):
            delta = chunk["choices"][0]["delta"]
            if reasoning := delta.get("reasoning_content") or delta.get("reasoning"):
                result.message.additional_kwargs["reasoning_content"] = reasoning
        return result


class _Connections(httpx2.AsyncClient):
    async def send(self, request: httpx2.Request, **options: Any) -> httpx2.Response:
        # The library adds headers from the environment, which may hold another service's secrets.
        allowed = _HEADERS | _OPENAI_HEADERS if request.url.host == "api.openai.com" else _HEADERS
        for name in set(request.headers) - allowed:
            del request.headers[name]
        response = await super().send(request, **options)
        whole = "application/json" in response.headers.get("content-type", "")
        if options.get("stream") and response.status_code == 200 and whole:
            return httpx2.Response(200, text=_as_event(await response.aread()), request=request)
        return response


def _as_event(body: bytes) -> str:
    """A server that cannot stream sends the whole reply instead. It has been paid for: use it."""
    if body.lstrip().startswith(b"data:"):
        return body.decode()
    reply = json.loads(body)
    for choice in [] if "error" in reply else reply["choices"]:
        choice["delta"] = choice.pop("message")
        choice["finish_reason"] = choice.get("finish_reason") or "stop"
    return f"data: {json.dumps(reply)}\n\n"


@cache
def _connections(local: bool) -> httpx2.AsyncClient:
    # A proxy named in the environment must not receive what is meant for this computer.
    limits = httpx2.Limits(max_connections=None)
    return _Connections(follow_redirects=False, trust_env=not local, limits=limits)


@lru_cache(maxsize=32)
def chat(endpoint: Endpoint) -> ChatOpenAI:
    # Without a key of ours, the libraries would take one from the environment.
    key = endpoint.key or "none"
    root = openai.AsyncOpenAI(
        base_url=endpoint.address,
        api_key=key,
        timeout=httpx2.Timeout(None, connect=CONNECT_SECONDS),
        max_retries=0,
        default_headers={"Authorization": f"Bearer {key}"},
        http_client=_connections(endpoint.local),
    )
    return _Chat(
        model=endpoint.model,
        base_url=endpoint.address,
        api_key=SecretStr(key),
        root_async_client=root,
        async_client=root.chat.completions,
        client=root.chat.completions,
        openai_proxy=None,
        http_socket_options=(),
        use_responses_api=False,
        stream_usage=False,
        stream_chunk_timeout=None,
        output_version="v0",
        cache=False,
    )


def send(
    endpoint: Endpoint,
    messages: list[Message],
    fields: dict[str, Any],
    stream: bool,
    progress: Progress,
) -> Callable[[], object]:
    """Start the request, which reports to `progress`. Returns a function that cancels it."""
    model = chat(endpoint)
    pairs = [(message["role"], message["content"]) for message in messages]

    async def request() -> None:
        # In `extra_body`, fields go out as written; the library would rename or act on them.
        try:
            if stream:
                async for chunk in model.astream(pairs, extra_body=fields):
                    _note(chunk, progress)
            else:
                _note(await model.ainvoke(pairs, extra_body=fields, stream=False), progress)
                progress.finish_reason = progress.finish_reason or "stop"
        except Exception as error:
            progress.failure = _failure(error, progress)
        progress.end()

    return asyncio.run_coroutine_threadsafe(request(), _loop).cancel


def _note(message: AIMessage, progress: Progress) -> None:
    if usage := message.usage_metadata:
        progress.usage = usage["input_tokens"], usage["output_tokens"]
        progress.reasoned |= bool(usage.get("output_token_details", {}).get("reasoning"))
    if reason := message.response_metadata.get("finish_reason"):
        progress.finish_reason = reason
    progress.add(message.text, str(message.additional_kwargs.get("reasoning_content", "")))


def _failure(error: Exception, progress: Progress) -> Failure:
    causes: list[BaseException] = [error]
    while cause := causes[-1].__cause__ or causes[-1].__context__:
        causes.append(cause)
    if any(isinstance(cause, ssl.SSLError) for cause in causes) and not progress.started:
        return Failure("certificate")
    if any(isinstance(cause, httpx2.ConnectTimeout) for cause in causes):
        return Failure("silent")
    if any(isinstance(cause, httpx2.ConnectError | httpx2.ProxyError) for cause in causes):
        return Failure("unreachable")
    if any(isinstance(cause, httpx2.TransportError) for cause in causes):
        return Failure("broken")
    if not isinstance(error, openai.APIError) or isinstance(error, openai.APIConnectionError):
        return Failure("broken" if progress.started else "not_a_model")
    body = error.body if isinstance(error.body, dict) else {"message": error.body or ""}
    said = str(body.get("message") or body.get("detail") or body.get("msg") or "")
    said = "" if said.lstrip().startswith("<") else said
    code = " ".join(str(body.get(name) or "") for name in ("code", "type", "param"))
    if not isinstance(error, openai.APIStatusError):
        return Failure("status", said, code)
    retry_after = error.response.headers.get("retry-after", "")
    return Failure("status", said, code, error.status_code, retry_after)
