"""Files and tables, each stored once under the hash of its content."""

import hashlib
import shutil
from collections.abc import Callable, Iterable
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from planexec.errors import Refused
from planexec.settings import DATABASE_URL, Settings
from planexec.store.outages import storage_errors, team_extra
from planexec.store.shelves import Folder

if TYPE_CHECKING:
    import pyarrow as pa

ARTIFACTS = "PLANEXEC_ARTIFACTS"
CHUNK_BYTES = 1 << 20


class Artifacts:
    """pyarrow and the S3 client are loaded on first use: listing runs needs neither."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.address = settings.outside.get(ARTIFACTS) or str(settings.home)
        self.folder: Path | None = None
        """What holds `files/` and `tables/`, unless S3 does."""
        if "://" not in self.address:
            self.folder = Path(self.address).expanduser().resolve()
            # Making it would hide a share that is not mounted. A server knows its own by a key.
            needed = self.folder.parent if DATABASE_URL in settings.outside else self.folder
            if self.folder != settings.home.resolve() and not needed.is_dir():
                raise Refused(f"{ARTIFACTS}: there is no folder {self.folder}. Make or mount it.")
        elif not self.address.startswith("s3://") or "@" in self.address:
            raise Refused(f"Set {ARTIFACTS} to a folder, or to an address like s3://bucket/path.")

    @cached_property
    def shelf(self) -> Folder:
        if self.folder:
            return Folder(self.folder)
        with team_extra(ARTIFACTS):
            from planexec.store.bucket import Bucket
        return Bucket(self.address, self._settings)

    def file(self, sha256: str) -> Path:
        return self.shelf.local(_file(sha256))

    def table(self, content: str) -> Path:
        return self.shelf.local(_table(content))

    def remove_file(self, sha256: str) -> None:
        with storage_errors():
            self.shelf.remove(_file(sha256))

    def remove_table(self, content: str) -> None:
        with storage_errors():
            self.shelf.remove(_table(content))

    def put_file(self, stream: BinaryIO) -> str:
        sha256 = hashlib.sha256()
        with self.shelf.partial("files") as new:
            with new.open("wb") as copy:
                while chunk := stream.read(CHUNK_BYTES):
                    sha256.update(chunk)
                    copy.write(chunk)
            self.shelf.publish(new, _file(sha256.hexdigest()))
        return sha256.hexdigest()

    def put_table(self, table: "pa.Table") -> str:
        import pyarrow.parquet as pq

        from planexec.store.content import content_hash

        def write(path: Path) -> None:
            text = [field.name for field in table.schema if field.type == "string"]
            pq.write_table(table, path, use_dictionary=text, row_group_size=1 << 17)

        content = content_hash(table)
        self.put(_table(content), write)
        return content

    def put(self, name: str, write: Callable[[Path], object]) -> bool:
        """Have `write` make the file of this name, unless it is there. True if it was not."""
        if self.shelf.has(name):
            return False
        with self.shelf.partial(name.partition("/")[0]) as new:
            write(new)
            self.shelf.publish(new, name)
        return True

    def take_from(self, home: Path, names: Iterable[str]) -> int:
        """Copy these in from another home, and count those that were new."""
        with storage_errors():
            return sum(self.put(name, partial(shutil.copyfile, home / name)) for name in names)

    def rows(self, content: str, count: int, start: int = 0) -> "pa.Table":
        """Part of a table, without loading the rest."""
        from planexec.store.slices import read_rows

        return read_rows(self.table(content), count, start)


def _file(sha256: str) -> str:
    return f"files/{sha256}"


def _table(content: str) -> str:
    return f"tables/{content}.parquet"
