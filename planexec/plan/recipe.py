"""What a recipe keeps of the run that it was saved from. This is a stored format."""

from pydantic import BaseModel, ConfigDict


class Recipe(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    run: str = ""
