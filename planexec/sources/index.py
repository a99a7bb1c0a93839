"""Which passages hold which terms: an SQLite FTS5 table, in memory or in a file."""

import hashlib
import shutil
import sqlite3
import time
from collections.abc import Iterable, Set
from contextlib import closing, suppress
from pathlib import Path

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray

from planexec.sources.words import TOKENIZER, indexed

FORMAT = 3
"""Raised whenever the tables change, or the same text could give other terms."""
UNUSED_SECONDS = 30 * 24 * 3600
RECENT = 50
"""How many indexes are looked through for one to build on."""


class Index:
    """Passages are numbered from 0. Only whole terms are looked up, so nothing is query syntax."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        blobs = connection.execute("SELECT entries, lengths FROM passages").fetchone()
        self._entries, self.lengths = (np.frombuffer(blob, "<i4") for blob in blobs)

    @classmethod
    def of(cls, texts: Iterable[str]) -> "Index":
        connection, given = sqlite3.connect(":memory:"), list(texts)
        _fill(connection, given, list(map(_digest, given)))
        return cls(connection)

    @classmethod
    def kept(cls, cache: Path, name: str, texts: Iterable[str]) -> "Index":
        """`texts` are read only if there is no sound index of this name yet."""
        path = cache / f"{name}.{FORMAT}.index"
        cache.mkdir(parents=True, exist_ok=True)
        with FileLock(cache / f"{name}.lock"):
            with suppress(sqlite3.DatabaseError):
                return cls._opened(path)
            _build(path, list(texts))
            return cls._opened(path)

    @classmethod
    def _opened(cls, path: Path) -> "Index":
        connection = _read_only(path)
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
        entries = np.fromstring(found or "", np.int64, sep=",")
        return np.take(np.bincount(entries, None, len(self._entries)), self._entries)

    def close(self) -> None:
        self._connection.close()


def _read_only(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(f"{path.resolve().as_uri()}?immutable=1&mode=ro", uri=True)


def _digest(text: str) -> bytes:
    return hashlib.sha256(text.encode(errors="replace")).digest()[:16]


def _build(path: Path, texts: list[str]) -> None:
    digests, partial = list(map(_digest, texts)), path.with_suffix(".partial")
    _copy_nearest(_by_last_use(path.parent), set(digests), partial)
    with closing(sqlite3.connect(partial)) as connection:
        connection.execute("PRAGMA journal_mode = OFF")
        _fill(connection, texts, digests)
    partial.replace(path)


def _by_last_use(cache: Path) -> list[Path]:
    """The indexes, latest first. Those that have long been unused are removed."""
    used = {}
    for path in cache.glob("*.index"):
        with suppress(OSError):
            if (at := path.stat().st_mtime) < time.time() - UNUSED_SECONDS:
                path.unlink()
            else:
                used[path] = at
    return sorted(used, key=used.__getitem__, reverse=True)


def _copy_nearest(indexes: list[Path], digests: Set[bytes], to: Path) -> None:
    """Start from an index of most of these texts, as a library's is before a document is added.

    It may hold no other text, whose words would then outlive their document's erasure.
    """
    for path in [path for path in indexes if path.match(f"*.{FORMAT}.index")][:RECENT]:
        with suppress(OSError, sqlite3.DatabaseError), closing(_read_only(path)) as other:
            (count,) = other.execute("SELECT count(*) FROM texts").fetchone()
            held = (digest for (digest,) in other.execute("SELECT digest FROM texts"))
            if count >= len(digests) / 2 and all(digest in digests for digest in held):
                shutil.copyfile(path, to)
                if other.execute("PRAGMA quick_check").fetchone() == ("ok",):
                    return
    to.unlink(missing_ok=True)


def _fill(connection: sqlite3.Connection, texts: list[str], digests: list[bytes]) -> None:
    """Each distinct text is one entry. Those that are there already are not indexed again."""
    connection.executescript(
        f"""CREATE VIRTUAL TABLE IF NOT EXISTS words
            USING fts5(text, content='', tokenize='{TOKENIZER}');
        CREATE VIRTUAL TABLE IF NOT EXISTS terms USING fts5vocab(words, instance);
        CREATE TABLE IF NOT EXISTS texts (digest BLOB, entry INTEGER PRIMARY KEY, length INTEGER);
        CREATE TABLE IF NOT EXISTS passages (entries BLOB, lengths BLOB);
        DELETE FROM passages"""
    )
    known = {digest: rest for digest, *rest in connection.execute("SELECT * FROM texts")}
    with connection:
        for text, digest in zip(texts, digests, strict=True):
            if digest not in known:
                entry, words = len(known), indexed(text)
                known[digest] = [entry, len(words.split())]
                connection.execute("INSERT INTO words (rowid, text) VALUES (?, ?)", (entry, words))
                connection.execute("INSERT INTO texts VALUES (?, ?, ?)", (digest, *known[digest]))
        columns = np.array([known[digest] for digest in digests], "<i4").reshape(-1, 2).T
        connection.execute("INSERT INTO passages VALUES (?, ?)", [c.tobytes() for c in columns])
