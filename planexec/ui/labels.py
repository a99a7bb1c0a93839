"""The words and marks for states. A state always has an icon and a word, not only a colour."""

import time

from planexec.plan.gates import Question

STATUSES = {
    "pending": ("gray", "schedule", "Not started"),
    "running": ("blue", "progress_activity", "Running"),
    "waiting": ("orange", "front_hand", "Needs you"),
    "paused": ("gray", "pause", "Paused"),
    "done": ("green", "check", "Done"),
    "skipped": ("gray", "skip_next", "Skipped"),
    "failed": ("red", "error", "Failed"),
    "cancelled": ("gray", "block", "Cancelled"),
}
KINDS = {
    "sql": "Query",
    "python": "Python",
    "chart": "Chart",
    "think": "Written by a model",
    "lookup": "Look up in documents",
    "search": "Web search",
    "tool": "Tool",
}
LANGUAGES = {
    "sql": "sql",
    "python": "python",
    "chart": "yaml",
    "think": "text",
    "lookup": "text",
    "search": "text",
    "tool": "yaml",
}
GATES = {
    "plan": "Plan to review",
    "clarify": "Question",
    "failed_check": "Failed check",
    "result": "Result to review",
    "action": "Approval to run",
    "budget": "Budget reached",
    "error": "Error",
}


def badge(status: str, words: str = "") -> str:
    colour, icon, name = STATUSES[status]
    return f":{colour}-badge[:material/{icon}: {words or name}]"


def gate_badge(question: Question) -> str:
    return badge("waiting", "Proposed change" if question.differences else GATES[question.kind])


def moment(seconds: float) -> str:
    return time.strftime("%d %b %Y, %H:%M", time.localtime(seconds))


def duration(seconds: float) -> str:
    if seconds < 60:
        return f"{seconds:.1f} s"
    return f"{seconds // 60:.0f} min {int(seconds % 60)} s"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def shortened(text: str, length: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= length else f"{text[: length - 1]}…"
