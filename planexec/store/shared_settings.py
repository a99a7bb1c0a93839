"""What the settings page saved, for every machine.

It includes providers' keys, so it is encrypted, with a key that is kept among the artifacts: a
dump of the database gives none of them away. A machine that finds that key has also shown that
it shares its artifacts with the others.
"""

import json
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from cryptography.fernet import Fernet, InvalidToken
from sqlalchemy import text

from planexec.errors import Refused
from planexec.plan.hashing import digest
from planexec.store.artifacts import ARTIFACTS
from planexec.store.outages import storage_errors

if TYPE_CHECKING:
    from planexec.store.postgres import ServerStore


class SharedSettings:
    def __init__(self, store: "ServerStore") -> None:
        self._store = store
        self.last_read: Mapping[str, str] = {}

    def read(self) -> Mapping[str, str]:
        with self._store.reading() as session:
            sealed = session.scalar(text("SELECT sealed FROM saved_settings"))
        self.last_read = self._unseal(sealed)
        return self.last_read

    def save(self, changes: Mapping[str, str]) -> None:
        seal = self._seal
        with self._store.writing() as session:
            before = self._unseal(session.scalar(text("SELECT sealed FROM saved_settings")))
            after = {name: value for name, value in {**before, **changes}.items() if value}
            sealed = seal.encrypt(json.dumps(after).encode()).decode()
            session.execute(text("UPDATE saved_settings SET sealed = :new"), {"new": sealed})

    @cached_property
    def _seal(self) -> Fernet:
        return self.check()

    def check(self) -> Fernet:
        """Raises `Refused` if this machine's artifacts are not those of the database."""
        artifacts = self._store.artifacts
        with self._store.reading() as session:
            name = session.scalar(text("SELECT key_file FROM saved_settings"))
        with storage_errors():
            if (path := artifacts.shelf.local(name or self._make_key())).exists():
                return Fernet(path.read_bytes())
        raise Refused(
            f"The files of this database are not in {artifacts.address}. Set {ARTIFACTS} to the "
            "same shared folder or S3 address on every machine."
        )

    def _make_key(self) -> str:
        key = Fernet.generate_key()

        def write(path: Path) -> None:
            path.touch(mode=0o640)
            path.write_bytes(key)

        if folder := self._store.artifacts.folder:
            folder.mkdir(exist_ok=True)
        name = f"keys/{digest(key.decode())}"
        self._store.artifacts.put(name, write)
        with self._store.writing() as session:
            first = "UPDATE saved_settings SET key_file = coalesce(key_file, :name) RETURNING *"
            return str(session.execute(text(first), {"name": name}).one().key_file)

    def _unseal(self, sealed: str | None) -> dict[str, str]:
        # Also with nothing saved, so that no run starts on a machine with the wrong artifacts.
        seal = self._seal
        try:
            return dict(json.loads(seal.decrypt(sealed))) if sealed else {}
        except InvalidToken:
            raise Refused(
                "The saved settings in the database were altered. Restore it from a backup."
            ) from None
