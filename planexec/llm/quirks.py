"""How to word a request so that a provider accepts it, learnt from what it turns down."""

import re
from dataclasses import dataclass, replace
from typing import Any

from planexec.llm.calls import Message
from planexec.llm.endpoints import Endpoint
from planexec.plan.hashing import digest

REPAIRS = 2
REASONING_TOKENS = 16_000
_REASONING_NAME = re.compile(
    r"^(o\d|gpt-[5-9])|reason|think|qwq|-r1\b|gpt-oss|glm-(4\.[5-9]|[5-9])|deepseek-(flash|v[4-9])"
)
_OPENAI_HOST = re.compile(r"(^api\.openai|\.azure)\.com$")
_OPENAI_REASONING = re.compile(r"o\d|gpt-[5-9]")
_FORMAT = re.compile(
    r"response.?format|json.?(schema|object|mode)|schema|grammar|guided|structured"
)
_LIMIT = re.compile(r"max_(completion_|new_|output_)?tokens")
_NOT_KNOWN = re.compile(r"unsupported|not supported|unrecogni[sz]ed|unknown|not permitted")


@dataclass(frozen=True)
class Request:
    messages: list[Message]
    max_tokens: int
    temperature: float
    json_schema: dict[str, Any] | None = None
    repairs: int = REPAIRS
    divisible: bool = False
    """If it is too long, the caller asks in parts, so that is no reason to use the backup."""


@dataclass(frozen=True)
class Quirks:
    limit_name: str = "max_tokens"
    ceiling: int | None = None
    """The largest reply that the model can be asked for."""
    reasons: bool = False
    temperature: bool = True
    streams: bool = True
    stream_usage: bool = True
    json_object: bool = True
    json_schema: bool = True
    bad_schemas: frozenset[str] = frozenset()

    @classmethod
    def expected(cls, endpoint: Endpoint) -> "Quirks":
        """What is documented, which saves a failed first request."""
        model = endpoint.model.lower()
        openai = bool(_OPENAI_HOST.search(endpoint.host))
        return cls(
            limit_name="max_completion_tokens" if openai else "max_tokens",
            reasons=bool(_REASONING_NAME.search(model)),
            temperature=not (openai and _OPENAI_REASONING.match(model)),
            json_schema=endpoint.host not in ("api.deepseek.com", "open.bigmodel.cn", "api.z.ai"),
        )

    def limit(self, request: Request) -> int:
        wanted = request.max_tokens + (REASONING_TOKENS if self.reasons else 0)
        return min(wanted, self.ceiling or wanted)

    def fields(self, request: Request) -> dict[str, Any]:
        """The request's body, apart from the model and the messages."""
        body: dict[str, Any] = {self.limit_name: self.limit(request)}
        if self.temperature:
            body["temperature"] = request.temperature
        if self.streams and self.stream_usage:
            body["stream_options"] = {"include_usage": True}
        if response_format := self._format(request):
            body["response_format"] = response_format
        return body

    def _format(self, request: Request) -> dict[str, Any] | None:
        if (schema := request.json_schema) is None:
            return None
        if self.json_schema and digest(schema) not in self.bad_schemas:
            return {"type": "json_schema", "json_schema": {"name": "answer", "schema": schema}}
        if self.json_object and any("json" in m["content"].lower() for m in request.messages):
            return {"type": "json_object"}
        return None

    def after_rejection(self, request: Request, said: str) -> "Quirks | None":
        """A wording that the complaint does not apply to, if there is one."""
        said = said.lower()
        if self.temperature and "temperature" in said:
            return replace(self, temperature=False)
        if self.stream_usage and re.search("stream_options|include_usage", said):
            return replace(self, stream_usage=False)
        if self.streams and re.search(r"\bstream(ing)?\b", said) and not _FORMAT.search(said):
            return replace(self, streams=False)
        if _LIMIT.search(said) and _NOT_KNOWN.search(said):
            other = {"max_tokens": "max_completion_tokens"}.get(self.limit_name, "max_tokens")
            return replace(self, limit_name=other)
        if _LIMIT.search(said) and (smaller := self.with_less_room(request)):
            return smaller
        return self.with_looser_format(request, said) if _FORMAT.search(said) else None

    def with_less_room(self, request: Request) -> "Quirks | None":
        lower = [size for size in (8192, 4095, 2048, 1024) if size < self.limit(request)]
        return replace(self, ceiling=lower[0]) if lower else None

    def with_looser_format(self, request: Request, said: str = "") -> "Quirks | None":
        if (sent := self._format(request)) is None:
            return None
        if sent["type"] == "json_object":
            return replace(self, json_object=False)
        # One schema that a provider cannot compile says nothing about the others.
        only_this = not said or re.search("invalid schema|grammar|conversion", said.lower())
        if only_this and len(self.bad_schemas) < 100:
            return replace(self, bad_schemas=self.bad_schemas | {digest(request.json_schema)})
        return replace(self, json_schema=False)
