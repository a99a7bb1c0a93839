"""Which words of a stored question, check or limit are planexec's, and so can be translated."""

import re

from planexec.plan.gates import Choice, Question
from planexec.plan.model import Plan
from planexec.runs import Limit
from planexec.runs.particulars import Particular
from planexec.store.rows import Verdict
from planexec.ui.text import plain
from planexec.ui.words import language, relayed, say, told

MODELS_TOPICS = ("ask", "task", "guidance")
OUR_PARTICULARS = (
    "Strict mode",
    "Question",
    "Outcome",
    "Shown with it",
    "Approval",
    "What failed",
    "Checks",
    "Error",
    "Why",
    "Starting point",
)
OUR_DIFFERENCES = re.compile(
    r"(Input|Parameter) \S+|(Add|Delete|Step) “.*”|Review level|“.*”: (kind|review level)"
)
OUR_LISTS = ("Budget", "Answers offered", "Sent to")


def question_text(question: Question) -> str:
    if (choice := question.choice) and choice.text == question.text:
        return choice_text(choice)
    return told(question.text)


def choice_text(choice: Choice) -> str:
    return choice.text if choice.topic.kind in MODELS_TOPICS else told(choice.text)


def option_text(choice: Choice, option: str) -> str:
    return told(choice.label(option)) if choice.topic.kind == "reading" else choice.label(option)


def evidence_of(question: Question) -> list[str]:
    """A proposal comes with the model's reasons."""
    return [text if question.differences else told(text) for text in question.evidence]


def check_label(verdict: Verdict) -> str:
    return verdict.label if verdict.source == "plan" else told(verdict.label)


def check_evidence(verdict: Verdict) -> str:
    return verdict.evidence if verdict.source == "model" else told(verdict.evidence)


def headed(heading: str, markdown: str) -> str:
    return say("**{heading}:** {text}", heading=relayed(heading), text=markdown)


def limit_line(limit: Limit) -> str:
    heading, text = limit.worded(language())
    return say("**{heading}:** {text}", heading=plain(heading), text=plain(text))


def parameter_text(plan: Plan, name: str) -> str:
    """A recipe's dates are described by planexec."""
    description = plan.parameters[name].description
    return told(description) if plan.recipe and name in plan.recipe.dates else description


def acceptance(verdict: Verdict) -> str:
    who, reason = plain(verdict.overridden_by), plain(verdict.reason)
    return say("**Accepted by {who}:** {reason}", who=who, reason=reason)


def diff_text(heading: str, lines: str, margin: int = 2) -> str:
    """In some differences each line at the margin is ours. The others are a plan's own words."""
    if not OUR_DIFFERENCES.fullmatch(heading):
        return lines
    return "\n".join(
        line if line[margin:].startswith(" ") else line[:margin] + told(line[margin:], parts=True)
        for line in lines.split("\n")
    )


def particular_text(part: Particular) -> str:
    if part.ours or (part.form == "words" and part.heading in OUR_PARTICULARS + OUR_LISTS):
        return told(part.text, parts=part.heading in OUR_LISTS)
    if part.form in ("diff", "verbatim"):
        return diff_text(part.heading, part.text, 2 if part.form == "diff" else 0)
    return part.text
