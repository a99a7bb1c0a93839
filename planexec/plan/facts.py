"""Evidence: a passage of a source, and a fact quoted from one. Fact fields are a stored format."""

from dataclasses import dataclass
from datetime import date, datetime


@dataclass(frozen=True)
class Passage:
    text: str
    source: str
    """A file's name, or a web address."""
    title: str = ""
    """Of the document or page, or the heading above the passage."""
    page: int | None = None
    """From 1."""
    published: date | None = None
    """For a document, the date on which it took effect."""


@dataclass(frozen=True)
class Fact:
    """One row of the result of a `lookup` or `search` step."""

    fact: str
    """What a model took the quote to say; with no model, the passage itself."""
    quote: str
    """The source's own characters."""
    source: str
    title: str
    page: int | None
    published: date | None
    retrieved: datetime
    """In UTC."""
