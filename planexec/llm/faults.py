"""What a failed request means, and what to tell the analyst."""

import re
import time
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from typing import Literal

from planexec.llm.calls import ErrorKind
from planexec.llm.endpoints import Endpoint

Cause = Literal[
    "status",
    "unreachable",
    "silent",
    "certificate",
    "timeout",
    "broken",
    "not_a_model",
    "filtered",
    "prompt_cut",
]

_BALANCE = re.compile(
    r"insufficient[_ ](quota|balance|credit|funds)|arrearage|good standing|余额不足|欠费"
    r"|credit balance|billing_hard_limit|in arrears|^1113\b"
)
_TOO_LONG = re.compile(
    r"context[_ ](length|size|window)|maximum context|(prompt|input|request) (is )?too (long|large)"
    r"|range of input length|exceeds? (the )?(max length|configured limit)"
    r"|maximum model length|超长|^1261\b"
)
_BAD_KEY = re.compile(r"(invalid|incorrect)[_ ]api[_ ]key|api key not valid")
_NO_MODEL = re.compile(
    r"model.{0,80}(not[_ ]found|not exist)|(unknown|invalid|unsupported|no such) model"
    r"|deploymentnotfound|模型不存在|supported api model names"
)
_FILTERED = re.compile(r"content[_ ]filter|data_?inspection_?failed|content exists risk|^1301\b")


@dataclass(frozen=True)
class Failure:
    """A failed request as the network layer saw it."""

    cause: Cause
    said: str = ""
    code: str = ""
    status: int = 0
    retry_after: str = ""


@dataclass(frozen=True)
class Fault:
    kind: ErrorKind
    message: str
    tries: int = 1
    """How many requests this is worth in all."""
    wait: float | None = None
    reword: bool = False
    """The provider may accept the same request in other words."""
    account: bool = False
    """The key or its account is at fault, so no other model will answer to it either."""


def diagnose(failure: Failure, endpoint: Endpoint, timeout: float) -> Fault:
    host = "The local model" if endpoint.built_in else endpoint.host
    said = " ".join(_hide_key(failure.said, endpoint.key).split())[:300]
    quote = f' It said: "{said}"' if said else ""
    match failure.cause:
        case "unreachable" | "silent":
            step = "Check the address in Settings, your network, and that the server is running."
            tries = 2 if failure.cause == "unreachable" else 1
            return Fault("unavailable", f"{host} cannot be reached. {step}", tries)
        case "prompt_cut":
            step = "Give it a larger context (for Ollama, OLLAMA_CONTEXT_LENGTH), then try again."
            return Fault("too_long", f"{endpoint.model} read only part of the request. {step}")
        case "certificate":
            step = "Check the address, or ask your IT team for their certificate (SSL_CERT_FILE)."
            return Fault("unavailable", f"No secure connection to {host} could be made. {step}")
        case "timeout":
            step = "Try again, or raise LLM_TIMEOUT if the model is just slow."
            return Fault("unavailable", f"{host} sent nothing for {timeout:g} seconds. {step}", 2)
        case "broken":
            return Fault("unavailable", f"{host} broke off its reply. Try again.{quote}", tries=3)
        case "not_a_model":
            step = "Check the address in Settings; it usually ends in /v1."
            return Fault("refused", f"{host} answered, but not as a model does. {step}")
    return _diagnose_status(failure, endpoint, host, quote)


def _diagnose_status(failure: Failure, endpoint: Endpoint, host: str, quote: str) -> Fault:
    status, text = failure.status, f"{failure.code} {failure.said}".lower()

    def refused(message: str, reword: bool = False, account: bool = False) -> Fault:
        return Fault("refused", message + quote, reword=reword, account=account)

    # DashScope reports a per-minute token limit with the code that OpenAI uses for no credit.
    per_minute = status == 429 and re.search("allocated quota|token-limit", text)
    if status == 402 or (_BALANCE.search(text) and not per_minute):
        message = f"The account at {host} has no balance left. Top it up, then try again."
        return refused(message, account=True)
    if status == 401 or _BAD_KEY.search(text):
        problem = "did not accept the key" if endpoint.key else "needs a key, and has none set"
        return refused(f"{host} {problem}. Enter its key in Settings.", account=True)
    if failure.cause == "filtered" or _FILTERED.search(text):
        return refused(f"The content filter at {host} blocked this. Reword it, or change model.")
    if status == 413 or (status != 429 and _TOO_LONG.search(text)):
        step = "Use fewer files or columns, or choose a model with a larger context."
        return Fault("too_long", f"The request is too long for {endpoint.model}. {step}{quote}")
    if 400 <= status < 429 and _NO_MODEL.search(text) and "response_format" not in text:
        return refused(f"{host} has no model {endpoint.model!r}. Check the name in Settings.")
    if status == 403:
        step = "Check in Settings that the key is right and may use this model."
        return refused(f"{host} denied access to {endpoint.model}. {step}")
    if status in (404, 405):
        step = "Check the model's name and the address in Settings; it usually ends in /v1."
        return refused(f"Nothing was found at {endpoint.address}. {step}")
    if 300 <= status < 400:
        step = "Enter the provider's current address in Settings."
        return Fault("refused", f"{host} redirects elsewhere, so nothing was sent on. {step}")
    wait = _seconds(failure.retry_after)
    if status == 429:
        message = f"{host} is limiting requests. Try again later, or lower LLM_CONCURRENCY."
        return Fault("unavailable", message + quote, tries=6, wait=wait)
    if status in (0, 408, 409) or status >= 500:
        message = f"{host} is not working just now (error {status or 'in reply'}). Try again later."
        tries = 12 if "loading model" in text else 4
        return Fault("unavailable", message + quote, tries, wait, reword=status == 500)
    step = "Check the model in Settings, or choose another."
    return refused(f"{host} turned the request down (error {status}). {step}", reword=True)


def _hide_key(text: str, key: str) -> str:
    """Providers quote keys back, whole or with the middle starred out."""
    if key:
        # A placeholder such as "x" must not be blanked out inside ordinary words.
        text = re.sub(re.escape(key) if len(key) > 7 else rf"\b{re.escape(key)}\b", "[key]", text)
    return re.sub(r"[\w-]*\*{4,}[\w-]*", "[key]", text[:1000])


def _seconds(retry_after: str) -> float | None:
    if re.fullmatch(r"\d+(\.\d+)?", retry_after):
        return float(retry_after)
    try:
        return max(0, parsedate_to_datetime(retry_after).timestamp() - time.time())
    except ValueError:
        return None
