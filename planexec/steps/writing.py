"""Having a model write a step's code."""

import re
import textwrap
from collections.abc import Sequence
from datetime import date

from planexec.llm.prompt import Model, StepBrief, prompt, unfenced
from planexec.plan.gates import Choice, Topic
from planexec.steps.kinds import KINDS
from planexec.steps.tips import tips_for

MAX_TOKENS = 2000
RETRY_TEMPERATURE = 0.3


def write(
    model: Model, brief: StepBrief, present: str, lessons: Sequence[str], tries: int
) -> str | Choice:
    """The code, or a question that the model needs answered first."""
    kind = KINDS[brief.step.kind]
    languages = kind.languages
    # A model that has failed to mend its own code tends to copy it out again.
    afresh = tries > 1 and not brief.step.guidance
    present = "" if afresh else present
    messages = prompt(
        "code",
        brief=brief,
        language=languages[0],
        present=present,
        lessons=lessons,
        tips=tips_for(brief.step.kind, brief.step.instruction),
        today=date.today().isoformat(),
    )
    # At zero, a model tends to repeat the code that has just failed.
    temperature = min(1, tries * RETRY_TEMPERATURE)
    reply = model.text("executor", messages, MAX_TOKENS, temperature=temperature)
    if code := unfenced(reply, languages):
        return kind.mend(textwrap.dedent(code).strip(), brief.step.needs)
    lines = (unfenced(reply, ["question"]) or "").splitlines()
    lines = [text for line in lines if (text := re.sub(r"^\s*([-*•]|\d+[.)])\s", "", line).strip())]
    if lines:
        options = tuple(dict.fromkeys(lines[1:]))
        return Choice(text=lines[0], options=options, topic=Topic(kind="guidance"))
    return kind.mend(reply.strip(), brief.step.needs)
