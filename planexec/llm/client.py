"""The one way to call a model."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from pydantic import BaseModel

from planexec.errors import Refused, Stopped
from planexec.llm import endpoints, replies
from planexec.llm.calls import ROLES, Call, Destination, Message, ModelError, Role
from planexec.llm.endpoints import Endpoint
from planexec.llm.exchange import Exchange
from planexec.llm.langsmith import tracing
from planexec.llm.quirks import Request
from planexec.settings import Settings

T = TypeVar("T", bound=BaseModel)
V = TypeVar("V")

REPAIRS = 2
CONCURRENCY = 16
HOSTED_TIMEOUT_SECONDS = 300
LOCAL_TIMEOUT_SECONDS = 1200
_CUT_OFF = "The reply was cut off because it was too long. Keep it short."


class Client:
    """Thread-safe and cheap to make: connections and limits are shared by the whole process.

    Every request that goes out is passed to `record` once, on the calling thread, before the
    method returns. Methods raise `ModelError`, or `Stopped` soon after `stop` is set.
    """

    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    @property
    def configured(self) -> bool:
        return bool(self.destinations())

    def destinations(self) -> list[Destination]:
        """Everywhere that a prompt may go, the backup last."""
        roles: dict[Endpoint, list[Role]] = {}
        try:
            for role in ROLES:
                for endpoint in endpoints.for_role(self._settings, role):
                    roles.setdefault(endpoint, []).append(role)
        except Refused:
            return []
        found = [
            Destination(tuple(r), e.model, e.host, e.local, e.backup) for e, r in roles.items()
        ]
        return sorted(found, key=lambda destination: destination.backup)

    def warm(self) -> None:
        """Load the libraries now, so that the first call need not. Sends nothing."""
        from planexec.llm import wire

        if self.configured:
            wire.chat(endpoints.for_role(self._settings, "planner")[0])

    def text(
        self,
        role: Role,
        messages: Sequence[Message],
        *,
        record: Callable[[Call], None],
        stop: threading.Event,
        max_tokens: int,
        on_text: Callable[[str], None] | None = None,
        temperature: float = 0,
    ) -> str:
        """A whole reply, never an empty or cut-off one. `on_text` starts over on a retry."""
        request = Request(_as_sent(messages), max_tokens, temperature)
        text = self._ask(role, request, str, record, stop, on_text)
        if on_text:
            on_text(text)
        return text

    def structured(
        self,
        role: Role,
        messages: Sequence[Message],
        schema: type[T],
        *,
        record: Callable[[Call], None],
        stop: threading.Event,
        max_tokens: int,
        validate: Callable[[T], None] | None = None,
        json_schema: dict[str, Any] | None = None,
        temperature: float = 0,
    ) -> T:
        """A reply that fits `schema` and passes `validate`, after at most two repairs."""

        def read(text: str) -> T:
            value = replies.parse(text, schema)
            if validate:
                validate(value)
            return value

        shape = json_schema or schema.model_json_schema()
        request = Request(_as_sent(messages), max_tokens, temperature, shape)
        return self._ask(role, request, read, record, stop, None)

    def _ask(
        self,
        role: Role,
        request: Request,
        read: Callable[[str], V],
        record: Callable[[Call], None],
        stop: threading.Event,
        on_text: Callable[[str], None] | None,
    ) -> V:
        if stop.is_set():
            raise Stopped
        try:
            exchanges = [
                replace(self._exchange(role, endpoint, record, stop), on_text=on_text)
                for endpoint in endpoints.for_role(self._settings, role)
            ]
        except Refused as error:
            raise ModelError("not_configured", str(error)) from None
        errors: list[ModelError] = []
        with tracing(self._settings):
            for exchange in exchanges:
                try:
                    return _converse(exchange, request, read)
                except ModelError as error:
                    errors.append(error)
                    if error.kind == "malformed":
                        break
        message = " The backup model failed too. ".join(error.message for error in errors)
        raise ModelError(errors[0].kind, message)

    def _exchange(
        self, role: Role, endpoint: Endpoint, record: Callable[[Call], None], stop: threading.Event
    ) -> Exchange:
        settings = self._settings
        usual = LOCAL_TIMEOUT_SECONDS if endpoint.local else HOSTED_TIMEOUT_SECONDS
        timeout = settings.number("LLM_TIMEOUT", usual, least=0.1)
        most = int(settings.number("LLM_CONCURRENCY", CONCURRENCY, least=1))
        price = endpoints.read_prices(settings.get(endpoints.PRICES)).get(endpoint.model)
        return Exchange(role, endpoint, timeout, most, price, record, stop)


def _converse(exchange: Exchange, first: Request, read: Callable[[str], V]) -> V:
    request = first
    for _ in range(1 + REPAIRS):
        answer = exchange.ask(request)
        problem = None
        try:
            if answer.cut_off or not answer.text:
                raise ValueError(_CUT_OFF if answer.cut_off else "The reply was empty.")
            return read(answer.text)
        except (ValueError, Refused) as error:
            problem = replies.explain(error)
        finally:
            exchange.record(answer.call.model_copy(update={"error": problem}))
        if answer.cut_off and request.max_tokens > first.max_tokens:
            break
        # Only the latest attempt is shown, and only the start of a ramble, to spare the context.
        shown = f"{answer.text[:400]} …" if answer.cut_off else answer.text or "…"
        form = "the corrected JSON object only" if first.json_schema else "the whole answer"
        repair: list[Message] = [
            {"role": "assistant", "content": shown},
            {"role": "user", "content": f"That cannot be used. {problem}\nReply with {form}."},
        ]
        room = first.max_tokens * 2 if answer.cut_off else request.max_tokens
        request = replace(first, messages=first.messages + _as_sent(repair), max_tokens=room)
    raise ModelError(
        "malformed",
        f"{exchange.endpoint.model} gave no usable answer. Try again, reword the request, or "
        f"choose a stronger model in Settings. The last problem was: {problem}",
    )


def _as_sent(messages: Sequence[Message]) -> list[Message]:
    # A lone surrogate, from a file name for instance, cannot be encoded.
    return [
        {"role": message["role"], "content": message["content"].encode(errors="replace").decode()}
        for message in messages
    ]
