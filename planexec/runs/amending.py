"""Answers that belong in the plan: a reading, a parameter, a reply to a step, or guidance."""

from collections.abc import Mapping

from planexec.engine.progress import Progress
from planexec.errors import Refused
from planexec.plan import edits
from planexec.plan.gates import Answer, Choice, Question
from planexec.plan.model import Plan
from planexec.runs import files
from planexec.runs.access import expect
from planexec.runs.privacy import has_model
from planexec.runs.starting import NO_MODEL
from planexec.runs.workspace import Person


def amended_plan(
    who: Person, seen: Progress, question: Question, given: Answer, together: Mapping[str, str]
) -> Plan | None:
    """The plan with the answer written into it, where the answer belongs there."""
    expect(who, seen.run.id, "read")
    choices = {choice.id: choice for choice in question.together}
    if unknown := together.keys() - choices.keys():
        known = ", ".join(choices) or "none"
        raise Refused(f"This gate does not ask about {min(unknown)!r}. It asks about: {known}.")
    if together and given.choice == "approve":
        plan = seen.plan
        for name, option in together.items():
            plan = _settle(who, seen, plan, choices[name], "", Answer(choice=option, picked=True))
        return plan
    if not question.step:
        return None
    if question.choice and given.words:
        return _settle(who, seen, seen.plan, question.choice, question.step, given)
    guiding = given.choice == "retry" or (given.choice, question.kind) == ("reject", "action")
    if not (guiding and given.note):
        return None
    if not has_model(who):
        raise Refused(
            f"Edit the step's code, or retry with no note. Guidance is for a model, and {NO_MODEL}"
        )
    return edits.guide(seen.plan, question.step, given.note)


def _settle(
    who: Person, seen: Progress, plan: Plan, choice: Choice, step_id: str, given: Answer
) -> Plan:
    topic, option = choice.topic, given.choice
    if given.picked and option not in choice.options:
        raise Refused(
            f"{option!r} does not answer {choice.id}. Choose: {', '.join(choice.options)}."
        )
    match topic.kind:
        case "reading":
            doubt = next(d for d in seen.sources[topic.name].profile.doubts if d.id == topic.doubt)
            old = plan.inputs[topic.name]
            new = files.reread(who, old, doubt.settle(old.reading, option))
            return plan.replace(inputs=plan.inputs | {topic.name: new})
        case "parameter":
            parameter = plan.parameters[topic.name]
            chosen = parameter.replace(value=parameter.options[choice.options.index(option)])
            return plan.replace(parameters=plan.parameters | {topic.name: chosen})
        case "ask":
            answers = plan.by_id[step_id].answers | {topic.name: option}
            return edits.change_step(plan, step_id, answers=answers)
        case "column":
            return edits.guide(plan, step_id, f"For “{topic.name}”, use the column “{option}”.")
        case _:
            return edits.guide(plan, step_id, f"{choice.text} {given.words}")
