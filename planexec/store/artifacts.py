"""Files and tables, each stored once under the hash of its content."""

import hashlib
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

if TYPE_CHECKING:
    import pyarrow as pa

CHUNK_BYTES = 1 << 20


class Artifacts:
    """pyarrow is loaded on first use: listing runs does not need it."""

    def __init__(self, home: Path) -> None:
        self._files = home / "files"
        self._tables = home / "tables"

    def file(self, sha256: str) -> Path:
        return self._files / sha256

    def table(self, content: str) -> Path:
        return self._tables / f"{content}.parquet"

    def put_file(self, stream: BinaryIO) -> str:
        sha256 = hashlib.sha256()
        with _partial(self._files) as partial:
            with partial.open("wb") as copy:
                while chunk := stream.read(CHUNK_BYTES):
                    sha256.update(chunk)
                    copy.write(chunk)
            _publish(partial, self.file(sha256.hexdigest()))
        return sha256.hexdigest()

    def put_table(self, table: "pa.Table") -> str:
        import pyarrow.parquet as pq

        from planexec.store.content import content_hash

        content = content_hash(table)
        if not self.table(content).exists():
            with _partial(self._tables) as partial:
                text = [field.name for field in table.schema if field.type == "string"]
                pq.write_table(table, partial, use_dictionary=text, row_group_size=1 << 17)
                _publish(partial, self.table(content))
        return content

    def rows(self, content: str, count: int, start: int = 0) -> "pa.Table":
        """Part of a table, without loading the rest."""
        import pyarrow as pa
        import pyarrow.parquet as pq

        with pq.ParquetFile(self.table(content)) as file:
            groups: list[int] = []
            for group in range(file.num_row_groups):
                size = file.metadata.row_group(group).num_rows
                if groups or start < size:
                    groups.append(group)
                else:
                    start -= size
            batches = file.iter_batches(start + count, row_groups=groups, use_threads=False)
            first: list[Any] = [batch for _, batch in zip(range(1), batches, strict=False)]
            return pa.Table.from_batches(first, file.schema_arrow).slice(start, count)


@contextmanager
def _partial(folder: Path) -> Iterator[Path]:
    folder.mkdir(exist_ok=True)
    partial = folder / f"{uuid.uuid4().hex}.partial"
    try:
        yield partial
    finally:
        partial.unlink(missing_ok=True)


def _publish(partial: Path, path: Path) -> None:
    """Make a file appear whole or not at all, and on disk before the database names it."""
    if not path.exists():
        with partial.open("r+b") as written:
            os.fsync(written.fileno())
        partial.replace(path)
