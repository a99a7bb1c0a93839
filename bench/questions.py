"""DABench and KramaBench questions, and one way of marking every system's answers."""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path

NUMBER = re.compile(r"(?<![\w.])-?\d[\d,]*(?:\.\d+)?(?:e-?\d+)?")
TAG = re.compile(r"@(\w+)\s*\[([^\]]*)\]")


@dataclass(frozen=True)
class Question:
    id: str
    level: str
    task: str
    files: list[Path]
    expected: dict[str, object]
    relative_tolerance: float = 0


@dataclass
class Outcome:
    text: str = ""
    """What the analyst is given: a report, or what the code printed."""
    values: list[str] = field(default_factory=list)
    """The result cells that the text shows, if the system has such a thing."""
    stopped: str = ""
    """Why no answer was delivered: a gate, an error or the time limit."""
    marked: bool = False
    """Delivered with an unverified figure or a warning."""
    calls: int = 0
    tokens: int = 0
    run: str = ""


def dabench(data: Path) -> list[Question]:
    return [
        Question(
            id=str(q["id"]),
            level=q["level"],
            task=f"{q['question']}\n{q['constraints']}\nAnswer as: {q['format']}",
            files=[data / "dabench" / "tables" / q["file_name"]],
            expected=dict(q["answers"]),
        )
        for q in _lines(data / "dabench" / "questions.jsonl")
    ]


def kramabench(data: Path) -> list[Question]:
    return [
        Question(
            id=q["id"],
            level=q["id"].split("-")[1],
            task=f"{q['query']}\nAnswer as: @answer[value], with ; between the items of a list.",
            files=[data / "kramabench" / name for name in q["files"]],
            expected={"answer": q["answer"]},
            relative_tolerance=1e-4,
        )
        for q in _lines(data / "kramabench" / "tasks.jsonl")
    ]


def is_right(question: Question, outcome: Outcome) -> bool:
    """Every expected value must be given, rounded as asked.

    A value tagged `@name[value]` is taken as it stands. Small models seldom keep to that form, so
    an untagged value counts too, unless the answer hedges with many others.
    """
    text = outcome.text.replace("\\", "").replace("**", "")
    tagged = dict(TAG.findall(text))
    numbers = {n.rstrip(",") for n in NUMBER.findall(text)} - set(NUMBER.findall(question.task))
    given = set(outcome.values) or numbers or {text.strip()}
    focused = len(given) <= 2 * len(question.expected) + 1

    def holds(name: str, expected: object) -> bool:
        # A tag with no figure in it is the format's own placeholder, copied out.
        if name in tagged and (_number(expected) is None or NUMBER.search(tagged[name])):
            return _same(tagged[name], expected, question.relative_tolerance)
        if _number(expected) is None and not outcome.values:
            words = rf"(?<!not )(?<!\w){re.escape(str(expected))}(?!\w)"
            return len(text) < 300 and bool(re.search(words, re.sub("['\"]", "", text), re.I))
        return focused and any(_same(v, expected, question.relative_tolerance) for v in given)

    return not outcome.stopped and all(holds(*pair) for pair in question.expected.items())


def _same(given: str, expected: object, relative: float) -> bool:
    if isinstance(expected, list):
        return {_words(item) for item in given.split(";")} == {_words(item) for item in expected}
    a, b = _number(given), _number(expected)
    if a is None or b is None:
        return _words(given) == _words(expected)
    return abs(a - b) <= max(1e-6, relative * abs(b))


def _number(value: object) -> float | None:
    try:
        return float(str(value).strip(" \"'%").replace(",", ""))
    except ValueError:
        return None


def _words(value: object) -> str:
    return re.sub(r"\s*,\s*", ", ", str(value).strip(" \"'").casefold())


def _lines(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
