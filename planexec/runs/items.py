"""The things that a person keeps between runs, as far as sharing is concerned."""

from typing import Any, Literal

from sqlalchemy import delete
from sqlalchemy.orm import Session

from planexec.store.access_rows import ItemShare
from planexec.store.library_rows import LibraryDocument
from planexec.store.recipe_rows import SavedRecipe
from planexec.store.rows import Note

Kind = Literal["document", "note", "recipe"]
TABLES: dict[str, tuple[Any, Any]] = {
    "document": (LibraryDocument, LibraryDocument.name),
    "note": (Note, Note.id),
    "recipe": (SavedRecipe, SavedRecipe.name),
}
"""Each kind's table, and the column that names one of an owner's."""


def end_shares(session: Session, kind: Kind, owner: str, name: str) -> None:
    """Otherwise the next thing of that name would be shared from the start."""
    session.execute(delete(ItemShare).filter_by(kind=kind, owner=owner, name=name))
