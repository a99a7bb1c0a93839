"""The hash of a table's values, whatever its chunks or file format."""

import hashlib

import pyarrow as pa
import pyarrow.compute as pc

from planexec.plan.hashing import digest


def content_hash(table: pa.Table) -> str:
    return digest(
        [(field.name, *_column_hash(table.column(i))) for i, field in enumerate(table.schema)]
    )


def _column_hash(column: pa.ChunkedArray) -> tuple[str, ...]:
    # Three separate streams, so that where a chunk ends leaves no trace.
    gaps, lengths, values = hashlib.sha256(), hashlib.sha256(), hashlib.sha256()
    is_text = pa.types.is_string(column.type) or pa.types.is_large_string(column.type)
    for chunk in column.chunks:
        gaps.update(_fixed_width(chunk.is_null()))
        present = chunk.drop_null()
        if not len(present):
            continue
        if is_text:
            present = present.cast(pa.large_binary())
            lengths.update(_fixed_width(pc.binary_length(present)))
            ends = memoryview(present.buffers()[1]).cast("B").cast("q")
            data = memoryview(present.buffers()[2] or b"")
            values.update(data[ends[present.offset] : ends[present.offset + len(present)]])
        else:
            values.update(_fixed_width(present))
    kind = "string" if is_text else str(column.type)
    return kind, gaps.hexdigest(), lengths.hexdigest(), values.hexdigest()


def _fixed_width(array: pa.Array) -> memoryview:
    if pa.types.is_boolean(array.type):
        array = array.cast(pa.int8())
    width = array.type.byte_width
    data = memoryview(array.buffers()[1] or b"")
    return data[array.offset * width : (array.offset + len(array)) * width]
