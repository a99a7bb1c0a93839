"""What a recipe keeps of the run that it was saved from. This is a stored format."""

from pydantic import BaseModel, ConfigDict

from planexec.plan.reading import ColumnType, Reading


class _Kept(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)


class Expected(_Kept):
    """An input as it was."""

    files: tuple[str, ...] = ()
    """Their SHA-256 hashes."""
    columns: dict[str, ColumnType] = {}
    """Those that the code, the checks or the report depend on."""
    spans: dict[str, tuple[str, str]] = {}
    """The first and last value of each column of dates."""
    reading: Reading = Reading()
    """With the row numbers and answers that hold for those files only."""


class Note(_Kept):
    heading: str
    text: str
    serious: bool = False


class Recipe(_Kept):
    run: str = ""
    """Also what tells the runs of one recipe from those of another."""
    made: str = ""
    task: str = ""
    strict: bool = False
    inputs: dict[str, Expected] = {}
    dates: tuple[str, ...] = ()
    """The parameters that are asked for when the data covers other dates."""
    decisions: dict[str, tuple[str, ...]] = {}
    """For each step, what is in its code because of the old data."""
    asked: tuple[str, ...] = ()
    """What people said about the old data that belongs to no one step."""
    drafted: tuple[str, ...] = ()
    """The steps whose code a model wrote."""
    answers: dict[str, dict[str, str]] = {}
    """For each step, what it was told when it asked."""
    standing: tuple[str, ...] = ()
    """What people decided that holds for any data."""
    wording: str = ""
    """The report that a model wrote about the old data."""
    stand_in: str = ""
    """The hash of the report that stands in for it, until a person writes their own."""
    figures: dict[str, int | float | str] = {}

    # The rest is set when a run starts from the recipe.
    confirm: dict[str, tuple[str, ...]] = {}
    """For each step, what a person must confirm."""
    notes: tuple[Note, ...] = ()

    def to_confirm(self, step_id: str) -> list[str]:
        """Why a person must look at this step's code before it runs."""
        if step_id not in self.confirm:
            return []
        return [
            "The data has changed, and this code follows what was decided about the old data. "
            "Approve if that still holds; otherwise edit the step.",
            *self.confirm[step_id],
        ]
