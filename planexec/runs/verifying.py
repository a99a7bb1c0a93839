"""Checking that a stored run, or a bundle, is as it was recorded."""

from dataclasses import dataclass
from typing import IO, TYPE_CHECKING

from planexec.exports import unpacking, verifying
from planexec.exports.record import read_record
from planexec.exports.verifying import MISSHAPEN, UNREADABLE, Verification, wanted_head
from planexec.runs.access import reading, require
from planexec.runs.workspace import Person
from planexec.store import storage_errors
from planexec.store.artifacts import Artifacts

if TYPE_CHECKING:
    import pyarrow as pa

__all__ = ["Stored", "Verification", "verify", "verify_bundle"]


def verify(who: Person, run_id: str, head: str = "") -> Verification:
    """Reads every file and table of the run. `head` is one that an export carried."""
    head = wanted_head(head)
    try:
        with reading(who, run_id) as ledger:
            record = read_record(ledger)
    except MISSHAPEN:
        return Verification(run_id, UNREADABLE)
    with storage_errors():
        return verifying.verify(record, Stored(who.store.artifacts), head)


def verify_bundle(who: Person, stream: IO[bytes], head: str = "") -> Verification:
    """Raises `Refused` for what is not a bundle. Nothing in it is run or stored."""
    require(who)
    return unpacking.verify_bundle(stream, wanted_head(head))


@dataclass(frozen=True)
class Stored:
    artifacts: Artifacts

    def file(self, sha256: str) -> IO[bytes]:
        return self.artifacts.file(sha256).open("rb")

    def table(self, content: str) -> "pa.Table | None":
        import pyarrow as pa
        import pyarrow.parquet as pq

        path = self.artifacts.table(content)
        try:
            with pq.ParquetFile(path) as file:
                return file.read()
        except (FileNotFoundError, PermissionError):
            raise
        except (pa.ArrowException, OSError):
            return None
