import io

import pytest

from planexec import runs
from planexec.plan.reading import Reading
from planexec.runs import library


@pytest.fixture
def store(analyst):
    def add_file(name, content):
        content = content.encode() if isinstance(content, str) else content
        return runs.add_file(analyst.who, name, io.BytesIO(content))

    return add_file


@pytest.fixture
def read(analyst, store):
    """A file's profile and rows, as a run would take them."""

    def one(name, content):
        (given,) = runs.tables_in(analyst.who, [store(name, content)]).values()
        source = runs.source_of(analyst.who, given)
        return source.profile, runs.table_rows(analyst.who, source.content, 10_000).to_pylist()

    return one


@pytest.fixture
def keep(analyst, store):
    return lambda name, content, **said: library.add(
        analyst.who, store(name, content), Reading(**said)
    )


@pytest.fixture
def find(analyst):
    return lambda query: library.search(analyst.who, query)
