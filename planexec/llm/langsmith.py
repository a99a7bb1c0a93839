"""LangSmith tracing, which only our own setting can switch on."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import TYPE_CHECKING

from planexec.settings import Settings

if TYPE_CHECKING:
    from langsmith import Client

SWITCH = "PLANEXEC_TRACING"
KEY = "LANGSMITH_API_KEY"
DEFAULT_ADDRESS = "https://api.smith.langchain.com"


def tracing_target(settings: Settings) -> tuple[str, str] | None:
    """The address and key that traces go to, both from the same place; None when off."""
    if settings.get(SWITCH).lower() not in ("1", "true", "yes", "on"):
        return None
    for place in (settings.outside, settings.saved):
        if key := place.get(KEY):
            return place.get("LANGSMITH_ENDPOINT", DEFAULT_ADDRESS), key
    return None


@contextmanager
def tracing(settings: Settings) -> Iterator[None]:
    """Decide for graphs and models run inside, on this thread, whatever the environment says."""
    from langsmith import tracing_context

    # With tracing off, LangChain raises an error if it finds either of these retired switches.
    for name in ("LANGCHAIN_TRACING", "LANGCHAIN_HANDLER"):
        os.environ.pop(name, None)
    target = tracing_target(settings)
    with tracing_context(
        enabled=target is not None,
        client=_client(*target) if target else None,
        project_name=settings.get("LANGSMITH_PROJECT", "planexec"),
    ):
        yield


@lru_cache(maxsize=4)
def _client(address: str, key: str) -> "Client":
    from langsmith import Client

    return Client(api_url=address, api_key=key)
