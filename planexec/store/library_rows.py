"""The documents that people keep between runs."""

import time
from datetime import date

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from planexec.store.rows import Row


class LibraryDocument(Row):
    __tablename__ = "library_documents"
    owner: Mapped[str] = mapped_column(primary_key=True)
    name: Mapped[str] = mapped_column(primary_key=True)
    at: Mapped[float] = mapped_column(default=time.time)
    source: Mapped[str] = mapped_column(ForeignKey("sources.id"), index=True)
    category: Mapped[str]
    effective: Mapped[date | None]
