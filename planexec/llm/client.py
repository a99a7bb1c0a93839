"""The one way to call a model."""

import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, TypeVar

from pydantic import BaseModel

from planexec.errors import Refused, Stopped
from planexec.llm import endpoints, local, replies
from planexec.llm.calls import Call, Destination, Message, ModelError, Role
from planexec.llm.endpoints import Endpoint
from planexec.llm.exchange import AccountError, Exchange
from planexec.llm.langsmith import tracing
from planexec.llm.quirks import REPAIRS, Request
from planexec.llm.traffic import forget_providers
from planexec.settings import Settings

T = TypeVar("T", bound=BaseModel)
V = TypeVar("V")

LONGEST_PROBLEM = 2000
CONCURRENCY = 16
HOSTED_TIMEOUT_SECONDS = 300
LOCAL_TIMEOUT_SECONDS = 1200
CHECK_SECONDS = 60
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
        try:
            return list(endpoints.in_use(self._settings).values())
        except Refused:
            return []

    def calls_in_common(self) -> int:
        """How many requests at once code and verdicts compete for; 0 if they go to two places."""
        with suppress(Refused):
            code = endpoints.for_role(self._settings, "executor")[0]
            judge = endpoints.for_role(self._settings, "judge")[0]
            if code.address == judge.address:
                return 1 if judge.built_in else self._concurrency
        return 0

    @property
    def _concurrency(self) -> int:
        return int(self._settings.number("LLM_CONCURRENCY", CONCURRENCY, least=1))

    def check(self) -> list[tuple[Destination, str | None]]:
        """Send each model a greeting, with no retries, and say what is wrong, if anything.

        Raises `Refused` if the settings are incomplete.
        """
        forget_providers()
        greeting = Request([{"role": "user", "content": "Reply with the word OK."}], 16, 0)
        outcomes: list[tuple[Destination, str | None]] = []
        for endpoint, destination in endpoints.in_use(self._settings).items():
            exchange = self._exchange("planner", endpoint, lambda _: None, threading.Event())
            timeout = min(exchange.timeout, CHECK_SECONDS)
            try:
                with tracing(self._settings):
                    replace(exchange, patient=False, timeout=timeout).ask(greeting)
                outcomes.append((destination, None))
            except ModelError as error:
                outcomes.append((destination, error.message))
        return outcomes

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
        validate: Callable[[T], object] | None = None,
        json_schema: dict[str, Any] | None = None,
        temperature: float = 0,
        repairs: int = REPAIRS,
        divisible: bool = False,
    ) -> T:
        """A reply that fits `schema` and passes `validate`, after at most `repairs` repairs."""

        def read(text: str) -> T:
            value = replies.parse(text, schema)
            if validate:
                validate(value)
            return value

        shape = json_schema or schema.model_json_schema()
        request = Request(_as_sent(messages), max_tokens, temperature, shape, repairs, divisible)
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
        with tracing(self._settings):
            return _fail_over(exchanges, request, read)

    def _exchange(
        self, role: Role, endpoint: Endpoint, record: Callable[[Call], None], stop: threading.Event
    ) -> Exchange:
        settings = self._settings
        usual = LOCAL_TIMEOUT_SECONDS if endpoint.local else HOSTED_TIMEOUT_SECONDS
        timeout = settings.number("LLM_TIMEOUT", usual, least=0.1)
        price = endpoints.read_prices(settings.get(endpoints.PRICES)).get(endpoint.model)
        most, context = self._concurrency, local.context_tokens(settings)
        return Exchange(role, endpoint, timeout, most, price, record, stop, context=context)


def _fail_over(exchanges: list[Exchange], request: Request, read: Callable[[str], V]) -> V:
    errors: dict[bool, ModelError] = {}
    accounts = {(exchange.endpoint.address, exchange.endpoint.key) for exchange in exchanges}
    # During an outage the backup goes first, so that each step need not wait for the same failure.
    for exchange in sorted(exchanges, key=lambda exchange: exchange.down):
        try:
            return _converse(exchange, request, read)
        except ModelError as error:
            errors[exchange.endpoint.backup] = error
            final = error.kind == "malformed" or (error.kind == "too_long" and request.divisible)
            if final or (isinstance(error, AccountError) and len(accounts) < 2):
                break
    ordered = [errors[backup] for backup in sorted(errors)]
    message = " The backup model failed too. ".join(error.message for error in ordered)
    raise ModelError(ordered[0].kind, message)


def _converse(exchange: Exchange, first: Request, read: Callable[[str], V]) -> V:
    request = first
    for _ in range(1 + first.repairs):
        answer = exchange.ask(request)
        problem = None
        try:
            if answer.cut_off or not answer.text:
                raise ValueError(_CUT_OFF if answer.cut_off else "The reply was empty.")
            return read(answer.text)
        except (ValueError, Refused) as error:
            problem = replies.explain(error)[:LONGEST_PROBLEM]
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
