"""A call of one of the tools in the settings. Its code names the tool and its arguments."""

from collections.abc import Callable
from typing import Any

import yaml
from pydantic import BaseModel, ConfigDict, ValidationError

from planexec.errors import Refused
from planexec.plan.file import load_yaml
from planexec.sandbox import CodeError, Outcome
from planexec.settings import Settings
from planexec.sources.tools import Toolbox, ToolError
from planexec.steps.work import StepKind, Work


class Call(BaseModel):
    model_config = ConfigDict(extra="forbid")

    tool: str
    arguments: dict[str, Any] = {}


def exact_call(code: str, settings: Settings, fill: Callable[[Any], Any]) -> tuple[str, bool]:
    """The call with every argument as it will be sent, and whether it changes anything."""
    call, toolbox = _parsed(code), Toolbox(settings)
    arguments = toolbox.check(call.tool, fill(call.arguments))
    text = yaml.safe_dump(
        {"tool": call.tool, "arguments": arguments}, allow_unicode=True, sort_keys=False
    )
    return text.strip(), toolbox.tools()[call.tool].changes


def execute(work: Work) -> Outcome:
    call = Call.model_validate(yaml.safe_load(work.code))
    work.record("tool_called", tool=call.tool, arguments=call.arguments, user=work.identity.user)
    try:
        table = Toolbox(work.settings).call(call.tool, call.arguments, work.identity, work.stop)
    except (ToolError, Refused) as error:
        raise CodeError("error", str(error), f"The tool {call.tool} failed.") from None
    return Outcome(table)


def _parsed(code: str) -> Call:
    try:
        return Call.model_validate(load_yaml(code))
    except ValidationError:
        raise Refused(
            "A tool step's code has `tool`, a name, and `arguments`, a mapping."
        ) from None


KIND = StepKind(("json", "yaml", "yml"), execute)
