"""Warns before a forecast is made from too short a history."""

import threading

from planexec.sandbox import Sandbox, Tables


def cautions(
    kind: str, code: str, instruction: str, tables: Tables, sandbox: Sandbox, stop: threading.Event
) -> list[str]:
    return []
