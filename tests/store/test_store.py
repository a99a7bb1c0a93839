import io
from contextlib import closing
from datetime import date
from itertools import pairwise
from random import Random

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import text

from planexec.errors import Refused
from planexec.settings import Settings
from planexec.store import first_break, open_store
from planexec.store.content import content_hash
from planexec.store.rows import Event, Row, Run
from tests.harness import step

SERVER_TABLES = ("procrastinate_", "checkpoint", "serving_workers", "saved_settings")


@pytest.fixture
def settings(tmp_path, database_settings):
    return Settings(tmp_path, database_settings, {})


@pytest.fixture
def store(settings):
    with closing(open_store(settings)) as made:
        with made.writing() as session:
            session.add(Run(id="r", owner="ann", task=""))
        with made.write("r", "ann") as ledger:
            for number in range(5):
                ledger.record("noted", text=f"第 {number}", share=number / 3, pair=(1, None))
        yield made


def tamper(store, script):
    with store.writing() as session:
        for statement in filter(None, script.split(";")):
            session.execute(text(statement))


@pytest.mark.parametrize(
    ("script", "broken_at"),
    [
        ("", None),
        ("UPDATE events SET actor = 'bo' WHERE number = 2", 2),
        ("UPDATE events SET data = '{}' WHERE number = 3", 3),
        ("UPDATE events SET at = at + 1 WHERE number = 5", 5),
        ("DELETE FROM events WHERE number = 2", 2),
        ("DELETE FROM events WHERE number > 3", 4),
        ("UPDATE events SET number = -number WHERE number IN (2, 3);"
         "UPDATE events SET number = 5 + number WHERE number < 0", 2),
    ],
)  # fmt: skip
def test_the_chain_names_the_first_event_that_was_altered(store, script, broken_at):
    tamper(store, script)
    with store.read("r") as ledger:
        assert first_break(ledger.run, ledger.all(Event)) == broken_at


def test_a_write_that_fails_leaves_nothing(store):
    with pytest.raises(Refused), store.write("r") as ledger:
        ledger.record("noted")
        ledger.session.flush()
        raise Refused
    with store.read("r") as ledger:
        assert ledger.run.events == len(ledger.all(Event)) == 5


def test_the_migrations_build_exactly_the_defined_tables(store):
    def ours(name, kind, _):
        return kind != "table" or not name.startswith(SERVER_TABLES)

    with store.reading() as session:
        context = MigrationContext.configure(session.connection(), opts={"include_name": ours})
        assert compare_metadata(context, Row.metadata) == []


def test_a_newer_database_is_refused(store, settings):
    tamper(store, "UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(Refused, match="newer planexec"):
        open_store(settings)


def test_a_content_hash_ignores_chunks_and_the_file_format():
    random = Random(0)
    pools = {"n": [1, -2], "x": [0.5, 1e9], "t": ["", "北", "ab"], "b": [True, False]}
    pools["d"] = [date(2026, 1, 1)]
    table = pa.table({name: random.choices([*pool, None], k=50) for name, pool in pools.items()})
    for _ in range(20):
        cuts = [0, *sorted(random.choices(range(51), k=4)), 50]
        parts = [table.slice(a, b - a) for a, b in pairwise(cuts)]
        assert content_hash(pa.concat_tables(parts)) == content_hash(table)
    pq.write_table(table, file := io.BytesIO(), row_group_size=7)
    assert content_hash(pq.read_table(file)) == content_hash(table)


def test_a_content_hash_tells_apart_tables_that_differ():
    columns = [["ab", "c"], ["a", "bc"], ["c", "ab"], ["", None], [None, ""], [0, 1], [0.0, 1.0]]
    tables = [pa.table({name: values}) for values in columns for name in "ab"]
    assert len({content_hash(table) for table in tables}) == len(tables)


@pytest.mark.parametrize(("start", "count"), [(0, 3), (131_070, 5), (139_998, 5), (140_000, 5)])
def test_any_part_of_a_stored_table_can_be_read(store, start, count):
    table = pa.table({"n": range(140_000)})
    content = store.artifacts.put_table(table)
    assert store.artifacts.rows(content, count, start) == table.slice(start, count)


def test_a_runs_checkpoints_can_be_removed_alone(analyst):
    threads = {}
    for _ in range(2):
        analyst.start([step("one", "SELECT 1 AS v")])
        threads[analyst.run] = {"configurable": {"thread_id": f"{analyst.run}/run"}}
    analyst.who.store.remove_checkpoints(analyst.run)
    saver = analyst.who.workspace.worker.services().saver
    assert [bool(saver.get_tuple(thread)) for thread in threads.values()] == [True, False]
