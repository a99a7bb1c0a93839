"""The tables behind searching the history and deleting runs."""

import time
from typing import Any

from sqlalchemy import Connection, ForeignKey, Index, Text, event, insert
from sqlalchemy.orm import Mapped, mapped_column

from planexec.store.rows import Row, Run, Source

# Terms are looked up by range, which needs an order that ignores the server's language.
IN_BYTE_ORDER = Text().with_variant(Text(collation="C"), "postgresql")

Index("ix_runs_status_created_at", Run.status, Run.created_at)


class RunText(Row):
    """What a run can be found by."""

    __tablename__ = "run_texts"
    run: Mapped[str] = mapped_column(ForeignKey("runs.id"), primary_key=True)
    files: Mapped[list[Any]]
    """The name and hash of each file that the run has used."""
    folded_files: Mapped[str]
    folded_text: Mapped[str]


class RunTerm(Row):
    """A word or mark that a run has had. Each term's runs are stored in order of time."""

    __tablename__ = "run_terms"
    __table_args__ = (
        Index("ix_run_terms_term", "term", "created_at", "run"),
        {"sqlite_with_rowid": False},
    )
    run: Mapped[str] = mapped_column(ForeignKey("runs.id"), primary_key=True)
    term: Mapped[str] = mapped_column(IN_BYTE_ORDER, primary_key=True)
    created_at: Mapped[float]


class Ending(Row):
    """Any part of a word is the start of one of its endings."""

    __tablename__ = "term_endings"
    __table_args__ = ({"sqlite_with_rowid": False},)
    ending: Mapped[str] = mapped_column(IN_BYTE_ORDER, primary_key=True)
    term: Mapped[str] = mapped_column(IN_BYTE_ORDER, primary_key=True)


class Deletion(Row):
    """All that is kept of a deleted run."""

    __tablename__ = "deletions"
    id: Mapped[str] = mapped_column(primary_key=True)
    created_at: Mapped[float] = mapped_column(index=True)
    owner: Mapped[str]
    events: Mapped[int]
    head: Mapped[str]
    deleted_by: Mapped[str]
    deleted_at: Mapped[float] = mapped_column(default=time.time)
    reason: Mapped[str] = mapped_column(default="")
    leftovers: Mapped[list[Any]]
    """The hashes of files and tables that have yet to be removed."""
    cleared: Mapped[bool] = mapped_column(default=False, index=True)


class SourceFile(Row):
    """A file that a source was read from. `Source.files` says the same, but has no index."""

    __tablename__ = "source_files"
    source: Mapped[str] = mapped_column(
        ForeignKey("sources.id", ondelete="CASCADE"), primary_key=True
    )
    file: Mapped[str] = mapped_column(primary_key=True, index=True)


@event.listens_for(Source, "after_insert")
def _list_files(_: object, connection: Connection, source: Source) -> None:
    if hashes := {sha256 for _, sha256 in source.files}:
        connection.execute(insert(SourceFile), [{"source": source.id, "file": h} for h in hashes])


class Hold(Row):
    """A file that was uploaded for a run that has not started yet."""

    __tablename__ = "holds"
    id: Mapped[str] = mapped_column(primary_key=True)
    file: Mapped[str] = mapped_column(index=True)
    process: Mapped[str]
    at: Mapped[float] = mapped_column(default=time.time)
