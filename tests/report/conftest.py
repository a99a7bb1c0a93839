import itertools

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from planexec.report import Source


@pytest.fixture
def source(tmp_path):
    """Store columns as a step's result."""
    numbers = itertools.count()

    def store(columns, kind="sql", title="Result", **extra):
        path = tmp_path / f"{next(numbers)}.parquet"
        pq.write_table(pa.table(columns), path)
        return Source(kind, path, title, **extra)

    return store


@pytest.fixture
def totals(source):
    return source(
        {
            "region": ["North", "South", "North East", "华东"],
            "revenue": [1234.5, 987.25, 2_345_678.0, 123_456_789.0],
            "orders": [42, 17, 2019, 350],
            "growth": [0.1234, -0.12, 0.3, -0.056],
        },
        title="Revenue by region",
    )
