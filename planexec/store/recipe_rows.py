"""Saved recipes, and which runs came from which."""

import time

from sqlalchemy.orm import Mapped, mapped_column

from planexec.store.rows import OfRun, Row


class SavedRecipe(Row):
    __tablename__ = "recipes"
    owner: Mapped[str] = mapped_column(primary_key=True)
    name: Mapped[str] = mapped_column(primary_key=True)
    at: Mapped[float] = mapped_column(default=time.time)
    goal: Mapped[str]
    origin: Mapped[str]
    """What `RecipeRun.recipe` is for its runs."""
    text: Mapped[str]


class RecipeRun(OfRun):
    __tablename__ = "recipe_runs"
    recipe: Mapped[str] = mapped_column(index=True)
    """The run that the recipe was made from, so a copy in a file has the same history."""
