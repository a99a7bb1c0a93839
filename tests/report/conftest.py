import itertools
from datetime import date, datetime

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from planexec.report.results import Source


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


@pytest.fixture
def facts(source):
    """Store quotes, or pairs of a paraphrase and a quote, as a lookup's or a search's result."""

    def store(*found, origin="rules.pdf", kind="lookup", **extra):
        pairs = [(one, one) if isinstance(one, str) else one for one in found]
        columns = {
            "fact": [fact for fact, _ in pairs],
            "quote": [quote for _, quote in pairs],
            "source": [origin] * len(pairs),
            "title": [""] * len(pairs),
            "page": [at + 11 if kind == "lookup" else None for at in range(len(pairs))],
            "published": [date(2023, 9, 1)] * len(pairs),
            "retrieved": [datetime(2024, 5, 6, 7, 8)] * len(pairs),
        }
        return source(columns, kind, **extra)

    return store
