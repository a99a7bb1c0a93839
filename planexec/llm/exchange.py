"""Getting one reply from one endpoint: taking turns, rewording, backing off, recording."""

import random
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, replace

from planexec.errors import Stopped
from planexec.llm.calls import Call, ModelError, Role
from planexec.llm.endpoints import Endpoint
from planexec.llm.faults import Failure, Fault, diagnose
from planexec.llm.progress import Progress
from planexec.llm.quirks import Quirks, Request
from planexec.llm.replies import without_reasoning
from planexec.llm.traffic import traffic_at

FIRST_WAIT_SECONDS = 0.5
LONGEST_WAIT_SECONDS = 60
BYTES_PER_TOKEN = 4
# Far above any real text, so this only ends a reply from a server that ignores the limit.
MOST_CHARACTERS_PER_TOKEN = 16
_BROKEN_ENDINGS = ("", "error", "abort", "network_error", "insufficient_system_resource")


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

    def ask(self, request: Request) -> Answer:
        """Raises `ModelError` or `Stopped`, having recorded each request that gave no answer."""
        traffic, model = traffic_at(self.endpoint.address), self.endpoint.model
        quirks = traffic.quirks.get(model) or Quirks.expected(self.endpoint)
        tried = {quirks}
        failures = 0
        while True:
            with traffic.turn(model, self.concurrency, self.stop):
                progress, call = self._send(request, quirks)
            if failure := progress.failure:
                fault = diagnose(failure, self.endpoint, self.timeout)
                self.record(call.model_copy(update={"error": fault.message}))
                reworded = _reword(quirks, request, failure, fault)
                if reworded and reworded not in tried:
                    tried.add(quirks := reworded)
                else:
                    self._back_off(fault, failures := failures + 1)
                continue

            text, cut_off = without_reasoning(progress.text), progress.finish_reason == "length"
            reasoned = progress.reasoned or len(progress.text) - len(text) > 40
            starved = cut_off and not quirks.reasons and (reasoned or not text)
            # Kept only now that it has worked, so a wrong guess at a complaint does not last.
            quirks = replace(quirks, reasons=quirks.reasons or reasoned or starved)
            traffic.quirks[model] = quirks
            if not starved:
                return Answer(text, cut_off, call)
            self.record(call.model_copy(update={"error": "Reasoning left no room for the answer."}))

    def _back_off(self, fault: Fault, failures: int) -> None:
        wait = fault.wait or min(FIRST_WAIT_SECONDS * 2 ** (failures - 1), 15)
        if wait > LONGEST_WAIT_SECONDS:
            raise ModelError(fault.kind, f"{fault.message} It asks for {wait:,.0f} seconds' rest.")
        if fault.wait:
            traffic_at(self.endpoint.address).pause(self.endpoint.model, fault.wait)
        if failures >= fault.tries or not self.patient:
            raise ModelError(fault.kind, fault.message)
        if self.stop.wait(wait + random.uniform(0, min(wait, 4) / 4)):
            raise Stopped

    def _send(self, request: Request, quirks: Quirks) -> tuple[Progress, Call]:
        from planexec.llm import wire

        started, progress = time.monotonic(), Progress()
        fields = quirks.fields(request)
        cancel = wire.send(self.endpoint, request.messages, fields, quirks.streams, progress)
        try:
            longest = quirks.limit(request) * MOST_CHARACTERS_PER_TOKEN
            progress.watch(self.stop, self.timeout, longest, self.on_text)
        except BaseException:
            cancel()
            call = self._describe(request, progress, started)
            self.record(call.model_copy(update={"error": "Stopped before the reply was complete."}))
            raise
        cancel()
        if progress.finish_reason in ("content_filter", "sensitive"):
            progress.failure = Failure("filtered")
        elif progress.finish_reason in _BROKEN_ENDINGS:
            progress.failure = progress.failure or Failure("broken")
        return progress, self._describe(request, progress, started)

    def _describe(self, request: Request, progress: Progress, started: float) -> Call:
        read, written = progress.usage or (0, 0)
        if estimated := progress.started and not (read or written):
            read = sum(len(m["content"].encode()) for m in request.messages) // BYTES_PER_TOKEN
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


def _reword(quirks: Quirks, request: Request, failure: Failure, fault: Fault) -> Quirks | None:
    if failure.cause == "not_a_model":
        return replace(quirks, streams=False)
    if fault.kind == "too_long":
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
