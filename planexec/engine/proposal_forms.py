"""The forms that a model fills in to propose a plan, or a change to one."""

from pydantic import AliasChoices, BaseModel, Field

from planexec.plan.model import Depth, Kind, Value

WHOLE_TASK = "(the whole task)"


class CheckDraft(BaseModel):
    title: str = ""
    sql: str


class StepDraft(BaseModel):
    id: str
    title: str
    kind: Kind
    needs: list[str]
    instruction: str = ""
    queries: list[str] = []
    checks: list[CheckDraft] = []


class LoneStep(StepDraft):
    pass


class StepEdit(BaseModel):
    id: str
    title: str | None = None
    kind: Kind | None = None
    needs: list[str] | None = None
    instruction: str | None = None
    queries: list[str] | None = None
    checks: list[CheckDraft] | None = None


class ParameterDraft(BaseModel):
    name: str
    value: Value
    description: str = ""


class QuestionDraft(BaseModel):
    text: str = Field(min_length=1)
    options: list[str] = Field(min_length=2)


class PlanDraft(BaseModel):
    depth: Depth = "plan"
    goal: str = ""
    # A small model, once inside a list, keeps adding to it; so one step needs no list.
    step: LoneStep | list[StepDraft] = Field([], validation_alias=AliasChoices("step", "steps"))
    assumptions: list[str] = []
    criteria: list[str] = []
    parameters: list[ParameterDraft] = []
    question: QuestionDraft | None = None
    reply: str = ""
    playbook: str | None = None
    queries: list[str] = []
    reuse: list[str] = []


class ChangeDraft(BaseModel):
    reason: str
    edit: list[StepEdit] = []
    add: list[StepDraft] = []
    remove: list[str] = []
    parameters: list[ParameterDraft] = []
    assumptions: list[str] | None = None
    finish_early: bool = False
