"""People, their roles, what they share, and the team's policy. All are empty on a laptop."""

import time
from typing import Any, NamedTuple

from sqlalchemy import Index, select
from sqlalchemy.orm import Mapped, Session, mapped_column

from planexec.store.rows import OfRun, Result, Row, Run, Source

Index("ix_runs_owner", Run.owner, Run.created_at)
Index("ix_results_content", Result.content)
Index("ix_sources_content", Source.content)


class Member(Row):
    """Someone who has signed in."""

    __tablename__ = "members"
    name: Mapped[str] = mapped_column(primary_key=True)
    """As on the record. It never changes."""
    subject: Mapped[str] = mapped_column(index=True, unique=True)
    """A hash of the provider and its id for the person."""
    handle: Mapped[str] = mapped_column(index=True, unique=True)
    """What commands call them: a verified e-mail address, or else an id."""
    roles: Mapped[list[Any]]
    at: Mapped[float] = mapped_column(default=time.time)


class Rule(Row):
    """A part of the policy that is switched on."""

    __tablename__ = "rules"
    name: Mapped[str] = mapped_column(primary_key=True)


class AccessChange(Row):
    __tablename__ = "access_changes"
    id: Mapped[str] = mapped_column(primary_key=True)
    at: Mapped[float] = mapped_column(default=time.time, index=True)
    actor: Mapped[str]
    text: Mapped[str]


class RunShare(OfRun):
    __tablename__ = "run_shares"
    person: Mapped[str] = mapped_column(primary_key=True, index=True)
    level: Mapped[str] = mapped_column(primary_key=True)
    """`view`, `edit` or `review`."""


class ItemShare(Row):
    __tablename__ = "item_shares"
    kind: Mapped[str] = mapped_column(primary_key=True)
    """`document`, `note` or `recipe`."""
    owner: Mapped[str] = mapped_column(primary_key=True)
    name: Mapped[str] = mapped_column(primary_key=True)
    person: Mapped[str] = mapped_column(primary_key=True, index=True)


class RunFile(OfRun):
    """A file that a run has had."""

    __tablename__ = "run_files"
    file: Mapped[str] = mapped_column(primary_key=True, index=True)
    in_library: Mapped[bool]
    """It came only as part of the owner's library, and was not chosen for this run."""


class Announcement(OfRun):
    """A gate that the webhook has been, or is being, told of."""

    __tablename__ = "announcements"
    gate: Mapped[str] = mapped_column(primary_key=True)
    retry_at: Mapped[float | None]
    """None once the webhook has taken it."""


class Policy(NamedTuple):
    """What takes a second person."""

    plans: bool = False
    checks: bool = False


_RULES = select(Rule.name)


def policy_in(session: Session) -> Policy:
    return Policy(**dict.fromkeys(session.scalars(_RULES), True))
