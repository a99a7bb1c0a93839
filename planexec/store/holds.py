"""Keeping an upload until its run starts, even if another run with the same file is deleted."""

import secrets
import time
from typing import BinaryIO

from sqlalchemy import Connection, delete, select
from sqlalchemy.orm import Session

from planexec.store.audit_rows import Hold
from planexec.store.database import Store

HOLD_SECONDS = 24 * 3600
PROCESS = secrets.token_hex(8)


def put_held(store: Store, stream: BinaryIO) -> str:
    """Store a file, and hold it until a run takes it, this process ends, or a day has passed."""
    sha256 = store.artifacts.put_file(stream)
    with store.writing() as session:
        session.execute(delete(Hold).where(Hold.at < time.time() - HOLD_SECONDS))
        session.add(Hold(id=secrets.token_hex(8), file=sha256, process=PROCESS))
    # A deletion may have taken an earlier copy just before the hold.
    if not store.artifacts.file(sha256).exists():
        stream.seek(0)
        store.artifacts.put_file(stream)
    return sha256


def take(session: Session | Connection, sha256: str) -> None:
    """End the hold on one upload of a file, now that a stored row names it."""
    newest = select(Hold.id).filter_by(file=sha256).order_by(Hold.at.desc()).limit(1)
    session.execute(delete(Hold).where(Hold.id == newest.scalar_subquery()))


def held(session: Session) -> set[str]:
    return set(session.scalars(select(Hold.file).where(Hold.at >= time.time() - HOLD_SECONDS)))


def release_holds(store: Store) -> None:
    """For a process that is ending."""
    with store.reading() as session:
        if not session.scalar(select(Hold.id).filter_by(process=PROCESS).limit(1)):
            return
    with store.writing() as session:
        session.execute(delete(Hold).filter_by(process=PROCESS))
