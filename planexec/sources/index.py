"""Which passages hold which terms: an SQLite FTS5 table, in memory or in a file."""

import sqlite3
import time
from collections.abc import Iterable
from contextlib import closing, suppress
from pathlib import Path

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray

from planexec.sources.words import TOKENIZER, indexed

FORMAT = 2
"""Raised whenever the same text could give other terms."""
UNUSED_SECONDS = 30 * 24 * 3600


class Index:
    """Passages are numbered from 0. Only whole terms are looked up, so nothing is query syntax."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        (lengths,) = connection.execute("SELECT lengths FROM sizes").fetchone()
        self.lengths = np.frombuffer(lengths, "<i4")

    @classmethod
    def of(cls, texts: Iterable[str]) -> "Index":
        return cls(_filled(sqlite3.connect(":memory:"), texts))

    @classmethod
    def kept(cls, cache: Path, name: str, texts: Iterable[str]) -> "Index":
        """`texts` are read only if there is no sound index of this name yet."""
        path = cache / f"{name}.{FORMAT}.index"
        cache.mkdir(parents=True, exist_ok=True)
        with FileLock(cache / f"{name}.lock"):
            with suppress(sqlite3.DatabaseError):
                return cls._opened(path)
            partial = path.with_suffix(".partial")
            partial.unlink(missing_ok=True)
            with closing(sqlite3.connect(partial)) as connection:
                connection.execute("PRAGMA journal_mode = OFF")
                _filled(connection, texts)
            partial.replace(path)
            for other in cache.glob("*.index"):
                with suppress(OSError):
                    if other.stat().st_mtime < time.time() - UNUSED_SECONDS:
                        other.unlink()
            return cls._opened(path)

    @classmethod
    def _opened(cls, path: Path) -> "Index":
        connection = sqlite3.connect(f"{path.resolve().as_uri()}?immutable=1&mode=ro", uri=True)
        try:
            index = cls(connection)
        except sqlite3.DatabaseError:
            connection.close()
            raise
        path.touch()
        return index

    def counts(self, term: str) -> NDArray[np.int64]:
        """How often each passage has the term."""
        query = "SELECT group_concat(doc) FROM terms WHERE term = ?"
        (found,) = self._connection.execute(query, (term,)).fetchone()
        return np.bincount(np.fromstring(found or "", np.int64, sep=","), None, len(self.lengths))

    def close(self) -> None:
        self._connection.close()


def _filled(connection: sqlite3.Connection, texts: Iterable[str]) -> sqlite3.Connection:
    connection.executescript(
        f"""CREATE VIRTUAL TABLE passages USING fts5(text, content='', tokenize='{TOKENIZER}');
        CREATE VIRTUAL TABLE terms USING fts5vocab(passages, instance);
        CREATE TABLE sizes (lengths BLOB)"""
    )
    lengths = []
    with connection:
        for row, text in enumerate(map(indexed, texts)):
            connection.execute("INSERT INTO passages (rowid, text) VALUES (?, ?)", (row, text))
            lengths.append(len(text.split()))
        connection.execute("INSERT INTO sizes VALUES (?)", (np.array(lengths, "<i4").tobytes(),))
    return connection
