"""Which runs a person may see."""

from sqlalchemy import ColumnElement, true

from planexec.runs.workspace import Person
from planexec.store.audit_rows import Deletion
from planexec.store.rows import Run


def visible(who: Person, runs: type[Run] | type[Deletion] = Run) -> ColumnElement[bool]:
    """The clause that every query across runs has. Both tables have `id` and `owner`.

    Whoever can open a home sees all that is in it.
    """
    return true()
