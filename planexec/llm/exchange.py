"""Getting one reply from one endpoint: taking turns, rewording, backing off, recording."""

import random
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, replace

from planexec.errors import Stopped
from planexec.llm import local
from planexec.llm.calls import Call, ModelError, Role
from planexec.llm.endpoints import Endpoint
from planexec.llm.faults import Failure, Fault, diagnose
from planexec.llm.progress import Progress
from planexec.llm.quirks import Quirks, Request
from planexec.llm.replies import has_reasoning, without_reasoning
from planexec.llm.traffic import traffic_at

FIRST_WAIT_SECONDS = 0.5
LONGEST_WAIT_SECONDS = 60
VERDICT_SLACK_SECONDS = 10
OUTAGE_SECONDS = 60
BYTES_PER_TOKEN = 4
_BROKEN_ENDINGS = ("error", "abort", "network_error", "insufficient_system_resource")


class AccountError(ModelError):
    """A bad key or an empty balance."""


@dataclass(frozen=True)
class Answer:
    text: str
    cut_off: bool
    call: Call
    """Not yet recorded: the caller first adds whether the text was usable."""


@dataclass(frozen=True)
class Exchange:
    role: Role
    endpoint: Endpoint
    timeout: float
    concurrency: int
    price: tuple[float, float] | None
    record: Callable[[Call], None]
    stop: threading.Event
    on_text: Callable[[str], None] | None = None
    patient: bool = True
    context: int = local.CONTEXT_TOKENS

    @property
    def down(self) -> bool:
        """Whether the model was given up on a moment ago."""
        until = traffic_at(self.endpoint.address).down_until.get(self.endpoint.model, 0)
        return time.monotonic() < until

    def ask(self, request: Request) -> Answer:
        """Raises `ModelError` or `Stopped`, having recorded each request that gave no answer."""
        if path := self.endpoint.built_in:
            address, key = local.reach(path, self.context, self.stop)
            served = replace(self.endpoint, address=address, key=key)
            # It answers one request at a time, and a wait in its queue is no timeout.
            return replace(self, endpoint=served, concurrency=1)._ask(request)
        return self._ask(request)

    def _ask(self, request: Request) -> Answer:
        traffic, model = traffic_at(self.endpoint.address), self.endpoint.model
        known = quirks = traffic.quirks.get(model) or Quirks.expected(self.endpoint)
        crowded = False
        tried = {quirks}
        failures = 0
        # Later steps do not wait for a verdict. With one call at a time, they had better.
        slack = VERDICT_SLACK_SECONDS if self.role == "judge" and self.concurrency > 1 else 0
        while True:
            with traffic.turn(model, self.concurrency, self.stop, slack):
                progress, call = self._send(request, quirks)
            if failure := progress.failure:
                fault = diagnose(failure, self.endpoint, self.timeout)
                self.record(call.model_copy(update={"error": fault.message}))
                reworded = _reword(quirks, request, failure, fault)
                if reworded and reworded not in tried:
                    tried.add(quirks := reworded)
                    crowded |= fault.kind == "too_long"
                else:
                    self._back_off(fault, failures := failures + 1)
                continue

            text, cut_off = without_reasoning(call.reply), progress.cut_off
            reasoned = progress.reasoned or has_reasoning(call.reply)
            starved = cut_off and not quirks.reasons and (reasoned or not text)
            # Kept only now that it has worked, so a wrong guess at a complaint does not last.
            quirks = replace(quirks, reasons=quirks.reasons or reasoned or starved)
            if quirks != known:
                traffic.quirks[model] = (
                    replace(quirks, ceiling=known.ceiling) if crowded else quirks
                )
            traffic.down_until.pop(model, None)
            if not starved:
                return Answer(text, cut_off, call)
            self.record(call.model_copy(update={"error": "Reasoning left no room for the answer."}))

    def _back_off(self, fault: Fault, failures: int) -> None:
        traffic, model = traffic_at(self.endpoint.address), self.endpoint.model
        wait = fault.wait or min(FIRST_WAIT_SECONDS * 2 ** (failures - 1), 15)
        message = fault.message
        if wait > LONGEST_WAIT_SECONDS:
            message += f" It asks for a wait of {wait / 60:,.0f} min."
        elif fault.wait:
            traffic.pause(model, fault.wait)
        if failures >= fault.tries or wait > LONGEST_WAIT_SECONDS or not self.patient:
            if fault.kind == "unavailable":
                traffic.down_until[model] = time.monotonic() + OUTAGE_SECONDS
            raise (AccountError if fault.account else ModelError)(fault.kind, message)
        if self.stop.wait(wait + random.uniform(0, min(wait, 4) / 4)):
            raise Stopped

    def _send(self, request: Request, quirks: Quirks) -> tuple[Progress, Call]:
        from planexec.llm import wire

        started, progress = time.monotonic(), Progress()
        fields = quirks.fields(request)
        cancel = wire.send(self.endpoint, request.messages, fields, quirks.streams, progress)
        try:
            limits = request.max_tokens, quirks.limit(request)
            progress.watch(self.stop, self.timeout, *limits, self.on_text)
        except BaseException:
            cancel()
            call = self._describe(request, progress, started)
            self.record(call.model_copy(update={"error": "Stopped before the reply was complete."}))
            raise
        cancel()
        progress.failure = progress.failure or _hidden_failure(request, progress)
        return progress, self._describe(request, progress, started)

    def _describe(self, request: Request, progress: Progress, started: float) -> Call:
        read, written = progress.usage or (0, 0)
        if estimated := progress.started and not (read or written):
            read = _size(request) // BYTES_PER_TOKEN
            written = (len(progress.text.encode()) + progress.reasoning_bytes) // BYTES_PER_TOKEN
        return Call(
            role=self.role,
            model=self.endpoint.model,
            address=self.endpoint.address,
            messages=request.messages,
            reply=progress.text,
            input_tokens=read,
            output_tokens=written,
            seconds=round(time.monotonic() - started, 3),
            cost=(read * self.price[0] + written * self.price[1]) / 1e6 if self.price else None,
            backup=self.endpoint.backup,
            estimated=estimated,
        )


def _hidden_failure(request: Request, progress: Progress) -> Failure | None:
    """What is wrong with a reply that came with a success status."""
    if progress.finish_reason in ("content_filter", "sensitive"):
        return Failure("filtered")
    finished = progress.finish_reason or progress.usage or progress.overran
    if not finished or progress.finish_reason in _BROKEN_ENDINGS:
        return Failure("broken")
    # Ollama cuts a prompt down to its context, or half of it, and says nothing. The sign is a
    # count at a power of two that is too small for the text.
    read = progress.usage[0] if progress.usage else 0
    at_limit = any(-1 <= read - 2**power <= 4 for power in range(11, 18))
    return Failure("prompt_cut") if at_limit and _size(request) > read * 5 else None


def _size(request: Request) -> int:
    return sum(len(message["content"].encode()) for message in request.messages)


def _reword(quirks: Quirks, request: Request, failure: Failure, fault: Fault) -> Quirks | None:
    if fault.kind == "too_long" and failure.cause == "status":
        # Some servers count the room kept for reasoning against the context.
        smaller = quirks.with_less_room(request)
        return smaller if smaller and smaller.limit(request) >= request.max_tokens else None
    if not fault.reword:
        return None
    said = f"{failure.code} {failure.said}"
    if fault.kind == "unavailable":
        return quirks.with_looser_format(request, said) if "schema" in said.lower() else None
    # Some providers say only "invalid parameter"; the format is then the likeliest cause.
    return quirks.after_rejection(request, said) or quirks.with_looser_format(request)
