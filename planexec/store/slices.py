"""Part of a stored table, read without loading the rest."""

from collections.abc import Sequence
from itertools import islice
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq


def read_rows(
    path: Path, count: int, start: int = 0, columns: Sequence[str] | None = None
) -> pa.Table:
    """Up to `count` rows from `start` on. With no rows, the table still has its columns."""
    # With a buffer, a few rows do not cost reading their whole row group.
    with pq.ParquetFile(path, buffer_size=1 << 20, pre_buffer=False) as file:
        groups: list[int] = []
        for group in range(file.num_row_groups):
            size = file.metadata.row_group(group).num_rows
            if groups or start < size:
                groups.append(group)
            else:
                start -= size
        schema = file.schema_arrow
        if columns is not None:
            schema = pa.schema([schema.field(name) for name in columns])
        batches = file.iter_batches(start + count, groups, columns, use_threads=False)
        first = [batch.select(schema.names) if columns else batch for batch in islice(batches, 1)]
        return pa.Table.from_batches(first, schema).slice(start, count)
