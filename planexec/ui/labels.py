"""The words and marks for states. A state always has an icon and a word, not only a colour."""

from collections.abc import Iterable
from datetime import datetime

from planexec.plan.gates import Question
from planexec.ui.words import later, say

STATUSES = {
    "pending": ("gray", "schedule", later("Not started")),
    "running": ("blue", "progress_activity", later("Running")),
    "waiting": ("orange", "front_hand", later("Needs you")),
    "paused": ("gray", "pause", later("Paused")),
    "done": ("green", "check", later("Done")),
    "skipped": ("gray", "skip_next", later("Skipped")),
    "failed": ("red", "error", later("Failed")),
    "cancelled": ("gray", "block", later("Cancelled")),
}
STATUS_NAMES = {status: name for status, (_, _, name) in STATUSES.items()}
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
    "plan": later("Plan to review"),
    "clarify": later("Question"),
    "failed_check": later("Failed check"),
    "result": later("Result to review"),
    "action": later("Approval to run"),
    "budget": later("Budget reached"),
    "error": later("Error"),
}


def badge(status: str, words: str = "") -> str:
    colour, icon, name = STATUSES[status]
    return f":{colour}-badge[:material/{icon}: {words or say(name)}]"


def gate_badge(question: Question) -> str:
    return badge(
        "waiting", say("Proposed change") if question.differences else say(GATES[question.kind])
    )


def moment(seconds: float) -> str:
    return say("{at:%d %b %Y, %H:%M}", at=datetime.fromtimestamp(seconds))


def duration(seconds: float) -> str:
    if seconds < 60:
        return say("{seconds:.1f} s", seconds=seconds)
    minutes, seconds = divmod(int(seconds), 60)
    hours, minutes = divmod(minutes, 60)
    if not hours:
        return say("{minutes:.0f} min {seconds} s", minutes=minutes, seconds=seconds)
    if hours < 48:
        return say("{hours} h {minutes} min", hours=hours, minutes=minutes)
    return say("{days:,} days {hours} h", days=hours // 24, hours=hours % 24)


def run_title(goal: str, length: int) -> str:
    return shortened(goal or say("Untitled plan"), length)


def listed(items: Iterable[str]) -> str:
    return say(", ").join(items)


def shortened(text: str, length: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= length else f"{text[: length - 1]}…"
