"""Models: one client for every call, and what it needs to know about providers."""

from planexec.llm.calls import ROLES, Call, Destination, Message, ModelError, Role
from planexec.llm.client import Client
from planexec.llm.langsmith import tracing

__all__ = ["ROLES", "Call", "Client", "Destination", "Message", "ModelError", "Role", "tracing"]
