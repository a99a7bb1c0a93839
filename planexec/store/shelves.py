"""Where stored files lie: a folder, here or shared. See `bucket` for S3."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class Folder:
    """A name is a path inside it, such as `files/<hash>`."""

    def __init__(self, root: Path) -> None:
        self.root = root

    def local(self, name: str) -> Path:
        """A path to read. It does not exist if the file does not."""
        return self.root / name

    def has(self, name: str) -> bool:
        return (self.root / name).exists()

    def remove(self, name: str) -> None:
        (self.root / name).unlink(missing_ok=True)

    @contextmanager
    def partial(self, kind: str) -> Iterator[Path]:
        """A place to write a file before publishing it."""
        (self.root / kind).mkdir(exist_ok=True)
        partial = self.root / kind / f"{uuid.uuid4().hex}.partial"
        try:
            yield partial
        finally:
            partial.unlink(missing_ok=True)

    def publish(self, partial: Path, name: str) -> None:
        """Make a file appear whole or not at all, and on disk before the database names it."""
        if not self.has(name):
            with partial.open("r+b") as written:
                os.fsync(written.fileno())
            partial.replace(self.root / name)

    def tidy(self) -> None:
        """Drop copies that are no longer needed. A folder keeps none."""
